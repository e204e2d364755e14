package rivers

import (
	"math"

	"github.com/gully/gully/internal/portable"
)

// widen gives each cell a part of the area of the river that it drains to, which fades with distance, so that valleys
// widen as A^¼.
func (s *sweep) widen() {
	lendRow(s, 0, len(s.batch.Lanes))
	for i, cell := range s.batch.Cells {
		n := &s.nodes[cell]
		own, lent := float32(math.Sqrt(math.Sqrt(float64(n[area])))), s.lent[i]
		n[rootArea] = portable.Greatest(own, lent)
		s.lent[i] = 0
		if lent > own && own > 0 {
			s.lent[i] = lent * lent * lent * lent
		}
	}
	clear(s.lent[len(s.batch.Cells):len(s.batch.Lanes)]) // the spare lanes would take the root of what is negative
}

// lend works out the fourth root of the area that the receivers of a batch's ith cell lend it.
//
//gully:kernel
func lend(s *sweep, i int) {
	receivers := s.batch.Receivers(i)
	var lent float32
	for k := range 8 {
		share, perDistance := s.batch.Share(i, k)
		lent += float32(share * (s.nodes[receivers[k]][rootArea] - 0.5/float32(s.widening*perDistance)))
	}
	s.lent[i] = lent
}

// bedCut is how much deeper a river cuts its bed, where it is that far above its receivers. It stays above them.
func (l *law) bedCut(area, power, above float32) float32 {
	const riverArea, most = 10000, 0.9
	square := float32(area * area)
	riverness := square / (square + riverArea*riverArea)
	return portable.Clamp(l.bedSlope*power*riverness, 0, portable.Greatest(most*above, 0))
}
