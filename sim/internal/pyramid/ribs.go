package pyramid

import (
	"math"

	"github.com/gully/gully/internal/portable"
)

// Sizes in cells of the coarser grid: from one point of the lattice to the next, and from rib to rib.
const latticeCells, ribCells = 4, 2.4

// ribs are sharp stripes that run down a slope (after Johansen). Each point of a lattice has stripes of its own spacing
// and depth, which are turned to the slope about that point, and blended with those of the next.
type ribs struct {
	key               uint32
	columns, rows     int32   // of the lattice, which repeats after that
	perColumn, perRow float32 // lattice cells in a fine cell
}

// newRibs takes the size of the finer grid, and the fine cells in a coarse one.
func newRibs(key uint32, size Size, coarseCell float64) ribs {
	count := func(cells int) int32 { return int32(max(math.Round(float64(cells)/(latticeCells*coarseCell)), 1)) }
	r := ribs{key: key, columns: count(size.Width), rows: count(size.Height)}
	r.perColumn, r.perRow = float32(r.columns)/float32(size.Width), float32(r.rows)/float32(size.Height)
	return r
}

// at is from -1 to 1 at a fine cell, where the ground rises in a direction of length 1.
func (r *ribs) at(x, y int, east, south float32) (sum float32) {
	u, v := float32((float32(x)+0.5)*r.perColumn), float32((float32(y)+0.5)*r.perRow)
	west, north := portable.Floor(u), portable.Floor(v)
	for corner := range 4 {
		column, row := int32(west)+int32(corner%2), int32(north)+int32(corner/2)
		if column == r.columns {
			column = 0
		}
		if row == r.rows {
			row = 0
		}
		random := portable.Hash(r.key + uint32(row<<15+column))
		across, down := u-west-float32(corner%2), v-north-float32(corner/2)
		spacing := 0.65 + float32(0.7*byteOf(random, 0))
		phase := float32((float32(across*south)-float32(down*east))*(latticeCells/ribCells)*spacing) + byteOf(random, 1)
		stripe := float32(4*portable.Abs(phase-portable.Floor(phase)-0.5)) - 1
		weight := float32(portable.Ease(1-portable.Abs(across)) * portable.Ease(1-portable.Abs(down)))
		sum += float32(weight * stripe * (0.3 + byteOf(random, 2)))
	}
	return sum
}

// byteOf is from 0 to 1.
func byteOf(random uint32, n int) float32 {
	return float32(float32(int32(random>>(8*n)&255)) * (1.0 / 256))
}
