package local

import (
	"math"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	tileWidth = 544 // at most; the rows that the passes are working on then fit a cache of 1 MB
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

	// Each is set only if the terrain has such a mask. A lock lets a cell fall by below, and rise by above. A lake's bed
	// has no freedom.
	rain, freedom, erodibility, below, above floats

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

// around leads to the neighbours in rowsAround: four straight, and then four diagonal.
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

func (s *sums) total(diagonalWeight float32) float32 { return s[0] + float32(s[1]*diagonalWeight) }
