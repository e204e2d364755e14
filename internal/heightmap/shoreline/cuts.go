package shoreline

import (
	"image"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
)

// cutLine is a straight line along which the ground ends, with all the ground on one side.
// Coasts have none, and warped maps have four.
type cutLine struct {
	from       image.Point
	dx, dy     float64 // its direction, of length 1
	tolerance  float64 // in cells: how far a digitised line that a projection has bent strays from a straight one
	cliffShare float64 // of the shore along it
}

// depth is how far a cell lies on the ground's side of the line.
func (c cutLine) depth(x, y int) float64 {
	return float64(float64(x-c.from.X)*c.dy) - float64(float64(y-c.from.Y)*c.dx)
}

// reaches reports whether a cell lies on the line or beyond it.
func (c cutLine) reaches(x, y int) bool { return c.depth(x, y) <= c.tolerance }

// cutsOf returns the sides of the ground's convex hull that its shore follows for a long way.
func cutsOf(m grid.Map, outside []bool, s shore) (cuts []cutLine) {
	const shortestSide, shortestRun, bend = 4, 20, 0.003
	side := min(m.Width, m.Height)
	hull := hullOf(m, outside)
	for n, from := range hull {
		along := hull[(n+1)%len(hull)].Sub(from)
		length := math.Sqrt(float64(along.X*along.X + along.Y*along.Y))
		if length < shortestSide {
			continue
		}
		c := cutLine{
			from: from, dx: float64(along.X) / length, dy: float64(along.Y) / length,
			tolerance: 1 + float64(bend*float64(side)),
		}
		var places []float64
		var cliffs float64
		for _, cell := range s.cells {
			if c.reaches(cell.x, cell.y) {
				places = append(places, float64(float64(cell.x)*c.dx)+float64(float64(cell.y)*c.dy))
				if cell.isCliff {
					cliffs++
				}
			}
		}
		if longestRun(places) >= float64(min(max(shortestRun, side/5), side-2)) {
			c.cliffShare = cliffs / float64(len(places))
			cuts = append(cuts, c)
		}
	}
	return cuts
}

// longestRun is the length of the longest stretch of places on a line that has no gap.
func longestRun(places []float64) (longest float64) {
	const gap = 3 // cells
	slices.Sort(places)
	first := 0
	for n, place := range places {
		if n > 0 && place-places[n-1] > gap {
			first = n
		}
		longest = max(longest, place-places[first])
	}
	return longest
}

// hullOf returns the corners of the convex hull of the cells that are not outside:
// down its west side, and up its east side.
func hullOf(m grid.Map, outside []bool) []image.Point {
	var west, east []image.Point
	for y := range m.Height {
		row := outside[y*m.Width:][:m.Width]
		first, last := slices.Index(row, false), m.Width-1
		if first < 0 {
			continue
		}
		for row[last] {
			last--
		}
		west = append(west, image.Pt(first, y))
		east = append(east, image.Pt(last, y))
	}
	slices.Reverse(east)
	return append(convexChain(west), convexChain(east)...)
}

// convexChain keeps the points at which a path turns left, with rows counted southwards.
func convexChain(points []image.Point) (chain []image.Point) {
	for _, p := range points {
		for n := len(chain); n >= 2; n-- {
			a, b := chain[n-1].Sub(chain[n-2]), p.Sub(chain[n-2])
			if a.X*b.Y-a.Y*b.X < 0 {
				break
			}
			chain = chain[:n-1]
		}
		chain = append(chain, p)
	}
	return chain
}
