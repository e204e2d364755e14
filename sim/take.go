package sim

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/pyramid"
)

// take is one path through time: where it starts, what is done on the way, and how far it has come.
type take struct {
	origin *origin
	edits  []*edit // oldest first. Only an engine's has room to grow, so that takes can share them
	bytes  int     // the most that they take up in a log
	end    position
	final  *Recipe // with all the edits in it
	axis   course  // the final recipe's. Progress is measured on it, so a replay does not move the marks of a timeline
}

func newTake(o *origin, edits []*edit, end position) take {
	final := o.recipe.withEdits(edits)
	return take{origin: o, edits: slices.Clip(edits), bytes: bytesOf(edits), end: end, final: final, axis: o.courseOf(final)}
}

// courseOf is right in its order and costs. An engine works out its own, as slopes depend on the ground.
func (o *origin) courseOf(recipe *Recipe) course {
	if recipe == o.recipe {
		return o.course
	}
	return newCourse(recipe, o)
}

// moment is a point on a take. That and the position decide everything else.
type moment struct {
	take
	at     position
	made   int     // of the take's edits
	recipe *Recipe // with those in it
	course course
}

// moment returns the take at a position, with the edits that are due by then.
func (t take) moment(at position) moment {
	m := moment{take: t, at: t.axis.clamp(at), recipe: t.final, course: t.axis}
	for m.made < len(t.edits) && !m.at.before(t.axis.clamp(t.edits[m.made].at)) {
		m.made++
	}
	if slices.ContainsFunc(t.edits[m.made:], (*edit).isValue) {
		m.recipe = t.origin.recipe.withEdits(t.edits[:m.made])
		m.course = t.origin.courseOf(m.recipe)
	}
	for m.made < len(t.edits) && !t.edits[m.made].isValue() && m.hasReached(t.edits[m.made].at) {
		m.made++
	}
	return m
}

func (m *moment) progress(perCell bool) float64 {
	return m.axis.progress(m.at, m.course.endsLap(m.at) && m.at.level+1 == len(m.course), perCell)
}

// hasReached reports whether a position is past, or lies in a turn that will not run.
func (m *moment) hasReached(at position) bool {
	if at = m.course.clamp(at); !m.at.before(at) {
		return true
	}
	if m.at.share < 1 || m.at == beginning && !m.course[0].isIdle() {
		return false
	}
	next, more := m.course.next(m.at)
	return more && at.before(next) || !more && at.level == m.at.level && at.lap == m.at.lap
}

// strokes lists those that have been made, oldest first.
func (m *moment) strokes() (strokes []*Stroke) {
	for _, change := range m.edits[:m.made] {
		if !change.isValue() {
			strokes = append(strokes, change.stroke)
		}
	}
	return strokes
}

// isOn reports whether all that led to a moment is the beginning of a take too.
func (m *moment) isOn(t *take) bool {
	if m.made > len(t.edits) || m.made < len(t.edits) && t.axis.clamp(t.edits[m.made].at).before(m.at) {
		return false
	}
	ours, theirs := m.edits[:m.made], t.edits[:m.made]
	if m.made > 0 && &ours[0] != &theirs[0] && !slices.EqualFunc(ours, theirs, (*edit).equals) {
		return false
	}
	a, b := m.origin, t.origin
	switch {
	case !a.hasGroundOf(b) || a.moreLaps != b.moreLaps || !slices.Equal(a.masks, b.masks):
		return false
	case a.recipe.hasValuesOf(b.recipe, 0, math.MaxInt):
		return true
	}
	// A value could make a stage run that the recipes only seem to agree on, and an edit that was made early could have to wait.
	return !slices.ContainsFunc(ours, func(change *edit) bool { return change.isValue() || m.at.before(change.at) }) && a.agreesUntil(b, m.at)
}

// agreesUntil reports whether two origins on the same ground differ only in what has not run by a position.
func (o *origin) agreesUntil(other *origin, at position) bool {
	a, b := o.recipe, other.recipe
	return a.hasValuesOf(b, firstMask, firstStage) && a.hasStagesOf(b) && o.course.agreesUntil(other.course, at) &&
		pyramid.AgreeUntil(a.sections[scalesSection].values, b.sections[scalesSection].values, at.level)
}

// hasGroundOf reports whether two origins sample the same heights.
func (o *origin) hasGroundOf(other *origin) bool {
	return o.source == other.source && slices.Equal(o.sizes, other.sizes) && o.recipe.hasValuesOf(other.recipe, terrainSection, scalesSection)
}
