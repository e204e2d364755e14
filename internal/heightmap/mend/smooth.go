package mend

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

// Smooth takes out the terraces of heights that were rounded to step, and reports whether anything has moved.
// A cell moves by at most half a step, or by a whole one on a shore or if the heights are noisy.
// None leaves the map's range, and true flats do not move at all.
//
// The edge of a terrace is a contour, half a step from its level. Fill stretches the ground between the contours,
// however far apart they are, and some rounds of diffusion take out the jags of the contours themselves.
func Smooth(values []float32, width int, step float32, isNoisy bool, workers *pool.Pool) (moved bool) {
	t := &terraces{
		width: width, height: len(values) / width, stored: slices.Clone(values), step: step, workers: workers,
	}
	span, _ := grid.ValidRange(values)
	t.low, t.high = float32(span.Low), float32(span.High)
	t.classify()
	t.findFlats()
	// A contour runs between two cells. Drawn through either alone it is half a cell out, and through both it is a
	// ledge.
	other := make([]float32, len(values))
	t.stretch(values, 1)
	t.stretch(other, -1)
	for i := range values {
		values[i] += float32((other[i] - values[i]) / 2)
	}
	t.diffuse(values, other, isNoisy)
	return !slices.Equal(values, t.stored)
}

// What a cell is, by its four neighbours.
const (
	steep  = iota // some differ by more than a step
	gentle        // none does
	tread         // all are level with it
	flat          // part of a sea, lake, plateau or pad
)

type terraces struct {
	width, height      int
	stored             []float32
	step, low, high    float32
	kinds              []uint8
	hasSea, hasPlateau bool // whether there are flats at low and at high
	workers            *pool.Pool
}

// around returns a cell's four neighbours, with the cell itself in place of one beyond the edge.
func (t *terraces) around(x, y int) [4]int {
	i := y*t.width + x
	return [...]int{i - min(x, 1), i + min(t.width-1-x, 1), i - min(y, 1)*t.width, i + min(t.height-1-y, 1)*t.width}
}

func (t *terraces) isCliff(rise float32) bool { return rise > 1.5*t.step || rise < -1.5*t.step }

// eachRow visits the index at which each row begins, with those of the rows beside it.
// An edge row is its own neighbour.
func (t *terraces) eachRow(visit func(first, north, south int)) {
	t.workers.Rows(t.height, t.width, func(_, from, to int) {
		for y := from; y < to; y++ {
			visit(y*t.width, max(y-1, 0)*t.width, min(y+1, t.height-1)*t.width)
		}
	})
}

func (t *terraces) classify() {
	t.kinds = make([]uint8, len(t.stored))
	t.eachRow(func(first, north, south int) {
		row := t.stored[first:][:t.width]
		above := t.stored[north:][:t.width]
		below := t.stored[south:][:t.width]
		kinds := t.kinds[first:][:t.width]
		for x, level := range row {
			west, east := row[max(x-1, 0)]-level, row[min(x+1, len(row)-1)]-level
			up := above[x] - level
			down := below[x] - level
			switch {
			case west == 0 && east == 0 && up == 0 && down == 0:
				kinds[x] = tread
			case t.isCliff(west) || t.isCliff(east) || t.isCliff(up) || t.isCliff(down):
				kinds[x] = steep
			default:
				kinds[x] = gentle
			}
		}
	})
}

// stretch draws the contours through the cells on their lower side, or on their upper side if way is -1, and fills the
// ground between. The contour of a flat is the flat itself.
func (t *terraces) stretch(values []float32, way float32) {
	t.eachRow(func(first, north, south int) {
		for x, kind := range t.kinds[first:][:t.width] {
			i := first + x
			values[i] = t.stored[i]
			if kind == steep || kind == flat {
				continue
			}
			values[i] = float32(math.NaN())
			if kind == tread {
				continue
			}
			for _, j := range [...]int{i - min(x, 1), i + min(t.width-1-x, 1), north + x, south + x} {
				if rise := t.stored[j] - t.stored[i]; way*rise > 0 && t.kinds[j] != flat {
					values[i] = t.stored[i] + float32(rise/2)
				}
			}
		}
	})
	newLevel(values, t.width, t.workers).solve(1) // diffusion does the rest
}

// findFlats marks the level patches that rounding has not made: those with many cliffs around them,
// and large ones at the bottom or the top of the range.
func (t *terraces) findFlats() {
	const leastCells, largeShare, cliffShare = 32, 200, 4 // the shares are one in so many
	seen := make([]bool, len(t.stored))
	var patch []int32
	for first, kind := range t.kinds {
		if kind != tread || seen[first] {
			continue
		}
		level := t.stored[first]
		shore := 0
		cliffs := 0
		patch = append(patch[:0], int32(first))
		seen[first] = true
		for n := 0; n < len(patch); n++ {
			for _, j := range t.around(int(patch[n]%int32(t.width)), int(patch[n]/int32(t.width))) {
				if rise := t.stored[j] - level; rise != 0 {
					shore++
					if t.isCliff(rise) {
						cliffs++
					}
				} else if !seen[j] {
					patch = append(patch, int32(j))
					seen[j] = true
				}
			}
		}
		isLimit := (level == t.low || level == t.high) && len(patch) >= len(t.stored)/largeShare
		if isLimit || len(patch) >= leastCells && cliffs*cliffShare > shore {
			for _, i := range patch {
				t.kinds[i] = flat
			}
			t.hasSea = t.hasSea || level == t.low
			t.hasPlateau = t.hasPlateau || level == t.high
		}
	}
}
