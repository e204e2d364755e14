package droplets

import (
	"math"

	"github.com/gully/gully/sim/internal/terrain"
)

const (
	peakWeight = 16
	// brushStride is the weights in a row of the table: two AVX2 registers.
	brushStride = 2 * maxRadius
)

// brush is the disc that a drop digs from. Its weights are whole, so a drop gains just what the cells lose.
type brush struct {
	reach   int // cells from the centre to each side
	total   int32
	weights [brushStride * brushStride]int32 // from the north-west corner
}

// wide is the disc on which a drop leaves its load.
var wide = newBrush(maxRadius)

func newBrush(radius float64) *brush {
	b := &brush{reach: int(math.Ceil(radius)) - 1}
	for y := -b.reach; y <= b.reach; y++ {
		for x := -b.reach; x <= b.reach; x++ {
			weight := int32(math.Round(peakWeight * max(radius-math.Sqrt(float64(x*x+y*y)), 0) / radius))
			b.weights[(y+b.reach)*brushStride+x+b.reach] = weight
			b.total += weight
		}
	}
	return b
}

// fits reports whether the disc around (x, y) is all on live cells.
func (b *brush) fits(g *terrain.Grid, x, y int) bool {
	return x >= b.reach && y >= b.reach && x+b.reach < g.Columns && y+b.reach < g.Rows
}

// dig takes each depth times the weights from the disc around its cell, which must fit.
func (b *brush) dig(g *terrain.Terrain, cells, depths []int32) {
	if g.AVX2 && len(cells) > 0 {
		digAVX2(&g.Heights[0], &cells[0], &depths[0], len(cells), &b.weights[0], g.Stride, b.reach)
		return
	}
	side := 2*b.reach + 1
	for n, cell := range cells {
		heights, depth := g.Heights[int(cell)-b.reach*(g.Stride+1):], depths[n]
		for j := range side {
			row := heights[j*g.Stride:][:side]
			for i, weight := range b.weights[j*brushStride:][:side] {
				row[i] -= depth * weight
			}
		}
	}
}

// columns returns the live columns under the disc around x: beyond the edge, those that stand for them.
func (b *brush) columns(g *terrain.Grid, x int, columns *[brushStride]int) []int {
	for i := range 2*b.reach + 1 {
		columns[i], _ = g.Fold(x-b.reach+i, 0)
	}
	return columns[:2*b.reach+1]
}

// row is where the disc's row j begins, at column 0.
func (b *brush) row(g *terrain.Grid, y, j int) int { return g.Index(g.Fold(0, y-b.reach+j)) }

// digFolded is dig for a disc that does not fit.
func (b *brush) digFolded(g *terrain.State, x, y int, depth int32) {
	columns := b.columns(&g.Grid, x, new([brushStride]int))
	for j := range columns {
		row, weights := g.Heights[b.row(&g.Grid, y, j):], b.weights[j*brushStride:][:len(columns)]
		for i, column := range columns {
			row[column] -= depth * weights[i]
		}
	}
}
