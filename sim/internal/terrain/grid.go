// Package terrain holds the ground that processes erode, on the CPU or on a device, and its ledger.
package terrain

// Edges says what lies beyond the map.
type Edges int32

// The kinds of edge, in the order of EdgeNames.
const (
	Open   Edges = iota // the ground goes on, and material leaves
	Fixed               // the border cells keep their height, and material that reaches them leaves
	Closed              // nothing leaves
	Wrap                // what leaves one side enters the other
)

// EdgeNames are the kinds of edge as recipes name them.
var EdgeNames = []string{"open", "fixed", "closed", "wrap"}

// margin is how many hidden cells surround an open map. Any boundary rule leaves a mark on the
// few cells next to it, and this keeps those out of sight.
const margin = 8

// Grid lays a map out in memory.
//
// Processes change the live cells, Columns × Rows from (0, 0). One ring of cells around those, the rim,
// stands for what lies beyond, so that a kernel reads eight neighbours without a test. With open edges
// the live cells are the map and a margin. With fixed edges the map's own border is the rim.
type Grid struct {
	Width, Height int // cells of the map
	Columns, Rows int // live cells
	Stride        int
	Edges         Edges
	CellSize      float64 // metres
	Quantum       float64 // metres in one unit of height: a power of two
	Datum         float64 // metres at height 0

	inset int // the live position of the map's first cell, on both axes
}

func newGrid(width, height int, edges Edges) Grid {
	g := Grid{Width: width, Height: height, Edges: edges, inset: map[Edges]int{Open: margin, Fixed: -1}[edges]}
	g.Columns, g.Rows = width+2*g.inset, height+2*g.inset
	// A row is an odd number of cache lines, so that a column does not fall into one cache set.
	// It has a spare cell at its end, which a four-cell load around the last live cell reads.
	g.Stride = ((g.Columns+3+15)/16 | 1) * 16
	return g
}

// Index is where the live cell (x, y) is stored. The rim is at -1, Columns and Rows.
func (g *Grid) Index(x, y int) int { return (y+1)*g.Stride + x + 1 }

// Len is the length of an array that holds the grid.
func (g *Grid) Len() int { return (g.Rows + 2) * g.Stride }

// mapRow is the part of cells that is row y of the map.
func (g *Grid) mapRow(cells []int32, y int) []int32 {
	return cells[g.Index(g.inset, g.inset+y):][:g.Width]
}
