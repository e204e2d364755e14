// Package terrain holds the heights and fields that processes erode, on the CPU or on a device, and the ledger of their
// material.
package terrain

import "math"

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
	Layered       bool    // set only for planning, if the rock will have strata
	CellSize      float64 // metres
	Quantum       float64 // metres in one unit of height: a power of two
	Datum         float64 // metres at height 0
	// Sea is the height of every cell of the sea, and all land is above it. Processes keep both so.
	Sea int32

	perQuantum float32
	seaLevel   float64 // metres
	shore      float32 // the lowest height of land, in metres
	inset      int     // the live position of the map's first cell, on both axes
}

// NewGrid lays out a map that has no heights yet.
func NewGrid(width, height int, cellSize float64, edges Edges) *Grid {
	g := &Grid{Width: width, Height: height, CellSize: cellSize, Edges: edges}
	g.inset = map[Edges]int{Open: margin, Fixed: -1}[edges]
	g.Columns, g.Rows = width+2*g.inset, height+2*g.inset
	// A row is an odd number of cache lines, so that a column does not fall into one cache set.
	// It has a spare cell at its end, which a four-cell load around the last live cell reads.
	g.Stride = ((g.Columns+3+15)/16 | 1) * 16
	return g
}

// Index is where the live cell (x, y) is stored. The rim is at -1, Columns and Rows.
func (g *Grid) Index(x, y int) int { return (y+1)*g.Stride + x + 1 }

// Cell is where the cell (x, y) of the map is stored.
func (g *Grid) Cell(x, y int) int { return g.Index(g.inset+x, g.inset+y) }

// Position is the inverse of Cell.
func (g *Grid) Position(cell int) (x, y int) {
	return cell%g.Stride - 1 - g.inset, cell/g.Stride - 1 - g.inset
}

// Len is the length of an array that holds the grid.
func (g *Grid) Len() int { return (g.Rows + 2) * g.Stride }

// CellAtShare returns the live cell at shares of the map's width and length from its north-west corner, or the nearest.
func (g *Grid) CellAtShare(east, south float64) int {
	along := func(share float64, cells, live int) int {
		return min(max(min(int(min(max(share, 0), 1)*float64(cells)), cells-1)+g.inset, 0), live-1)
	}
	return g.Index(along(east, g.Width, g.Columns), along(south, g.Height, g.Rows))
}

// Side is the length of the map's longer side, in metres.
func (g *Grid) Side() float64 { return float64(max(g.Width, g.Height)) * g.CellSize }

// Leaks reports whether material can leave by the edges.
func (g *Grid) Leaks() bool { return g.Edges == Open || g.Edges == Fixed }

// Fold returns the live cell that stands for one up to a map beyond them: across the map if the edges wrap, else its
// mirror image.
func (g *Grid) Fold(x, y int) (int, int) { return g.fold(x, g.Columns), g.fold(y, g.Rows) }

func (g *Grid) fold(at, live int) int {
	switch {
	case at >= 0 && at < live:
		return at
	case g.Edges == Wrap:
		return (at + live) % live
	case at < 0:
		return -1 - at
	}
	return 2*live - 1 - at
}

func (g *Grid) setQuantum(metres float64) {
	g.Quantum = metres
	g.perQuantum = float32(1 / metres)
}

func (g *Grid) units(metres float64) int32 { return int32(math.Round((metres - g.Datum) / g.Quantum)) }

// metres is exact but for the sum, so fusing changes nothing.
func (g *Grid) metres(units int32) float64 { return g.Datum + float64(units)*g.Quantum }

// mapRow is the part of cells that is row y of the map.
func mapRow[T any](g *Grid, cells []T, y int) []T {
	return cells[g.Index(g.inset, g.inset+y):][:g.Width]
}

func (g *Grid) onBorder(x, y int) bool { return min(x, y) == 0 || x == g.Width-1 || y == g.Height-1 }

// besideLiveCells visits the runs of indices that lie before, between and after the live rows.
func (g *Grid) besideLiveCells(visit func(from, to int)) {
	visit(0, g.Index(0, 0))
	for y := range g.Rows {
		visit(g.Index(g.Columns, y), g.Index(0, y+1))
	}
	visit(g.Index(0, g.Rows), g.Len())
}
