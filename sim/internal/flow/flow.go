// Package flow finds where water runs over a terrain in main memory, through hollows and over flats to base level.
package flow

import "github.com/gully/gully/sim/internal/terrain"

// steps lead to the eight neighbours. The one opposite k is k^1.
var steps = [8][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, 1}, {1, -1}, {-1, 1}}

// Network is the drainage of a terrain. Each Flood reuses its arrays.
type Network struct {
	// Level is, for each cell, the height of the ground, or of the lake that would stand on it.
	Level []int32
	// Order lists base level and the live land, each cell after all that it drains to.
	Order []int32
	// Hollows are the lakes and flats, in the same order.
	Hollows []Hollow
	// Sealed is set if there is neither a sea nor an edge to leave by. All water then ends in the sink: the lowest cell, the first in Order.
	Sealed bool

	ground    *terrain.Terrain
	offsets   [8]int32
	marks     []mark
	receivers []uint8 // a bit for each neighbour that a cell drains to
	routes
	queue
}

// Hollow is a part of Order. All its water leaves through the cell just before it.
type Hollow struct{ From, To int }

// New returns an empty network for a terrain.
func New(ground *terrain.Terrain) *Network {
	cells := ground.Len()
	n := &Network{ground: ground, Level: make([]int32, cells), marks: make([]mark, cells), receivers: make([]uint8, cells)}
	for k, step := range steps {
		n.offsets[k] = int32(step[1]*ground.Stride + step[0])
	}
	return n
}

// neighbours sets the cells around one, across the map if the edges wrap.
func (n *Network) neighbours(cell int32, others *[8]int32) {
	for k, offset := range &n.offsets {
		others[k] = cell + offset
	}
	if n.marks[cell]&seam != 0 {
		for k, other := range others {
			others[k] = n.fold(other)
		}
	}
}

func (n *Network) fold(cell int32) int32 {
	g := n.ground
	return int32(g.Index(g.Fold(int(cell)%g.Stride-1, int(cell)/g.Stride-1)))
}
