package brush

import (
	"math"

	"github.com/gully/gully/sim"
)

// Point is a place on the map, as shares of its width and length from the north-west corner.
type Point struct{ East, South float64 }

// Ground measures a terrain. Its lengths are shares of the map's longer side, as a brush's radius is.
type Ground sim.Heightmap

func (g Ground) cells() float64 { return float64(max(g.Width, g.Height)) }

// Extent is the metres along the longer side.
func (g Ground) Extent() float64 { return g.cells() * g.CellSize }

// Offset returns the point that lies those lengths from p.
func (g Ground) Offset(p Point, east, south float64) Point {
	return Point{p.East + east*g.cells()/float64(g.Width), p.South + south*g.cells()/float64(g.Height)}
}

// Distance is the length from a to b on the map.
func (g Ground) Distance(a, b Point) float64 {
	return math.Hypot((b.East-a.East)*float64(g.Width), (b.South-a.South)*float64(g.Height)) / g.cells()
}

// HeightAt is in metres. Beyond the outermost centres of cells it is theirs.
func (g Ground) HeightAt(p Point) float64 {
	between := func(share float64, cells int) (int, float64) {
		at := min(max(share*float64(cells)-0.5, 0), float64(cells-1))
		first := min(int(at), cells-2)
		return first, at - float64(first)
	}
	column, across := between(p.East, g.Width)
	row, down := between(p.South, g.Height)
	along := func(row int) float64 {
		pair := g.Values[row*g.Width+column:]
		return mix(float64(pair[0]), float64(pair[1]), across)
	}
	return mix(along(row), along(row+1), down)
}

// Slope is in degrees, over a cell to either side.
func (g Ground) Slope(p Point) float64 {
	gradient := func(east, south float64) float64 {
		a, b := g.clamp(g.Offset(p, -east, -south)), g.clamp(g.Offset(p, east, south))
		return (g.HeightAt(b) - g.HeightAt(a)) / (g.Distance(a, b) * g.Extent())
	}
	cell := 1 / g.cells()
	return math.Atan(math.Hypot(gradient(cell, 0), gradient(0, cell))) * 180 / math.Pi
}

// clamp moves a point inside the outermost centres of cells.
func (g Ground) clamp(p Point) Point {
	east, south := 0.5/float64(g.Width), 0.5/float64(g.Height)
	return Point{min(max(p.East, east), 1-east), min(max(p.South, south), 1-south)}
}

// mean is the mean height within reach of a point.
func (g Ground) mean(p Point, reach float64) float64 {
	const side = 4
	sum, count := 0.0, 0.0
	for y := -side; y <= side; y++ {
		for x := -side; x <= side; x++ {
			if x*x+y*y <= side*side {
				sum += g.HeightAt(g.Offset(p, reach*float64(x)/side, reach*float64(y)/side))
				count++
			}
		}
	}
	return sum / count
}

func mix(a, b, share float64) float64 { return a + (b-a)*share }

// Toward returns the point that share of the way to another.
func (p Point) Toward(to Point, share float64) Point {
	return Point{mix(p.East, to.East, share), mix(p.South, to.South, share)}
}
