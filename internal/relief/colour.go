package relief

import "math"

// colour is in linear light.
type colour struct{ r, g, b float32 }

const gamma = 2.2

// rgb reads a screen colour, written 0xRRGGBB.
func rgb(code uint32) colour { return blend(code, code, 0) }

// blend mixes two screen colours as they look, not as light adds up.
func blend(from, to uint32, share float64) colour {
	channel := func(shift int) float32 {
		a, b := float64(from>>shift&0xff), float64(to>>shift&0xff)
		return float32(math.Pow((a+(b-a)*share)/255, gamma))
	}
	return colour{channel(16), channel(8), channel(0)}
}

func (c colour) mix(other colour, share float32) colour {
	return colour{c.r + (other.r-c.r)*share, c.g + (other.g-c.g)*share, c.b + (other.b-c.b)*share}
}

func (c colour) scaled(by float32) colour { return colour{c.r * by, c.g * by, c.b * by} }
func (c colour) times(o colour) colour    { return colour{c.r * o.r, c.g * o.g, c.b * o.b} }
func (c colour) plus(o colour) colour     { return colour{c.r + o.r, c.g + o.g, c.b + o.b} }

const rampSteps = 1024

// ramp is a run of colours from 0 to 1.
type ramp [rampSteps]colour

// newRamp spaces screen colours evenly.
func newRamp(codes ...uint32) *ramp {
	var r ramp
	for i := range r {
		at := float64(i) / (rampSteps - 1) * float64(len(codes)-1)
		r[i] = blend(codes[int(at)], codes[min(int(at)+1, len(codes)-1)], at-math.Floor(at))
	}
	return &r
}

func (r *ramp) at(share float32) colour { return r[int(saturate(share)*(rampSteps-1))] }

const curveSteps = 4096 // for each unit of light

// curve turns up to four units of light into a screen value.
type curve [4 * curveSteps]uint8

func newCurve(shape func(light float64) float64) *curve {
	var c curve
	for i := range c {
		c[i] = uint8(255*math.Pow(shape((float64(i)+0.5)/curveSteps), 1/gamma) + 0.5)
	}
	return &c
}

func (c *curve) of(light float32) uint8 { return c[min(uint(light*curveSteps), uint(len(c)-1))] }

var (
	// film deepens the darkest tones, and rolls highlights off so that sunlit snow keeps its shape.
	film = newCurve(func(light float64) float64 {
		const toe, knee = 0.018, 0.4
		if light *= 1.06 * (light + toe) / (light + 2*toe); light > knee {
			over := (light - knee) / (1 - knee)
			return knee + (1-knee)*over/math.Pow(1+math.Pow(over, 1.7), 1/1.7)
		}
		return light
	})
	// faithful leaves colours as a legend has them.
	faithful = newCurve(func(light float64) float64 { return min(light, 1) })
)

// clamp turns NaN into low.
func clamp(value, low, high float32) float32 {
	if !(value > low) {
		return low
	}
	if value > high {
		return high
	}
	return value
}

// saturate clamps to 0 to 1 without a branch, which noisy ground would make hard to predict: positive floats are in the order of their bits.
func saturate(value float32) float32 {
	const one = 0x3f800000
	return math.Float32frombits(uint32(min(max(int32(math.Float32bits(value)), 0), one)))
}

// ease rises smoothly from 0 to 1 as its argument does.
func ease(share float32) float32 {
	share = saturate(share)
	return share * share * (3 - 2*share)
}

func sqrt(value float32) float32 { return float32(math.Sqrt(float64(value))) }

// log2 is good to 0.008, which no colour shows. It gives -127 for 0.
func log2(value float32) float32 {
	bits := math.Float32bits(value) &^ (1 << 31)
	fraction := float32(bits&(1<<23-1)) * (1.0 / (1 << 23))
	return float32(int32(bits>>23)-127) + fraction + 0.3466*fraction*(1-fraction)
}
