package droplets

import (
	"math"

	"github.com/gully/gully/sim/internal/terrain"
)

const (
	peakWeight = 16
	// discStride is the weights in a row of the table: two AVX2 registers.
	discStride = 2 * maxRadius
)

// disc holds the weights with which a drop digs. They are integers, so a drop gains exactly what the cells lose.
type disc struct {
	reach   int // cells from the centre to each side
	total   int32
	weights [discStride * discStride]int32 // from the north-west corner
}

// wideDisc is the disc on which a drop leaves its load.
var wideDisc = newDisc(maxRadius)

func newDisc(radius float64) *disc {
	b := &disc{reach: int(math.Ceil(radius)) - 1}
	for y := -b.reach; y <= b.reach; y++ {
		for x := -b.reach; x <= b.reach; x++ {
			weight := int32(math.Round(peakWeight * max(radius-math.Sqrt(float64(x*x+y*y)), 0) / radius))
			b.weights[(y+b.reach)*discStride+x+b.reach] = weight
			b.total += weight
		}
	}
	return b
}

// fits reports whether the disc around (x, y) is all on live cells.
func (b *disc) fits(g *terrain.Grid, x, y int) bool {
	return x >= b.reach && y >= b.reach && x+b.reach < g.Columns && y+b.reach < g.Rows
}

// dig takes each depth times the weights from the disc around its cell, which must fit.
func (b *disc) dig(g *terrain.Terrain, cells, depths []int32) {
	if g.AVX2 && len(cells) > 0 {
		digAVX2(&g.Heights[0], &cells[0], &depths[0], len(cells), &b.weights[0], g.Stride, b.reach)
		return
	}
	side := 2*b.reach + 1
	for n, cell := range cells {
		heights := g.Heights[int(cell)-b.reach*(g.Stride+1):]
		depth := depths[n]
		for j := range side {
			row := heights[j*g.Stride:][:side]
			for i, weight := range b.weights[j*discStride:][:side] {
				row[i] -= depth * weight
			}
		}
	}
}

// columns returns the live columns under the disc around x: beyond the edge, those that stand for them.
func (b *disc) columns(g *terrain.Grid, x int, columns *[discStride]int) []int {
	for i := range 2*b.reach + 1 {
		columns[i], _ = g.Fold(x-b.reach+i, 0)
	}
	return columns[:2*b.reach+1]
}

// row is where the disc's row j begins, at column 0.
func (b *disc) row(g *terrain.Grid, y, j int) int { return g.Index(g.Fold(0, y-b.reach+j)) }

// digFolded is dig for a disc that does not fit.
func (b *disc) digFolded(g *terrain.State, x, y int, depth int32) {
	columns := b.columns(&g.Grid, x, new([discStride]int))
	for j := range columns {
		row, weights := g.Heights[b.row(&g.Grid, y, j):], b.weights[j*discStride:][:len(columns)]
		for i, column := range columns {
			row[column] -= depth * weights[i]
		}
	}
}
