package terrain

import (
	"image"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
)

// RefreshRim brings the rim up to date with the live cells.
func (t *Terrain) RefreshRim() {
	switch {
	case t.Edges == Fixed:
	case t.Device != nil:
		Run(t, followRimKernel, t.rim(ArrayOf(t, t.Heights, t.Buffers.Heights)), t.rimArea())
	default:
		t.refreshRim()
	}
}

func (s *State) refreshRim() { s.refreshRimOf(s.Live()) }

// rim is a layer whose rim is taken cell by cell, in the order of rimCell.
type rim struct {
	grid           *Grid
	layer, initial kernel.Array[int32]
	tilt           tilt
}

func (t *Terrain) rim(layer kernel.Array[int32]) *rim {
	r := &rim{&t.Grid, layer, kernel.InMemory(t.initialRim), t.tilt}
	if t.Device != nil {
		r.initial = kernel.OnDevice[int32](t.Buffers.initialRim, 0, t.rimLen())
	}
	return r
}

func (g *Grid) rimArea() image.Rectangle { return image.Rect(0, 0, g.rimLen(), 1) }

//gully:kernel device
func followRim(r *rim, i int) {
	g := r.grid
	x, y := g.rimCell(i)
	fromX, fromY := g.Fold(x, y)
	height := r.layer.At[g.Index(fromX, fromY)]
	if g.Edges == Open {
		height = openRim(height, r.tilt.rise(x-fromX, y-fromY), r.initial.At[i])
	}
	r.layer.At[g.Index(x, y)] = height
}

// openRim is the height of an open rim beside a live cell.
//
// It is base level where the ground beyond was lower at the start, and follows the ground down
// elsewhere. So outlets cannot dig without end and no wall is left standing. Only on the high side
// of a map that is tilted as a whole does it stay above the ground, so that a plane is at rest under creep.
func openRim(live, rise, initial int32) int32 { return min(live+rise, initial) }

// tilt is the rise from cell to cell of the ground beyond an open edge, to the east and to the south.
type tilt [2]int32

// rise is how far that ground goes up over some cells, or 0 if it goes down.
func (t *tilt) rise(east, south int) int32 { return max(t[0]*int32(east)+t[1]*int32(south), 0) }

// keepInitialRim notes the present heights of the rim as its initial ones.
func (t *Terrain) keepInitialRim() {
	Run(t, keepRimKernel, t.rim(ArrayOf(t, t.Heights, t.Buffers.Heights)), t.rimArea())
}

//gully:kernel
func keepRim(r *rim, i int) { r.initial.At[i] = r.layer.At[r.grid.Index(r.grid.rimCell(i))] }

// holdRim sets the bedrock of every cell that is not live to Held. It should follow a pass over the live cells, so that
// the threads share the cost of touching new memory.
func (t *Terrain) holdRim() {
	surfaces := t.surfaces()
	for _, strip := range around(t.Live(), image.Rect(-1, -1, t.Stride-1, t.Rows+1)) {
		Run(t, holdKernel, &surfaces, strip)
	}
}

//gully:kernel
func hold(s *surfaces, x, y int) { s.bedrock.At[s.grid.Index(x, y)] = Held }

// rimRun is some positions along one axis, from at on, and the first live one that they copy.
type rimRun struct{ at, from, cells int }

// refreshRimOf refreshes the part of the rim that stands for an area of the live cells.
func (s *State) refreshRimOf(area image.Rectangle) {
	if s.Edges == Fixed {
		return
	}
	west, north := s.Fold(-1, -1)
	east, south := s.Fold(s.Columns, s.Rows)
	columns := [3]rimRun{{area.Min.X, area.Min.X, area.Dx()}, {-1, west, 1}, {s.Columns, east, 1}}
	rows := [3]rimRun{{area.Min.Y, area.Min.Y, area.Dy()}, {-1, north, 1}, {s.Rows, south, 1}}
	for i := 1; i < 9; i++ {
		x, y := columns[i%3], rows[i/3]
		if !image.Pt(x.from, y.from).In(area) {
			continue
		}
		cells := x.cells
		step, initialStep := 1, 1
		if y.cells > 1 {
			cells, step = y.cells, s.Stride
			initialStep = 2
		}
		rim, live := s.Heights[s.Index(x.at, y.at):], s.Heights[s.Index(x.from, y.from):]
		first, _ := s.rimIndex(x.at, y.at)
		switch rise := s.tilt.rise(x.at-x.from, y.at-y.from); {
		case s.Edges == Open:
			lowerOpenRim(rim[:(cells-1)*step+1], live, s.initialRim[first:], step, initialStep, rise)
		case step == 1:
			copy(rim[:cells], live)
		default:
			for n := range cells {
				rim[n*step] = live[n*step]
			}
		}
	}
}

// lowerOpenRim sets cells of an open rim that are a step apart.
func lowerOpenRim(rim, live, initialRim []int32, step, initialStep int, rise int32) {
	live = live[:len(rim)]
	for n, i := 0, 0; uint(n) < uint(len(rim)); n, i = n+step, i+initialStep {
		rim[n] = openRim(live[n], rise, initialRim[i])
	}
}

// CopyToRim copies the live cells of a layer to its rim, if the edges are closed or wrap.
func CopyToRim[T any](g *Grid, layer []T) {
	if g.Leaks() {
		return
	}
	west, north := g.Fold(-1, -1)
	east, south := g.Fold(g.Columns, g.Rows)
	for y := range g.Rows {
		row := layer[g.Index(-1, y):]
		row[0], row[g.Columns+1] = row[west+1], row[east+1]
	}
	copy(layer[g.Index(-1, -1):][:g.Stride], layer[g.Index(-1, north):])
	copy(layer[g.Index(-1, g.Rows):][:g.Stride], layer[g.Index(-1, south):])
}

// CopyBufferToRim is CopyToRim on the device, for the layer that begins at offset.
func (t *Terrain) CopyBufferToRim(buffer gpu.Buffer, offset int) {
	if !t.Leaks() {
		Run(t, followRimKernel, t.rim(kernel.OnDevice[int32](buffer, offset, t.Len())), t.rimArea())
	}
}

func (g *Grid) rimLen() int { return 2*(g.Columns+2) + 2*g.Rows }

// rimCell numbers the rim: its north row, its south row, then west and east in turn.
func (g *Grid) rimCell(i int) (x, y int) {
	row := g.Columns + 2
	switch {
	case i < row:
		return i - 1, -1
	case i < 2*row:
		return i - row - 1, g.Rows
	}
	i -= 2 * row
	return i&1*(g.Columns+1) - 1, i >> 1
}

// rimIndex is the inverse of rimCell.
func (g *Grid) rimIndex(x, y int) (i int, onRim bool) {
	row := g.Columns + 2
	switch {
	case y < 0:
		return x + 1, true
	case y == g.Rows:
		return row + x + 1, true
	}
	return 2*row + 2*y + min(x+1, 1), x < 0 || x == g.Columns
}
