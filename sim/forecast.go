package sim

import "github.com/gully/gully/sim/internal/run"

// Forecast is what a run will need.
type Forecast struct {
	Width, Height int     // of the result, in cells
	CellSize      float64 // of the result, in metres
	Levels        []int   // the cells along the longer side of each grid that it runs on

	most, atEnd int64 // bytes on the way, and at the end with a snapshot of the heights
}

// Bytes is the most main memory that the run takes, a little rounded up,
// with the source, the masks and one snapshot that has that many layers beside its heights.
func (f Forecast) Bytes(layers int) int64 {
	return max(f.most, f.atEnd+int64(layers)*run.ValueBytes*int64(f.Width)*int64(f.Height))
}

const (
	// programBytes covers the code, the threads' rows and tiles, and the smallest levels.
	programBytes = 40 << 20
	// slack is the share that is added for garbage, and for the gaps between arrays.
	slack = 0.05
)

// Foresee returns what a recipe needs on source, or on noise if that is nil, without the work of starting it.
// It knows nothing of strokes, which can take up to 36 bytes more for each cell.
func Foresee(recipe *Recipe, source *Heightmap, masks ...Mask) (Forecast, error) {
	o, err := newOrigin(recipe, source, masks)
	if err != nil {
		return Forecast{}, err
	}
	f := Forecast{Width: o.Ground.Size.Width, Height: o.Ground.Size.Height}
	f.CellSize = o.Ground.CellSize(o.Ground.Size)
	for _, size := range o.Sizes {
		f.Levels = append(f.Levels, size.Longer())
	}
	given := run.ValueBytes * int64(f.Width) * int64(f.Height) // the uneroded ground
	if source != nil {
		given += run.ValueBytes * int64(len(source.Values))
	}
	counted := map[*Heightmap]bool{} // stamps often share their image
	for _, m := range masks {
		if !counted[m.Image] {
			counted[m.Image] = true
			given += run.ValueBytes * int64(len(m.Image.Values))
		}
	}
	most, atEnd := run.Memory(o)
	rounded := func(bytes int64) int64 { return programBytes + int64(float64(given+bytes)*(1+slack)) }
	f.most, f.atEnd = rounded(most), rounded(atEnd)
	return f, nil
}
