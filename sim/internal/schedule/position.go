package schedule

import (
	"cmp"

	"github.com/gully/gully/sim/internal/recipe"
)

// MaxPasses is the most times that a run goes through a level's stages:
// the bits that a turn's random numbers have for it.
const MaxPasses = 1 << 24

// Position is a point in a run, in terms that mean the same at any size.
type Position struct {
	Level  int     // of the pyramid; 0 without one
	Pass   int     // through the level's stages: 0 for the run itself, and 1 more for each extra pass that extends it
	Block  int     // the stage or group
	Repeat int     // of the group
	Member int     // within the group, or -1 before the level's first turn
	Share  float64 // of that turn
}

// Start is the position before the first step.
var Start = LevelStart(0)

// LevelStart is the position after the terrain has been refined to a level, and before the level's first turn.
func LevelStart(level int) Position { return Position{Level: level, Member: -1, Share: 1} }

// PassEnd is the position after all the turns of a pass, whichever those are.
func PassEnd(level, pass int) Position {
	return Position{Level: level, Pass: pass, Block: recipe.MaxStages, Share: 1}
}

// Before reports whether p comes earlier in a run than q.
func (p Position) Before(q Position) bool {
	return cmp.Or(cmp.Compare(p.Level, q.Level), cmp.Compare(p.Pass, q.Pass), cmp.Compare(p.Block, q.Block),
		cmp.Compare(p.Repeat, q.Repeat), cmp.Compare(p.Member, q.Member), cmp.Compare(p.Share, q.Share)) < 0
}

// IsLevelStart reports whether a position comes before its level's first turn.
func (p Position) IsLevelStart() bool { return p.Member < 0 }

// InBlockOf reports whether two turns of a level belong to one run of a stage or group.
func (p Position) InBlockOf(q Position) bool { return p.Pass == q.Pass && p.Block == q.Block }

// InRoundOf reports whether two turns are in the same repeat of a group.
func (p Position) InRoundOf(q Position) bool {
	return p.Level == q.Level && p.InBlockOf(q) && p.Repeat == q.Repeat
}
