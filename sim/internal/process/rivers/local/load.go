package local

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// The passes that read the terrain have two kernels each. One is right anywhere, and the other loads whole vectors
// where the window's columns are live ones.

// fold returns the position that stands for one beyond the live cells: on the far side of the map if the edges wrap,
// and else on the rim.
func (w *window) fold(at, live int) int {
	if w.wraps {
		return (at + 4*live) % live // a map has at least 16 cells, so four of them are more than westEdge
	}
	return min(max(at, -1), live)
}

func (w *window) liveColumn(x int) int { return w.fold(w.west+x, w.ground.Columns) }
func (w *window) liveRow(y int) int    { return w.fold(w.north+y, w.ground.Rows) }

//gully:kernel
func loadAnywhere(w *window, x, y int) { w.load(w.row(y), x, w.liveColumn(x), w.liveRow(y), false) }

//gully:kernel
func loadInside(w *window, x, y int) { w.load(w.row(y), x, w.west+x, w.liveRow(y), true) }

func (w *window) load(here *row, x, liveX, liveY int, inside bool) {
	g := &w.ground
	cell := g.Index(liveX, liveY)
	height := w.old.At[cell]
	here.heights[x] = height
	here.level[0][x] = height
	here.bedrock[x] = g.Bedrock.At[cell]
	here.area[x] = w.inherited.Routed(liveX, liveY, inside) * w.perCell
	if w.hasRainMask {
		here.rain[x] = terrain.Share(g.LevelsAt(cell).Rain)
	}
	if g.HasLock() {
		below, above := g.Room(cell, height)
		here.below[x], here.above[x] = float32(below), float32(above)
	}
	if w.isRestrained() {
		freedom := float32(1)
		if w.dryness.Exists() {
			freedom = w.dryness.At(liveX, liveY, inside)
		}
		if g.HasLock() {
			freedom *= g.Freedom(cell)
		}
		here.freedom[x] = freedom
	}
}

// isRestrained reports whether a cell may have less than full freedom.
func (w *window) isRestrained() bool { return w.ground.HasLock() || w.dryness.Exists() }

//gully:kernel
func hardenAnywhere(w *window, x, y int) { w.harden(w.row(y), x, w.liveColumn(x), w.liveRow(y)) }

//gully:kernel interleave=3
func hardenInside(w *window, x, y int) { w.harden(w.row(y), x, w.west+x, w.liveRow(y)) }

// harden looks at the rock between a cell and its receivers.
func (w *window) harden(here *row, x, liveX, liveY int) {
	fall := float32(here.slope[x]*portable.Recip(portable.Greatest(here.nearness[x], tiny))) -
		float32(here.heights[x]-here.bedrock[x])
	here.erodibility[x] = w.ground.Erodibility(w.ground.Index(liveX, liveY), here.bedrock[x], fall)
}
