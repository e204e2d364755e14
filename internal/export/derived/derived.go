// Package derived works out the maps that follow from the heights alone: gradient, slope and occlusion.
//
// Each method returns a function that gives row y, which is valid until its next call. Each thread needs its own.
package derived

import (
	"cmp"
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/surface/light"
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
	h := make(light.Horizon, m.Width)
	var sights []light.Sight
	out := make([]float32, m.Width)
	return func(y int) []float32 {
		clear(out)
		for n := range 2 * len(bearings) {
			sign := 1 - 2*(n%2)
			dx, dy := sign*bearings[n/2][0], sign*bearings[n/2][1]
			length := math.Sqrt(float64(dx*dx + dy*dy))
			sights = sights[:0]
			for steps := 1; float64(steps)*length <= reach; steps += 1 + steps/2 {
				there, east := y+steps*dy, steps*dx
				if m.Wraps {
					there, east = (there%m.Height+m.Height)%m.Height, east%m.Width
				}
				if there >= 0 && there < m.Height {
					perMetre := float32(1 / (float64(steps) * length * m.CellSize))
					sights = append(sights, light.Sight{Heights: m.row(there), East: east, PerMetre: perMetre})
				}
			}
			h.Raise(m.row(y), sights)
			if m.Wraps && dx != 0 { // the rest of each sight lies across the seam
				for i := range sights {
					sights[i].East -= cmp.Compare(dx, 0) * m.Width
				}
				h.Raise(m.row(y), sights)
			}
			h.Admit(out, 0.5/float32(len(bearings)))
		}
		return out
	}
}
