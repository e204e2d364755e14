package mask

import (
	"math"

	"github.com/gully/gully/sim/internal/portable"
)

const (
	// The horizon is looked for in horizonRays directions, at horizonSteps distances out to the radius.
	horizonRays, horizonSteps = 16, 5
	// horizonRatio is that of each distance to the next, so that the nearest is an eighth of the radius.
	horizonRatio = 0.6
	// horizonCells along the radius are enough.
	horizonCells = 32
)

// occlusion is the share of the sky that ground within a radius hides: the mean sine of the horizon's elevation.
func (b *Builder) occlusion(radius float64) []float32 {
	radius = min(radius, b.side())
	small := b.reducedFor(radius, horizonCells)
	return b.enlarge(small, small.hiddenSky(radius))
}

// sight is a cell that the horizon is looked for at, as an offset.
type sight struct {
	east, south int
	perMetre    float32
}

// sights lists those of each ray, and returns the furthest offset. Rays are turned off the axes, so that each of their
// eight mirror images is a ray too.
func (b *Builder) sights(radius float64) (rays [horizonRays][]sight, reach int) {
	for i := range rays {
		sin, cos := portable.SinCos((float64(i) + 0.5) * (360.0 / horizonRays))
		distance := radius / b.CellSize
		for range horizonSteps {
			cells := max(distance, 1)
			s := sight{east: int(math.Round(cells * sin)), south: int(math.Round(cells * cos))}
			s.perMetre = float32(1 / (b.CellSize * math.Sqrt(float64(s.east*s.east+s.south*s.south))))
			if n := len(rays[i]); n == 0 || rays[i][n-1] != s {
				rays[i] = append(rays[i], s)
			}
			reach = max(reach, s.east, s.south)
			distance *= horizonRatio
		}
	}
	return rays, reach
}

// hiddenSky is occlusion on the builder's own grid. Beyond an edge, the ground keeps the edge's height.
func (b *Builder) hiddenSky(radius float64) []float32 {
	rays, reach := b.sights(radius)
	fold := func(at, cells int) int {
		if b.Wrap {
			return (at%cells + cells) % cells
		}
		return min(max(at, 0), cells-1)
	}
	stride := b.Width + 2*reach
	padded := make([]float32, stride*b.Height)
	b.Pool.Rows(b.Height, b.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			row, wide := b.row(b.Values, y), padded[y*stride:][:stride]
			copy(wide[reach:], row)
			for n := range reach {
				wide[n] = row[fold(n-reach, b.Width)]
				wide[reach+b.Width+n] = row[fold(b.Width+n, b.Width)]
			}
		}
	})
	hidden := b.newMap()
	b.Pool.Rows(b.Height, b.Width*horizonRays, func(_, from, to int) {
		// A gradient is kept as its bits, which are in its own order unless it is negative. Integers need no branch.
		steepest := make([]int32, b.Width)
		for y := from; y < to; y++ {
			here, out := b.row(b.Values, y), b.row(hidden, y)
			for _, ray := range rays {
				clear(steepest)
				for _, s := range ray {
					raiseHorizon(steepest, here, padded[fold(y+s.south, b.Height)*stride+reach+s.east:], s.perMetre)
				}
				for x, bits := range steepest {
					rise := math.Float32frombits(uint32(bits))
					out[x] += float32(rise / length(rise, 1) * (1.0 / horizonRays))
				}
			}
		}
	})
	return hidden
}

func raiseHorizon(steepest []int32, here, there []float32, perMetre float32) {
	here, there = here[:len(steepest)], there[:len(steepest)]
	for x, bits := range steepest {
		steepest[x] = max(bits, int32(math.Float32bits((there[x]-here[x])*perMetre)))
	}
}
