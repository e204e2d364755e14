// Package colour mixes colours in linear light, and turns them into screen values.
package colour

import (
	"math"
	"sync"

	"github.com/gully/gully/internal/portable"
)

// RGB is a colour in linear light.
type RGB struct{ R, G, B float32 }

// Gamma is the power that turns a screen value into light.
const Gamma = 2.2

// New takes linear light.
func New(r, g, b float32) RGB { return RGB{r, g, b} }

// Hex takes a screen colour, written 0xRRGGBB.
func Hex(code uint32) RGB { return Between(code, code, 0) }

// Between interpolates the screen values of two colours, and not their light.
func Between(from, to uint32, share float64) RGB {
	channel := func(shift int) float32 {
		a, b := float64(from>>shift&0xff), float64(to>>shift&0xff)
		return float32(math.Pow((a+float64((b-a)*share))/255, Gamma))
	}
	return RGB{channel(16), channel(8), channel(0)}
}

// Mix goes a share of the way to another colour.
func (c RGB) Mix(o RGB, share float32) RGB {
	return RGB{portable.Mix(c.R, o.R, share), portable.Mix(c.G, o.G, share), portable.Mix(c.B, o.B, share)}
}

func (c RGB) Scaled(by float32) RGB { return c.Times(RGB{by, by, by}) }
func (c RGB) Times(o RGB) RGB       { return RGB{float32(c.R * o.R), float32(c.G * o.G), float32(c.B * o.B)} }
func (c RGB) Plus(o RGB) RGB        { return RGB{c.R + o.R, c.G + o.G, c.B + o.B} }

const rampSteps = 1024

// Ramp is a run of colours from 0 to 1.
type Ramp [rampSteps]RGB

// NewRamp spaces screen colours evenly.
func NewRamp(codes ...uint32) *Ramp {
	var r Ramp
	for i := range r {
		at := float64(float64(i) / (rampSteps - 1) * float64(len(codes)-1))
		r[i] = Between(codes[int(at)], codes[min(int(at)+1, len(codes)-1)], at-math.Floor(at))
	}
	return &r
}

// At clamps its argument.
func (r *Ramp) At(share float32) RGB { return r[int(portable.Saturate(share)*(rampSteps-1))] }

const curveSteps = 4096 // for each unit of light

// Curve is a tone curve for up to four units of light.
type Curve [4 * curveSteps]uint8

// newCurve works the curve out at its first use, as that takes longer than the rest of a command's start.
func newCurve(shape func(light float64) float64) func() *Curve {
	return sync.OnceValue(func() *Curve {
		var c Curve
		for i := range c {
			c[i] = uint8(255*math.Pow(shape((float64(i)+0.5)/curveSteps), 1/Gamma) + 0.5)
		}
		return &c
	})
}

// Of is the screen value of one channel.
func (c *Curve) Of(light float32) uint8 {
	return c[min(int(portable.Saturate(light*0.25)*(4*curveSteps)), len(c)-1)]
}

// Bytes are the screen values of a colour.
func (c *Curve) Bytes(light RGB) [3]uint8 {
	return [3]uint8{c.Of(light.R), c.Of(light.G), c.Of(light.B)}
}

var (
	// Filmic deepens the darkest tones, and rolls highlights off so that sunlit snow keeps its shape.
	Filmic = newCurve(func(light float64) float64 {
		const toe, knee = 0.018, 0.4
		light *= 1.06 * (light + toe) / (light + 2*toe)
		if light > knee {
			over := (light - knee) / (1 - knee)
			return knee + (1-knee)*over/math.Pow(1+math.Pow(over, 1.7), 1/1.7)
		}
		return light
	})
	// Exact undoes Hex, so that a map and its legend agree.
	Exact = newCurve(func(light float64) float64 { return min(light, 1) })
)
