package heightmap

import (
	"fmt"

	"github.com/gully/gully/internal/grid"
)

// Summary describes a file's valid cells, in metres if it has those.
type Summary struct {
	grid.Range
	Mean  float64
	Voids int
}

// HasMetres reports whether the file says how high its values are.
func (f *File) HasMetres() bool { return f.FullScale == 0 || f.Black != f.White }

// Metres returns what a stored value stands for, or the value itself if that is not known.
func (f *File) Metres(value float64) float64 {
	if f.Black == f.White {
		return value
	}
	return f.Black + float64(value/f.FullScale*(f.White-f.Black))
}

// Summary measures the cells. If none is valid, only Voids is set.
func (f *File) Summary() Summary {
	span, count := grid.ValidRange(f.Values)
	if count == 0 {
		return Summary{Voids: len(f.Values)}
	}
	var sum float64
	for _, value := range f.Values {
		if !grid.IsVoid(value) {
			sum += float64(value)
		}
	}
	metres := grid.Range{Low: f.Metres(span.Low), High: f.Metres(span.High)}
	return Summary{metres, f.Metres(sum / float64(count)), len(f.Values) - count}
}

// CellText is the size of a cell in words, or "" if it is not known.
func (f *File) CellText() string {
	switch {
	case f.CellX == 0:
		return ""
	case f.CellX == f.CellY:
		return fmt.Sprintf("%.7g m", f.CellX)
	case f.Place != nil && f.Place.Degrees:
		return fmt.Sprintf("%.4g x %.4g m, from %.4g x %.4g degrees", f.CellX, f.CellY, f.Place.CellX, f.Place.CellY)
	}
	return fmt.Sprintf("%.7g x %.7g m", f.CellX, f.CellY)
}
