package run

import (
	"maps"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/terrain"
)

// limits are the masks of the stage or group that is running, on its level. Each has read the terrain as it was when it
// was first needed. The map is never changed in place, as checkpoints share it.
type limits map[string][]uint8

// dropLimits comes before another stage or group, another level or a stroke.
func (r *Run) dropLimits() {
	r.terrain.Unrestrict()
	r.state.limits = nil
}

// limitTurn keeps the turn at the position to its masks and its region. A restriction that an earlier turn of its group
// has left is the right one.
func (r *Run) limitTurn() {
	if r.terrain.IsRestricted() {
		return
	}
	block, stage := r.block(), r.stage()
	var freedom []uint8
	for _, name := range []string{block.Mask, stage.Mask} {
		if name != "" {
			freedom = product(freedom, r.stageMask(name))
		}
	}
	// A filter, or a stage with a mask, is meant for wherever it applies. Other stages leave the regions to their own.
	if block.Region != "" || freedom == nil && !stage.Process.IsFilter {
		freedom = product(freedom, r.regionShare(block.Region))
	}
	if freedom == nil {
		return
	}
	restriction := terrain.Restriction{Freedom: freedom, Leeway: r.maskBuilder().GreyLeeway()}
	if stage.Process.IsFilter { // which applies the freedom to its change, and so needs no other bound
		restriction.Leeway = grid.MaxMetres
	}
	restriction.ScalesUplift = slices.ContainsFunc(block.Members, func(s schedule.Stage) bool {
		return s.Values[process.Uplift.Key] > 0
	})
	restriction.Strata, restriction.OwnStrata = r.regionStrata(block.Region)
	r.terrain.Restrict(restriction)
}

func (r *Run) stageMask(name string) []uint8 {
	if r.state.limits[name] == nil {
		known := limits{name: r.maskBuilder().Levels(r.maskOnTerrain(name))}
		maps.Copy(known, r.state.limits)
		r.state.limits = known
	}
	return r.state.limits[name]
}

// maskBuilder returns what works masks out on the present level's uneroded ground, which may lack the latest strokes.
func (r *Run) maskBuilder() *mask.Builder {
	return new(r.origin().MaskBuilder(r.state.present.Map, r.pool()))
}

// levelGrid is that of the terrain.
func (r *Run) levelGrid() layout.Grid {
	return r.origin().Ground.Grid(pyramid.Size{Width: r.terrain.Width, Height: r.terrain.Height}, r.pool())
}

// product multiplies two masks, of which nil is white. It changes neither.
func product(a, b []uint8) []uint8 {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	both := make([]uint8, len(a))
	for i := range both {
		both[i] = terrain.Multiply(a[i], b[i])
	}
	return both
}
