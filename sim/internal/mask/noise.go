package mask

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/sim/internal/noise"
)

// pattern is the noise of a rule.
type pattern struct {
	size    float64 // metres
	seed    uint32
	octaves int
}

const (
	// noiseKey sets its random numbers apart from others of the same seed.
	noiseKey = 0x3a5c
	// The waves are laid on a grid of noiseCells along the longer side, whatever the map's, and none is finer than that.
	noiseCells = 1 << 16
	// waveDeviation is the standard deviation of one wave.
	waveDeviation = 0.54
)

// noise gives rows that are fractal, and about evenly spread from 0 to 1. It is sampled at the cells' centres, with all
// its octaves on any grid, so that a limit picks the same share.
func (b *Builder) noise(p pattern) func() Rows {
	width := math.Round(noiseCells * min(b.Aspect, 1))
	height := math.Round(noiseCells / max(b.Aspect, 1))
	stepX, stepY := width/float64(b.Width), height/float64(b.Height)
	waves := make([]*noise.Wave, p.octaves)
	cells := p.size / b.side() * noiseCells
	var variance float64
	for n := range waves {
		key := portable.Key(b.Seed, noiseKey, p.seed, uint32(n))
		wave := noise.NewWave(key, int(width), int(height), max(math.Ldexp(cells, -n), 1), b.Wrap)
		waves[n] = wave.Spaced(stepX/2, stepY/2, stepX, stepY)
		variance += math.Ldexp(1, -2*n)
	}
	// A smooth step is the distribution of a bell that ends √5 deviations from its middle, so it evens that out.
	scale := float32(1 / (2 * waveDeviation * math.Sqrt(5*variance)))
	return func() Rows {
		row, octave := make([]float32, b.Width), make([]float32, b.Width)
		return func(y int) []float32 {
			clear(row)
			amplitude := scale
			for _, wave := range waves {
				wave.Row(octave, 0, y)
				rowmath.AddScaled(row, row, octave, amplitude)
				amplitude /= 2
			}
			rowmath.Ease(row, row, -0.5, 1)
			return row
		}
	}
}
