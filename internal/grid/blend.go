package grid

import (
	"slices"

	"github.com/gully/gully/internal/portable"
)

// rowBlending is up to four rows with their weights, which are added to some sums.
type rowBlending struct {
	sums    []float32
	rows    [4][]float32 // empty where there are fewer
	weights [4]float32
	low     float32
}

// blendRows sums rows by their weights. It sums the heights above low, which keeps more bits and leaves a plain exactly
// flat.
func (m Map) blendRows(sums []float32, rows []tap, low float32) {
	clear(sums)
	for some := range slices.Chunk(rows, 4) {
		b := rowBlending{sums: sums, low: low}
		for n, t := range some {
			b.rows[n], b.weights[n] = m.Values[t.index*m.Width:][:len(sums)], t.weight
		}
		blendDownRow(&b, 0, len(sums))
	}
}

//gully:kernel
func blendDown(b *rowBlending, x int) {
	sum := b.sums[x]
	for n := range b.rows {
		if len(b.rows[n]) > 0 {
			sum += float32(b.weights[n] * (b.rows[n][x] - b.low))
		}
	}
	b.sums[x] = sum
}

// columns are the taps across a row. When it is enlarged, nearly all new cells are made of four neighbours.
type columns struct {
	taps      [][]tap
	first     []int32 // of those four
	weights   [4][]float32
	irregular []int // the cells that are made otherwise
}

func newColumns(taps [][]tap) *columns {
	c := &columns{taps: taps, first: make([]int32, len(taps))}
	for n := range c.weights {
		c.weights[n] = make([]float32, len(taps))
	}
	for x, t := range taps {
		if len(t) != 4 || t[1].index != t[0].index+1 || t[2].index != t[0].index+2 || t[3].index != t[0].index+3 {
			c.irregular = append(c.irregular, x)
			continue
		}
		c.first[x] = int32(t[0].index)
		for n := range c.weights {
			c.weights[n][x] = t[n].weight
		}
	}
	return c
}

// cellBlending is a row of heights above low, and the new cells that are made of it.
type cellBlending struct {
	*columns
	values, row []float32
	low, high   float32
}

func (c *columns) blend(values, row []float32, low, high float32) {
	b := cellBlending{c, values, row, low, high}
	if len(c.irregular) < len(values) {
		blendAcrossRow(&b, 0, len(values))
	}
	for _, x := range c.irregular {
		var sum float32
		for _, t := range c.taps[x] {
			sum += float32(t.weight * row[t.index])
		}
		b.set(x, sum)
	}
}

//gully:kernel
func blendAcross(b *cellBlending, x int) {
	four := [4]float32(b.row[b.first[x]:])
	sum := float32(b.weights[0][x] * four[0])
	for n := 1; n < len(four); n++ {
		sum += float32(b.weights[n][x] * four[n])
	}
	b.set(x, sum)
}

func (b *cellBlending) set(x int, sum float32) {
	b.values[x] = portable.Least(b.high, portable.Greatest(b.low, sum+b.low))
}
