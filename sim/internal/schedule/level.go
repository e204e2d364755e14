package schedule

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/terrain"
)

// Level is a recipe's stages, worked out for one grid.
type Level struct {
	Blocks []Block
	Grid   *terrain.Grid
	Cost   float64 // of one pass
	Passes int     // 1, or more where a preview was extended before it was built

	hasLayout bool // whose objects are put right where the erosion of a pass ends
}

// Block is a group, or a stage on its own.
type Block struct {
	Name    string
	Repeats int
	Mask    string // the name of the mask or the object that limits it, or ""
	Region  string // that it belongs to, or ""
	Members []Stage

	toLevel int // the last that its group allows, counted from 0
}

// Stage is a process with its values on one level.
type Stage struct {
	Name    string
	Mask    string // as a Block's, for a member of a group
	Process *process.Process
	Usual   param.Values // the recipe's, with the automatic ones filled in for the first level
	Values  param.Values // what a turn on this level gets
	Cost    float64      // of one turn; 0 if the stage does not run

	// Trails is set for a filter, or for snow, that no erosion follows on this level.
	Trails bool
	// IsFinish is set for a filter whose work is taken off again before the next pass or level.
	IsFinish bool
}

// newBlocks works out the stages of the level with that number. first is the grid of level 0.
func newBlocks(r *recipe.Recipe, number int, first, grid *terrain.Grid, on land) (blocks []Block) {
	var earlier param.Values
	scales := r.Scales()
	var strength, groupStrength float64
	for _, s := range r.Stages() {
		if !s.Grouped {
			block := Block{Name: s.Name, Repeats: 1, Mask: s.Texts[recipe.MaskKey], Region: s.Texts[recipe.RegionKey]}
			block.toLevel = pyramid.MaxLevels - 1
			blocks = append(blocks, block)
			strength = levelStrength(r, block.Region, number)
			groupStrength = 1
			if region, found := r.Section(block.Region); found && !region.Enabled() {
				groupStrength = 0
			}
		}
		block := &blocks[len(blocks)-1]
		if s.IsGroup {
			block.Repeats = int(s.Values["repeat"])
			if scales.Enabled() {
				block.toLevel = lastLevel(s.Values, first)
			}
			groupStrength *= s.Values["strength"]
			skipsLevel := float64(number+1) < s.Values["from_level"] || number > block.toLevel
			if !s.Enabled() || scales.Enabled() && skipsLevel {
				groupStrength = 0
			}
			strength *= groupStrength
			continue
		}
		stage := Stage{Name: s.Name, Process: s.Process, Usual: maps.Clone(s.Values), Values: maps.Clone(s.Values)}
		if s.Grouped {
			stage.Mask = s.Texts[recipe.MaskKey]
		}
		if s.Process.IsFilter {
			if runs := stage.resolveFilter(first, groupStrength); runs && s.Enabled() {
				stage.Cost = s.Process.Cost(stage.Values, grid)
			}
			block.Members = append(block.Members, stage)
			continue
		}
		if scales.Enabled() {
			process.Steepen(stage.Values, pyramid.Steepness(scales.Values, on.relief/first.Side()))
			if s.Process.Coarsen != nil {
				s.Process.Coarsen(stage.Values, number)
			}
		}
		if s.Process.Fit != nil {
			site := process.Site{Land: on.span(), Earlier: earlier}
			s.Process.Fit(stage.Usual, site)
			s.Process.Fit(stage.Values, site)
			if s.Enabled() {
				earlier = stage.Usual
			}
		}
		length, _ := s.Param(s.Process.Length)
		factor := strength
		if s.Process.OnlyCovers {
			factor = groupStrength
		}
		if runs := stage.resolve(length, first, grid, block.Repeats, factor); runs && s.Enabled() {
			stage.Cost = s.Process.Cost(stage.Values, grid)
		}
		if s.Process.ForGrid != nil {
			stage.Process = s.Process.ForGrid(*s.Process, stage.Values, grid)
		}
		block.Members = append(block.Members, stage)
	}
	return blocks
}

