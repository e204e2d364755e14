// Package grain has the squares of noise that roughen materials and water. They are tied to the map, so that they stay
// in place at any resolution, and are far quicker to read than the noise of a mask's rule.
package grain

import (
	"math"
	"sync"

	"github.com/gully/gully/internal/portable"
)

// Grain is a square of value noise that repeats. Its mean is 0, and its standard deviation about 0.4.
type Grain struct {
	Side    int     // a power of two
	Samples float64 // along the map's longer side
	Values  func() []float32
}

// The grains, from the broadest to the finest. Crags have waves of all sizes.
var (
	Patches  = newGrain(256, 256, 32, 0.75, 100)
	Mottles  = newGrain(256, 900, 8, 0.85, 200)
	Speckles = newGrain(256, 2600, 2, 1.2, 300)
	Crags    = newGrain(512, 2000, 64, 0.76, 500)
)

// newGrain adds up octaves from the longest wave, in samples, down to one sample. Each has gain times the strength of
// the one before.
func newGrain(side int, samples float64, longest int, gain float32, seed uint32) *Grain {
	return &Grain{side, samples, sync.OnceValue(func() []float32 {
		values, row := make([]float32, side*side), make([]float32, side)
		strength, power := float32(1), float32(0)
		for wave := longest; wave >= 1; wave /= 2 {
			knots := side / wave
			lattice := make([]float32, knots*knots)
			for i := range lattice {
				lattice[i] = Random(uint32(i) + (seed+uint32(wave))<<20)
			}
			shift := float64(0.37 * float64(wave%7)) // so that the octaves' lattices do not line up
			for y := range side {
				sample(row, lattice, knots, shift, 1/float64(wave), shift+shift+float64(y)/float64(wave))
				for x, value := range row {
					values[y*side+x] += float32(strength * value)
				}
			}
			power += float32(strength * strength)
			strength *= gain
		}
		for i := range values {
			values[i] /= portable.Sqrt(power)
		}
		return values
	})}
}

// Random turns a number into a value from -1 to 1.
func Random(n uint32) float32 {
	for range 3 {
		n = (n ^ n>>15) * 0x9e3779b1
	}
	return float32(float32(int32(n)) / math.MaxInt32)
}

// sample reads a square along a line, from x in steps. No coordinate may be negative.
func sample(out, values []float32, side int, x, step, y float64) {
	mix := func(a, b, share float32) float32 { return a + float32((b-a)*share) }
	mask := side - 1
	down := float32(y - math.Floor(y))
	upper, lower := values[(int(y)&mask)*side:][:side], values[(int(y+1)&mask)*side:][:side]
	at, stride := uint64(x*(1<<32)), uint64(step*(1<<32))
	for i := range out {
		left, right := int(at>>32)&mask, int(at>>32+1)&mask
		across := float32(uint32(at)>>8) * (1.0 / (1 << 24))
		out[i] = mix(mix(upper[left], lower[left], down), mix(upper[right], lower[right], down), across)
		at += stride
	}
}

// Ripples sets the noise of the water in row y of a map with that longer side.
func Ripples(out []float32, y, side int) {
	step := 2 * Mottles.Samples / float64(side)
	first := float64((step + 1) / 2)
	sample(out, Mottles.Values(), Mottles.Side, first, step, float64(float64(y)*step)+first)
}
