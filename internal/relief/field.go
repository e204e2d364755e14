package relief

import (
	"math"
	"reflect"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

// resize keeps the memory of a slice where it can, and not its content. It lets go of what a far larger map has left.
func resize[T any](old []T, length int) []T {
	small := min(1<<20, 4<<20/int(reflect.TypeFor[T]().Size())) // holds a draft, whose size may change with every frame
	if length <= cap(old) && cap(old) <= max(2*length, small) {
		return old[:length]
	}
	return make([]T, length)
}

// rowOf returns row y, or the nearest that there is.
func rowOf(m grid.Map, y int) []float32 {
	return m.Values[min(max(y, 0), m.Height-1)*m.Width:][:m.Width]
}

// slopes sets the rise of row y for each metre to the east and to the south.
func slopes(east, south []float32, m grid.Map, y int) {
	above, row, below := rowOf(m, y-1), rowOf(m, y), rowOf(m, y+1)
	perCell, last := float32(1/m.CellSize), m.Width-1
	perRows := perCell / float32(min(y+1, m.Height-1)-max(y-1, 0))
	above, below, south = above[:len(row)], below[:len(row)], south[:len(row)]
	for x := range row {
		south[x] = (below[x] - above[x]) * perRows
	}
	for x := 1; x < last; x++ {
		east[x] = (row[x+1] - row[x-1]) * (perCell / 2)
	}
	east[0], east[last] = (row[1]-row[0])*perCell, (row[last]-row[last-1])*perCell
}

// blurred returns the mean of a square around each cell. The square shrinks evenly at the borders, which leaves a plain slope as it is.
func blurred(values []float32, width, radius int, workers *pool.Pool) []float32 {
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
		sums, top, bottom := make([]float64, to-from), 0, 0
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
			row, share := out[y*width+from:][:len(sums)], 1/float64(2*r+1)
			for x, sum := range sums {
				row[x] = float32(sum * share)
			}
		}
	})
	return out
}

// averaged shrinks a map by the means of its blocks. It suits layers with sharp peaks, which make a cubic filter ring.
func averaged(m grid.Map, width, height int, workers *pool.Pool) []float32 {
	if width == m.Width && height == m.Height {
		return m.Values
	}
	block := func(i, count, cells int) (first, end int) {
		first = i * cells / count
		return first, max((i+1)*cells/count, first+1)
	}
	out, blocks := make([]float32, width*height), make([][2]int, width)
	for x := range blocks {
		blocks[x][0], blocks[x][1] = block(x, width, m.Width)
	}
	workers.Rows(height, m.Width, func(_, from, to int) {
		sums := make([]float32, m.Width)
		for y := from; y < to; y++ {
			top, bottom := block(y, height, m.Height)
			copy(sums, rowOf(m, top))
			for row := top + 1; row < bottom; row++ {
				for x, value := range rowOf(m, row)[:len(sums)] {
					sums[x] += value
				}
			}
			for x, columns := range blocks {
				var sum float32
				for _, value := range sums[columns[0]:columns[1]] {
					sum += value
				}
				out[y*width+x] = sum / float32((bottom-top)*(columns[1]-columns[0]))
			}
		}
	})
	return out
}

// magnifier returns a function that interpolates a grid onto row y of a larger one. The row is good until its next call.
// mix blends the first of each sample, in from, with the second, in to.
func magnifier[T any](grid []T, gridWidth, width, height int, mix func(out, from, to []T, at []sample)) func(y int) []T {
	row := func(y int) []T { return grid[y*gridWidth:][:gridWidth] }
	if gridWidth == width && len(grid) == width*height {
		return row
	}
	columns, rows := samples(width, gridWidth, 0, float64(width)), samples(height, len(grid)/gridWidth, 0, float64(height))
	down, between, out := make([]sample, gridWidth), make([]T, gridWidth), make([]T, width)
	return func(y int) []T {
		for x := range down {
			down[x] = sample{first: x, second: x, share: rows[y].share}
		}
		mix(between, row(rows[y].first), row(rows[y].second), down)
		mix(out, between, between, columns)
		return out
	}
}

// percentile is that of a few thousand of the values, after keep has changed or refused each. It is NaN if none is kept.
func percentile(values []float32, percent int, keep func(float32) (float32, bool)) float64 {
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

// neighbours are the steps to the eight cells around one, with one over their length. Those four apart are opposite.
var neighbours = [8]struct {
	x, y     int
	nearness float32
}{{1, 0, 1}, {1, 1, diagonal}, {0, 1, 1}, {-1, 1, diagonal}, {-1, 0, 1}, {-1, -1, diagonal}, {0, -1, 1}, {1, -1, diagonal}}

const diagonal = 1 / math.Sqrt2
