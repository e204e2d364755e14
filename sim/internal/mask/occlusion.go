package mask

import (
	"math"

	"github.com/gully/gully/internal/portable"
)

const (
	// The horizon is looked for in 16 directions, at horizonSteps distances out to the radius.
	horizonSteps = 5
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

// ray is a direction in which the horizon is looked for.
type ray struct {
	sights [horizonSteps]sight
	share  float32 // of the full circle
}

// quadrant has steps that run through the cells' centres, so that no height is interpolated, with the degrees that
// each stands for.
var quadrant = [...]struct {
	east, south int
	degrees     float32
}{{1, 0, 26.565}, {2, 1, 22.5}, {1, 1, 18.435}, {1, 2, 22.5}}

// rays lists all directions, and returns the furthest offset.
func (b *Builder) rays(radius float64) (rays []ray, reach int) {
	for _, step := range quadrant {
		cells := math.Sqrt(float64(step.east*step.east + step.south*step.south))
		for range 4 {
			r := ray{share: step.degrees / 360}
			distance := radius / b.CellSize
			for n := range horizonSteps {
				count := max(int(math.Round(distance/cells)), 1)
				s := sight{count * step.east, count * step.south, float32(1 / (float64(count) * cells * b.CellSize))}
				r.sights[n] = s
				reach = max(reach, s.east, s.south)
				distance *= horizonRatio
			}
			rays = append(rays, r)
			step.east, step.south = -step.south, step.east
		}
	}
	return rays, reach
}

// hiddenSky is occlusion on the builder's own grid. Beyond an edge, the ground keeps the edge's height.
func (b *Builder) hiddenSky(radius float64) []float32 {
	rays, reach := b.rays(radius)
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
	b.Pool.Rows(b.Height, b.Width*len(rays), func(_, from, to int) {
		for y := from; y < to; y++ {
			h := hiding{hidden: b.row(hidden, y), here: b.row(b.Values, y)}
			for _, h.ray = range rays {
				for n, s := range h.sights {
					h.there[n] = padded[fold(y+s.south, b.Height)*stride+reach+s.east:][:b.Width]
				}
				hideSkyRow(&h, 0, b.Width)
			}
		}
	})
	return hidden
}

// hiding is a row of heights, and those at each of a ray's sights.
type hiding struct {
	ray
	hidden, here []float32
	there        [horizonSteps][]float32
}

//gully:kernel
func hideSky(h *hiding, x int) {
	// A gradient is kept as its bits, which are in its own order unless it is negative. Integers need no branch.
	var steepest int32
	for n := range h.there {
		steepest = max(steepest, int32(math.Float32bits((h.there[n][x]-h.here[x])*h.sights[n].perMetre)))
	}
	rise := math.Float32frombits(uint32(steepest))
	h.hidden[x] += float32(rise / portable.Length(rise, 1) * h.share)
}
