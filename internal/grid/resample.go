package grid

import (
	"math"

	"github.com/gully/gully/internal/pool"
)

// Border says how a map goes on beyond its last cell.
type Border int

// The kinds of border.
const (
	Extend Border = iota // slopes carry on, for the few cells that a filter reaches
	Mirror
	Repeat
)

// tap is one cell's part in a new one.
type tap struct {
	index  int
	weight float32
}

// Resample returns width × height cells that cover spanX × spanY old cells around the map's centre.
// The filter is a Catmull-Rom cubic, widened when it shrinks. No value leaves the map's range.
func (m Map) Resample(width, height int, spanX, spanY float64, border Border, workers *pool.Pool) []float32 {
	across, down := newColumns(taps(m.Width, width, spanX, border)), taps(m.Height, height, spanY, border)
	limits := m.Range()
	low, high := float32(limits.Low), float32(limits.High)
	values := make([]float32, width*height)
	workers.Rows(height, width, func(_, from, to int) {
		row := make([]float32, m.Width)
		for y := from; y < to; y++ {
			m.blendRows(row, down[y], low)
			across.blend(values[y*width:][:width], row, low, high)
		}
	})
	return values
}

// EachTap visits the weights by which Resample makes count cells of an axis from all its old ones, in the order of the
// new cells.
func EachTap(cells, count int, border Border, visit func(to, from int, weight float32)) {
	for to, all := range taps(cells, count, float64(cells), border) {
		for _, t := range all {
			visit(to, t.index, t.weight)
		}
	}
}

// taps returns, for each of count new cells along an axis, the old cells that make it.
func taps(cells, count int, span float64, border Border) [][]tap {
	step := span / float64(count)
	spread := max(step, 1)
	all := make([][]tap, count)
	most := int(4*spread) + 1 // for each new cell, but beyond a border
	shared, scratch := make([]tap, count*most), make([]float64, most+1)
	for n := range all {
		all[n] = shared[n*most:][:0:most]
		centre := float64((float64(n)+0.5-float64(count)/2)*step) + float64(cells-1)/2
		first, last := int(math.Ceil(centre-2*spread)), int(math.Floor(centre+2*spread))
		for i, weight := range weights(scratch[:last-first+1], float64(first)-centre, spread) {
			all[n] = border.appendTaps(all[n], first+i, cells, float32(weight))
		}
	}
	return all
}

// weights samples the filter into all, the first at that offset from its centre. Sampled so, a widened
// filter is a little off centre, which would stripe a smooth slope. A slight tilt of the weights undoes that.
func weights(all []float64, offset, spread float64) []float64 {
	var sum, moment, square float64
	for i := range all {
		x := offset + float64(i)
		all[i] = cubic(x / spread)
		size := math.Abs(all[i])
		sum += all[i]
		moment += float64(all[i] * x)
		square += float64(size * x * x)
	}
	if spread > 1 {
		for i := range all {
			tilt := moment * math.Abs(all[i]) * (offset + float64(i)) / square
			all[i] -= tilt
			sum -= tilt
		}
	}
	for i := range all {
		all[i] /= sum
	}
	return all
}

func (b Border) appendTaps(list []tap, i, cells int, weight float32) []tap {
	edge := min(max(i, 0), cells-1)
	switch {
	case i == edge:
		return append(list, tap{i, weight})
	case b == Repeat:
		return append(list, tap{(i%cells + cells) % cells, weight})
	case b == Mirror:
		i = (i%(2*cells) + 2*cells) % (2 * cells)
		return append(list, tap{min(i, 2*cells-1-i), weight})
	}
	return append(list, tap{edge, 2 * weight}, tap{min(max(2*edge-i, 0), cells-1), -weight})
}

func cubic(x float64) float64 {
	x = math.Abs(x)
	if x < 1 {
		return float64((float64(1.5*x)-2.5)*x*x) + 1
	}
	return float64(-0.5 * (x - 1) * (x - 2) * (x - 2))
}
