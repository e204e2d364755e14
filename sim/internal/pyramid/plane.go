package pyramid

import (
	"image"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// apron is the cells around a plane: a cubic reaches two, a meander less than three more, and the ring of an inherited
// map one.
const apron = 6

// A plane is some rows of a level's map, with an apron. It can be read between its cells, and a little beyond them.
type plane = kernel.Array[float32]

// layout says where the cells are in planes that have a band of a map's rows.
type layout struct {
	Size         // of the map
	from, to int // the band, without the apron
	wraps    bool
}

// wholeMap is the layout of planes that have all rows.
func wholeMap(size Size, edges terrain.Edges) layout {
	return layout{size, 0, size.Height, edges == terrain.Wrap}
}

func (l *layout) stride() int       { return l.Width + 2*apron }
func (l *layout) cell(x, y int) int { return (y-l.from+apron)*l.stride() + x + apron }
func (l *layout) cells() int        { return (l.to - l.from + 2*apron) * l.stride() }

func (l *layout) area() image.Rectangle { return image.Rect(0, l.from, l.Width, l.to) }

func (l *layout) newPlane() plane { return kernel.InMemory(make([]float32, l.cells())) }

// row is the map's cells in a row of a plane in main memory.
func (l *layout) row(p plane, y int) []float32 { return p.At[l.cell(0, y):][:l.Width] }

// fill fills a plane in main memory. It calls row for each row of the map that it needs, with that row's number in the
// plane, which is beyond the map where the edges wrap. sloped is for extension.
func (l *layout) fill(p plane, sloped bool, row func(y int)) {
	e := &extension{*l, p, sloped}
	from, to := l.from-apron, l.to+apron
	for y := from; y < to; y++ {
		if l.wraps || y >= 0 && y < l.Height {
			row(y)
			extendRowRow(e, -apron, 0, y)
			extendRowRow(e, l.Width, l.Width+apron, y)
		}
	}
	for y := from; y < to && !l.wraps; y++ {
		if y < 0 || y >= l.Height {
			extendColumnRow(e, -apron, l.Width+apron, y)
		}
	}
}

// fillFromField fills a plane in main memory from a terrain there.
func (l *layout) fillFromField(p plane, g *terrain.Terrain, kind *field.Field) {
	l.fill(p, kind == field.Heights, func(y int) { g.NextLevelRow(kind, (y+l.Height)%l.Height, l.row(p, y)) })
}

// fillFromMap fills a plane in main memory from a map of the layout's size.
func (l *layout) fillFromMap(p plane, values []float32, sloped bool) {
	l.fill(p, sloped, func(y int) { copy(l.row(p, y), values[(y+l.Height)%l.Height*l.Width:]) })
}

// extension fills a plane's apron: by wrapping if the edges wrap, else by continuing the slopes if sloped is set, else
// by repeating the border.
type extension struct {
	layout
	values plane
	sloped bool
}

// extendRow takes a cell to the west or the east of the map.
//
//gully:kernel device
func extendRow(e *extension, x, y int) { e.extend(e.cell(0, y), 1, x, e.Width) }

// extendColumn takes a cell to the north or the south of the map, once the rows have been extended.
//
//gully:kernel
func extendColumn(e *extension, x, y int) { e.extend(e.cell(x, 0), e.stride(), y, e.Height) }

// extend sets the cell at a position beyond a line of count cells, which are a step apart from first on.
func (e *extension) extend(first, step, at, count int) {
	border := min(max(at, 0), count-1)
	other := border
	switch {
	case e.wraps && at < 0:
		other = at + count
	case e.wraps:
		other = at - count
	case e.sloped:
		other = 2*border - at
	}
	value := e.values.At[first+other*step]
	if e.sloped && !e.wraps {
		value = float32(2*e.values.At[first+border*step]) - value
	}
	e.values.At[first+at*step] = value
}

// slopeFinder has the plane that findSlope reads, and the one that it writes.
type slopeFinder struct {
	layout
	heights, slopes plane
	perQuantum      float32
}

// findSlope gives a cell the length of the ground's gradient, in metres a cell, and returns that in units. Ridges count
// as steep, and so do valleys that have no floor.
//
//gully:kernel interleave=2
func findSlope(f *slopeFinder, x, y int) kernel.Sum {
	const steepest = 1 << 28 // units
	cell, v := f.cell(x, y), f.heights.At
	west, east := v[cell-1]-v[cell], v[cell+1]-v[cell]
	north, south := v[cell-f.stride()]-v[cell], v[cell+f.stride()]-v[cell]
	square := float32(0.5 * (float32(west*west) + float32(east*east) + float32(north*north) + float32(south*south)))
	slope := square * portable.Rsqrt(square)
	f.slopes.At[cell] = slope
	return kernel.Sum(int32(portable.Least(slope*f.perQuantum, steepest)))
}

// fill fills the slopes in main memory, but for the apron's outermost rows, which only a cubic reaches. It returns
// their sum over the band.
func (f *slopeFinder) fill() (total kernel.Sum) {
	f.layout.fill(f.slopes, false, func(y int) {
		if y == f.from-apron || y == f.to+apron-1 {
			return
		}
		if sum := findSlopeRow(f, 0, f.Width, y); y >= f.from && y < f.to {
			total += sum
		}
	})
	return total
}
