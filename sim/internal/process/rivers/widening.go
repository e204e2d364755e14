package rivers

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/flow"
)

// widen gives each cell a part of the area of the river that it drains to, which fades with distance, so that valleys
// widen as A^¼.
func (s *solver) widen(b *flow.Batch, areas *[flow.BatchSize]float32) {
	for i, cell := range b.Cells {
		n := &s.nodes[cell]
		own, lent := float32(math.Sqrt(math.Sqrt(float64(n[area])))), float32(0)
		s.network.Receivers(b, i, func(receiver int32, share, perDistance float32) {
			lent += float32(share * (s.nodes[receiver][rootArea] - 0.5/float32(s.widening*perDistance)))
		})
		n[rootArea] = portable.Greatest(own, lent)
		if lent > own && own > 0 {
			areas[i] = lent * lent * lent * lent
		}
	}
}

// bedCut is how much deeper a river cuts its bed, where it is that far above its receivers. It stays above them.
func (l *law) bedCut(area, power, above float32) float32 {
	const riverArea, most = 10000, 0.9
	square := float32(area * area)
	riverness := square / (square + riverArea*riverArea)
	return portable.Clamp(l.bedSlope*power*riverness, 0, portable.Greatest(most*above, 0))
}
