package pyramid

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// coast keeps the sea where the source has it, and a fixed border as it is.
type coast struct {
	step *Step
	// moved marks the coarse cells near which a brush has moved the coast off the source's, and sunk those of them
	// near which the ground lies below the sea's level. They are nil if there are none.
	moved, sunk []bool
}

// coastOf finds where the coarse heights and the source disagree about the sea. A brush moves both by the same amount,
// so one may reach the sea before the other.
func (s *Step) coastOf(heightAt func(x, y int) float32) coast {
	const near = 2 // cells: as far as a meander goes
	c := coast{step: s}
	width := s.Coarse.Width
	slight := s.Coarse.CellSize / 1024
	for i := 0; s.Sculpted && i < len(s.Coarse.Values); i++ {
		height, source := float64(heightAt(i%width, i/width)), float64(s.Coarse.Values[i])
		if height >= s.Sea-slight && source > s.Sea || math.Abs(height-source) <= slight {
			continue
		}
		if c.moved == nil {
			c.moved = make([]bool, len(s.Coarse.Values))
			c.sunk = make([]bool, len(s.Coarse.Values))
		}
		for y := max(i/width-near, 0); y <= min(i/width+near, s.Coarse.Height-1); y++ {
			for x := max(i%width-near, 0); x <= min(i%width+near, width-1); x++ {
				c.moved[y*width+x] = true
				c.sunk[y*width+x] = c.sunk[y*width+x] || height < s.Sea-slight
			}
		}
	}
	return c
}

// keep corrects the heights of the fine cells from (x, y) eastward.
func (c *coast) keep(heights []float32, x, y int) {
	const beach = 0.02 // of the source's height above the sea
	first := y*c.step.Fine.Width + x
	last := len(heights) - 1
	source := c.step.Fine.Values[first:][:len(heights)]
	shore := terrain.Shore(c.step.Sea)
	for i := 0; !math.IsInf(c.step.Sea, 0) && i <= last; i++ {
		switch {
		case c.moved != nil && c.moved[c.step.CoarseCell(first+i)]:
			if !c.sunk[c.step.CoarseCell(first+i)] { // new relief must dig no hole in a flat sea
				heights[i] = portable.Greatest(heights[i], portable.Least(source[i], float32(c.step.Sea)))
			}
		case source[i] < shore:
			heights[i] = source[i]
		default:
			heights[i] = portable.Greatest(heights[i], terrain.Mix(shore, source[i], beach))
		}
	}
	if c.step.Edges != terrain.Fixed {
		return
	}
	if y == 0 || y == c.step.Fine.Height-1 {
		copy(heights, source)
	}
	if x == 0 {
		heights[0] = source[0]
	}
	if x+last == c.step.Fine.Width-1 {
		heights[last] = source[last]
	}
}

// CoarseCell returns the coarse cell that a fine one lies in.
func (s *Step) CoarseCell(cell int) int {
	x, y := cell%s.Fine.Width, cell/s.Fine.Width
	return (2*y+1)*s.Coarse.Height/(2*s.Fine.Height)*s.Coarse.Width + (2*x+1)*s.Coarse.Width/(2*s.Fine.Width)
}
