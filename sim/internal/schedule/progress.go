package schedule

import (
	"math"
	"sort"
)

// refineCost is roughly the nanoseconds for each cell that it takes to make a level.
const refineCost = 50

// Weighing says how turns count towards progress.
type Weighing bool

// The coarse levels cost little, but they are where most is to be seen. So a timeline goes by the cost for each cell.
const (
	ByCost        Weighing = false
	ByCostPerCell Weighing = true
)

// Progress is 1 at the end of the schedule, 1 more for each extra pass beyond it, and whole nowhere else.
// endsPass says whether the position ends a pass of the last level.
func (s Schedule) Progress(at Position, endsPass bool, by Weighing) float64 {
	if at == Start {
		return 0
	}
	beyond := s.passesBeyond(at)
	if endsPass && at.Pass+1 >= s[at.Level].Passes {
		return beyond + 1
	}
	return min(max(s.Measure(at, by), math.Nextafter(beyond, beyond+1)), math.Nextafter(beyond+1, beyond))
}

// ProgressAt is Progress on a timeline, for any position.
func (s Schedule) ProgressAt(at Position) float64 {
	at = s.Clamp(at)
	return s.Progress(at, s.EndsPass(at) && s.IsLast(at), ByCostPerCell)
}

func (s Schedule) passesBeyond(at Position) float64 {
	return float64(max(at.Pass+1-s[at.Level].Passes, 0))
}

// Measure is Progress without its care for whole numbers.
func (s Schedule) Measure(at Position, by Weighing) float64 {
	beyond := s.passesBeyond(at)
	done, total := s[at.Level].costs(at)
	if beyond == 0 {
		within := done + float64(total*float64(at.Pass))
		last := s[len(s)-1].Grid
		total = 0
		for i, l := range s {
			cells := float64(l.Grid.Width * l.Grid.Height)
			weight := 1.0
			if by == ByCostPerCell {
				weight = float64(last.Width*last.Height) / cells
			}
			if i > 0 {
				total += float64(refineCost * cells * weight)
			}
			if i == at.Level {
				done = total + float64(within*weight)
			}
			total += float64(l.Cost * float64(l.Passes) * weight)
		}
	}
	return beyond + done/max(total, 1)
}

// PositionAt is the inverse of ProgressAt.
func (s Schedule) PositionAt(progress float64) Position {
	last := len(s) - 1
	switch {
	case !(progress > 0):
		return Start
	case progress == math.Floor(progress):
		return PassEnd(last, s[last].Passes+int(progress)-2)
	}
	// Each part of the position in turn becomes the greatest that does not begin too late.
	var at Position
	raise := func(part *int, count int) {
		tooLate := sort.Search(count, func(n int) bool {
			*part = n
			return s.Measure(at, ByCostPerCell) >= progress
		})
		*part = max(tooLate-1, 0)
	}
	raise(&at.Level, len(s))
	l := s[at.Level]
	raise(&at.Pass, l.Passes+int(progress))
	raise(&at.Block, len(l.Blocks))
	raise(&at.Repeat, l.Blocks[at.Block].Repeats)
	raise(&at.Member, len(l.Blocks[at.Block].Members))
	from := s.Measure(at, ByCostPerCell)
	at.Share = 1
	if to := s.Measure(at, ByCostPerCell); to > progress && progress > from {
		at.Share = (progress - from) / (to - from)
	}
	return at
}
