// Package schedule says in which order a recipe's turns run, with which values, and how far along a position is.
package schedule

import (
	"maps"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/rivers"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/source"
	"github.com/gully/gully/sim/internal/terrain"
)

// Schedule is a whole run: its levels from coarse to fine, or just one.
type Schedule []*Level

// ExtraPasses counts for each level how often it was extended.
type ExtraPasses [pyramid.MaxLevels]int

// New works a recipe out for grids of some sizes. relief is that of the first level, in metres. Only slopes and
// snowlines depend on it, so a schedule that is made without it has the right order and costs.
func New(r *recipe.Recipe, ground *source.Ground, sizes []pyramid.Size, extra ExtraPasses, relief float64) Schedule {
	s := make(Schedule, len(sizes))
	for i, size := range sizes {
		grid := terrain.NewGrid(size.Width, size.Height, ground.CellSize(size), ground.Edges())
		grid.Layered = r.HasStrata()
		s[i] = &Level{Grid: grid, Passes: 1 + extra[i], hasLayout: len(r.Objects()) > 0}
		s[i].Blocks = newBlocks(r, i, s[0].Grid, grid, land{ground, relief})
	}
	s.placeFilters()
	for _, l := range s {
		_, l.Cost = l.costs(Start)
	}
	return s
}

// land is the uneroded ground, and the relief of its first level.
type land struct {
	ground *source.Ground
	relief float64
}

// span is about its lowest and highest metres. A plain gets room above it, or its gentlest rise would count as a peak.
func (l land) span() grid.Range {
	const flattest = 0.03 // of the side
	low := l.ground.Site().Range().Low
	high := low + max(l.relief, flattest*l.ground.Side())
	return grid.Range{Low: min(max(low, l.ground.Sea()), high), High: high}
}

// Stage returns the stage whose turn a position is in.
func (s Schedule) Stage(at Position) *Stage { return &s[at.Level].Blocks[at.Block].Members[at.Member] }

// IsLast reports whether a position is on the finest level.
func (s Schedule) IsLast(at Position) bool { return at.Level+1 == len(s) }

// PreviewLevel is the level that is nearest to the usual preview of 512 cells, or the last if that is smaller.
// What is decided there is the same in that preview and in every build of it.
func (s Schedule) PreviewLevel() int {
	const least = 363 // cells: 512 over √2
	for number, l := range s {
		if max(l.Grid.Width, l.Grid.Height) >= least {
			return number
		}
	}
	return len(s) - 1
}

// Runs reports whether a stage that passes a test runs on any level.
func (s Schedule) Runs(test func(stage Stage) bool) bool {
	return slices.ContainsFunc(s, func(l *Level) bool { return slices.ContainsFunc(l.Running(), test) })
}

// Uplifts reports whether a stage that runs raises the land.
func (s Schedule) Uplifts() bool {
	return s.Runs(func(stage Stage) bool { return stage.Values[process.Uplift.Key] > 0 })
}

// UpliftUntil is the metres that the turns up to a position raise the land by.
func (s Schedule) UpliftUntil(at Position) (metres float64) {
	if !s.Uplifts() {
		return 0
	}
	for turn, more := s.Next(Start); more && !at.Before(turn); turn, more = s.Next(turn) {
		if turn.IsLevelStart() {
			continue
		}
		turn.Share = 1
		share, stage := 1.0, s.Stage(turn)
		if at.Before(turn) {
			share = at.Share
		}
		metres += float64(share * stage.Values[process.Uplift.Key] * stage.Values[stage.Process.Length])
	}
	return metres
}

// HasRivers reports whether a stage of rivers runs.
func (s Schedule) HasRivers() bool {
	return s.Runs(func(stage Stage) bool { return stage.Process.Name == rivers.Process.Name })
}

