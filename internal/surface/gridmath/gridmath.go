// Package gridmath has the arithmetic on grids that drawing needs: slopes, blurs, and quick changes of size.
package gridmath

import (
	"math"
	"reflect"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
)

// Neighbours are the steps to the eight cells around one. Nearness is one over a step's length.
var Neighbours = [8]struct {
	X, Y     int
	Nearness float32
}{
	{1, 0, 1}, {1, 1, diagonal}, {0, 1, 1}, {-1, 1, diagonal},
	{-1, 0, 1}, {-1, -1, diagonal}, {0, -1, 1}, {1, -1, diagonal},
}

const diagonal = 1 / math.Sqrt2

// Side is the cells along a map's longer side.
func Side(m grid.Map) int { return max(m.Width, m.Height) }

// With returns a map with other values on the same cells.
func With(m grid.Map, values []float32) grid.Map {
	m.Values = values
	return m
}

// Row returns row y, or the nearest that there is.
func Row(m grid.Map, y int) []float32 {
	return m.Values[min(max(y, 0), m.Height-1)*m.Width:][:m.Width]
}

// Reuse returns a slice of that length, with undefined content. It uses the old memory unless that is far too large.
func Reuse[T any](old []T, length int) []T {
	small := min(1<<20, 4<<20/int(reflect.TypeFor[T]().Size())) // holds a draft, whose size may change with every frame
	if length <= cap(old) && cap(old) <= max(2*length, small) {
		return old[:length]
	}
	return make([]T, length)
}

// Slopes sets the rise of row y for each metre to the east and to the south.
func Slopes(east, south []float32, m grid.Map, y int) {
	above, row, below := Row(m, y-1), Row(m, y), Row(m, y+1)
	perCell := float32(1 / m.CellSize)
	perRows := perCell / float32(min(y+1, m.Height-1)-max(y-1, 0))
	last := m.Width - 1
	rowmath.Difference(south, below, above, perRows)
	rowmath.Difference(east[1:last], row[2:], row, perCell/2)
	east[0], east[last] = (row[1]-row[0])*perCell, (row[last]-row[last-1])*perCell
}

// MeanSlope is an estimate from a few rows. Level cells, such as the sea's, do not count.
func MeanSlope(m grid.Map) float32 {
	east, south := make([]float32, m.Width), make([]float32, m.Width)
	sum, count := float32(0), 0
	for y := 0; y < m.Height; y += 1 + m.Height/32 {
		Slopes(east, south, m, y)
		for x := range east {
			if slope := portable.Length(east[x], south[x]); slope > 0 {
				sum += slope
				count++
			}
		}
	}
	return sum / float32(max(count, 1))
}

// Easing is the factor on the slopes of land with a mean slope, as a tangent. It is at most 1: where all the land is
// steep, only its steepest parts count as cliffs.
func Easing(meanSlope float32) float32 {
	const typical = 0.52 // of the mountains that the palettes are made for
	return 1 / max(1, 0.3+0.7*meanSlope/typical)
}

// Blur returns the mean of a square around each cell. The square shrinks evenly at the borders, which leaves a plane
// as it is.
func Blur(values []float32, width, radius int, workers *pool.Pool) []float32 {
	height := len(values) / width
	across, out := make([]float32, len(values)), make([]float32, len(values))
	workers.Rows(height, width, func(_, from, to int) {
		sums := make([]float64, width+1)
		for y := from; y < to; y++ {
			for x, value := range values[y*width:][:width] {
				sums[x+1] = sums[x] + float64(value)
			}
			for x := range width {
				r := min(radius, x, width-1-x)
				across[y*width+x] = float32(sums[x+r+1]-sums[x-r]) / float32(2*r+1)
			}
		}
	})
	workers.Rows(width, height, func(_, from, to int) {
		sums := make([]float64, to-from)
		top, bottom := 0, 0
		add := func(y int, sign float64) {
			for x, value := range across[y*width+from:][:len(sums)] {
				sums[x] += sign * float64(value)
			}
		}
		for y := range height {
			r := min(radius, y, height-1-y)
			for ; bottom <= y+r; bottom++ {
				add(bottom, 1)
			}
			for ; top < y-r; top++ {
				add(top, -1)
			}
			row := out[y*width+from:][:len(sums)]
			share := 1 / float64(2*r+1)
			for x, sum := range sums {
				row[x] = float32(sum * share)
			}
		}
	})
	return out
}

// Percentile samples a few thousand of the values, each of which keep may change or refuse. It is NaN if none is kept.
func Percentile(values []float32, percent int, keep func(float32) (float32, bool)) float64 {
	var kept []float32
	for i := 0; i < len(values); i += len(values)/3001 | 1 {
		if value, ok := keep(values[i]); ok {
			kept = append(kept, value)
		}
	}
	if len(kept) == 0 {
		return math.NaN()
	}
	slices.Sort(kept)
	return float64(kept[len(kept)*percent/100])
}
