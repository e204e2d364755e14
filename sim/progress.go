package sim

import (
	"math"
	"sort"
)

// arrivalCost is roughly the nanoseconds for each cell that it takes to make a level.
const arrivalCost = 50

// progress is 1 at the end of the course, 1 more for each lap beyond it, and whole nowhere else.
// endsLap says whether the position ends a lap of the last level.
func (c course) progress(at position, endsLap, perCell bool) float64 {
	if at == beginning {
		return 0
	}
	beyond := c.lapsBeyond(at)
	if endsLap && at.lap+1 >= c[at.level].laps {
		return beyond + 1
	}
	return min(max(c.measure(at, perCell), math.Nextafter(beyond, beyond+1)), math.Nextafter(beyond+1, beyond))
}

func (c course) lapsBeyond(at position) float64 { return float64(max(at.lap+1-c[at.level].laps, 0)) }

// measure weighs the turns by their cost, or with perCell by that for each cell: the coarse levels
// cost little, but they are where most is to be seen.
func (c course) measure(at position, perCell bool) float64 {
	beyond := c.lapsBeyond(at)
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
			total += float64(l.cost * float64(l.laps) * weight)
		}
	}
	return beyond + done/max(total, 1)
}

// positionAt is the inverse of progress for each cell.
func (c course) positionAt(progress float64) position {
	last := len(c) - 1
	switch {
	case !(progress > 0):
		return beginning
	case progress == math.Floor(progress):
		return lapEnd(last, c[last].laps+int(progress)-2)
	}
	// Each part of the position in turn becomes the greatest that does not begin too late.
	var at position
	raise := func(part *int, count int) {
		*part = max(sort.Search(count, func(n int) bool { *part = n; return c.measure(at, true) >= progress })-1, 0)
	}
	raise(&at.level, len(c))
	l := c[at.level]
	raise(&at.lap, l.laps+int(progress))
	raise(&at.block, len(l.plan))
	raise(&at.repeat, l.plan[at.block].repeats)
	raise(&at.member, len(l.plan[at.block].members))
	from := c.measure(at, true)
	at.share = 1
	if to := c.measure(at, true); to > progress && progress > from {
		at.share = (progress - from) / (to - from)
	}
	return at
}
