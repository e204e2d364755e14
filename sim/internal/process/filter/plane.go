package filter

import (
	"math"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// plane has a value for each live cell, north row first.
type plane []float32

func (g *ground) row(p plane, y int) []float32 { return p[y*g.Columns:][:g.Columns] }

func (g *ground) heights() plane {
	m := &measuring{g.shaping(), make(plane, g.Columns*g.Rows)}
	measureHeightKernel.Share(g.Pool, m, g.Live())
	return m.heights
}

type measuring struct {
	shaping
	heights plane
}

//gully:kernel
func measureHeight(m *measuring, x, y int) { m.heights[y*m.Columns+x] = m.metres(x, y) }

// boxPasses of a box filter come near enough to a Gaussian to be round.
const boxPasses = 3

// blur is near to a Gaussian filter with a standard deviation in cells.
func (g *ground) blur(p plane, deviation float64) {
	turned := make(plane, len(p))
	g.blurRows(turned, p, g.Columns, deviation)
	g.blurRows(p, turned, g.Rows, deviation)
}

// blurRows blurs rows of that many cells, and makes them the columns of out.
func (g *ground) blurRows(out, in plane, cells int, deviation float64) {
	rows := len(in) / cells
	b := newBox(deviation*deviation/boxPasses, cells)
	g.Pool.Rows(rows, cells, func(_, from, to int) {
		padded := make([]float64, cells+2*(b.reach+1))
		line := make([]float64, cells)
		// Rows are turned in batches, as a single column would miss the cache at every cell.
		batch := make([][16]float32, cells)
		for first := from; first < to; first += len(batch[0]) {
			count := min(len(batch[0]), to-first)
			for n := range count {
				for x, value := range in[(first+n)*cells:][:cells] {
					line[x] = float64(value)
				}
				for range boxPasses {
					pad(padded, line, g.Edges)
					b.filter(line, padded)
				}
				for x, value := range line {
					batch[x][n] = float32(value)
				}
			}
			for x := range batch {
				copy(out[x*rows+first:], batch[x][:count])
			}
		}
	})
}

// box is a mean over the cells within reach, and a part of the next on each side.
type box struct {
	reach int
	part  float64
}

// newBox returns the box with a variance in cells², or the widest that fits a line.
func newBox(variance float64, cells int) box {
	reach := math.Floor((math.Sqrt(1+float64(12*variance)) - 1) / 2)
	if reach > float64(cells-2) {
		return box{cells - 2, 1}
	}
	outer := float64((reach + 1) * (reach + 1))
	return box{int(reach), (reach + 0.5) * (variance - reach*(reach+1)/3) / (outer - variance)}
}

// pad puts a line in the middle of a longer one, and continues it to both ends so that a slope stays straight. Beside a
// fixed border it is turned about its last cell, which then keeps its value. Elsewhere it is mirrored, and tilted.
func pad(padded, line []float64, edges terrain.Edges) {
	extra := (len(padded) - len(line)) / 2
	last := len(line) - 1
	near := min(4*extra, len(line))
	firstRise, lastRise := meanRise(line[:near]), meanRise(line[len(line)-near:])
	copy(padded[extra:], line)
	for n := 1; n <= extra; n++ {
		before, after := &padded[extra-n], &padded[extra+last+n]
		switch edges {
		case terrain.Wrap:
			*before, *after = line[last+1-n], line[n-1]
		case terrain.Fixed:
			*before, *after = float64(2*line[0])-line[n], float64(2*line[last])-line[last-n]
		default:
			*before, *after = line[n]-float64(float64(2*n)*firstRise), line[last-n]+float64(float64(2*n)*lastRise)
		}
	}
}

// meanRise is that from cell to cell, between the two halves of a line.
func meanRise(line []float64) (rise float64) {
	half := len(line) / 2
	apart := len(line) - half
	for i, value := range line[:half] {
		rise += line[i+apart] - value
	}
	return rise / float64(half*apart)
}

func (b box) filter(out, padded []float64) {
	width := 2*b.reach + 1
	perWeight := 1 / (float64(width) + float64(2*b.part))
	var sum float64
	for _, value := range padded[:width] {
		sum += value
	}
	for x := range out {
		sum += padded[x+width] - padded[x]
		out[x] = (sum + float64(b.part*(padded[x]+padded[x+width+1]))) * perWeight
	}
}

// along returns the live position that stands for any on an axis: across the map if it wraps, and else the nearest.
func (g *ground) along(at, cells int) int { return along(at, cells, g.wraps()) }

func along(at, cells int, wraps bool) int {
	if kernel.Clustered(wraps && (at < 0 || at >= cells)) {
		return (at%cells + cells) % cells
	}
	return min(max(at, 0), cells-1)
}
