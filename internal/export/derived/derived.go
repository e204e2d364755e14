// Package derived works out the maps that follow from the heights alone: gradient, slope and occlusion.
//
// Each method returns a function that gives row y, which is valid until its next call. Each thread needs its own.
package derived

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/simd"
)

// Heights is a terrain in metres.
type Heights struct {
	grid.Map
	Wraps bool
}

// neighbours returns the cells before and after cell i along a side, and how many steps apart they are.
func (m Heights) neighbours(i, cells int) (before, after int, steps float64) {
	switch {
	case i > 0 && i < cells-1:
		return i - 1, i + 1, 2
	case m.Wraps:
		return (i + cells - 1) % cells, (i + 1) % cells, 2
	}
	return max(i-1, 0), min(i+1, cells-1), 1
}

func (m Heights) row(y int) []float32 { return m.Values[y*m.Width:][:m.Width] }

// Gradient has two values a cell: the rise for each metre to the east and to the south.
func (m Heights) Gradient() func(y int) []float32 {
	out := make([]float32, 2*m.Width)
	return func(y int) []float32 {
		north, south, rows := m.neighbours(y, m.Height)
		above, row, below := m.row(north), m.row(y), m.row(south)
		for x := range row {
			west, east, columns := m.neighbours(x, m.Width)
			out[2*x] = float32(float64(row[east]-row[west]) / (columns * m.CellSize))
			out[2*x+1] = float32(float64(below[x]-above[x]) / (rows * m.CellSize))
		}
		return out
	}
}

// Slope is in degrees.
func (m Heights) Slope() func(y int) []float32 {
	gradient := m.Gradient()
	out := make([]float32, m.Width)
	return func(y int) []float32 {
		rise := gradient(y)
		for x := range out {
			east, south := float64(rise[2*x]), float64(rise[2*x+1])
			out[x] = float32(math.Atan(math.Sqrt(float64(east*east)+float64(south*south))) * (180 / math.Pi))
		}
		return out
	}
}

// bearings and their opposites are steps in 16 directions.
var bearings = [8][2]int{{1, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 1}, {-1, 2}, {-1, 1}, {-2, 1}}

// Occlusion is the share of an even sky's light that reaches level ground: the mean of cos² of the horizon's angle.
func (m Heights) Occlusion() func(y int) []float32 {
	const horizonReach = 0.12 // of the longer side
	reach := max(3, horizonReach*float64(max(m.Width, m.Height)))
	h := horizon{make([]int32, m.Width), simd.AVX2()}
	out := make([]float32, m.Width)
	return func(y int) []float32 {
		clear(out)
		for n := range 2 * len(bearings) {
			sign := 1 - 2*(n%2)
			dx, dy := sign*bearings[n/2][0], sign*bearings[n/2][1]
			length := math.Sqrt(float64(dx*dx + dy*dy))
			clear(h.tangents)
			for steps := 1; float64(steps)*length <= reach; steps += 1 + steps/2 {
				m.raise(h, y, steps*dx, steps*dy, float32(1/(float64(steps)*length*m.CellSize)))
			}
			h.admit(out, 0.5/float32(len(bearings)))
		}
		return out
	}
}

// horizon is how high the ground stands in one direction from each cell of a row.
type horizon struct {
	tangents []int32 // as bits: positive floats have the same order, and integers compare without a branch
	avx2     bool
}

// vectored is how many of that many cells the assembly takes. Go does the rest.
func (h horizon) vectored(cells int) int {
	const lanes = 8
	if !h.avx2 {
		return 0
	}
	return cells &^ (lanes - 1)
}

// admit adds the part of a share of the sky's light that passes the horizon.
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
func (m Heights) raise(h horizon, y, dx, dy int, perMetre float32) {
	there := y + dy
	if m.Wraps {
		there = (there%m.Height + m.Height) % m.Height
		dx = (dx%m.Width + m.Width) % m.Width
	} else if there < 0 || there >= m.Height {
		return
	}
	pass := func(dx int) {
		first, end := max(0, -dx), min(m.Width, m.Width-dx)
		if first >= end {
			return
		}
		near := m.row(y)[first:end]
		far, highest := m.row(there)[first+dx:][:len(near)], h.tangents[first:][:len(near)]
		n := h.vectored(len(near))
		if n > 0 {
			raiseAVX2(&highest[0], &near[0], &far[0], n, perMetre)
		}
		for x := uint(n); x < uint(len(near)); x++ {
			highest[x] = max(highest[x], int32(math.Float32bits((far[x]-near[x])*perMetre)))
		}
	}
	pass(dx)
	if m.Wraps {
		pass(dx - m.Width)
	}
}
