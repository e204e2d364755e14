package landform

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
)

// The planes of a tile. Blend uses the first three, and Hold the others.
const (
	heightPlane  = iota
	bedPlane     // the ground without its mountains, which each of them rises from
	claimPlane   // from 0 to 1: how far a cell is a summit, a crest or a top, which later banks must spare
	pullPlane    // the share of its difference from the uneroded ground that a cell loses
	gripPlane    // the inverse of the metres by which it may differ
	pinPlane     // the sum of the pins' errors, each times its weight
	weightPlane  // the sum of those weights
	planeCount   = iota
	smallTile    = 64 // cells each way
	largeTile    = 128
	largeTileMap = 1024 // cells across a map
)

// placement is a form on a map, or its copy beyond the edge of one that wraps.
type placement struct {
	form
	shift                    layout.Point // from the map to the form
	west, east, north, south int          // its cells; east and south lie beyond them
}

func (p *placement) meets(x, y, columns, rows int) bool {
	return max(p.west, x) < min(p.east, x+columns) && max(p.north, y) < min(p.south, y+rows)
}

// copies lists the shifts by which a box reaches the map.
func copies(g layout.Grid, box layout.Box) (shifts []layout.Point) {
	reach := 0.0
	if g.Wrap {
		reach = 1
	}
	for down := -reach; down <= reach; down++ {
		for across := -reach; across <= reach; across++ {
			shift := layout.Point{East: float64(across * g.Size.East), South: float64(down * g.Size.South)}
			if box.Overlaps(layout.Box{Min: shift, Max: shift.Add(g.Size)}) {
				shifts = append(shifts, shift)
			}
		}
	}
	return shifts
}

func place(g layout.Grid, forms []form) (all []placement) {
	step := g.Step()
	cell := func(metres, step float64, cells int) int {
		return int(min(max(math.Ceil(metres/step-0.5), 0), float64(cells)))
	}
	for _, f := range forms {
		box := f.extent().box
		for _, shift := range copies(g, box) {
			from, to := box.Min.Sub(shift), box.Max.Sub(shift)
			all = append(all, placement{
				f, shift, cell(from.East, step.East, g.Width), cell(to.East, step.East, g.Width),
				cell(from.South, step.South, g.Height), cell(to.South, step.South, g.Height),
			})
		}
	}
	return all
}

// tile is some cells that one thread takes through all landforms, so that the planes stay in its cache.
type tile struct {
	grid                layout.Grid
	x, y, columns, rows int
	planes              [planeCount][]float32
	placed              []placement // those that reach it

	patches *patches
	arena   []float32 // scratch for one window
	used    int
	bones   bones
}

func tileSide(g layout.Grid) int {
	if max(g.Width, g.Height) > largeTileMap {
		return largeTile
	}
	return smallTile
}

// eachTile visits every tile of a map, on any thread.
func (s *Set) eachTile(g layout.Grid, forms []form, visit func(t *tile)) {
	side := tileSide(g)
	all := place(g, forms)
	across, down := (g.Width+side-1)/side, (g.Height+side-1)/side
	tiles := make([]tile, g.Pool.Size())
	g.Pool.Each(across*down, func(part, item int) {
		t := &tiles[part]
		t.grid, t.patches = g, &s.patches
		// Threads that worked on neighbouring tiles would each fill the patches that those share.
		const prime = 1_000_003
		item = item * prime % (across * down)
		t.x, t.y = item%across*side, item/across*side
		t.columns, t.rows = min(side, g.Width-t.x), min(side, g.Height-t.y)
		t.placed = t.placed[:0]
		for _, p := range all {
			if p.meets(t.x, t.y, t.columns, t.rows) {
				t.placed = append(t.placed, p)
			}
		}
		for i := range t.planes {
			if t.planes[i] == nil {
				t.planes[i] = make([]float32, side*side)
			}
			t.planes[i] = t.planes[i][:t.columns*t.rows]
		}
		visit(t)
	})
}

// row returns the tile's part of a row of a map.
func (t *tile) row(values []float32, y int) []float32 {
	return values[(t.y+y)*t.grid.Width+t.x:][:t.columns]
}

