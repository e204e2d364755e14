// Package grain has the squares of noise that roughen materials and water. They are tied to the map, so that they stay
// in place at any resolution, and are far quicker to read than the noise of a mask's rule.
package grain

import (
	"math"
	"sync"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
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
		values := make([]float32, side*side)
		strength, power := float32(1), float32(0)
		for wave := longest; wave >= 1; wave /= 2 {
			knots := side / wave
			lattice := make([]float32, knots*knots)
			for i := range lattice {
				lattice[i] = Random(uint32(i) + (seed+uint32(wave))<<20)
			}
			shift := float64(0.37 * float64(wave%7)) // so that the octaves' lattices do not line up
			rows := sample(lattice, knots, side, shift, 1/float64(wave))
			for y := range side {
				row := values[y*side:][:side]
				rowmath.AddScaled(row, row, rows(shift+shift+float64(y)/float64(wave)), strength)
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

// sampling is a line through a square, and where a row of samples lies on it.
type sampling struct {
	out, line []float32
	columns   []int32
	shares    []float32 // of the way to the next column
}

// sample reads a square along rows of some width, from x in steps. No coordinate may be negative. A row is valid until
// the next call.
func sample(values []float32, side, width int, x, step float64) func(y float64) []float32 {
	s := &sampling{make([]float32, width), make([]float32, side+1), make([]int32, width), make([]float32, width)}
	at, stride := uint64(x*(1<<32)), uint64(step*(1<<32))
	for i := range width {
		s.columns[i], s.shares[i] = int32(at>>32)&int32(side-1), float32(uint32(at)>>8)*(1.0/(1<<24))
		at += stride
	}
	return func(y float64) []float32 {
		upper, lower := values[int(y)%side*side:], values[int(y+1)%side*side:]
		rowmath.Mix(s.line[:side], upper, lower, float32(y-math.Floor(y)))
		s.line[side] = s.line[0]
		sampleLineRow(s, 0, width)
		return s.out
	}
}

//gully:kernel
func sampleLine(s *sampling, x int) {
	pair := [2]float32(s.line[s.columns[x]:])
	s.out[x] = portable.Mix(pair[0], pair[1], s.shares[x])
}

// Ripples returns a function that gives the noise of the water in row y of a map with that width and that longer side.
// The row is valid until its next call.
func Ripples(width, side int) func(y int) []float32 {
	step := 2 * Mottles.Samples / float64(side)
	first := float64((step + 1) / 2)
	rows := sample(Mottles.Values(), Mottles.Side, width, first, step)
	return func(y int) []float32 { return rows(float64(float64(y)*step) + first) }
}
