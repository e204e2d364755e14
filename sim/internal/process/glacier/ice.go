package glacier

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/process/cover"
)

// steepestIce is the slope, in m/m, that only a large glacier hangs on.
const steepestIce = 0.7

// depths returns the ice of the last gather, in metres. It is thinner on steep ground. The surface over a valley's middle
// reaches out to both sides, and falls a little as it goes.
func (f *icefield) depths() []float32 {
	tops, depths := make([]float32, f.Len()), make([]float32, f.Len())
	thickness := f.inUnits(middlingThickness)
	camber := float32(float64(thickness) / f.width())
	f.network.Upstream(flow.Never, func(b *flow.Batch) {
		for i, cell := range b.Cells {
			n, level := &f.nodes[cell], float32(f.network.Level[cell])
			// A large glacier goes on over a cliff as an icefall, and a small one forms only on gentle ground.
			icefall := float32(0.4 * portable.Ease(float32(5*n[size])-1.5))
			steep := float32(portable.Greatest(portable.Ease(float32((steepestIce-n[fall])*3)), icefall) *
				portable.Ease(float32(8*n[size])-float32(1.6*portable.Ease(float32(6*n[fall])-1))))
			top := level + float32(thickness*n[size]*portable.Mix(0.35, 1, portable.Ease(f.focus[cell]-1))*steep)
			var lent, shares float32
			for k, receiver := range b.Receivers(i) {
				if share, perStep := b.Share(i, k); share > 0 {
					lent += float32(share * (tops[receiver] - camber/perStep))
					shares += share
				}
			}
			if shares > 0 && lent/shares > top {
				top = lent / shares
			}
			tops[cell] = top
			if top > level {
				depths[cell] = (top - float32(f.Heights[cell])) * float32(f.Quantum)
			}
		}
	})
	return depths
}

// The passes that smooth the ice, where it has just been laid and on a fine level.
const wholePasses, localPasses = 16, 14

type smoothing struct {
	*cover.Surface
	// leastGain, in metres, is what a bare cell must get, or the ice would creep down its valley as a film.
	leastGain float32
}

// smooth draws the surface towards the mean of its neighbours. The bare walls above it do not count, so it stays level
// across a trough and reaches into their hollows.
//
//gully:kernel
func smooth(s *smoothing, x, y int) {
	const rate = 0.8
	cell := s.Index(x, y)
	var hollowness float32
	for _, other := range s.Neighbours(cell) {
		rise := s.Top.At[other] - s.Top.At[cell]
		if s.Top.At[other] == s.Heights.At[other] {
			rise = min(rise, 0)
		}
		if s.Heights.At[other] <= s.Sea { // where the ice ends in a cliff
			rise = 0
		}
		hollowness += float32(rise)
	}
	depth, gain := s.Depth.At[cell], float32(hollowness*(rate/4*s.Quantum))
	if depth == 0 && gain < s.leastGain {
		gain = 0
	}
	s.Set(cell, depth+gain)
}

// fillTarns fills each hollow of the last route to its brim.
func (f *icefield) fillTarns() {
	f.eachCell(func(cell, _, _ int) {
		f.Water[cell] = float32(float64(max(f.network.Level[cell]-f.Heights[cell], 0)) * f.Quantum)
	})
}
