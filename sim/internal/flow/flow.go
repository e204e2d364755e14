// Package flow finds where water runs over a terrain in main memory, through hollows and over flats to base level.
package flow

import (
	"math"
	"math/bits"

	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// PerDistance is 1 over the distance to each of the eight neighbours, in cells. The neighbour opposite k is k^1.
var PerDistance = [8]float32{1, 1, 1, 1, math.Sqrt2 / 2, math.Sqrt2 / 2, math.Sqrt2 / 2, math.Sqrt2 / 2}

var steps = [8][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, 1}, {1, -1}, {-1, 1}}

// Network is the drainage of a terrain. Its arrays are laid out as the terrain's, and are reused by each Flood.
type Network struct {
	// Level is the height of the ground, or of the lake that would stand on it.
	Level []int32
	// Order lists the live land, each cell after all that it drains to.
	Order []int32
	// Hollows are the lakes and flats, in the same order.
	Hollows []Hollow
	// Sink is where all water ends if there is neither a sea nor an edge to leave by: the lowest cell, the first in Order. Else it is -1.
	Sink int32

	ground    *terrain.Terrain
	offsets   [8]int32
	marks     []mark
	receivers []uint8 // a bit for each neighbour that a cell drains to
	shares    [][8]float32
	queue
}

// Hollow is a part of Order. All its water leaves through Outlet, which is not in it.
type Hollow struct {
	From, To int
	Outlet   int32
}

// New returns an empty network for a terrain.
func New(ground *terrain.Terrain) *Network {
	cells := ground.Len()
	n := &Network{ground: ground, Level: make([]int32, cells), marks: make([]mark, cells), receivers: make([]uint8, cells)}
	for k, step := range steps {
		n.offsets[k] = int32(step[1]*ground.Stride + step[0])
	}
	return n
}

// neighbour returns the cell in direction k, across the map if the edges wrap.
func (n *Network) neighbour(cell int32, k int) int32 {
	other := cell + n.offsets[k&7]
	if n.marks[cell]&seam != 0 {
		return n.fold(other)
	}
	return other
}

func (n *Network) fold(cell int32) int32 {
	g := n.ground
	return int32(g.Index(g.Fold(int(cell)%g.Stride-1, int(cell)/g.Stride-1)))
}

// Receiver is a cell that takes a share of another's water.
type Receiver struct {
	Cell               int32
	Share, PerDistance float32
}

// Receivers returns those of a cell in Order, in the room given. The sink has none.
func (n *Network) Receivers(cell int32, room *[8]Receiver) []Receiver {
	count, mask := 0, n.receivers[cell]
	for rest := mask; rest != 0; rest, count = rest&(rest-1), count+1 {
		k := bits.TrailingZeros8(rest) & 7
		room[count&7] = Receiver{n.neighbour(cell, k), 1, PerDistance[k]}
		if mask&(mask-1) != 0 {
			room[count&7].Share = n.shares[cell][k]
		}
	}
	return room[:count]
}

// Route chooses the receivers after a Flood: the steepest way down, or with multiple all of them, weighted by slope^1.1.
// A cell with no way down keeps the neighbour that the flood reached it from.
func (n *Network) Route(multiple bool) {
	if multiple && n.shares == nil {
		n.shares = make([][8]float32, len(n.Level))
	}
	n.ground.SumRows(func(row int) int64 {
		for cell := int32(row); cell < int32(row+n.ground.Columns); cell++ {
			var slopes [8]float32
			var mask uint8
			for k := range slopes {
				fall := max(n.Level[cell]-n.Level[n.neighbour(cell, k)], 0)
				slopes[k], mask = float32(fall)*PerDistance[k], mask|uint8(uint32(-fall)>>31)<<k
			}
			switch {
			case mask == 0:
			case multiple:
				n.receivers[cell] = mask
				weigh(&n.shares[cell], &slopes)
			default:
				n.receivers[cell] = 1 << steepest(&slopes)
			}
		}
		return 0
	})
}

func steepest(slopes *[8]float32) (best int) {
	for k, slope := range slopes {
		if slope > slopes[best] {
			best = k
		}
	}
	return best
}

// tenthRoots holds x^0.1 by the top bits of x, to 0.2%.
var tenthRoots = func() (table [1 << (31 - rootShift)]float32) {
	for i := range table {
		if x := math.Float32frombits(uint32(2*i+1) << (rootShift - 1)); x > 0.5 && x < 1<<32 {
			table[i] = float32(portable.Pow(float64(x), 0.1))
		}
	}
	return table
}()

const rootShift = 18

func weigh(shares, slopes *[8]float32) {
	var sum float32
	for k, slope := range slopes {
		shares[k] = float32(slope * tenthRoots[math.Float32bits(slope)<<1>>(rootShift+1)])
		sum += shares[k]
	}
	for k := range shares {
		shares[k] /= sum
	}
}
