// Package tiff has moved to internal/format.
package tiff

import (
	"github.com/gully/gully/internal/format/tiff"
)

// Write has moved.
var Write = tiff.Write
