package layout

import (
	"iter"
	"math"

	"github.com/gully/gully/internal/pool"
)

// Grid lays cells over the ground. They hold the value at their centres, north row first.
type Grid struct {
	Width, Height int
	Size          Point // of the ground, which is the same on every level; so cells are not quite square on some
	Wrap          bool
	Pool          *pool.Pool
}

// Step is the size of a cell.
func (g Grid) Step() Point {
	return Point{g.Size.East / float64(g.Width), g.Size.South / float64(g.Height)}
}

// Centre is that of a cell, which may lie beyond the map.
func (g Grid) Centre(x, y int) Point {
	step := g.Step()
	return Point{float64((float64(x) + 0.5) * step.East), float64((float64(y) + 0.5) * step.South)}
}

// Sample interpolates a map's values linearly. Beyond the map it wraps, or else takes the nearest place on it.
func (g Grid) Sample(values []float32, at Point) float64 {
	around := func(cells int, share float64) (first, second int, fraction float64) {
		place := float64(share*float64(cells)) - 0.5
		if g.Wrap {
			place -= float64(float64(cells) * math.Floor(place/float64(cells)))
			first = min(int(place), cells-1)
			return first, (first + 1) % cells, place - float64(first)
		}
		place = min(max(place, 0), float64(cells-1))
		first = int(place)
		return first, min(first+1, cells-1), place - float64(first)
	}
	west, east, u := around(g.Width, at.East/g.Size.East)
	north, south, v := around(g.Height, at.South/g.Size.South)
	row := func(y int) float64 { return Mix(float64(values[y*g.Width+west]), float64(values[y*g.Width+east]), u) }
	return Mix(row(north), row(south), v)
}

// TileSide is the most cells that a tile has each way.
const TileSide = 16

// Tile is a few cells that are worked on together, so that what is far from all of them is passed over at once.
type Tile struct {
	Box           Box // around the centres of its cells
	Step          Point
	X, Y          int // of its first cell
	Columns, Rows int
	stride        int
}

// Radius is the distance from the middle of the tile to its furthest cell.
func (t Tile) Radius() float64 { return float64(t.Box.Min.Distance(t.Box.Max) / 2) }

// Cells yields each cell's index in the map, and its centre.
func (t Tile) Cells(yield func(cell int, at Point) bool) {
	for y := range t.Rows {
		first := (t.Y+y)*t.stride + t.X
		south := t.Box.Min.South + float64(float64(y)*t.Step.South)
		for x := range t.Columns {
			if !yield(first+x, Point{t.Box.Min.East + float64(float64(x)*t.Step.East), south}) {
				return
			}
		}
	}
}

// Row returns the tile's part of a row of a map.
func (t Tile) Row(values []float32, y int) []float32 {
	return values[(t.Y+y)*t.stride+t.X:][:t.Columns]
}

// Parts yields the tile in squares of a side, which its edges may cut short.
func (t Tile) Parts(side int) iter.Seq[Tile] {
	at := func(x, y int) Point {
		return t.Box.Min.Add(Point{float64(float64(x) * t.Step.East), float64(float64(y) * t.Step.South)})
	}
	return func(yield func(Tile) bool) {
		part := t
		for y := 0; y < t.Rows; y += side {
			for x := 0; x < t.Columns; x += side {
				part.X, part.Y = t.X+x, t.Y+y
				part.Columns, part.Rows = min(side, t.Columns-x), min(side, t.Rows-y)
				part.Box = Box{at(x, y), at(x+part.Columns-1, y+part.Rows-1)}
				if !yield(part) {
					return
				}
			}
		}
	}
}

// EachTile visits the cells whose centres lie in a box, on any thread. If the map wraps, what reaches over an edge comes
// in at the other, up to one map beyond. A cell may then come again, later, with its centre a map away.
func (g Grid) EachTile(box Box, visit func(t Tile)) {
	copies := 0
	if g.Wrap {
		copies = 1
	}
	step := g.Step()
	// span is the cells of one copy of the map that lie between two places.
	span := func(from, to, step float64, cells, shift int) (first, end int) {
		within := func(cell float64) int { return int(min(max(cell-float64(shift*cells), 0), float64(cells))) }
		return within(math.Ceil(from/step - 0.5)), within(math.Floor(to/step-0.5) + 1)
	}
	for down := -copies; down <= copies; down++ {
		for across := -copies; across <= copies; across++ {
			west, east := span(box.Min.East, box.Max.East, step.East, g.Width, across)
			north, south := span(box.Min.South, box.Max.South, step.South, g.Height, down)
			if west >= east || north >= south {
				continue
			}
			// A small box has too few rows of tiles to keep the threads busy, so those are shared out in short runs.
			const run = 4 * TileSide
			runs := (east - west + run - 1) / run
			g.Pool.Each(runs*((south-north+TileSide-1)/TileSide), func(_, item int) {
				t := Tile{Step: step, Y: north + item/runs*TileSide, stride: g.Width}
				t.Rows = min(TileSide, south-t.Y)
				first := west + item%runs*run
				for t.X = first; t.X < min(first+run, east); t.X += TileSide {
					t.Columns = min(TileSide, east-t.X)
					x, y := t.X+across*g.Width, t.Y+down*g.Height
					t.Box = Box{g.Centre(x, y), g.Centre(x+t.Columns-1, y+t.Rows-1)}
					visit(t)
				}
			})
		}
	}
}

// EachNear visits the cells that are nearer to a path than reach, as EachTile does.
func (g Grid) EachNear(p *Path, reach float64, visit func(cell int, nearest Spot, distance float64)) {
	g.EachTile(p.Box().Grown(reach), func(t Tile) {
		radius := t.Radius()
		_, middle := p.Nearest(t.Box.Centre(), reach+radius)
		if middle >= reach+radius {
			return
		}
		for cell, at := range t.Cells {
			if spot, distance := p.Nearest(at, reach); distance < reach {
				visit(cell, spot, distance)
			}
		}
	})
}

// EachWithin visits the cells that are inside an outline or nearer to it than reach, as EachTile does.
// depth is as Path.Depth gives it, with that reach as its limit.
func (g Grid) EachWithin(outline *Path, reach float64, visit func(cell int, at Point, depth float64)) {
	g.EachTile(outline.Box().Grown(reach), func(t Tile) {
		radius := t.Radius()
		middle := outline.Depth(t.Box.Centre(), reach+radius)
		if middle <= -reach-radius {
			return
		}
		for cell, at := range t.Cells {
			depth := reach
			switch {
			case middle >= reach+radius:
			case math.Abs(middle) > radius: // the whole tile lies on one side
				_, depth = outline.Nearest(at, reach)
				depth = math.Copysign(depth, middle)
			default:
				depth = outline.Depth(at, reach)
			}
			if depth > -reach {
				visit(cell, at, depth)
			}
		}
	})
}
