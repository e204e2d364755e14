package export

import (
	"context"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"strings"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/heightmap"
)

// CheckPictureName reports a name that Picture would refuse.
func CheckPictureName(path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".png") {
		return fmt.Errorf("%s: pictures are written as PNG; end the name in .png", path)
	}
	return nil
}

// Picture writes a frame as a PNG.
func Picture(ctx context.Context, path string, frame *image.RGBA) error {
	if err := CheckPictureName(path); err != nil {
		return err
	}
	return atomicfile.WriteContext(ctx, path, func(w io.Writer) error { return heightmap.EncodePicture(w, frame) })
}
