package sim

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

// largestSurvey is the longer side of the finest level whose lakes are looked for without a stroke to ask for it: that of the usual preview.
const largestSurvey = 512

// hasCliffs reports whether the strata's hard beds can stand as cliffs of one cell.
func hasCliffs(recipe *Recipe) bool { return recipe.sections[strataSection].values["contrast"] >= 0.25 }

// steepness is the factor on slopes for the relief of the uneroded ground.
func (e *Engine) steepness() float64 {
	return pyramid.Steepness(e.recipe.sections[scalesSection].values, e.origin.relief/e.course[0].grid.Side())
}

// hasRivers reports whether a stage of rivers runs on any level from one to another.
func (c course) hasRivers(from, to int) bool {
	return slices.ContainsFunc(c[from:to+1], func(l level) bool {
		return slices.ContainsFunc(l.members(), func(m member) bool { return m.cost > 0 && m.process.Name == rivers.Process.Name })
	})
}

// drainsAt reports whether the ponds are cleared from the rivers at a position. Scree, new relief and the holding of the large shape all
// dam them, so that is at the end of each lap with rivers. The hollows of the first level are the landscape's own.
func (c course) drainsAt(at position) bool {
	return at.level > 0 && c.isLastTurn(at) && c.hasRivers(at.level, at.level)
}

// drain clears the ponds from the large rivers, but for those that a brush may have made on this level.
// Cliffs are straightened first, as that could dam a river again.
func (e *Engine) drain() {
	var dabs []brush.Dab
	for _, change := range e.edits[:e.made] {
		if !change.isValue() && change.at.level == e.at.level && change.stroke.sculpts() {
			dabs = slices.AppendSeq(dabs, change.stroke.dabs)
		}
	}
	e.liftLakes()
	e.ground.HeightsOnHost(func(g *terrain.Terrain) bool {
		if hasCliffs(e.recipe) {
			cliff.Straighten(g)
		}
		trunk.Drain(g, e.springs, e.steepness(), func(cell int) bool {
			x, y := g.Position(cell)
			east, south := (float64(x)+0.5)/float64(g.Width), (float64(y)+0.5)/float64(g.Height)
			return slices.ContainsFunc(dabs, func(d brush.Dab) bool { return e.origin.distance(d, east, south) < d.Radius+1/float64(g.Width) })
		})
		return true
	})
	e.ground.Account(false)
}

// wasPainted reports whether a stroke was made on the level that the position has just left.
func (e *Engine) wasPainted() bool { return e.stroked > e.founding && e.freshAt.level == e.at.level-1 }

// surveyDrainage comes before the terrain is refined, as the finer levels cannot see the whole map.
// It returns the lakes that they are to keep, and routes the rivers again if strokes may have moved them.
func (e *Engine) surveyDrainage() terrain.LakeMap {
	g := e.ground
	if !e.course.hasRivers(e.at.level, len(e.course)-1) || !e.wasPainted() && max(g.Width, g.Height) > largestSurvey {
		return g.Lakes
	}
	var lakes terrain.LakeMap
	reroutes := e.wasPainted() && e.course.hasRivers(0, e.at.level-1)
	survey := func(host *terrain.Terrain) bool {
		network := flow.New(host)
		network.Flood(func() bool { return false })
		lakes = host.FindLakes(network.Level, e.steepness())
		if reroutes {
			rivers.Reroute(host, network, e.springs)
		}
		return false
	}
	if reroutes {
		g.OnHost(func() { survey(g) })
	} else {
		g.HeightsOnHost(survey)
	}
	return lakes
}
