package rivers

import (
	"math"

	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/portable"
)

// widen lends a cell the power of the river that it drains to, less and less with distance, so valleys widen as A^¼.
func (s *solver) widen(place int, links []flow.Link) {
	n := &s.nodes[place]
	own, lent := float32(math.Sqrt(math.Sqrt(float64(n.area)))), float32(0)
	for _, link := range links {
		lent += float32(link.Share * (s.nodes[link.To()].reach - 0.5/float32(s.widening*link.PerDistance())))
	}
	if n.reach = portable.Greatest(own, lent); lent > own && own > 0 {
		gain := float32(s.growth(portable.Least(lent*lent*lent*lent, s.maxArea)) / s.growth(portable.Least(n.area, s.maxArea)))
		if n.power = portable.Least(n.power*gain, maxPower); s.powers != nil {
			s.powers[place] = portable.Least(s.powers[place]*gain, maxPower)
		}
	}
}

// riverness goes from 0 for a brook to 1 for a river.
func riverness(n *node) float32 {
	const riverArea = 10000
	square := float32(n.area * n.area)
	return square / (square + riverArea*riverArea)
}

// sink is how much deeper a river cuts its bed, where it is that far above its receivers. It stays above them.
func (s *solver) sink(n *node, above float32) float32 {
	const most = 0.9
	return portable.Clamp(s.bed*n.power*riverness(n), 0, portable.Greatest(most*above, 0))
}
