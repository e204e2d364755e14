// Package flow finds where water runs over a terrain in main memory, through hollows and over flats to base level.
//
// Flood finds the level of every lake. Route gives each cell its receivers, and puts the cells in batches that
// do not drain to each other. Downstream and Upstream then visit the batches, on all threads.
// What is added up depends on the grid alone, so any number of threads gives the same bits.
package flow

import (
	"math"
	"math/bits"

	"github.com/gully/gully/sim/internal/terrain"
)

const diagonal = math.Sqrt2 / 2

// steps lead to the eight neighbours. Sums over them are in this order.
var steps = [8][2]int{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}, {1, 0}}

// opposite is the step that leads back.
var opposite = [8]uint8{6, 5, 4, 7, 2, 1, 0, 3}

// perDistance is 1 over the length of each step, in cells.
var perDistance = [8]float32{diagonal, 1, diagonal, 1, diagonal, 1, diagonal, 1}

// wall is the level of what lies beyond a closed edge.
const wall = 1 << 30

type mark uint8

const (
	notLive    mark = 1 << iota // it is not a live cell
	nextToEdge                  // it is next to an open or a closed edge
	onSeam                      // it has a neighbour across the map
	isOutlet                    // a hollow drains through it

	anyEdge = notLive | nextToEdge | onSeam
)

// Network is the drainage of a terrain. Each Flood and Route reuses its arrays.
type Network struct {
	// Level is, for each cell, the height of the ground, or of the lake that would stand on it.
	Level []int32
	// Sink is the lowest cell, where all water ends if there is neither a sea nor an edge to leave by. Otherwise it is
	// -1.
	Sink int32
	// Gain is how strongly Nearness and Slope are corrected for the width of the strip that a cell drains. See
	// FocusGain.
	Gain float32

	terrain *terrain.Terrain
	layout  layout
	offsets [8]int32
	marks   []mark
	border  []int32 // the outermost live cells
	// labels holds each cell's basin during a Flood, and after a Route the hollow of each outlet.
	labels []int32
	basins
	routes
	ordering
}

type layout struct {
	columns, rows int
	edges         terrain.Edges
}

func layoutOf(g *terrain.Terrain) layout { return layout{g.Columns, g.Rows, g.Edges} }

func New(g *terrain.Terrain) *Network {
	cells := g.Len()
	n := &Network{
		terrain: g,
		layout:  layoutOf(g),
		Level:   make([]int32, cells),
		marks:   make([]mark, cells),
		labels:  make([]int32, cells),
	}
	for k, step := range steps {
		n.offsets[k] = int32(step[1]*g.Stride + step[0])
	}
	for cell := range n.marks {
		n.marks[cell] = notLive
	}
	var outermost mark // none beside a fixed border, which is ground like any other
	switch g.Edges {
	case terrain.Open, terrain.Closed:
		outermost = nextToEdge
	case terrain.Wrap:
		outermost = onSeam
	}
	for y := range g.Rows {
		clear(n.marks[g.Index(0, y):][:g.Columns])
		stride := max(g.Columns-1, 1)
		if y == 0 || y == g.Rows-1 {
			stride = 1
		}
		for x := 0; x < g.Columns; x += stride {
			n.marks[g.Index(x, y)] = outermost
			n.border = append(n.border, int32(g.Index(x, y)))
		}
	}
	return n
}

// Reuse points the network at another terrain if that has the same size and edges, and reports whether it has.
func (n *Network) Reuse(g *terrain.Terrain) bool {
	if layoutOf(g) != n.layout {
		return false
	}
	n.terrain = g
	return true
}

// Rim is how far beyond the live cells water can get: 1 where it leaves by the edges, and else 0.
func (n *Network) Rim() int {
	if n.terrain.Leaks() {
		return 1
	}
	return 0
}

// neighbour is the cell a step away, across the map if the edges wrap.
func (n *Network) neighbour(cell int32, k int) int32 {
	other := cell + n.offsets[k&7]
	if n.marks[cell]&onSeam != 0 {
		return n.fold(other)
	}
	return other
}

// receivers gives the offset that each of a cell's ways leads to. At an edge, it writes them to scratch.
func (n *Network) receivers(cell int32, atEdge bool, scratch *[8]int32) *[8]int32 {
	if atEdge {
		return n.folded(cell, scratch)
	}
	return &n.offsets
}

func (n *Network) folded(cell int32, scratch *[8]int32) *[8]int32 {
	ways := n.mirrored[cell]
	if n.marks[cell]&onSeam != 0 {
		ways = n.ways[cell]
	}
	for *scratch = n.offsets; ways != 0; ways &= ways - 1 {
		k := bits.TrailingZeros8(ways) & 7
		scratch[k] = n.fold(cell+scratch[k]) - cell
	}
	return scratch
}

func (n *Network) fold(cell int32) int32 {
	g := n.terrain
	stride := uint32(g.Stride)
	return int32(g.Index(g.Fold(int(uint32(cell)%stride)-1, int(uint32(cell)/stride)-1)))
}

// isLand reports whether a cell passes water on, or would if it had a way down.
func (n *Network) isLand(cell int32) bool {
	return n.marks[cell]&notLive == 0 && n.Level[cell] > n.terrain.Sea && cell != n.Sink
}

// resized keeps a slice's memory where it can, but not its contents.
func resized[T any](items []T, length int) []T {
	if cap(items) < length {
		return make([]T, length)
	}
	return items[:length]
}

// oneIf compiles without a branch.
func oneIf(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
