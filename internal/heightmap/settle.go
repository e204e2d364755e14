package heightmap

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/raster"
	"github.com/gully/gully/internal/importing"
)

const foot = 0.3048 // metres

// heightUnits are the lengths that the setting height_units takes.
var heightUnits = []struct {
	name   string
	metres float64
}{{"metres", 1}, {"feet", foot}, {"decimetres", 0.1}, {"centimetres", 0.01}, {"millimetres", 0.001}}

// settle works out what the values and the cells of any format mean.
func (f *File) settle(how importing.Decoding) error {
	f.heedLabel()
	if how.DescribesRaw() && !f.IsRaw {
		f.remark("it was read by its own header, and not as a raw file; leave out --raw-size, --raw-type and --byte-order")
	}
	switch {
	case f.Black != f.White:
	case how.HeightUnits == importing.Shades:
		f.heedShades()
	case how.HeightUnits != "":
		f.FullScale = 0
	case f.isOwn:
	case f.Place != nil:
		f.tellStretched()
	case f.FullScale > grid.MaxMetres:
		f.tellWideSamples()
	}
	f.markVoids(how.NoData)
	switch {
	case how.Encoding != "" && how.Encoding != importing.Grey && !f.IsColour:
		return fmt.Errorf("%s is for pictures in colour, and this is none; leave out --encoding", how.Encoding)
	case how.CellUnits != "" && f.Place == nil:
		return errors.New("the file stores no cell size; leave out --cell-units, and pass --cell")
	case how.HeightUnits != "" && f.Black != f.White:
		return errors.New("the file records its heights in metres; leave out --height-units, and pass --height-range")
	case how.HeightUnits != "":
		for _, unit := range heightUnits {
			if unit.name == how.HeightUnits {
				f.heedUnit(unit.metres)
			}
		}
	case f.assumedUnit > 0 && f.FullScale == 0:
		f.heedUnit(f.assumedUnit)
		f.remark("by its .prj file the heights were taken to be in units of %.4g m; if they are metres, pass --height-units metres", f.assumedUnit)
	}
	if f.Place != nil {
		return f.measureCells(how.CellUnits)
	}
	if f.FullScale == 0 && !f.isOwn && f.Unit == 0 && f.Scale == 0 && !f.IsColour && how.HeightUnits == "" {
		f.tellShadesFromMetres()
	}
	return nil
}

// heedUnit converts the heights from a unit of that many metres, in place of any that the format's reader has assumed.
func (f *File) heedUnit(metres float64) {
	if factor := metres / cmp.Or(f.Unit, 1); factor != 1 {
		f.multiply(factor)
	}
	f.Unit = metres
	f.Remarks = slices.DeleteFunc(f.Remarks, func(remark string) bool { return strings.Contains(remark, "--height-units") })
}

func (f *File) multiply(factor float64) {
	for i, value := range f.Values {
		f.Values[i] = float32(float64(value) * factor)
	}
}

// heedLabel takes the scale that an export recorded.
func (f *File) heedLabel() {
	scale, ok := parseLabel(f.Label)
	switch {
	case f.Label == "" || isMark(f.Label):
		return
	case isFromNewerRelease(f.Label):
		f.remark("its scale was recorded by a newer Gully, and was ignored; update Gully to have it")
		return
	case !ok || scale.Width != f.Width || scale.Height != f.Height:
		f.remark("the scale that Gully recorded for it no longer fits the file, and was ignored")
		return
	}
	f.isOwn, f.CellX, f.CellY = true, scale.CellSize, cmp.Or(scale.CellLength, scale.CellSize)
	if f.FullScale == 0 {
		f.FullScale = f.convertedWhite(grid.Range{Low: scale.Low, High: scale.High})
	}
	if f.FullScale > 0 {
		f.Black, f.White = scale.Low, scale.High
		if f.White == f.Black { // a plain, which is all black
			f.White++
		}
		f.remark("as its export recorded, black to white is %g to %g m, and a cell is %.6g m", float32(scale.Low), float32(scale.High), scale.CellSize)
	}
	if scale.SouthFirst {
		flip(f.Values, f.Width, "vertical")
		f.remark("it was exported with the south row first, and has been turned back")
	}
}

func (f *File) measureCells(units string) error {
	p := f.Place
	switch units {
	case "degrees":
		p.Degrees, p.Metres = true, 0
	case "metres":
		p.Degrees, p.Metres = false, 1
	case "feet":
		p.Degrees, p.Metres = false, foot
	}
	if p.Degrees && !isOnTheGlobe(*p, f.Width, f.Height) {
		return errors.New("its cells are given in degrees, but its corners are not on the globe; pass --cell-units metres or feet")
	}
	x, y := groundCell(*p, f.Height)
	// An export's cells are square, though in degrees they are only nearly so. Another program may have moved it since.
	if f.isOwn = f.isOwn && math.Abs(x/f.CellX-1) < 0.05 && math.Abs(y/f.CellY-1) < 0.05; f.isOwn {
		return nil
	}
	if !(min(x, y) > 1e-9 && max(x, y) <= maxCell) {
		f.Place = nil
		f.remark("its cell size of %g x %g m makes no sense, and was ignored", x, y)
		return nil
	}
	f.CellX, f.CellY = x, y
	return nil
}

// isOnTheGlobe allows for cells that are centred on a pole.
func isOnTheGlobe(p raster.Place, width, height int) bool {
	south, east := p.North-float64(p.CellY*float64(height)), p.West+float64(p.CellX*float64(width))
	return p.North <= 90+p.CellY && south >= -90-p.CellY && p.West >= -360-p.CellX && east <= 360+p.CellX
}

// validRange leaves out the voids.
func (f *File) validRange() (span grid.Range, count int) {
	low, high := float32(math.Inf(1)), float32(math.Inf(-1))
	for _, value := range f.Values {
		if !grid.IsVoid(value) {
			count++
		}
		if value < low {
			low = value
		}
		if value > high {
			high = value
		}
	}
	return grid.Range{Low: float64(low), High: float64(high)}, count
}