// lastLevel is the last that a group allows, counted from 0. A level counts with the size that it has in a larger build,
// even if it is stretched to end a smaller one.
func lastLevel(group param.Values, first *terrain.Grid) int {
	last := int(group["to_level"]) - 1
	if size, isLimited := group["to_size"]; isLimited {
		last = min(last, bits.Len(uint(size)/uint(max(first.Width, first.Height)))-1)
	}
	return last
}

// levelStrength is the factor on the turns of a level, in a region or outside all of them.
func levelStrength(r *recipe.Recipe, region string, number int) float64 {
	switch s, found := r.Section(region); {
	case found && !s.Enabled():
		return 0
	case r.Scales().Enabled():
		return pyramid.Strength(r.ScalesIn(region), number)
	}
	return 1
}

// resolve fills in the automatic values, and suits the turn's length to the level and the strength.
// It reports whether any length is left.
func (s *Stage) resolve(length param.Param, first, grid *terrain.Grid, turns int, strength float64) (runs bool) {
	p := s.Process
	fill := func(values param.Values, grid *terrain.Grid) {
		if p.Resolve != nil {
			p.Resolve(values, grid, turns)
		}
	}
	fill(s.Usual, first)
	amount := s.Usual[p.Length] * strength
	if p.Scaling != nil && grid != first {
		amount *= portable.Pow(grid.CellSize/first.CellSize, p.Scaling(s.Usual))
	}
	if length.Whole {
		amount = math.Round(amount)
	}
	s.Values[p.Length] = min(amount, length.Max)
	if amount == 0 {
		s.Values[p.Length] = s.Usual[p.Length]
	}
	fill(s.Values, grid)
	return amount > 0
}

// Stages lists every stage that has a process, in order.
func (l *Level) Stages() (all []Stage) {
	for _, b := range l.Blocks {
		all = append(all, b.Members...)
	}
	return all
}

// Running lists the stages that run.
func (l *Level) Running() []Stage {
	return slices.DeleteFunc(l.Stages(), func(s Stage) bool { return s.Cost == 0 })
}

// nextTurn returns the start of the turn after the one at `at`, if the pass has another.
func (l *Level) nextTurn(at Position) (Position, bool) {
	at.Share = 0
	at.Member++
	for ; at.Block < len(l.Blocks); at.Block++ {
		b := &l.Blocks[at.Block]
		for ; at.Repeat < b.Repeats && b.RoundCost() > 0; at.Repeat++ {
			for ; at.Member < len(b.Members); at.Member++ {
				if b.Members[at.Member].Cost > 0 {
					return at, true
				}
			}
			at.Member = 0
		}
		at.Repeat, at.Member = 0, 0
	}
	return at, false
}

// NextPass returns the first turn of the pass after a position's, if any stage runs.
func (l *Level) NextPass(at Position) (Position, bool) {
	return l.nextTurn(Position{Level: at.Level, Pass: at.Pass + 1, Member: -1})
}

// HasMaskedMembers reports whether the turns of a group differ in where they act.
func (b *Block) HasMaskedMembers() bool {
	return slices.ContainsFunc(b.Members, func(s Stage) bool {
		return s.Mask != "" || s.Process.IsFilter != b.Members[0].Process.IsFilter
	})
}

// MakesLargeForms reports whether a member that runs does.
func (b *Block) MakesLargeForms() bool {
	return slices.ContainsFunc(b.Members, func(s Stage) bool { return s.Cost > 0 && s.Process.MakesLargeForms })
}

// RoundCost is that of one turn of each member.
func (b *Block) RoundCost() float64 { return b.costBefore(len(b.Members)) }

func (b *Block) costBefore(member int) (sum float64) {
	for i := range member {
		sum += b.Members[i].Cost
	}
	return sum
}

// costs returns that of a pass as far as a position, and of all of it.
func (l *Level) costs(at Position) (done, total float64) {
	for i := range l.Blocks {
		b := &l.Blocks[i]
		round := b.RoundCost()
		if i == at.Block && at.Member >= 0 {
			inTurn := float64(at.Share * b.Members[at.Member].Cost)
			done = total + float64(round*float64(at.Repeat)) + b.costBefore(at.Member) + inTurn
		}
		total += float64(round * float64(b.Repeats))
		if i < at.Block || i == at.Block && at.Repeat >= b.Repeats {
			done = total
		}
	}
	return done, total
}
