package pyramid

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/terrain"
)

// Shift is Terrain.Shift by a map of metres, wherever the terrain is. The margin goes with the map's border. Call it
// between turns.
func Shift(g *terrain.Terrain, metres []float32) {
	span := grid.Map{Values: metres}.Range()
	if span.Low == 0 && span.High == 0 {
		return
	}
	g.MakeRoom(max(span.High, 0))
	inset := (g.Columns - g.Width) / 2
	liveRow := func(live []float32, y int) []float32 {
		row := metres[min(max(y-inset, 0), g.Height-1)*g.Width:][:g.Width]
		copy(live[max(inset, 0):g.Columns], row[max(-inset, 0):])
		for x := range inset {
			live[x], live[g.Columns-1-x] = row[0], row[g.Width-1]
		}
		return live
	}
	if g.Device != nil && !g.HasLock() {
		rises := make([]float32, g.Columns*g.Rows)
		for y := range g.Rows {
			liveRow(rises[y*g.Columns:], y)
		}
		shiftOnDevice(g, rises)
		return
	}
	g.OnHost(func() {
		g.Shift(func() func(y int) []float32 {
			live := make([]float32, g.Columns)
			return func(y int) []float32 { return liveRow(live, y) }
		})
	})
}

// shiftOnDevice uses the last pass of a hold, with a filter that changes nothing.
func shiftOnDevice(g *terrain.Terrain, rises []float32) {
	same := newFilter(g.Rows, g.Rows, g.Edges)
	taps, between := g.Upload(same.words()), g.Upload(terrain.Words(rises))
	defer g.Device.Free(taps, between)
	g.ShiftOnDevice(holdKernel, &anchorUniforms{Uniforms: *g.Uniforms(), filtered: int32(g.Rows)}, taps, between)
}
