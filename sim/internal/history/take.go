// Package history records what was done: where a run began, the edits on the way, and a position among them.
// That decides the terrain, so it is all that undo and projects have to keep.
package history

import (
	"slices"

	"github.com/gully/gully/sim/internal/recipe"
	"github.com/gully/gully/sim/internal/schedule"
)

// Take is one path through time: where it starts, what is done on the way, and how far it has come.
type Take struct {
	Origin *Origin
	Edits  []*Edit // oldest first. Only a running moment's list has room to grow, so that takes can share them
	End    schedule.Position
	// FinalSchedule is that of the final recipe. Progress is measured on it, so that a replay moves no marks.
	FinalSchedule schedule.Schedule

	final *recipe.Recipe // with all the edits in it
	bytes int            // the most that the edits take up in a log
}

// NewTake returns a take that has run as far as end.
func NewTake(o *Origin, edits []*Edit, end schedule.Position) Take {
	final := withEdits(o.Recipe, edits...)
	return Take{
		Origin: o, Edits: slices.Clip(edits), End: end, FinalSchedule: o.orderOf(final), final: final,
		bytes: bytesOf(edits),
	}
}

// At returns the take at a position, with the edits that are due by then.
func (t Take) At(at schedule.Position) Moment {
	m := Moment{Take: t, At: t.FinalSchedule.Clamp(at), Recipe: t.final, Schedule: t.FinalSchedule}
	for m.Made < len(t.Edits) && !m.At.Before(t.FinalSchedule.Clamp(t.Edits[m.Made].At)) {
		m.Made++
	}
	if slices.ContainsFunc(m.LaterEdits(), (*Edit).IsValue) {
		m.Recipe = withEdits(t.Origin.Recipe, m.MadeEdits()...)
		m.Schedule = t.Origin.orderOf(m.Recipe)
	}
	for m.HasDueEdit() && !t.Edits[m.Made].IsValue() {
		m.Made++
	}
	return m
}

// HasPassed reports whether the take has run as far as a position.
func (t Take) HasPassed(at schedule.Position) bool { return !t.FinalSchedule.Clamp(t.End).Before(at) }
