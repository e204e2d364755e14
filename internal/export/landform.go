package export

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/simd"
)

// landform is the heights, for the maps that follow from them alone.
type landform struct {
	grid.Map
	wraps bool
}

// beside returns the cells before and after one along a side, and how many steps apart they are.
func (l landform) beside(i, cells int) (before, after int, steps float64) {
	switch {
	case i > 0 && i < cells-1:
		return i - 1, i + 1, 2
	case l.wraps:
		return (i + cells - 1) % cells, (i + 1) % cells, 2
	}
	return max(i-1, 0), min(i+1, cells-1), 1
}

func (l landform) row(y int) []float32 { return l.Values[y*l.Width:][:l.Width] }

// gradient is the rise for each metre to the east and to the south.
func (l landform) gradient() field {
	return field{channels: 2, tilted: true, rows: func() func(int) []float32 {
		out := make([]float32, 2*l.Width)
		return func(y int) []float32 {
			north, south, rows := l.beside(y, l.Height)
			above, row, below := l.row(north), l.row(y), l.row(south)
			for x := range row {
				west, east, columns := l.beside(x, l.Width)
				out[2*x] = float32(float64(row[east]-row[west]) / (columns * l.CellSize))
				out[2*x+1] = float32(float64(below[x]-above[x]) / (rows * l.CellSize))
			}
			return out
		}
	}}
}

// slope is in degrees.
func (l landform) slope() field {
	return field{channels: 1, rows: func() func(int) []float32 {
		gradient, out := l.gradient().rows(), make([]float32, l.Width)
		return func(y int) []float32 {
			rise := gradient(y)
			for x := range out {
				east, south := float64(rise[2*x]), float64(rise[2*x+1])
				out[x] = float32(math.Atan(math.Sqrt(float64(east*east)+float64(south*south))) * (180 / math.Pi))
			}
			return out
		}
	}}
}

// bearings are steps in 16 directions, once each has been reversed too.
var bearings = [8][2]int{{1, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 1}, {-1, 2}, {-1, 1}, {-2, 1}}

// occlusion is the share of an even sky's light that reaches level ground at each cell: the mean of cos² of the horizon's height.
func (l landform) occlusion() field {
	const horizonReach = 0.12 // of the longer side
	reach := max(3, horizonReach*float64(max(l.Width, l.Height)))
	avx2 := simd.AVX2()
	return field{channels: 1, rows: func() func(int) []float32 {
		h, out := horizon{make([]int32, l.Width), avx2}, make([]float32, l.Width)
		return func(y int) []float32 {
			clear(out)
			for n := range 2 * len(bearings) {
				sign := 1 - 2*(n%2)
				dx, dy := sign*bearings[n/2][0], sign*bearings[n/2][1]
				length := math.Sqrt(float64(dx*dx + dy*dy))
				clear(h.tangents)
				for steps := 1; float64(steps)*length <= reach; steps += 1 + steps/2 {
					l.raise(h, y, steps*dx, steps*dy, float32(1/(float64(steps)*length*l.CellSize)))
				}
				h.admit(out, 0.5/float32(len(bearings)))
			}
			return out
		}
	}}
}

// horizon is how high the ground stands in one direction from each cell of a row.
type horizon struct {
	tangents []int32 // their bits: positive floats are in that order, and integers compare without a branch
	avx2     bool
}

// vectored is how many of some cells the assembly takes.
func (h horizon) vectored(cells int) int {
	const lanes = 8
	if !h.avx2 {
		return 0
	}
	return cells &^ (lanes - 1)
}

// admit adds what the horizon leaves of a share of the light.
func (h horizon) admit(light []float32, share float32) {
	n := h.vectored(len(light))
	if n > 0 {
		admitAVX2(&light[0], &h.tangents[0], n, share)
	}
	for x := n; x < len(light); x++ {
		tangent := math.Float32frombits(uint32(h.tangents[x]))
		light[x] += share / (1 + float32(tangent*tangent))
	}
}

// raise lifts the horizon of row y to the cells at an offset.
func (l landform) raise(h horizon, y, dx, dy int, perMetre float32) {
	there := y + dy
	if l.wraps {
		there, dx = (there%l.Height+l.Height)%l.Height, (dx%l.Width+l.Width)%l.Width
	} else if there < 0 || there >= l.Height {
		return
	}
	pass := func(dx int) {
		first, end := max(0, -dx), min(l.Width, l.Width-dx)
		if first >= end {
			return
		}
		near := l.row(y)[first:end]
		far, highest := l.row(there)[first+dx:][:len(near)], h.tangents[first:][:len(near)]
		n := h.vectored(len(near))
		if n > 0 {
			raiseAVX2(&highest[0], &near[0], &far[0], n, perMetre)
		}
		for x := uint(n); x < uint(len(near)); x++ {
			highest[x] = max(highest[x], int32(math.Float32bits((far[x]-near[x])*perMetre)))
		}
	}
	pass(dx)
	if l.wraps {
		pass(dx - l.Width)
	}
}
