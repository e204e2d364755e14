package sim

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// position is a moment in a run, in terms that mean the same at any size.
type position struct {
	lap    int     // 0 for the run itself, and 1 more each time that it is extended
	block  int     // the stage or group
	repeat int     // of the group
	member int     // within the group
	share  float64 // of that turn
}

// beginning is the position before the first step.
var beginning = position{member: -1, share: 1}

func (p position) before(q position) bool {
	return cmp.Or(cmp.Compare(p.lap, q.lap), cmp.Compare(p.block, q.block), cmp.Compare(p.repeat, q.repeat),
		cmp.Compare(p.member, q.member), cmp.Compare(p.share, q.share)) < 0
}

// plan is a recipe's stages, worked out for one grid.
type plan []block

// block is a group, or a stage on its own.
type block struct {
	repeats int
	members []member
}

type member struct {
	section
	resolved param.Values
	cost     float64 // of one turn; 0 if it is switched off
}

func newPlan(recipe *Recipe, grid *terrain.Grid) (p plan) {
	groupOn := true
	for _, s := range recipe.sections[firstStage:] {
		if s.kind == groupKind {
			p, groupOn = append(p, block{repeats: int(s.values["repeat"])}), s.enabled()
			continue
		}
		if !s.grouped {
			p, groupOn = append(p, block{repeats: 1}), true
		}
		b, m := &p[len(p)-1], member{section: s, resolved: maps.Clone(s.values)}
		if s.process.Resolve != nil {
			s.process.Resolve(m.resolved, grid, b.repeats)
		}
		if groupOn && s.enabled() {
			m.cost = s.process.Cost(m.resolved, grid)
		}
		b.members = append(b.members, m)
	}
	return p
}

func (p plan) member(at position) *member { return &p[at.block].members[at.member] }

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

// progress is the laps done, with the turns of the present one weighted by their cost. It is whole only at a lap's end.
func (p plan) progress(at position) float64 {
	if at == beginning {
		return 0
	}
	if at.share == 1 {
		if _, more := p.next(at); !more {
			return float64(at.lap + 1)
		}
	}
	var done, total float64
	for i := range p {
		b := &p[i]
		round := b.cost(len(b.members))
		if i == at.block {
			done = total + float64(round*float64(min(at.repeat, b.repeats-1))) + b.cost(at.member) + float64(at.share*b.members[at.member].cost)
		}
		total += float64(round * float64(b.repeats))
	}
	lap := float64(at.lap)
	return min(max(lap+done/max(total, 1), math.Nextafter(lap, lap+1)), math.Nextafter(lap+1, lap))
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
