package landform

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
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
	b.origin, b.size = b.rim.origin, b.breadth
	ground := p.groundAround(b.breadth/4, b.outline.Points...)
	level := p.levelAt(b.rim.origin, ground)
	b.level = level
	b.floor, b.heights = p.settle(o, min(level, ground[len(ground)/4]), -naturalRise(b.breadth, 0.05))
	b.fall = max(math.Abs(level-b.floor), 0.01*b.breadth)
	sin, cos := portable.SinCos(o.Values["bank_angle"])
	// On rough ground the banks have further to go in places, and erosion takes more from around the floor.
	drop := max(b.fall, 0.8*(ground[len(ground)-1]-ground[0]))
	banks := min(max(drop*cos/sin, 0.1*b.breadth), 2*b.breadth)
	b.inner = min(0.2*banks, 0.08*b.breadth)
	b.outer = banks - b.inner
	b.knolls = newRipple(b.frame, key+1, b.breadth/3, 5, 0.42).creased()
	b.box = b.outline.Box().Grown(b.outer + float64(rimReach*b.breadth))
	p.floors = append(p.floors, floor{b.outline, b.floor})
	return b
}

func (b *basin) clear(*window) {}

// dish is how far inside the foot of the banks the floor still falls a little, as a share of the breadth.
const dish = 0.2

// lowness is 1 at the foot of the banks, 0 at their top, and above 1 on the floor. It is nil if no cell has more than
// least.
func (b *basin) lowness(w *window, field int, spacing float64, least float32) []float32 {
	reach := float64(float64(1-least)*b.outer) + float64(rimReach*b.breadth)
	if b.isBeyond(w, reach) {
		return nil
	}
	amount := min(0.04*b.breadth*b.rugged, b.outer/4)
	return w.kept(field, spacing, least, func(l *lattice) []float32 {
		if b.isBeyond(w.over(l), reach) {
			return nil
		}
		values := w.over(l).field(b.breadth/48, func(l *lattice) []float32 {
			return b.depth(w, l, b.inner+float64(dish*b.breadth)+float64(2*amount), b.outer+float64(2*amount))
		})
		outer, perWidth := float32(b.outer), float32(1/(b.inner+b.outer))
		for i, knoll := range b.knolls.on(w.tile, l, amount) {
			values[i] = (outer + values[i] - knoll) * perWidth
		}
		return ifAbove(least, values)
	})
}

func (b *basin) build(w *window) {
	const left = 0.04 // the share of the ground's relief at the foot of the banks
	// Wide banks are gentle, and so need fewer places.
	lowness := b.lowness(w, shapeField, max(w.finest(b.breadth), min(b.outer/40, b.breadth/24)), 0)
	if lowness == nil {
		return
	}
	perDish := float32((b.inner + b.outer) / (dish * b.breadth))
	for i, cell := range w.cells {
		if low := lowness[i]; low > 0 {
			share := portable.Mix(smoothStep(low), smoothStep(float32((low-1)*perDish)), left)
			w.tile.level(cell, float32(b.floor), share)
		}
	}
}

func (b *basin) grip(w *window) {
	const foot = 0.6 // the share of the banks on which the grip fades out
	lowness := b.lowness(w, distanceField, b.breadth/20, 1-foot)
	if lowness == nil {
		return
	}
	pull := w.pull(b.breadth)
	// The banks may erode ever more further out, or the floor would end in a cliff where the land around has sunk.
	onFloor, onBanks := float32(leeway(b.fall, b.floor)), float32(0.5*foot*(b.inner+b.outer))
	pulls, grips := w.tile.planes[pullPlane], w.tile.planes[gripPlane]
	for i, cell := range w.cells {
		if up := portable.Greatest((1-lowness[i])/foot, 0); up < 1 {
			pulls[cell] = portable.Greatest(pulls[cell], pull*smoothStep(1-float32(4*up)))
			grips[cell] = portable.Greatest(grips[cell], (1-up)/(onFloor+float32(onBanks*up*up)))
		}
	}
}
