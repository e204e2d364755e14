package render

import (
	"math"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/surface/light"
)

// quantityShading is a row of ground that is coloured from a scale. Its light is white and mild, and leaves open, level
// ground in the legend's own colours.
type quantityShading struct {
	litRow
	values       []float32 // empty for slopes
	low, perUnit float32
	colours      *colour.Ramp
	sea          float32 // ground below these metres has seaColour
	seaColour    colour.RGB
	sun          light.Sun
	tones        *colour.Curve
}

// quantityShaders sets the map's scale, and returns what makes a shader for each thread.
func (m *litMap) quantityShaders(s *scene, side int, workers *pool.Pool) func() shader {
	scale, values := s.quantity(workers)
	m.scale = scale
	low, high := float32(scale.Low), float32(scale.High)
	if scale.Logarithmic {
		low, high = roughLog2(low), roughLog2(high)
		l := logarithms{make([]float32, len(values)), values, low, high}
		takeLogarithmRow(&l, 0, len(values))
		values = l.out
	}
	if values != nil {
		values = s.resample(values, side, workers)
	}
	shading := quantityShading{
		low: low, perUnit: 1 / (high - low), colours: scale.Colours,
		sea: -math.MaxFloat32, seaColour: seaColour, sun: s.sun(), tones: colour.Exact(),
	}
	if land := s.terrain.Land(); s.view.Show != field.Water.Name || land.FlatSea { // which has no depth to show
		shading.sea = max(shading.sea, land.Sea)
	}
	return func() shader {
		q := shading
		return func(r *litRow, y int) {
			q.litRow = *r
			if values != nil {
				q.values = values[y*m.width:][:m.width]
			}
			shadeQuantityRow(&q, 0, m.width)
		}
	}
}

//gully:kernel
func shadeQuantity(q *quantityShading, x int) {
	var value float32
	if len(q.values) > 0 {
		value = q.values[x]
	} else {
		value = rowmath.Angle(portable.Length(q.east[x], q.south[x]), 1)
	}
	ink := q.colours.At((value - q.low) * q.perUnit)
	if q.heights[x] < q.sea {
		ink = q.seaColour
	}
	turned := q.sun.Facing(q.east[x], q.south[x]) - q.sun.Z
	shade := portable.Clamp(1+float32(0.8*turned), 0.25, 1.2) * (0.85 + float32(0.15/255*float32(q.sunny[x]))) *
		(0.3 + float32(0.7*q.sky[x]))
	q.set(x, ink.Scaled(shade), q.tones, 0)
}

type logarithms struct {
	out, values []float32
	low, high   float32
}

//gully:kernel
func takeLogarithm(l *logarithms, x int) {
	l.out[x] = portable.Clamp(roughLog2(l.values[x]), l.low, l.high)
}

// roughLog2 is within 0.008, which no colour shows. It gives -127 for 0.
func roughLog2(value float32) float32 {
	bits := int32(math.Float32bits(portable.Abs(value)))
	fraction := float32(float32(bits&(1<<23-1)) * (1.0 / (1 << 23)))
	return float32(bits>>23-127) + fraction + float32(0.3466*fraction*(1-fraction))
}
