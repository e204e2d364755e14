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
			gradeRow(&grading{toSouth, above, below, runY}, 0, b.Width)
			gradeRow(&grading{toEast[1:], here, here[2:], runX}, 0, b.Width-2)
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

// grading is the heights before and after each cell, and the metres between them.
type grading struct {
	out, before, after []float32
	run                float32
}

//gully:kernel
func grade(g *grading, x int) { g.out[x] = (g.after[x] - g.before[x]) / g.run }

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

// gradients are the rise to the east and to the south, and a measure of those, which may be either of them.
type gradients struct{ out, east, south []float32 }

// slopes are in degrees.
func (b *Builder) slopes(radius float64) []float32 {
	east, south := b.gradientAt(radius)
	b.eachPart(func(from, to int) { measureSlopeRow(&gradients{east, east, south}, from, to) })
	return east
}

//gully:kernel
func measureSlope(g *gradients, x int) {
	g.out[x] = rowmath.Angle(portable.Length(g.east[x], g.south[x]), 1)
}

// aspects are the directions in which the ground falls, in degrees clockwise from north.
func (b *Builder) aspects(radius float64) []float32 {
	east, south := b.gradientAt(radius)
	b.eachPart(func(from, to int) { measureAspectRow(&gradients{east, east, south}, from, to) })
	return east
}

//gully:kernel
func measureAspect(g *gradients, x int) { g.out[x] = aspectOf(g.east[x], g.south[x]) }

func aspectOf(east, south float32) float32 {
	if portable.Length(east, south) < levelGradient {
		return facesNowhere
	}
	aspect := rowmath.Angle(portable.Abs(east), portable.Abs(south))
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
			row := bending{b.row(bends, y), b.row(b.Values, y), above, b.row(b.Values, m), below, scale}
			bendRow(&row, 1, b.Width-1)
			for _, x := range [...]int{0, b.Width - 1} {
				at := middle(x, b.Width)
				row.set(x, b.foldCell(at-1, b.Width), at, b.foldCell(at+1, b.Width))
			}
		}
	})
	b.Blur(bends, float64(cells*cells/4)-1.0/6) // a second difference has that much variance of its own
	return bends
}

// bending is a row of heights, and the three whose bend to the south counts for it.
type bending struct {
	out, here            []float32
	above, centre, below []float32
	scale                float32
}

//gully:kernel
func bend(b *bending, x int) { b.set(x, x-1, x, x+1) }

func (b *bending) set(x, west, middle, east int) {
	across := (b.here[middle] - b.here[west]) + (b.here[middle] - b.here[east])
	down := (b.centre[x] - b.above[x]) + (b.centre[x] - b.below[x])
	b.out[x] = b.scale * (across + down)
}

// meanFlow is the flow's mean around each cell. That of one cell grows as the cells get smaller, since a river stays
// one cell wide.
func (b *Builder) meanFlow(flow []float32, radius float64) []float32 {
	cells := radius / b.CellSize
	mean := slices.Clone(flow)
	b.Blur(mean, float64(cells*cells/4)-1.0/12) // a cell has that much variance of its own
	return mean
}
