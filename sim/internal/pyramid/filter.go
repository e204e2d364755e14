package pyramid

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// tap is one cell's part in a new one.
type tap struct {
	index  int32
	weight float32
}

// filter is the cubic of grid.Map.Resample along one axis.
type filter struct {
	taps   [][]tap // of each new cell
	groups []tapGroup
}

// groupTaps is as many taps as a new cell has at most when a filter enlarges.
const groupTaps = 8

// tapGroup has up to groupTaps taps of each new cell, as a kernel cannot loop over any number. First come all the
// cells' first taps. Those that a cell lacks have no weight.
type tapGroup struct {
	indices []int32
	weights []float32
	count   int // of new cells
}

func borderOf(edges terrain.Edges) grid.Border {
	if edges == terrain.Wrap {
		return grid.Repeat
	}
	return grid.Extend
}

func newFilter(cells, count int, edges terrain.Edges) filter {
	var f filter
	var all []tap
	first := 0
	grid.EachTap(cells, count, borderOf(edges), func(to, from int, weight float32) {
		if to == len(f.taps) {
			f.taps, first = append(f.taps, nil), len(all)
		}
		n := len(all) - first
		all = append(all, tap{int32(from), weight})
		f.taps[to] = all[first:]
		if n == len(f.groups)*groupTaps {
			f.groups = append(f.groups, tapGroup{count: count})
		}
		group, at := &f.groups[n/groupTaps], n%groupTaps*count+to
		if at >= len(group.weights) {
			group.indices = append(group.indices, make([]int32, count)...)
			group.weights = append(group.weights, make([]float32, count)...)
		}
		group.indices[at], group.weights[at] = int32(from), weight
	})
	return f
}

func (f *filter) count() int { return len(f.taps) }

// filtering adds a group of taps to the cells of a map. It reads either values or heights.
type filtering struct {
	tapGroup
	values            kernel.Array[float32]
	heights           kernel.Array[int32]
	out               kernel.Array[float32]
	stride, outStride int
	continues         bool // whether out has the sums of an earlier group
}

// add adds a new cell's taps to a sum. The old cells are a step apart, from first on.
func (f *filtering) add(sum float32, cell, first, step int) float32 {
	for n := range groupTaps {
		if n*f.count < len(f.weights) {
			if weight := f.weights[n*f.count+cell]; kernel.Clustered(weight != 0) {
				sum += float32(weight * f.read(first+int(f.indices[n*f.count+cell])*step))
			}
		}
	}
	return sum
}

func (f *filtering) read(at int) float32 {
	if len(f.heights.At) > 0 {
		return float32(f.heights.At[at])
	}
	return f.values.At[at]
}

func (f *filtering) sumSoFar(x, y int) float32 {
	if f.continues {
		return f.out.At[y*f.outStride+x]
	}
	return 0
}

//gully:kernel
func filterAcross(f *filtering, x, y int) {
	f.out.At[y*f.outStride+x] = f.add(f.sumSoFar(x, y), x, y*f.stride, 1)
}

//gully:kernel device
func filterDown(f *filtering, x, y int) {
	f.out.At[y*f.outStride+x] = f.add(f.sumSoFar(x, y), y, x, f.stride)
}

// eachGroup calls run when args have each group of the taps.
func (f *filter) eachGroup(args *filtering, run func()) {
	for i, group := range f.groups {
		args.tapGroup, args.continues = group, i > 0
		run()
	}
}

// along filters a row in main memory.
func (f *filter) along(out, row []float32) {
	args := filtering{values: kernel.InMemory(row), out: kernel.InMemory(out)}
	f.eachGroup(&args, func() { filterAcrossRow(&args, 0, len(out), 0) })
}

// rowsAtOnce is how many rows a rowSum adds: those under one cubic.
const rowsAtOnce = 4

// rowSum is how the CPU filters from north to south: whole rows have one weight, so it loads whole vectors.
type rowSum struct {
	sums      []float32
	values    [rowsAtOnce][]float32
	heights   [rowsAtOnce][]int32
	weights   [rowsAtOnce]float32
	continues bool
}

//gully:kernel
func addValues(r *rowSum, x int) {
	r.add(x, [rowsAtOnce]float32{r.values[0][x], r.values[1][x], r.values[2][x], r.values[3][x]})
}

//gully:kernel
func addHeights(r *rowSum, x int) {
	h := &r.heights
	r.add(x, [rowsAtOnce]float32{float32(h[0][x]), float32(h[1][x]), float32(h[2][x]), float32(h[3][x])})
}

func (r *rowSum) add(x int, values [rowsAtOnce]float32) {
	var sum float32
	if r.continues {
		sum = r.sums[x]
	}
	for n, value := range values {
		sum += float32(r.weights[n] * value)
	}
	r.sums[x] = sum
}

// over goes through the taps of a new row. add must give the sum those rows, and run a kernel.
func (r *rowSum) over(taps []tap, add func(rows [rowsAtOnce]int)) {
	for first := 0; first < len(taps); first += rowsAtOnce {
		var rows [rowsAtOnce]int
		for n := range rows {
			t := taps[min(first+n, len(taps)-1)]
			rows[n], r.weights[n] = int(t.index), t.weight
			if first+n >= len(taps) {
				r.weights[n] = 0
			}
		}
		r.continues = first > 0
		add(rows)
	}
}
