package terrain

import (
	"image"

	"github.com/gully/gully/internal/gpu"
)

var rimKernel = NewKernel("rim", glsl("rim.glsl"))

// RefreshRim brings the rim up to date with the live cells.
func (t *Terrain) RefreshRim() {
	switch {
	case t.Edges == Fixed:
	case t.Device != nil:
		t.Dispatch(rimKernel, t.rimLen(), 1, t.Uniforms(), t.Buffers.initialRim)
	default:
		t.refreshRim()
	}
}

// refreshRim is rim.glsl on the CPU.
//
// An open rim is base level where the ground beyond was lower at the start, and follows the ground down
// elsewhere. So outlets cannot dig without end and no wall is left standing. Only on the high side
// of a map that is tilted as a whole does it stay above the ground, so that a plane is at rest under creep.
func (s *State) refreshRim() { s.refreshRimOf(image.Rect(0, 0, s.Columns, s.Rows)) }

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
		switch rise := max(s.tilt[0]*int32(x.at-x.from)+s.tilt[1]*int32(y.at-y.from), 0); {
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
		rim[n] = min(live[n]+rise, initialRim[i])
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
		uniforms := t.Uniforms()
		uniforms.offset = int32(offset)
		t.Device.Dispatch(rimKernel.plain, t.rimLen(), 1, uniforms, buffer, t.Buffers.counters, t.Buffers.initialRim)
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
