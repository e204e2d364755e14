package sim

import (
	"maps"
	"slices"

	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
)

// course is a whole run: its levels from coarse to fine, or just one.
type course []level

type level struct {
	plan
	grid *terrain.Grid
	cost float64 // of one lap
	laps int     // 1, or more where a preview was extended before it was built
}

func newCourse(recipe *Recipe, o *origin) (c course) {
	var grids []*terrain.Grid
	for i, size := range o.sizes {
		grids = append(grids, terrain.NewGrid(size.Width, size.Height, o.ground.cellSize(size), o.ground.edges()))
		grids[i].Layered = recipe.sections[strataSection].values["contrast"] > 0
		l := level{plan: newPlan(recipe, grids, o.relief), grid: grids[i], laps: 1 + o.moreLaps[i]}
		_, l.cost = l.costs(beginning)
		c = append(c, l)
	}
	return c
}

// laps counts them for each level.
type laps [pyramid.MaxLevels]int

func (c course) member(at position) *member { return &c[at.level].plan[at.block].members[at.member] }

// uplifts reports whether a stage that runs raises the land.
func (c course) uplifts() bool { return slices.ContainsFunc(c, level.uplifts) }

// next returns what follows a turn or an arrival: a turn, or the arrival at the next level. At the end of a lap of the last level there is nothing.
func (c course) next(at position) (_ position, more bool) {
	l := c[at.level]
	if next, more := l.next(at); more {
		return next, true
	}
	if next, more := l.next(position{level: at.level, lap: at.lap + 1, member: -1}); more && next.lap < l.laps {
		return next, true
	}
	return position{level: at.level + 1, member: -1, share: 1}, at.level+1 < len(c)
}

// endsLap reports whether a position is at or after the end of the last turn of its lap.
func (c course) endsLap(at position) bool {
	_, more := c[at.level].next(at)
	return at.share == 1 && !more
}

// isLastTurn reports whether a position is the end of the turn that ends its lap.
func (c course) isLastTurn(at position) bool {
	return c.endsLap(at) && !at.isArrival() && at.block < len(c[at.level].plan) && at.repeat < c[at.level].plan[at.block].repeats && c.member(at).cost > 0
}

// clamp takes a position on a level that the course lacks to its end.
func (c course) clamp(at position) position {
	switch last := len(c) - 1; {
	case at.level > last:
		return lapEnd(last, c[last].laps-1)
	case at.level < last && at.lap >= c[at.level].laps:
		return lapEnd(at.level, c[at.level].laps-1)
	}
	return at
}

// has reports whether a position names a turn of the recipe, an arrival or the end of a lap, on any level.
func (c course) has(at position) bool {
	p := c[0].plan
	switch {
	case at.level < 0 || at.level >= pyramid.MaxLevels || at.lap < 0 || at.lap >= maxLaps:
		return false
	case at == lapEnd(at.level, at.lap), at == position{level: at.level, member: -1, share: 1}:
		return true
	}
	return min(at.block, at.repeat, at.member) >= 0 && at.block < len(p) && at.repeat < maxRepeats && at.member < len(p[at.block].members) &&
		at.share >= 0 && at.share <= 1
}

// agreesUntil reports whether two courses with the same stages have the same turns up to a position.
func (c course) agreesUntil(other course, at position) bool {
	if c.drainsAt(at) != other.drainsAt(at) {
		return false
	}
	for number, l := range c[:at.level+1] {
		for i, b := range l.plan {
			theirs := other[number].plan[i]
			for j, m := range b.members {
				if at.before(position{level: number, block: i, member: j}) {
					return true
				}
				runs, theirsRuns := m.cost > 0, theirs.members[j].cost > 0
				if runs != theirsRuns || runs && (b.repeats != theirs.repeats || !maps.Equal(m.resolved, theirs.members[j].resolved)) {
					return false
				}
			}
		}
	}
	return true
}
