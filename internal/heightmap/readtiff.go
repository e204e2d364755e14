package heightmap

import (
	"errors"
	"io"
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/tiff"
)

// readTIFF takes a colour picture through the same steps as a PNG, and keeps its place.
func readTIFF(content *io.SectionReader, encoding string) (*File, error) {
	r, err := tiff.Read(content)
	colour, isColour := errors.AsType[*tiff.ColourError](err)
	if !isColour || colour.Red.FullScale != math.MaxUint8 && colour.Red.FullScale != math.MaxUint16 {
		return &File{Raster: r, Format: "TIFF"}, err
	}
	r = colour.Red
	p := pixels{r.Width, r.Height, uint16(r.FullScale), func(row []pixel, y int) {
		for x := range row {
			if i := y*r.Width + x; grid.IsVoid(r.Values[i]) {
				row[x] = pixel{}
			} else {
				row[x] = pixel{uint16(r.Values[i]), uint16(colour.Green[i]), uint16(colour.Blue[i]), uint16(r.FullScale)}
			}
		}
	}}
	return fromPixels(p, &File{Raster: r, Format: "TIFF"}, encoding)
}
