package mask

import (
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
)

// measure is a map that rules can be of. Rules that have the same one share the work.
type measure struct {
	of      string  // as a Rule's
	radius  float64 // metres
	pattern pattern // of noise
	image   string
	kept    float32 // the shade of the image that is kept exactly, or noShade
}

const noShade = -1

// term is a rule with nothing left automatic. Without ramps, the measure is its shade.
type term struct {
	measure measure
	ramps   []ramp  // the darkest counts
	isWhole bool    // whether the measure's whole range is spread from black to white
	facing  float32 // for an aspect, the direction from which the ramps' angle is measured
	sway    sway
	invert  bool
	combine int
}

// replace is the way in which a mask's first term is combined.
const replace = -1

// asFirst returns the term as the start of a mask. One that subtracts does so from white.
func (t term) asFirst() term {
	t.invert = t.invert != (t.combine == Subtract)
	t.combine = replace
	return t
}

// ramp is a smooth step in a measure.
type ramp struct {
	black, white float64
	way          float64 // if those are the same: 1 if it is white above, and -1 if below
}

// darken lowers shades to the ramp's.
func (r ramp) darken(shades, values []float32) {
	width := r.white - r.black
	if width == 0 {
		r.darkenSharply(&darkening{shades: shades, prior: shades, values: values})
		return
	}
	for i, value := range values {
		if t := (float64(value) - r.black) / width; t <= 0 {
			shades[i] = 0
		} else if t < 1 {
			shades[i] = portable.Least(shades[i], float32(t*t*(3-float64(2*t))))
		}
	}
}

func (r ramp) darkenSharply(d *darkening) {
	d.limit, d.perWidth = float32(r.white), float32(r.way)
	darkenSharplyRow(d, 0, len(d.shades))
}

// apply combines a term with a mask. The measure's values may be the mask's own if the term replaces them.
func (b *Builder) apply(t term, values, white []float32) {
	const chunk = 1024 // cells, which stay in the cache from one loop to the next
	var spread spread
	if t.isWhole {
		spread = b.spreadOf(t.measure, values)
	}
	b.eachPart(func(from, to int) {
		var scratch [2][chunk]float32
		for ; from < to; from += chunk {
			some := values[from:min(from+chunk, to)]
			shades := scratch[0][:len(some)]
			switch {
			case t.isWhole:
				spread.shade(shades, some)
			case t.ramps == nil:
				copy(shades, some)
			default:
				t.shade(shades, some, scratch[1][:len(some)])
			}
			t.combineWith(white[from:][:len(some)], shades)
		}
	})
}

func (t term) shade(shades, values, scratch []float32) {
	if t.measure.of == ofAspect {
		values = t.face(shades, scratch, values)
	} else {
		rowmath.Fill(shades, 1)
	}
	for _, r := range t.ramps {
		r.darken(shades, values)
	}
}

type turning struct {
	shades, angles, aspects []float32
	facing                  float32
}

// face returns the angles that an aspect's ramps are of. It whitens the shades of ground that faces anywhere.
func (t term) face(shades, angles, aspects []float32) []float32 {
	turnRow(&turning{shades, angles, aspects, t.facing}, 0, len(shades))
	return angles
}

//gully:kernel
func turn(t *turning, x int) {
	angle, shade := portable.Abs(t.aspects[x]-t.facing), float32(1)
	if t.aspects[x] == facesNowhere {
		shade = 0
	}
	t.shades[x], t.angles[x] = shade, portable.Least(angle, 360-angle)
}

type combining struct {
	white, shades []float32
	way           int
	invert        bool
}

func (t term) combineWith(white, shades []float32) {
	combineShadeRow(&combining{white, shades, t.combine, t.invert}, 0, len(white))
}

//gully:kernel
func combineShade(c *combining, x int) {
	shade := c.shades[x]
	if c.invert {
		shade = 1 - shade
	}
	if c.way != replace {
		shade = combined(c.way, c.white[x], shade)
	}
	c.white[x] = shade
}

func combined(way int, white, shade float32) float32 {
	switch way {
	case Multiply:
		return white * shade
	case Add:
		return portable.Least(white+shade, 1)
	case Subtract:
		return portable.Greatest(white-shade, 0)
	case Lighten:
		return portable.Greatest(white, shade)
	}
	return portable.Least(white, shade)
}

// spread turns a measure into shades in proportion, for a rule that has no limits.
type spread struct {
	black, white float32
	isLog        bool // whether those are binary logarithms
}

func (b *Builder) spreadOf(m measure, values []float32) spread {
	f := LayerOf(m.of)
	switch {
	case fittedOf(m.of) != nil:
		return spread{black: fittedOf(m.of).black, white: fittedOf(m.of).white}
	case m.of == ofHeight:
		span := b.Range()
		return spread{black: float32(span.Low), white: float32(span.High)}
	case m.of == ofSlope:
		return spread{white: 90}
	case m.of == ofCurvature:
		return spread{black: float32(-m.radius / 4), white: float32(m.radius / 4)}
	case f == nil:
		return spread{white: 1}
	case f.Scale == field.Logarithmic: // flow, from that of a slope's top to that of a main river
		return spread{portable.Log2(float32(b.side() / 256)), portable.Log2(float32(8 * b.side())), true}
	case f.Scale == field.Signed:
		most := usualMost(values)
		return spread{black: -most, white: most}
	}
	return spread{white: usualMost(values)}
}

// usualMost is the size that a hundredth of the values other than 0 exceed, judged by a sample of them.
func usualMost(values []float32) float32 {
	const samples = 1 << 15
	var sizes []float32
	for n := range uint32(samples) {
		if size := portable.Abs(values[uint64(portable.Hash(n))*uint64(len(values))>>32]); size > 0 {
			sizes = append(sizes, size)
		}
	}
	if sizes == nil {
		return trace
	}
	slices.Sort(sizes)
	return max(sizes[len(sizes)*99/100], trace)
}

func (s spread) shade(shades, values []float32) {
	if s.white == s.black { // level ground
		clear(shades)
		return
	}
	spreadShadeRow(&spreading{s, shades, values}, 0, len(shades))
}

type spreading struct {
	spread
	shades, values []float32
}

//gully:kernel
func spreadShade(s *spreading, x int) {
	value := s.values[x]
	if s.isLog {
		value = portable.Log2(portable.Greatest(value, trace))
	}
	s.shades[x] = portable.Clamp((value-s.black)/(s.white-s.black), 0, 1)
}
