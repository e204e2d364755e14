package landform

import (
	"math"

	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/portable"
)

// basin is a floor to which the ground around it falls. That ground keeps its own hills and valleys, ever lower.
type basin struct {
	footprint
	rim
	floor, fall  float64
	inner, outer float64 // how far the banks reach inside the rim and beyond it, in metres
	knolls       ripple
}

func (p *planner) basin(o layout.Object, key uint32) form {
	b := &basin{rim: newRim(o, key, 0.2, 0.34)}
	b.footprint.origin, b.size = b.rim.origin, b.breadth
	ground := p.groundAround(b.breadth/4, b.outline.Points...)
	level := p.levelAt(b.rim.origin, ground)
	b.floor, b.heights = p.settle(o, min(level, ground[len(ground)/4]), -naturalRise(b.breadth, 0.05))
	b.fall = max(math.Abs(level-b.floor), 0.01*b.breadth)
	sin, cos := portable.SinCos(o.Values["bank_angle"])
	banks := min(max(b.fall*cos/sin, 0.1*b.breadth), 2*b.breadth)
	b.inner = min(0.2*banks, 0.08*b.breadth)
	b.outer = banks - b.inner
	b.knolls = newRipple(b.frame, key+1, b.breadth/3, 5, 0.42)
	b.box = b.outline.Box().Grown(b.outer + float64(rimReach*b.breadth))
	p.floors = append(p.floors, floor{b.outline, b.floor})
	return b
}

func (b *basin) clear(*window) {}

// dish is how far inside the foot of the banks the floor still falls a little, as a share of the breadth.
const dish = 0.2

// banks is 0 at their foot, 1 at their top, and below 0 on the floor. It is nil if the window lies beyond them.
func (b *basin) banks(w *window) []float32 {
	if b.isBeyond(w, b.outer+float64(rimReach*b.breadth)) {
		return nil
	}
	amount := min(0.04*b.breadth*b.rugged, b.outer/4)
	banks := b.depth(w, b.inner+float64(dish*b.breadth)+float64(2*amount), b.outer+float64(2*amount))
	knolls := w.field(w.finest(b.breadth), func(l *lattice, values []float32) {
		for i, at := range l.each {
			values[i] = float32(amount * b.knolls.creased(at, l.step.East))
		}
	})
	inner, perWidth := float32(b.inner), float32(1/(b.inner+b.outer))
	for i, depth := range banks {
		banks[i] = (inner - depth + knolls[i]) * perWidth
	}
	return banks
}

func (b *basin) build(w *window) {
	banks := b.banks(w)
	if banks == nil {
		return
	}
	const left = 0.04 // the share of the ground's relief at the foot of the banks
	perDish := float32((b.inner + b.outer) / (dish * b.breadth))
	for i, cell := range w.cells {
		if banks[i] < 1 {
			share := mix(smoothStep(banks[i]), smoothStep(1+float32(banks[i]*perDish)), left)
			w.tile.level(cell, float32(b.floor), 1-share)
		}
	}
}

func (b *basin) grip(w *window) {
	const foot = 0.35 // the share of the banks on which the grip fades out
	if b.isBeyond(w, float64(foot*b.outer)+float64(rimReach*b.breadth)) {
		return
	}
	banks := b.banks(w)
	pull := w.pull(b.breadth)
	onFloor, onBanks := float32(leeway(b.fall, b.floor)), float32(0.15*b.fall)
	pulls, grips := w.tile.planes[pullPlane], w.tile.planes[gripPlane]
	for i, cell := range w.cells {
		if up := portable.Greatest(banks[i]/foot, 0); up < 1 {
			pulls[cell] = portable.Greatest(pulls[cell], pull*smoothStep(1-up))
			grips[cell] = portable.Greatest(grips[cell], (1-up)/(onFloor+float32(onBanks*up*up)))
		}
	}
}
