// Package paint works out what strokes leave beside the running terrain: on the uneroded ground of any level,
// on the masks, and as roads and springs.
package paint

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/stroke"
)

// Marks is what the strokes so far have left. Checkpoints share its lists, so they are only ever appended to.
type Marks struct {
	Strokes []*stroke.Stroke // oldest first
	// Base is how many came before the first step. Those are a part of the uneroded ground.
	Base int
	// PaintedAt is the level, counted from 1, of the latest stroke since then that may have moved the rivers, or 0.
	PaintedAt int
	Sculpted  bool // whether any has changed the heights since the first step
	Springs   []process.Spring
	Roads     Roads
	// FinishedAt is the first level, counted from 1, that was sculpted after its end, as a finished preview is.
	// It is 0 if there is none.
	FinishedAt int
}

// WasPainted reports whether that stroke was made during a level.
func (m *Marks) WasPainted(level int) bool { return m.PaintedAt == level+1 }

// Painter puts marks on grids.
type Painter struct {
	Origin *history.Origin
	Marks  *Marks
	Pool   *pool.Pool
	Named  *NamedCache
}

// Canvas describes a map's grid to the brushes.
func (p Painter) Canvas(m grid.Map) brush.Grid {
	return brush.Grid{Width: m.Width, Height: m.Height, CellSize: m.CellSize, Wrap: p.Origin.Ground.Wraps(),
		Pool: p.Pool}
}

// Conditions is what the eroding brush needs to know of the run.
func (p Painter) Conditions() brush.Conditions {
	return brush.Conditions{Sea: p.Origin.Ground.Sea(), Seed: p.Origin.Ground.Seed()}
}
