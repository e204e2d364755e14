package sim

import (
	"slices"

	"github.com/gully/gully/sim/internal/lake"
)

// lakes is the standing water while it is off the terrain.
type lakes struct {
	lifted *lake.Lifted // nil while the terrain has all of its water
	filled bool         // whether a turn has filled every hollow, so that a new one is to be full too
}

// liftLakes comes before anything but water changes the ground.
func (e *Engine) liftLakes() {
	if g := e.ground; g.Water != nil && e.lakes.lifted == nil {
		g.OnHost(func() { e.lakes.lifted = lake.Lift(g, e.lakes.filled) })
	}
}

// pourLakes comes before water runs.
func (e *Engine) pourLakes() {
	if g := e.ground; e.lakes.lifted != nil {
		g.OnHost(func() { e.lakes.lifted.Pour(g, g.Water) })
		e.lakes.lifted = nil
	}
}

// landWater returns the depths on the present level's land, with its lakes, or nil if there has never been any water.
func (e *Engine) landWater() []float32 {
	g := e.ground
	if e.lakes.lifted == nil {
		return g.Depths()
	}
	g.Sync()
	poured := *g
	poured.Device, poured.Water = nil, slices.Clone(g.Water)
	e.lakes.lifted.Pour(&poured, poured.Water)
	return poured.Depths()
}
