package terrain

import (
	"math"

	"github.com/gully/gully/internal/kernel"
)

// AccountUplift enters an uplift that a process has added to the height of all live land. MakeRoom must have allowed
// for it. With masks, use RaiseMasked, which does both.
func (s *State) AccountUplift(units int32) {
	s.risen += units
	s.ceiling += int64(units)
	s.uplifted += int64(units) * s.mapLand
	s.marginBaseline += int64(units) * s.marginLand
}

// TakeUnits takes the whole units out of an uplift that is owed, in metres.
func (g *Grid) TakeUnits(owed *float64) int32 {
	units := math.Floor(*owed / g.Quantum)
	*owed -= units * g.Quantum
	return int32(units)
}

// ApplyUplift lifts the land of a terrain in main memory by the whole units of what is owed.
func (t *Terrain) ApplyUplift(owed *float64) {
	t.MakeRoom(*owed)
	units := t.TakeUnits(owed)
	if units == 0 {
		return
	}
	if t.Masks != nil {
		t.RaiseMasked(units)
		return
	}
	Run(t, liftKernel, &evenUplift{t.surfaces(), units}, t.Live())
	t.AccountUplift(units)
	t.RefreshRim()
	t.Record()
}

type evenUplift struct {
	surfaces
	units int32
}

//gully:kernel
func lift(u *evenUplift, x, y int) {
	if height := &u.heights.At[u.grid.Index(x, y)]; *height > u.grid.Sea {
		*height += u.units
	}
}

func (s *State) HasRisen() bool {
	return s.FullUplift != 0 || s.uplifted != 0 || s.earlier.Uplifted != 0
}

// RaiseMasked raises the land of a terrain with masks, each cell by its share of that many units. MakeRoom must have
// allowed for it.
func (t *Terrain) RaiseMasked(units int32) {
	if units == 0 {
		return
	}
	u := &maskedUplift{
		surfaces: t.surfaces(), ground: t.Ground(), rounds: units / White, rest: units % White,
		phase: int32(math.Mod(math.Floor(t.FullUplift/t.Quantum), White)),
	}
	risen := runCounting(t, liftMaskedKernel, u, t.Live(), t.counter(upliftedCounter), t.counter(marginCounter))
	t.uplifted += int64(risen.inside)
	t.marginBaseline += int64(risen.outside)
	t.FullUplift += float64(float64(units) * t.Quantum)
	t.ceiling += int64(units)
	t.RefreshRim()
	t.refreshBedrockRim()
}

// maskedUplift is an uplift of rounds·White + rest units.
type maskedUplift struct {
	surfaces
	ground       Ground
	rounds, rest int32
	phase        int32 // the units so far, modulo White: it carries each level's fraction of a unit to the next lift
}

// rises are the units that the map and its margin have gained.
type rises struct{ inside, outside kernel.Sum }

//gully:kernel
func liftMasked(u *maskedUplift, x, y int) rises {
	cell := u.grid.Index(x, y)
	height := u.heights.At[cell]
	level := int32(u.ground.LevelsAt(cell).Uplift)
	rise := u.rounds*level + (u.phase+u.rest)*level/White - u.phase*level/White
	if u.ground.HasLock() {
		_, above := u.ground.Room(cell, height)
		rise = min(rise, above)
	}
	moved := u.moveTo(x, y, height+rise)
	return rises{moved.Gain, moved.MarginGain}
}
