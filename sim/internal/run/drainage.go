package run

import (
	"slices"

	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/cliff"
	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/process/rivers"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
	"github.com/gully/gully/sim/internal/trunk"
)

// largestFlood is the longer side of the finest level whose lakes are looked for without a stroke to ask for it.
// That is the usual preview.
const largestFlood = 512

// steepness is the factor on slopes for the relief of the uneroded ground.
func (r *Run) steepness() float64 {
	return pyramid.Steepness(r.Moment.Recipe.Scales().Values, r.origin().Relief/r.Moment.Schedule[0].Grid.Side())
}

// drainRivers clears the ponds from the large rivers, but for placed lakes and those that a brush may have made on this
// level. Cliffs are straightened first, as that could dam a river again.
func (r *Run) drainRivers() {
	var dabs []brush.Dab
	for _, change := range r.Moment.MadeEdits() {
		if !change.IsValue() && change.At.Level == r.Moment.At.Level && change.Stroke.Sculpts() {
			dabs = slices.AppendSeq(dabs, change.Stroke.BrushDabs)
		}
	}
	const shoreCells = 2 // around a placed lake, which count as a part of it
	ground, g := r.origin().Ground, r.levelGrid()
	r.state.lakes.lift(r.terrain)
	hasCliffsAllOver := r.straightenLocalCliffs()
	r.terrain.HeightsOnHost(func(t *terrain.Terrain) bool {
		if hasCliffsAllOver {
			cliff.Straighten(t)
		}
		isMeant := func(cell int) bool {
			x, y := t.Position(cell)
			east, south := (float64(x)+0.5)/float64(t.Width), (float64(y)+0.5)/float64(t.Height)
			isInLake := ground.Waterways().IsInLake(g.Centre(x, y), shoreCells*t.CellSize)
			return isInLake || slices.ContainsFunc(dabs, func(d brush.Dab) bool {
				return ground.Distance(d.East, d.South, east, south) < d.Radius+1/float64(t.Width)
			})
		}
		drain := trunk.Drain
		if ground.IsComposed() && max(t.Width, t.Height) > 2*largestFlood { // objects make large hollows
			drain = trunk.DrainToLakes
		}
		drain(t, r.state.marks.Springs, r.steepness(), isMeant)
		return true
	})
	r.terrain.Account(false)
}

// findLakes comes before the terrain is refined, as the finer levels cannot see the whole map.
// It returns the lakes that they are to keep, and routes the rivers again if strokes may have moved them.
func (r *Run) findLakes() terrain.LakeMap {
	t := r.terrain
	finer := r.Moment.At.Level
	painted := r.wasReshaped(finer - 1)
	if !r.Moment.Schedule[finer:].HasRivers() || !painted && max(t.Width, t.Height) > largestFlood {
		return t.Lakes
	}
	var lakes terrain.LakeMap
	reroutes := painted && r.Moment.Schedule[:finer].HasRivers()
	flood := func(host *terrain.Terrain) (changed bool) {
		network := flow.New(host)
		network.Flood(flow.Never)
		lakes = host.FindLakes(network.Level, r.steepness())
		if reroutes {
			rivers.Reroute(host, network, r.state.marks.Springs)
		}
		return false
	}
	if reroutes {
		t.OnHost(func() { flood(t) })
	} else {
		t.HeightsOnHost(flood)
	}
	return lakes
}
