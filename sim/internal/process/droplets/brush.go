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

// dig takes depth times its weight from each cell around (x, y) that is in the rows.
func (b *brush) dig(g *terrain.Terrain, own rows, x, y int, depth int32) {
	side, west, north := 2*b.reach+1, x-b.reach, y-b.reach
	if west < 0 || north < 0 || west+brushStride > g.Columns || north+side > g.Rows {
		for j := range side {
			for i, weight := range b.weights[j*brushStride:][:side] {
				add(g, own, west+i, north+j, -depth*weight)
			}
		}
		return
	}
	from, to := max(north, own.from), min(north+side, own.to)
	if from >= to {
		return
	}
	heights, weights := g.Heights[g.Index(west, from):], b.weights[(from-north)*brushStride:]
	if g.AVX2 {
		digAVX2(&heights[0], &weights[0], to-from, g.Stride, side, depth)
		return
	}
	for j := range to - from {
		row := heights[j*g.Stride:][:side]
		for i, weight := range weights[j*brushStride:][:side] {
			row[i] -= depth * weight
		}
	}
}

// add raises a cell if it is in the rows. Beyond the edge, the live cell that stands for it is raised.
func add(g *terrain.Terrain, own rows, x, y int, amount int32) {
	if x, y = g.Fold(x, y); own.hold(y) {
		g.Heights[g.Index(x, y)] += amount
	}
}
