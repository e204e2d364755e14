package heightmap

import (
	"errors"
	"fmt"
	"image/png"
	"io"
	"io/fs"
	"strings"

	"github.com/gully/gully/internal/heightmap/raster"
)

// ExplainRead turns a failure to read path into one line that names the file.
func ExplainRead(path string, err error) error {
	var failure *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: there is no such file; check its name and folder", path)
	case errors.As(err, &failure):
		return fmt.Errorf("%s cannot be read (%w); choose a file that you can open", path, failure.Err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// explainDecoder words the failure of a decoder from a library.
func explainDecoder(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, png.FormatError("not enough pixel data")) {
		return raster.ErrCutOff
	}
	return raster.Damaged("%v", err)
}

// checkClaim refuses a size that is too large, or that a file of that length cannot hold at so many cells to a byte.
func checkClaim(width, height int, length int64, cellsPerByte float64) error {
	if err := raster.CheckClaim(int64(width), int64(height)); err != nil {
		return err
	}
	if float64(width*height) > float64(length)*cellsPerByte {
		return fmt.Errorf("it claims %dx%d cells, but %w", width, height, raster.ErrCutOff)
	}
	return nil
}

// WithoutFlags takes from a remark or an error the clause that names the flag for it.
func WithoutFlags(text string) string {
	if flag := strings.Index(text, " --"); flag >= 0 {
		if clause := strings.LastIndex(text[:flag], "; "); clause >= 0 {
			return text[:clause]
		}
	}
	return text
}
