package schedule

import (
	"maps"
	"slices"

	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
)

// resolveFilter fills in the automatic values, and scales the filter's strength by that of its group. Nothing else
// scales it. It reports whether any strength is left.
func (s *Stage) resolveFilter(first *terrain.Grid, strength float64) (runs bool) {
	p := s.Process
	if p.Resolve != nil {
		p.Resolve(s.Usual, first, 1)
	}
	s.Values = maps.Clone(s.Usual)
	s.Values[p.Length] = min(s.Usual[p.Length]*strength, 1)
	return s.Values[p.Length] > 0
}

// placeFilters leaves each filter its turns on just those levels where it runs, so that it does not compound.
//
// A filter that ends the recipe is a finish. It runs on the preview's level and on each finer one, and is taken off
// again before the ground erodes further. Any other runs on one level, and stays in the ground.
func (s Schedule) placeFilters() {
	var isCovered bool // by a later filter that stays
	for block, b := range slices.Backward(s[0].Blocks) {
		for member, stage := range slices.Backward(b.Members) {
			if stage.Process.IsFilter {
				stays := s.placeFilter(Position{Block: block, Member: member}, isCovered)
				isCovered = isCovered || stays
			}
			for _, l := range s {
				if stage.Process.OnlyCovers {
					l.Blocks[block].Members[member].Trails = !l.erodesAfter(Position{Block: block, Member: member})
				}
			}
		}
	}
}

// placeFilter does that for the filter at a position. It reports whether the filter runs on the preview's level or
// later, and stays.
func (s Schedule) placeFilter(at Position, isCovered bool) (staysLate bool) {
	stages := make([]*Stage, len(s))
	for at.Level = range s {
		stages[at.Level] = s.Stage(at)
	}
	first := slices.IndexFunc(stages, func(stage *Stage) bool { return stage.Cost > 0 })
	if first < 0 {
		return false
	}
	toLevel := s[0].Blocks[at.Block].toLevel
	main, stays := s.mainLevel(at, stages[first].Process, stages[first].Values)
	main = max(min(main, toLevel, len(s)-1), first)
	stays = stays || isCovered
	for at.Level = range s {
		stage := stages[at.Level]
		if at.Level < main || at.Level > main && stays {
			stage.Cost = 0
		}
		stage.IsFinish = !stays && (at.Level < toLevel || toLevel+1 == pyramid.MaxLevels)
		stage.Trails = !s[at.Level].erodesAfter(at)
	}
	return !stages[main].IsFinish && main >= s.PreviewLevel()
}

// mainLevel returns the level that a filter first runs on, and whether it stays in the ground. Only the levels of the
// preview decide that, so it is the same in all its builds.
func (s Schedule) mainLevel(at Position, p *process.Process, values param.Values) (level int, stays bool) {
	if number, given := values[process.LevelKey]; given {
		return int(number) - 1, true
	}
	preview := s.PreviewLevel()
	// The erosion that follows must all get its turn after the filter. With none before it, the filter shapes the
	// source.
	soonest, latest := preview, -1
	isFirst := true
	for block, b := range s[0].Blocks {
		for member := range b.Members {
			last := s[:preview+1].lastErosion(Position{Block: block, Member: member})
			if last < 0 {
				continue
			}
			if b.follows(Position{Block: block, Member: member}, at) {
				soonest = min(soonest, last)
				latest = max(latest, last)
			}
			isFirst = isFirst && (block > at.Block || block == at.Block && member > at.Member)
		}
	}
	if latest < 0 {
		return preview, p.Filter.MovesLayers && !s[preview].hasFinishBefore(at)
	}
	if isFirst {
		soonest = 0
	}
	for level = soonest; level < latest && p.Filter.Cells != nil; level++ {
		if g := s[level].Grid; float64(max(g.Width, g.Height)) >= p.Filter.Cells(values, g.Side()) {
			break
		}
	}
	return level, true
}

// hasFinishBefore reports whether a filter that would be a finish comes before a position.
func (l *Level) hasFinishBefore(at Position) bool {
	for block, b := range l.Blocks {
		for member, stage := range b.Members {
			earlier := Position{Level: at.Level, Block: block, Member: member}
			_, isTied := stage.Values[process.LevelKey]
			if earlier.Before(at) && stage.Cost > 0 && stage.Process.IsFilter && !stage.Process.Filter.MovesLayers &&
				!isTied && !l.erodesAfter(earlier) {
				return true
			}
		}
	}
	return false
}

// lastErosion returns the last level on which the stage at a position erodes, or -1.
func (s Schedule) lastErosion(at Position) int {
	for at.Level = len(s) - 1; at.Level >= 0; at.Level-- {
		if s.Stage(at).erodes() {
			break
		}
	}
	return at.Level
}

func (s *Stage) erodes() bool { return s.Cost > 0 && !s.Process.IsFilter && !s.Process.OnlyCovers }

// follows reports whether a member of the block has a turn after one of another stage.
func (b *Block) follows(member, other Position) bool {
	return member.Block > other.Block || member.Block == other.Block && (member.Member > other.Member || b.Repeats > 1)
}

// erodesAfter reports whether erosion follows any turn of the stage at a position.
func (l *Level) erodesAfter(at Position) bool {
	for block, b := range l.Blocks {
		for member := range b.Members {
			if b.Members[member].erodes() && b.follows(Position{Block: block, Member: member}, at) {
				return true
			}
		}
	}
	return false
}

// EndsErosion reports whether a position is the end of the last turn of its pass, but for the stages that trail it.
func (s Schedule) EndsErosion(at Position) bool {
	if !s.endsTurn(at) || s.Stage(at).Trails {
		return false
	}
	next, more := s[at.Level].nextTurn(at)
	return !more || s.Stage(next).Trails
}

// HasFilters reports whether any stage is one, whether or not it runs.
func (s Schedule) HasFilters() bool {
	return slices.ContainsFunc(s[0].Stages(), func(stage Stage) bool { return stage.Process.IsFilter })
}

// PlacesFiltersAs reports whether the same recipe at another size runs its filters alike, as far as a level.
func (s Schedule) PlacesFiltersAs(other Schedule, level int) bool {
	return slices.EqualFunc(s[:level+1], other[:level+1], func(a, b *Level) bool {
		return slices.EqualFunc(a.Stages(), b.Stages(), func(a, b Stage) bool {
			return !a.Process.IsFilter || (a.Cost > 0) == (b.Cost > 0) && (a.Cost == 0 || a.IsFinish == b.IsFinish)
		})
	})
}
