package sim

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
)

// position is a moment in a run, in terms that mean the same at any size.
type position struct {
	level  int     // of the pyramid; 0 without one
	lap    int     // 0 for the run itself, and 1 more each time that it is extended
	block  int     // the stage or group
	repeat int     // of the group
	member int     // within the group
	share  float64 // of that turn
}

// beginning is the position before the first step.
var beginning = position{member: -1, share: 1}

// lapEnd is the position after all the turns of a lap, whichever those are.
func lapEnd(level, lap int) position {
	return position{level: level, lap: lap, block: maxStages, share: 1}
}

func (p position) before(q position) bool { return p.compare(q) < 0 }

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.level, q.level), cmp.Compare(p.lap, q.lap), cmp.Compare(p.block, q.block), cmp.Compare(p.repeat, q.repeat),
		cmp.Compare(p.member, q.member), cmp.Compare(p.share, q.share))
}

// isArrival reports whether a position is that of a level before its first turn.
func (p position) isArrival() bool { return p.member < 0 }

// inRoundOf reports whether two turns are in the same repeat of a group.
func (p position) inRoundOf(q position) bool {
	return p.level == q.level && p.lap == q.lap && p.block == q.block && p.repeat == q.repeat
}

// plan is a recipe's stages, worked out for one grid.
type plan []block

// block is a group, or a stage on its own.
type block struct {
	name    string
	repeats int
	members []member
}

type member struct {
	section
	usual    param.Values // with the automatic ones filled in for the first level
	resolved param.Values
	cost     float64 // of one turn; 0 if it is switched off
}

// newPlan works out the last of some levels.
func newPlan(recipe *Recipe, grids []*terrain.Grid, relief float64) (p plan) {
	level, scales := len(grids)-1, recipe.sections[scalesSection]
	grid, whole, strength := grids[level], 1.0, 1.0
	if scales.enabled() {
		whole = pyramid.Strength(scales.values, level)
	}
	for _, s := range recipe.sections[firstStage:] {
		if s.kind == groupKind {
			p, strength = append(p, block{name: s.name, repeats: int(s.values["repeat"])}), whole*s.values["strength"]
			if number := float64(level + 1); !s.enabled() || scales.enabled() && (number < s.values["from_level"] || number > s.values["to_level"]) {
				strength = 0
			}
			continue
		}
		if !s.grouped {
			p, strength = append(p, block{name: s.name, repeats: 1}), whole
		}
		b, m := &p[len(p)-1], member{section: s, resolved: maps.Clone(s.values)}
		if scales.enabled() {
			process.Steepen(m.resolved, pyramid.Steepness(scales.values, relief/grids[0].Side()))
			if s.process.Coarsen != nil {
				s.process.Coarsen(m.resolved, level)
			}
		}
		if runs := m.resolve(grids[0], grid, b.repeats, strength); runs && s.enabled() {
			m.cost = s.process.Cost(m.resolved, grid)
		}
		if s.process.Suit != nil {
			suited := *s.kind
			suited.process, m.kind = s.process.Suit(*s.process, m.resolved, grid), &suited
		}
		b.members = append(b.members, m)
	}
	return p
}

// resolve fills in the automatic values, and suits the turn's length to the level and the strength. It reports whether any is left.
func (m *member) resolve(first, grid *terrain.Grid, turns int, strength float64) (runs bool) {
	p := m.process
	fill := func(values param.Values, grid *terrain.Grid) {
		if p.Resolve != nil {
			p.Resolve(values, grid, turns)
		}
	}
	usual := maps.Clone(m.values)
	m.usual = usual
	fill(usual, first)
	length, _ := m.param(p.Length)
	amount := usual[p.Length] * strength
	if p.Scaling != nil && grid != first {
		amount *= portable.Pow(grid.CellSize/first.CellSize, p.Scaling(usual))
	}
	if length.Whole {
		amount = math.Round(amount)
	}
	m.resolved[p.Length] = min(amount, length.Max)
	if amount == 0 {
		m.resolved[p.Length] = usual[p.Length]
	}
	fill(m.resolved, grid)
	return amount > 0
}

// next returns the start of the turn after the one at `at`, if the lap has another.
func (p plan) next(at position) (position, bool) {
	at.share = 0
	for at.member++; at.block < len(p); at.block, at.repeat, at.member = at.block+1, 0, 0 {
		b := &p[at.block]
		for ; at.repeat < b.repeats && b.cost(len(b.members)) > 0; at.repeat, at.member = at.repeat+1, 0 {
			for ; at.member < len(b.members); at.member++ {
				if b.members[at.member].cost > 0 {
					return at, true
				}
			}
		}
	}
	return at, false
}

// cost is that of one turn each of the first count members.
func (b *block) cost(count int) (sum float64) {
	for i := range count {
		sum += b.members[i].cost
	}
	return sum
}

// costs returns that of a lap as far as a position, and of all of it.
func (p plan) costs(at position) (done, total float64) {
	for i := range p {
		b := &p[i]
		round := b.cost(len(b.members))
		if i == at.block && at.member >= 0 {
			done = total + float64(round*float64(at.repeat)) + b.cost(at.member) + float64(at.share*b.members[at.member].cost)
		}
		total += float64(round * float64(b.repeats))
		if i < at.block || i == at.block && at.repeat >= b.repeats {
			done = total
		}
	}
	return done, total
}

// isIdle reports whether no stage runs.
func (p plan) isIdle() bool {
	_, more := p.next(beginning)
	return !more
}

// uplifts reports whether a stage that runs raises the land.
func (p plan) uplifts() bool {
	return slices.ContainsFunc(p.members(), func(m member) bool { return m.cost > 0 && m.resolved[process.Uplift.Key] > 0 })
}

// members lists every stage that has a process, in order.
func (p plan) members() (all []member) {
	for _, b := range p {
		all = append(all, b.members...)
	}
	return all
}
