package run

import (
	"slices"

	"github.com/gully/gully/sim/internal/lake"
	"github.com/gully/gully/sim/internal/terrain"
)

// lakes is the standing water while it is off the terrain.
type lakes struct {
	lifted *lake.Lifted // nil while the terrain has all of its water
	filled bool         // whether a turn has filled every hollow, so that a new one is to be full too
}

func (l *lakes) needLifting(t *terrain.Terrain) bool { return t.Water != nil && l.lifted == nil }

// lift comes before anything but water changes the ground.
func (l *lakes) lift(t *terrain.Terrain) {
	if l.needLifting(t) {
		t.OnHost(func() { l.lifted = lake.Lift(t, l.filled) })
	}
}

// pour comes before water runs.
func (l *lakes) pour(t *terrain.Terrain) {
	if l.lifted != nil {
		t.OnHost(func() { l.lifted.Pour(t, t.Water) })
		l.lifted = nil
	}
}

// depths returns the water on a terrain's land, with its lakes, or nil if there has never been any.
func (l *lakes) depths(t *terrain.Terrain) []float32 {
	if l.lifted == nil {
		return t.Depths()
	}
	t.Sync()
	poured := *t
	poured.Device = nil
	poured.Water = slices.Clone(t.Water)
	l.lifted.Pour(&poured, poured.Water)
	return poured.Depths()
}
