package pyramid

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// coast keeps the sea where the source has it, and a fixed border as it is.
type coast struct {
	source          kernel.Array[float32] // on the finer grid
	fine, coarse    Size
	hasSea, isFixed bool
	sea, shore      float32 // metres
	marks           []uint8 // of the coarse cells; nil if all are 0
}

// A coarse cell's mark says that a brush has moved the coast off the source's nearby, or also that the ground nearby
// lies below the sea's level.
const moved, sunk = 1, 2

// coastOf finds where the coarse heights and the source disagree about the sea. A brush moves both by the same amount,
// so one may reach the sea before the other. It asks for the rows of the heights only if the step is sculpted.
func (s *Step) coastOf(heights func(y int) []float32) coast {
	c := coast{
		source: kernel.InMemory(s.Fine.Values), fine: sizeOf(s.Fine), coarse: sizeOf(s.Coarse),
		hasSea: !math.IsInf(s.Sea, 0), isFixed: s.Edges == terrain.Fixed,
	}
	if !c.hasSea {
		return c
	}
	c.sea, c.shore = float32(s.Sea), terrain.Shore(s.Sea)
	slight := s.Coarse.CellSize / 1024
	for y := 0; s.Sculpted && y < c.coarse.Height; y++ {
		for x, metres := range heights(y) {
			height, source := float64(metres), float64(s.Coarse.Values[y*c.coarse.Width+x])
			switch {
			case height >= s.Sea-slight && source > s.Sea || math.Abs(height-source) <= slight:
			case height < s.Sea-slight:
				c.markAround(x, y, sunk)
			default:
				c.markAround(x, y, moved)
			}
		}
	}
	return c
}

func (c *coast) markAround(column, row int, mark uint8) {
	const near = 2 // cells: as far as a meander goes
	width := c.coarse.Width
	if c.marks == nil {
		c.marks = make([]uint8, width*c.coarse.Height)
	}
	for y := max(row-near, 0); y <= min(row+near, c.coarse.Height-1); y++ {
		for x := max(column-near, 0); x <= min(column+near, width-1); x++ {
			c.marks[y*width+x] = max(c.marks[y*width+x], mark)
		}
	}
}

func (c *coast) sourceAt(x, y int) float32 { return c.source.At[y*c.fine.Width+x] }

// keep corrects the height of a fine cell.
func (c *coast) keep(x, y int, height float32) float32 {
	const beach = 0.02 // of the source's height above the sea
	source := c.sourceAt(x, y)
	if c.hasSea {
		var mark uint8
		if len(c.marks) > 0 {
			mark = c.marks[coarseCell(x, y, c.fine, c.coarse)]
		}
		switch {
		case mark == sunk:
		case mark == moved: // new relief must dig no hole in a flat sea
			height = portable.Greatest(height, portable.Least(source, c.sea))
		case source < c.shore:
			height = source
		default:
			height = portable.Greatest(height, portable.Mix(c.shore, source, beach))
		}
	}
	if c.isFixed {
		if min(x, y, c.fine.Width-1-x, c.fine.Height-1-y) == 0 {
			height = source
		}
	}
	return height
}

// CoarseCell returns the coarse cell that a fine one lies in.
func (s *Step) CoarseCell(cell int) int {
	return coarseCell(cell%s.Fine.Width, cell/s.Fine.Width, sizeOf(s.Fine), sizeOf(s.Coarse))
}

func coarseCell(x, y int, fine, coarse Size) int {
	return (2*y+1)*coarse.Height/(2*fine.Height)*coarse.Width + (2*x+1)*coarse.Width/(2*fine.Width)
}

func sizeOf(m grid.Map) Size { return Size{m.Width, m.Height} }
