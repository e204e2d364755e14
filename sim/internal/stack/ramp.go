package stack

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/sim/internal/mask"
)

// stepsBetween is how many entries a ramp has from one of its colours to the next. They are even in screen values.
const stepsBetween = 4

// ramp is a material's colours in linear light.
type ramp struct {
	channels [3][]float32 // red, green and blue. The last entry is there twice
	places   *mask.Node   // of each cell among the entries; nil if there is one colour
	// headroom is from 0 to 1. A colour near white varies less, as it could only get darker.
	headroom float32
}

func newRamp(p *mask.Plan, m Material) (r ramp) {
	last := (len(m.Colours) - 1) * stepsBetween
	for step := range last + 2 {
		step = min(step, last)
		from, to := m.Colours[step/stepsBetween], m.Colours[(step+stepsBetween-1)/stepsBetween]
		c := colour.Between(from, to, float64(step%stepsBetween)/stepsBetween)
		for i, light := range [...]float32{c.R, c.G, c.B} {
			r.channels[i] = append(r.channels[i], light)
		}
	}
	brightest := slices.Max(slices.Concat(r.channels[:]...))
	r.headroom = min(1, 2*(1-brightest))
	if last > 0 {
		r.places = places(p, m, float64(last))
	}
	return r
}

// places turns what a ramp follows into places from 0 to last. Noise moves them, or the colours would be contour lines.
func places(p *mask.Plan, m Material, last float64) *mask.Node {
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
	return p.Derive(func(out []float32, in [][]float32) {
		rowmath.Scale(out, in[0], float32(offset), float32(last/span/unit))
		rowmath.AddScaled(out, out, in[1], float32(jitter*last))
	}, followed, noise)
}
