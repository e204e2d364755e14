package local

import (
	"math"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	tileWidth = 544 // at most; narrower tiles have more halo, and wider ones leave the cache
	lanes     = 8   // of the widest vector
	// westEdge is the column where a tile begins. Before it lie the halo in whole vectors, and one that is only read.
	westEdge = (halo+lanes-1)&^(lanes-1) + lanes
	pitch    = tileWidth + 2*westEdge // an odd number of cache lines, so that the planes begin in different cache sets

	perDiagonal = math.Sqrt2 / 2
	tiny        = 1e-6 // keeps a quotient finite
)

type (
	ints   [pitch]int32
	floats [pitch]float32
)

// row is one of a tile and its halo. Arrays of two are double buffers: a pass reads one side and writes the other.
type row struct {
	heights, bedrock ints
	level            [2]ints // of the water

	// Each is set only if the terrain has such a mask. A lock lets a cell fall by below, and rise by above. A lake's
	// bed has no freedom.
	rain, freedom, erodibility, below, above floats

	steps [4]floats // how far the level falls to the neighbours that have odd numbers in around

	area, near, trunk floats // cells drained: all, those within reach, and those of a large river
	perFall           floats // 1 over the sum of the level's slopes down from a cell, or 0 if no water leaves it
	// Means over the receivers: of the ground's fall over the distance, and of 1 over the distance.
	slope, nearness  floats
	deepest, highest floats // the most and the least lowering
	gain, settling   floats // lowering for each unit of slope, and filling for each unit of load
	bed, bedLimit    floats // how much deeper a river would cut, and at most for each unit of slope

	sent  [2]floats // for each unit of slope: area in gather, and load in cut
	extra [2]floats // likewise the near area in gather, and the lowering in cut
}

// window is what the kernels take: a tile with its halo, and the terrain that it lies on.
type window struct {
	rules
	rows kernel.Array[row]
	ring int // a mask for a row's number, as the CPU keeps only the rows that its passes are working on
	side int // of the double buffers, which the pass writes

	west, north int // the live position of the window's first cell

	ground             terrain.Ground
	old                kernel.Array[int32]   // the heights when the step began
	flow               kernel.Array[float32] // empty unless it is recorded
	inherited, dryness terrain.CoarseMap
	wraps, hasRainMask bool
}

func (w *window) row(y int) *row { return &w.rows.At[y&w.ring] }

// rowsAround returns the row to the north, the row itself and the one to the south.
func (w *window) rowsAround(y int) [3]*row { return [3]*row{w.row(y - 1), w.row(y), w.row(y + 1)} }

// around leads to the neighbours in rowsAround: four straight, and then four diagonal. Each with an even number is
// opposite the next.
var around = [8]struct{ dx, row int }{{-1, 1}, {1, 1}, {0, 0}, {0, 2}, {-1, 0}, {1, 2}, {1, 0}, {-1, 2}}

// sums are over the straight neighbours, and over the diagonal ones.
type sums [2]float32

// add takes the neighbours' terms in the order of around.
func (s *sums) add(neighbour int, term float32) {
	if neighbour%4 == 0 {
		s[neighbour/4] = term
	} else {
		s[neighbour/4] += term
	}
}

// alternate is add, but subtracts the terms of the odd neighbours.
func (s *sums) alternate(neighbour int, term float32) {
	if neighbour%2 == 0 {
		s.add(neighbour, term)
	} else {
		s[neighbour/4] -= term
	}
}

func (s *sums) total(diagonalWeight float32) float32 { return s[0] + float32(s[1]*diagonalWeight) }

// stepTo returns how far the level rises from a cell to a neighbour, and how far it falls. The rise to an odd neighbour
// and the fall to an even one are negated, as two cells share their step.
func stepTo(rows *[3]*row, neighbour, x int) (rise, fall float32) {
	if neighbour%2 == 0 {
		to := around[neighbour]
		return bySign(rows[to.row].steps[neighbour/2][x+to.dx])
	}
	fall, rise = bySign(rows[1].steps[neighbour/2][x])
	return rise, fall
}

// bySign returns a value and 0 if it is positive, and else 0 and the value. It works on the bits, as the processor's
// adders of floats are busy enough.
func bySign(value float32) (positive, negative float32) {
	bits := int32(math.Float32bits(value))
	return math.Float32frombits(uint32(max(bits, 0))), math.Float32frombits(uint32(min(bits, 0)))
}