// eachWindow visits the forms that reach the tile, in order.
func (t *tile) eachWindow(visit func(f form, w *window)) {
	for _, p := range t.placed {
		w := window{tile: t, form: p.extent()}
		x, y := max(p.west, t.x), max(p.north, t.y)
		w.start = (y-t.y)*t.columns + x - t.x
		w.lattice = lattice{
			zero: t.grid.Centre(0, 0).Add(p.shift), step: t.grid.Step(), x: x, y: y,
			columns: min(p.east, t.x+t.columns) - x, rows: min(p.south, t.y+t.rows) - y,
		}
		t.used = 0
		visit(p.form, &w)
	}
}

// scratch returns values that are not cleared, and that last until the next window.
func (t *tile) scratch(count int) []float32 {
	if t.used+count > len(t.arena) {
		t.arena = make([]float32, 2*(t.used+count))
		t.used = 0
	}
	t.used += count
	return t.arena[t.used-count : t.used]
}

// lattice is a part of an endless grid of places.
type lattice struct {
	zero, step          layout.Point
	x, y, columns, rows int
}

func (l *lattice) at(column, row int) layout.Point {
	east, south := float64(float64(l.x+column)*l.step.East), float64(float64(l.y+row)*l.step.South)
	return l.zero.Add(layout.Point{East: east, South: south})
}

func (l *lattice) box() layout.Box {
	return layout.Box{Min: l.at(0, 0), Max: l.at(l.columns-1, l.rows-1)}
}

func radiusOf(box layout.Box) float64 { return float64(box.Min.Distance(box.Max) / 2) }

// each yields the index of each place, and the place.
func (l *lattice) each(yield func(i int, at layout.Point) bool) {
	for row := range l.rows {
		for column := range l.columns {
			if !yield(row*l.columns+column, l.at(column, row)) {
				return
			}
		}
	}
}

// window is the cells of a tile that one form reaches.
type window struct {
	lattice
	tile  *tile
	start int // of its first cell in the planes
	form  *footprint
}

// cells yields the index of each cell in the window's fields, and that in the tile's planes.
func (w *window) cells(yield func(i, cell int) bool) {
	for row := range w.rows {
		first, inPlanes := row*w.columns, w.start+row*w.tile.columns
		for column := range w.columns {
			if !yield(first+column, inPlanes+column) {
				return
			}
		}
	}
}

func (w *window) cell() float64 { return max(w.step.East, w.step.South) }

// finest is the spacing for the sharpest field of a form of that size. Erosion adds what is finer than a map of
// detailCells shows.
func (w *window) finest(size float64) float64 {
	const detailCells, fewest, most = 800, 64, 256
	side := max(w.tile.grid.Size.East, w.tile.grid.Size.South)
	return min(max(side/detailCells, size/most), size/fewest)
}

// field returns a function on the window's cells. fill works it out at places that are about spacing apart, or on the
// cells themselves if those are as far apart. The places are tied to the form, and so are the same at any size.
// fill returns nil where there is nothing to work on, and then so does field.
func (w *window) field(spacing float64, fill func(l *lattice) []float32) []float32 {
	const worthwhile = 1 // cells between two places
	if spacing < worthwhile*w.cell() {
		return fill(&w.lattice)
	}
	l := w.around(spacing)
	return w.interpolate(&l, fill(&l))
}

// around returns the places of the form's lattice that the cells are interpolated from.
func (w *window) around(spacing float64) lattice {
	box := w.box()
	from, to := box.Min.Sub(w.form.origin), box.Max.Sub(w.form.origin)
	node := func(metres float64) int { return int(math.Floor(metres / spacing)) }
	l := lattice{zero: w.form.origin, step: layout.Point{East: spacing, South: spacing}}
	l.x, l.y = node(from.East)-1, node(from.South)-1
	l.columns, l.rows = node(to.East)+3-l.x, node(to.South)+3-l.y
	return l
}

