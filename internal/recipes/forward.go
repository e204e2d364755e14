package recipes

import (
	"errors"

	"github.com/gully/gully/internal/heightmap"
)

// IsAmbiguous is job.IsAmbiguous, which this package cannot import.
func IsAmbiguous(err error) bool {
	return errors.Is(err, heightmap.ErrRawSize) || errors.Is(err, heightmap.ErrEncoding) ||
		errors.Is(err, heightmap.ErrCellUnits) || errors.Is(err, heightmap.ErrHeightUnits)
}