// Next returns what follows a position: a turn, or the start of the next level.
// At the end of a pass of the last level there is nothing.
func (s Schedule) Next(at Position) (_ Position, more bool) {
	l := s[at.Level]
	if next, more := l.nextTurn(at); more {
		return next, true
	}
	if next, more := l.NextPass(at); more && next.Pass < l.Passes {
		return next, true
	}
	return LevelStart(at.Level + 1), at.Level+1 < len(s)
}

// EndsPass reports whether a position is at or after the end of the last turn of its pass.
func (s Schedule) EndsPass(at Position) bool {
	_, more := s[at.Level].nextTurn(at)
	return at.Share == 1 && !more
}

// IsLastTurn reports whether a position is the end of the turn that ends its pass.
func (s Schedule) IsLastTurn(at Position) bool { return s.endsTurn(at) && s.EndsPass(at) }

// endsTurn reports whether a position is the end of a turn that runs.
func (s Schedule) endsTurn(at Position) bool {
	blocks := s[at.Level].Blocks
	return at.Share == 1 && !at.IsLevelStart() &&
		at.Block < len(blocks) && at.Repeat < blocks[at.Block].Repeats && s.Stage(at).Cost > 0
}

// DrainsAt reports whether the ponds are cleared from the rivers at a position. Scree, new relief and the holding
// of the large shape all dam them, so that is where the erosion ends in each pass with rivers. The hollows of the first
// level are the landscape's own.
func (s Schedule) DrainsAt(at Position) bool {
	return at.Level > 0 && s.EndsErosion(at) && s[at.Level:at.Level+1].HasRivers()
}

// Clamp takes a position on a level or in a pass that the schedule lacks to the end of the last that it has.
func (s Schedule) Clamp(at Position) Position {
	switch last := len(s) - 1; {
	case at.Level > last:
		return PassEnd(last, s[last].Passes-1)
	case at.Level < last && at.Pass >= s[at.Level].Passes:
		return PassEnd(at.Level, s[at.Level].Passes-1)
	}
	return at
}

// HasReached reports whether a run that is at `at` is past goal, or goal lies in a turn that will not run.
func (s Schedule) HasReached(at, goal Position) bool {
	goal = s.Clamp(goal)
	if !at.Before(goal) {
		return true
	}
	if at.Share < 1 || at == Start && !s.EndsPass(Start) {
		return false
	}
	next, more := s.Next(at)
	return more && goal.Before(next) || !more && goal.Level == at.Level && goal.Pass == at.Pass
}

// Has reports whether a position names a turn of the recipe, the start of a level or the end of a pass, on any level.
func (s Schedule) Has(at Position) bool {
	blocks := s[0].Blocks
	switch {
	case at.Level < 0 || at.Level >= pyramid.MaxLevels || at.Pass < 0 || at.Pass >= MaxPasses:
		return false
	case at == PassEnd(at.Level, at.Pass), at == LevelStart(at.Level):
		return true
	}
	return min(at.Block, at.Repeat, at.Member) >= 0 && at.Share >= 0 && at.Share <= 1 &&
		at.Block < len(blocks) && at.Repeat < recipe.MaxRepeats && at.Member < len(blocks[at.Block].Members)
}

// AgreesUntil reports whether two schedules with the same stages have the same turns up to a position.
func (s Schedule) AgreesUntil(other Schedule, at Position) bool {
	if s.DrainsAt(at) != other.DrainsAt(at) || s[0].hasLayout && s.EndsErosion(at) != other.EndsErosion(at) {
		return false
	}
	for number, l := range s[:at.Level+1] {
		for i, block := range l.Blocks {
			otherBlock := other[number].Blocks[i]
			for j, ours := range block.Members {
				if at.Before(Position{Level: number, Block: i, Member: j}) {
					return true
				}
				theirs := otherBlock.Members[j]
				runsAlike := block.Repeats == otherBlock.Repeats && maps.Equal(ours.Values, theirs.Values) &&
					ours.IsFinish == theirs.IsFinish && ours.Trails == theirs.Trails
				if (ours.Cost > 0) != (theirs.Cost > 0) || ours.Cost > 0 && !runsAlike {
					return false
				}
			}
		}
	}
	return true
}
