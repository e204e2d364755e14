package pyramid

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/terrain"
)

// tap is one cell's part in a new one.
type tap struct {
	index  int32
	weight float32
}

// filter is the cubic of grid.Map.Resample along one axis, in a form that a shader can read too.
type filter struct {
	starts []int32 // of each new cell's taps, and their end
	taps   []tap
}

func borderOf(edges terrain.Edges) grid.Border {
	if edges == terrain.Wrap {
		return grid.Repeat
	}
	return grid.Extend
}

func newFilter(cells, count int, edges terrain.Edges) filter {
	f := filter{starts: make([]int32, count+1)}
	grid.EachTap(cells, count, borderOf(edges), func(to, from int, weight float32) {
		f.taps = append(f.taps, tap{int32(from), weight})
		f.starts[to+1] = int32(len(f.taps))
	})
	return f
}

func (f *filter) count() int { return len(f.starts) - 1 }

func (f *filter) of(cell int) []tap { return f.taps[f.starts[cell]:f.starts[cell+1]] }

func (f *filter) words() []int32 { return slices.Concat(f.starts, terrain.Words(f.taps)) }

func (f *filter) along(out, row []float32) {
	for x := range out {
		var sum float32
		for _, t := range f.of(x) {
			sum += float32(t.weight * row[t.index])
		}
		out[x] = sum
	}
}

// addRow adds a row's part to sums.
func addRow(sums, row []float32, weight float32, on *terrain.Machine) {
	x := on.VectorCells(len(sums))
	if x > 0 {
		addRowAVX2(&sums[0], &row[0], x, math.Float32bits(weight))
	}
	for ; x < len(sums); x++ {
		sums[x] += float32(weight * row[x])
	}
}

// addHeights is addRow for heights in units.
func addHeights(sums []float32, row []int32, weight float32, on *terrain.Machine) {
	x := on.VectorCells(len(sums))
	if x > 0 {
		addHeightsAVX2(&sums[0], &row[0], x, math.Float32bits(weight))
	}
	for ; x < len(sums); x++ {
		sums[x] += float32(weight * float32(row[x]))
	}
}

const lanes = 8
