package filter

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/sim/internal/noise"
)

// fractal is noise over the live cells, from about -1 to 1. It is a function of the place on the map, and octaves that
// are too fine for the grid fade out.
type fractal []octave

type octave struct {
	wave   *noise.Wave
	weight float32
}

// newFractal returns noise whose largest bumps are some metres apart. Each octave is gain times as strong as the one
// before. key sets it apart from other noise of the same seeds.
func (g *ground) newFractal(key uint32, metres, gain float64) (f fractal) {
	const octaves, finest, whole = 7, 2, 5 // the last two are in cells from bump to bump
	cells := min(metres, 4*g.Side()) / g.CellSize
	centre := 0.5 - float64(g.inset)
	weight := 1.0
	for n := uint32(0); n < octaves && cells > finest && weight > 0; n++ {
		seed := portable.Key(g.in.Seed, key, uint32(g.in.Values[seedParam.Key]), n)
		wave := noise.NewWave(seed, g.Width, g.Height, cells, g.wraps()).Spaced(centre, centre, 1, 1)
		f = append(f, octave{wave, float32(weight) * portable.Ease(float32((cells-finest)/(whole-finest)))})
		cells = float64(cells / 2)
		weight *= gain
	}
	return f
}

// row fills out with a live row. scratch is as long.
func (f fractal) row(out, scratch []float32, y int) {
	clear(out)
	for _, o := range f {
		o.wave.Row(scratch, 0, y)
		rowmath.AddScaled(out, out, scratch, o.weight)
	}
}
