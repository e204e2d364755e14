package ladder

import (
	"math"

	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// naturalBend is how much real ground and noise bend from cell to cell at least, over how much they slope.
const naturalBend = 0.2

// Roughen gives the first level the unevenness that its source lacks. On a smooth design, water would find no way to gather.
func (s Step) Roughen(g *terrain.Terrain) {
	live := g.Live()
	size := Size{live.Width, live.Height}
	ground := newField(size, live.Values, s.Edges, true)
	slopes := ground.steepness(size, s.Edges)
	var bend, slope float64
	for i := range live.Values {
		v, cell := ground.values, ground.place(float64(i%size.Width), float64(i/size.Width)).cell
		bend += math.Abs(float64(v[cell-1]+v[cell+1]+v[cell-ground.stride]+v[cell+ground.stride]-float32(4*v[cell]))) / 2
		slope += float64(slopes.values[cell])
	}
	if bend >= naturalBend*slope || s.Values["roughness"] == 0 {
		return
	}

	amount := 2 * s.Values["roughness"] * (1 - bend/(naturalBend*slope))
	var waves [3]*noise.Wave
	for n := range waves {
		waves[n] = noise.NewWave(portable.Key(s.Key, uint32(n)), size.Width, size.Height, float64(int(2*grainCells)<<n), s.Edges == terrain.Wrap)
	}
	for i := range live.Values {
		x, y := float64(i%size.Width), float64(i/size.Width)
		relief := float64(0.5*waves[0].At(x, y)) + waves[1].At(x, y) + float64(1.5*waves[2].At(x, y))
		live.Values[i] = float32(amount*relief) * slopes.linear(slopes.place(x, y))
	}
	g.Shift(live.Values)
}