// interpolate takes values at the places that around has returned, or nil.
func (w *window) interpolate(l *lattice, nodes []float32) []float32 {
	if nodes == nil {
		return nil
	}
	spacing := l.step.East
	values, wide := w.tile.scratch(w.columns*w.rows), w.tile.scratch(w.columns*l.rows)
	for column := range w.columns {
		first, weights := cubic(w.at(column, 0).Sub(w.form.origin).East / spacing)
		for row := range l.rows {
			four := nodes[row*l.columns+first-l.x:][:4]
			wide[row*w.columns+column] = weights.of(four[0], four[1], four[2], four[3])
		}
	}
	for row := range w.rows {
		first, weights := cubic(w.at(0, row).Sub(w.form.origin).South / spacing)
		out := values[row*w.columns:][:w.columns]
		four := wide[(first-l.y)*len(out):]
		a, b, c, d := four[:len(out)], four[len(out):][:len(out)], four[2*len(out):][:len(out)],
			four[3*len(out):][:len(out)]
		for i := range out {
			out[i] = weights.of(a[i], b[i], c[i], d[i])
		}
	}
	return values
}

// crop leaves out the rows and columns that are interpolated from blank nodes alone, and reports whether any are left.
func (w *window) crop(l *lattice, nodes []float32, blank float32) bool {
	west, east, north, south := l.columns, -1, l.rows, -1
	for y := range l.rows {
		row := nodes[y*l.columns:][:l.columns]
		first, last := 0, len(row)-1
		for first <= last && row[first] <= blank {
			first++
		}
		for first < last && row[last] <= blank {
			last--
		}
		if first <= last {
			west, east, north, south = min(west, first), max(east, last), min(north, y), y
		}
	}
	const spread = 2 // places, over which a cubic carries a value
	from, to := l.at(west-spread, north-spread).Sub(w.at(0, 0)), l.at(east+spread, south+spread).Sub(w.at(0, 0))
	within := func(cell float64, cells int) int { return int(min(max(cell, 0), float64(cells))) }
	x, y := within(from.East/w.step.East, w.columns), within(from.South/w.step.South, w.rows)
	columns, rows := within(to.East/w.step.East+1, w.columns)-x, within(to.South/w.step.South+1, w.rows)-y
	if east < 0 || columns <= 0 || rows <= 0 {
		return false
	}
	w.x, w.y, w.columns, w.rows = w.x+x, w.y+y, columns, rows
	w.start += y*w.tile.columns + x
	return true
}

// level returns a field that is the same all over.
func (w *window) level(value float64) []float32 {
	values := w.tile.scratch(w.columns * w.rows)
	values[0] = float32(value)
	for done := 1; done < len(values); done *= 2 {
		copy(values[done:], values[:done])
	}
	return values
}

// byPlace returns a field's fill for what is worked out place by place.
func (w *window) byPlace(of func(at layout.Point) float64) func(l *lattice) []float32 {
	return func(l *lattice) []float32 {
		values := w.tile.scratch(l.columns * l.rows)
		for i, at := range l.each {
			values[i] = float32(of(at))
		}
		return values
	}
}

// over returns a window whose cells are the places of a lattice, so that one field can be made from coarser ones.
func (w *window) over(l *lattice) *window {
	return &window{lattice: *l, tile: w.tile, form: w.form}
}

// ifAbove returns some values, or nil if none lies above a floor.
func ifAbove(floor float32, values []float32) []float32 {
	for _, value := range values {
		if value > floor {
			return values
		}
	}
	return nil
}

// taps are the weights of the first, third and fourth of four values in a row, on their differences from the second.
// So what is level stays exactly so.
type taps struct{ before, next, after float32 }

// cubic returns Catmull-Rom's weights at a place between whole numbers, and the first number that they apply to.
func cubic(place float64) (first int, _ taps) {
	whole := math.Floor(place)
	t := float32(place - whole)
	rest := 1 - t
	return int(whole) - 1, taps{
		-0.5 * t * rest * rest, t * (0.5 + float32(t*(2-float32(1.5*t)))), -0.5 * t * t * rest,
	}
}

func (t taps) of(a, b, c, d float32) float32 {
	return b + (float32(t.before*(a-b)) + float32(t.next*(c-b)) + float32(t.after*(d-b)))
}

// smoothStep is layout.SmoothStep in float32.
func smoothStep(t float32) float32 {
	t = portable.Clamp(t, 0, 1)
	return float32(t * t * (3 - float32(2*t)))
}
