package sim

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/ladder"
	"github.com/gully/gully/sim/internal/terrain"
)

// course is a whole run: its levels from coarse to fine, or just one.
type course []level

type level struct {
	plan
	grid *terrain.Grid
	laps int // 1, or more where a preview was extended before it was built
}

func newCourse(recipe *Recipe, o *origin) (c course) {
	var grids []*terrain.Grid
	for i, size := range o.sizes {
		grids = append(grids, terrain.NewGrid(size.Width, size.Height, o.ground.cellSize(size), o.ground.edges()))
		c = append(c, level{newPlan(recipe, grids, o.relief), grids[i], 1 + o.moreLaps[i]})
	}
	return c
}

// laps counts them for each level.
type laps [ladder.MaxLevels]int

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

// arrivalCost is roughly the nanoseconds for each cell that it takes to make a level.
const arrivalCost = 500

// progress is 1 at the end of the course, 1 more for each lap beyond it, and whole nowhere else. It weighs the turns by their cost,
// or with perCell by that for each cell: the coarse levels cost little, but they are where most is to be seen.
func (c course) progress(at position, perCell bool) float64 {
	if at == beginning {
		return 0
	}
	beyond := float64(max(at.lap+1-c[at.level].laps, 0))
	if _, more := c.next(at); at.share == 1 && !more {
		return beyond + 1
	}
	done, total := c[at.level].costs(at)
	if beyond == 0 {
		within, last := done+float64(total*float64(at.lap)), c[len(c)-1].grid
		total = 0
		for i, l := range c {
			cells, weight := float64(l.grid.Width*l.grid.Height), 1.0
			if perCell {
				weight = float64(last.Width*last.Height) / cells
			}
			if i > 0 {
				total += float64(arrivalCost * cells * weight)
			}
			if i == at.level {
				done = total + float64(within*weight)
			}
			_, lap := l.costs(beginning)
			total += float64(lap * float64(l.laps) * weight)
		}
	}
	return min(max(beyond+done/max(total, 1), math.Nextafter(beyond, beyond+1)), math.Nextafter(beyond+1, beyond))
}
