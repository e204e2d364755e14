package stack

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/sim/internal/mask"
)

// stepsBetween is how many entries a ramp has from one of its colours to the next. They are even in screen values.
const stepsBetween = 4

// ramp is a material's colours in linear light.
type ramp struct {
	entries []entry
	// A cell's place among the entries is (followed + offset) × perUnit + noise × jitter. The nodes are nil if there
	// is one colour.
	followed, noise         *mask.Node
	offset, perUnit, jitter float32
	// headroom is from 0 to 1. A colour near white varies less, as it could only get darker.
	headroom float32
}

// entry is a colour, and the step from it to the next. Each is padded, so that a kernel loads it at once.
type entry struct{ colour, step padded }

type padded struct {
	colour.RGB
	_ float32
}

func newRamp(p *mask.Plan, m Material) (r ramp) {
	last := (len(m.Colours) - 1) * stepsBetween
	var brightest float32
	r.entries = make([]entry, last+1)
	for step := range r.entries {
		from, to := m.Colours[step/stepsBetween], m.Colours[(step+stepsBetween-1)/stepsBetween]
		c := colour.Between(from, to, float64(step%stepsBetween)/stepsBetween)
		r.entries[step].colour.RGB = c
		if step > 0 {
			r.entries[step-1].step.RGB = c.Plus(r.entries[step-1].colour.Scaled(-1))
		}
		brightest = max(brightest, c.R, c.G, c.B)
	}
	r.headroom = min(1, 2*(1-brightest))
	if last > 0 {
		r.follow(p, m, float64(last))
	}
	return r
}

// at is the colour for what a cell has of the two nodes.
func (r *ramp) at(followed, noise float32) colour.RGB {
	place := float32((followed+r.offset)*r.perUnit) + float32(noise*r.jitter)
	place = portable.Clamp(place, 0, float32(len(r.entries)-1))
	e := &r.entries[int(place)]
	from, step := e.colour, e.step
	return from.Plus(step.Scaled(place - float32(int(place))))
}

// follow turns what a ramp follows into places from 0 to last. Noise moves them, or the colours would be contour lines.
func (r *ramp) follow(p *mask.Plan, m Material, last float64) {
	const steepest = 60 // degrees at the end of the scale
	var followed *mask.Node
	offset, unit := 0.0, 1.0
	noise, jitter := p.Patches(), 0.8*m.Values["variation"]
	switch m.Values["along"] {
	case alongHeight:
		followed = p.Measure(mask.Altitude)
	case alongSlope:
		followed, unit = p.Measure(mask.Steepness), steepest
	case alongStrata:
		followed, noise, jitter = p.BedLevel(), p.Bands(), 0.04
	case alongNoise:
		followed, offset, unit, jitter = noise, 0.7, 1.4, 0
	case alongMask:
		followed = p.Mask(m.Mask)
	case alongDampness:
		followed = p.Measure(mask.Dampness)
	}
	span := m.Values["to"] - m.Values["from"]
	span = math.Copysign(max(math.Abs(span), 1e-3), span)
	offset -= float64(m.Values["from"] * unit)
	r.followed, r.noise = followed, noise
	r.offset, r.perUnit, r.jitter = float32(offset), float32(last/span/unit), float32(jitter*last)
}
