package mask

import (
	"slices"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
)

// Ground that is gentler than levelGradient, in m/m, has the aspect facesNowhere.
const (
	levelGradient = 0.002
	facesNowhere  = -1
)

// gradient returns the rise to the east and to the south in m/m, blurred with a variance in cells².
// Blurring the heights first would level the ground along the map's edges.
func (b *Builder) gradient(variance float64) (east, south []float32) {
	east, south = b.newMap(), b.newMap()
	around := func(at, cells int) (before, after int, run float32) {
		before, after = b.foldCell(at-1, cells), b.foldCell(at+1, cells)
		if before == at || after == at {
			return before, after, float32(b.CellSize)
		}
		return before, after, float32(2 * b.CellSize)
	}
	b.Pool.Rows(b.Height, b.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			up, down, runY := around(y, b.Height)
			above, here, below := b.row(b.Values, up), b.row(b.Values, y), b.row(b.Values, down)
			toEast, toSouth, runX := b.row(east, y), b.row(south, y), float32(2*b.CellSize)
			for x := range here {
				toSouth[x] = (below[x] - above[x]) / runY
			}
			for x := 1; x < len(here)-1; x++ {
				toEast[x] = (here[x+1] - here[x-1]) / runX
			}
			for _, x := range [...]int{0, b.Width - 1} {
				left, right, run := around(x, b.Width)
				toEast[x] = (here[right] - here[left]) / run
			}
		}
	})
	b.Blur(east, variance)
	b.Blur(south, variance)
	return east, south
}

// gradientAt is the gradient as a grid would have it whose cells were a radius apart.
func (b *Builder) gradientAt(radius float64) (east, south []float32) {
	small, east, south := b.reducedGradient(radius)
	return b.enlarge(small, east), b.enlarge(small, south)
}

// These many cells along a radius are enough.
const gradientCells, curvatureCells = 2.5, 4

// reducedGradient is gradientAt on the grid that it returns.
func (b *Builder) reducedGradient(radius float64) (small *Builder, east, south []float32) {
	small = b.reducedFor(radius, gradientCells)
	cells := radius / small.CellSize
	east, south = small.gradient((float64(cells*cells) - 1) / 4)
	return small, east, south
}

// slopes are in degrees.
func (b *Builder) slopes(radius float64) []float32 {
	east, south := b.gradientAt(radius)
	b.eachPart(func(from, to int) {
		rowmath.Length(east[from:to], east[from:], south[from:])
		rowmath.Degrees(east[from:to])
	})
	return east
}

// aspects are the directions in which the ground falls, in degrees clockwise from north.
func (b *Builder) aspects(radius float64) []float32 {
	east, south := b.gradientAt(radius)
	b.eachPart(func(from, to int) {
		for i := from; i < to; i++ {
			east[i] = aspectOf(east[i], south[i])
		}
	})
	return east
}

func aspectOf(east, south float32) float32 {
	if length(east, south) < levelGradient {
		return facesNowhere
	}
	aspect := rowmath.Angle(abs(east), abs(south))
	if south < 0 {
		aspect = 180 - aspect
	}
	if east > 0 {
		aspect = 360 - aspect
	}
	return aspect
}

// curvatures are the heights above the mean of a ring of that radius, in metres, on ground that is smoothed over half
// the radius. They come from the Laplacian, which is 0 on any plane, also along the map's edges.
func (b *Builder) curvatures(radius float64) []float32 {
	small := b.reducedFor(radius, curvatureCells)
	return b.enlarge(small, small.bends(radius))
}

// bends is curvatures on the builder's own grid.
func (b *Builder) bends(radius float64) []float32 {
	cells := max(radius/b.CellSize, 1)
	scale := float32(cells * cells / 4)
	bends := b.newMap()
	bend := func(here, before, after float32) float32 { return (here - before) + (here - after) }
	// middle is the cell whose bend counts. One on an edge takes its neighbour's.
	middle := func(at, cells int) int {
		if b.Wrap {
			return at
		}
		return min(max(at, 1), cells-2)
	}
	b.Pool.Rows(b.Height, b.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			m := middle(y, b.Height)
			above, below := b.row(b.Values, b.foldCell(m-1, b.Height)), b.row(b.Values, b.foldCell(m+1, b.Height))
			centre, here, out := b.row(b.Values, m), b.row(b.Values, y), b.row(bends, y)
			for x := range out {
				at, west, east := x, x-1, x+1
				if west < 0 || east == b.Width {
					at = middle(x, b.Width)
					west, east = b.foldCell(at-1, b.Width), b.foldCell(at+1, b.Width)
				}
				out[x] = scale * (bend(here[at], here[west], here[east]) + bend(centre[x], above[x], below[x]))
			}
		}
	})
	b.Blur(bends, float64(cells*cells/4)-1.0/6) // a second difference has that much variance of its own
	return bends
}

// meanFlow is the flow's mean around each cell. That of one cell grows as the cells get smaller, since a river stays
// one cell wide.
func (b *Builder) meanFlow(flow []float32, radius float64) []float32 {
	cells := radius / b.CellSize
	mean := slices.Clone(flow)
	b.Blur(mean, float64(cells*cells/4)-1.0/12) // a cell has that much variance of its own
	return mean
}

func length(x, y float32) float32 { return portable.Sqrt(float32(x*x) + float32(y*y)) }
