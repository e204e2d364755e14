package render

import (
	"math"

	"github.com/gully/gully/internal/heightmap"
)

// castShadows sets how many metres each cell lies below the shadow of the ground between it and the sun.
// It sweeps away from the sun, a line at a time, carrying the top of the shadow along. run is a cell's width in metres of height.
func castShadows(depths []float32, ground heightmap.Map, sun vector, run float64) {
	lines, length, lineStep, cellStep, ahead, aside := ground.Height, ground.Width, ground.Width, 1, sun.y, sun.x
	if math.Abs(sun.x) > math.Abs(sun.y) {
		lines, length, lineStep, cellStep, ahead, aside = ground.Width, ground.Height, 1, ground.Width, sun.x, sun.y
	}
	first := 0
	if ahead > 0 {
		first, lineStep = (lines-1)*lineStep, -lineStep
	}
	const nothing = -1e30
	reach := max(math.Abs(ahead), 1e-9)
	sink, slant, side := float32(run*sun.z/reach), float32(min(math.Abs(aside)/reach, 1)), int(math.Copysign(1, aside))
	above, tops := make([]float32, length+2), make([]float32, length+2) // with a cell beyond each end
	for i := range above {
		above[i] = nothing
	}
	for line := range lines {
		for i, at := 1, first+line*lineStep; i <= length; i, at = i+1, at+cellStep {
			top, height := above[i]+(above[i+side]-above[i])*slant-sink, ground.Values[at]
			depths[at] = top - height
			if top < height {
				top = height
			}
			tops[i] = top
		}
		tops[0], tops[length+1] = tops[1], tops[length]
		above, tops = tops, above
	}
}

// maxHollowRadius is the widest window in which the running sums, which wrap around, still give true differences.
const maxHollowRadius = 180

// hollows tells how far cells lie below the mean of their surroundings, from a table of running sums.
type hollows struct {
	width, height int
	sums          []uint32
	low, step     float32 // the metres at level 0, and between levels
}

func (h *hollows) measure(ground heightmap.Map, span heightmap.Range) {
	h.width, h.height = ground.Width, ground.Height
	h.low, h.step = float32(span.Low), float32(max(span.High-span.Low, 1e-9)/math.MaxInt16)
	stride, perMetre := h.width+1, 1/h.step
	h.sums = resize(h.sums, stride*(h.height+1))
	clear(h.sums[:stride])
	for y := range h.height {
		above, row := h.sums[y*stride:][:stride], h.sums[(y+1)*stride:][:stride]
		var sum uint32
		row[0] = 0
		for x, height := range ground.Values[y*h.width:][:h.width] {
			sum += uint32((height-h.low)*perMetre + 0.5)
			row[x+1] = above[x+1] + sum
		}
	}
}

// add adds weight times the depth in metres of each cell of row y. The window shrinks
// evenly at the borders, so that a plain slope is no hollow there.
func (h *hollows) add(totals, heights []float32, y, radius int, weight float32) {
	stride, ry := h.width+1, min(radius, y, h.height-1-y)
	top, bottom := h.sums[(y-ry)*stride:][:stride], h.sums[(y+ry+1)*stride:][:stride]
	whole := h.step / float32((2*ry+1)*(2*radius+1))
	for x, height := range heights {
		rx, scale := min(radius, x, h.width-1-x), whole
		if rx < radius {
			scale = h.step / float32((2*ry+1)*(2*rx+1))
		}
		sum := bottom[x+rx+1] - bottom[x-rx] - top[x+rx+1] + top[x-rx]
		totals[x] += weight * (float32(sum)*scale - (height - h.low))
	}
}

// resize keeps the memory of a slice where it can, and not its content.
func resize[T any](old []T, length int) []T {
	if length <= cap(old) {
		return old[:length]
	}
	return make([]T, length)
}
