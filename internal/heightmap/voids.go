package heightmap

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/shoreline"
)

// voidMarks are the numbers that elevation models use for no data, often without saying so.
var voidMarks = []float32{-999999, -99999, -32768, -32767, -32766, -10000, -9999, -9999.9, -999,
	32767, 65535, 99999, math.MinInt32, math.MaxInt32, math.MaxUint32}

// markGap is how far, in metres, a value must lie from all true heights to pass for a mark.
const markGap = 500

// inMetres applies the file's scale, offset and unit to a sample.
func (f *File) inMetres(stored float64) float32 {
	return float32((float64(float64(float32(stored))*cmp.Or(f.Scale, 1)) + f.Offset) * cmp.Or(f.Unit, 1))
}

// asStored is the inverse of inMetres.
func (f *File) asStored(metres float32) float64 {
	return (float64(metres)/cmp.Or(f.Unit, 1) - f.Offset) / cmp.Or(f.Scale, 1)
}

func (f *File) voidValue(mark float32) {
	for i, value := range f.Values {
		if value == mark {
			f.Values[i] = raster.Missing
		}
	}
}

// greatestValue is the size beyond which a value marks missing data. That is the greatest height, unless the values
// beyond it vary as ground does: they are then 32-bit shades, or millimetres.
func (f *File) greatestValue() float64 {
	const varied = 16
	if f.FullScale > grid.MaxMetres {
		return float64(float32(f.FullScale))
	}
	var large []float32
	for _, value := range f.Values {
		if size := math.Abs(float64(value)); size > grid.MaxMetres && size <= 1<<32 && !slices.Contains(large, value) {
			large = append(large, value)
			if len(large) == varied {
				return 1 << 32
			}
		}
	}
	return grid.MaxMetres
}

// marks returns voidMarks with the file's scale, offset and unit applied.
func (f *File) marks() []float32 {
	marks := slices.Clone(voidMarks)
	for i, stored := range marks {
		marks[i] = f.inMetres(float64(stored))
	}
	return marks
}

// markVoids puts NaN for the value that noData names, and for the usual marks where no true height comes near them.
func (f *File) markVoids(noData string) {
	mark := raster.Missing
	if value, err := strconv.ParseFloat(noData, 64); err == nil {
		mark = f.inMetres(value)
	}
	marks := f.marks()
	greatest := f.greatestValue()
	const deepest = -300 // metres
	var found []float32
	ground := grid.Range{Low: math.Inf(1), High: math.Inf(-1)}
	for i, value := range f.Values {
		switch {
		case !(math.Abs(float64(value)) <= greatest) || value == mark:
			f.Values[i] = raster.Missing
		case (value < deepest || value > highestOnEarth) && slices.Contains(marks, value):
			if !slices.Contains(found, value) {
				found = append(found, value)
			}
		case float64(value) < ground.Low || float64(value) > ground.High:
			ground = ground.Union(grid.Range{Low: float64(value), High: float64(value)})
		}
	}
	if noData == "none" || f.FullScale > 0 || f.isOwnExport {
		return
	}
	for _, mark := range found {
		gap := float64(markGap)
		if !grid.IsHeight(mark) { // the white of 32-bit shades lies beside their other values
			gap = (ground.High - ground.Low) / 10
		}
		if float64(mark) > ground.Low-gap && float64(mark) < ground.High+gap {
			continue
		}
		f.voidValue(mark)
		f.Remark("cells that hold %g were taken for voids; if that is a height, pass --nodata none",
			voidMarks[slices.Index(marks, mark)])
	}
}

// voidMarginAndHoles marks the voids that only the shape of the ground gives away.
func (f *File) voidMarginAndHoles() {
	if count, level := shoreline.VoidMargin(f.asMap()); count > 0 {
		f.Remark("%s of %.6g around the ground were taken for a margin with no data; if they are ground or sea, pass --nodata none",
			cells(count), f.asStored(level))
	}
	if count := shoreline.VoidHoles(f.asMap()); count > 0 {
		f.Remark("%s of 0 within far higher or deeper ground were taken for voids; if they are ground, pass --nodata none",
			cells(count))
	}
}
