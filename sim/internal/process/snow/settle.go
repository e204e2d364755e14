package snow

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process/cover"
	"github.com/gully/gully/sim/internal/terrain"
)

// settlingPasses returns their number, and the share of its hollowness that a cell gains in each.
func settlingPasses(values param.Values, g *terrain.Grid) (passes int, rate float64) {
	const mostRate, mostPasses = 0.8, 24
	cells := values["settling"] * values["depth"] / g.CellSize
	total := min(cells*cells, mostRate*mostPasses)
	passes = int(math.Ceil(total / mostRate))
	return passes, total / float64(max(passes, 1))
}

type settling struct {
	*cover.Surface
	rate, deepest float32
	perTwoCells   float32 // turns a rise over two cells into m/m
}

// settle draws the surface towards the mean of its neighbours, which leaves a plane as it is. A cell gains no more than
// the snow beside it could give, so the foot of a bare cliff stays bare. Nothing settles on slopes above about 45°.
//
//gully:kernel
func settle(s *settling, x, y int) {
	cell := s.Index(x, y)
	var hollowness, supply float32
	for _, other := range s.Neighbours(cell) {
		hollowness += float32(s.Top.At[other] - s.Top.At[cell])
		supply += float32(s.Top.At[other] - s.Base(other))
	}
	depth, toMetres := s.Depth.At[cell], float32(0.25*s.Quantum)
	most := portable.Clamp(s.deepest-depth, 0, float32(0.5*portable.Greatest(supply, 0)*toMetres))
	rate := float32(s.rate * portable.Ease(3-float32(2.7*s.Rise(s.Top, cell)*s.perTwoCells)))
	s.Set(cell, depth+float32(rate*portable.Clamp(float32(hollowness*toMetres), -depth, most)))
}
