package document

import (
	"slices"
	"time"

	"github.com/gully/gully/sim"
)

// maxMarks is how many gestures can be undone.
const maxMarks = 2000

// work is all that undo restores. Its slices are never changed in place.
type work struct {
	take       // the present one
	others     []take
	bookmarks  []bookmark
	edition    uint64 // tells this work from that before and after any change
	file       *projectFile
	stored     *stored // nil if there is none
	catchingUp bool    // whether the run was started to show a change, and has yet to end
}

// mark is work that undo or redo can return to. It holds no terrain: that is replayed from the nearest checkpoint.
type mark struct {
	label string // what lies between it and the present
	work
}

// marks is a stack, with the nearest to the present last.
type marks []mark

func (m marks) label() string {
	if len(m) == 0 {
		return ""
	}
	return m[len(m)-1].label
}

// Undo takes back the last gesture or run.
func (d *Document) Undo() {
	d.atOnce("", func(s *session) { s.travel(&s.history.past, &s.history.future, "Undid") })
}

// Redo repeats what Undo took back.
func (d *Document) Redo() {
	d.atOnce("", func(s *session) { s.travel(&s.history.future, &s.history.past, "Redid") })
}

// keep returns the work with its take at the playhead.
func (s *session) keep() work {
	w := s.work
	w.moment = s.playhead()
	return w
}

// mark returns the present, before a change.
func (s *session) mark(label string) mark {
	s.followRecipe()
	s.store(leaving)
	return mark{label, s.keep()}
}

// note adds an undo for a change that leaves the terrain as it is. What was said before it is then out of date.
func (s *session) note(m mark) {
	h := &s.history
	h.past, h.future = append(h.past[max(len(h.past)+1-maxMarks, 0):], m), nil
	s.gesture, s.edition, s.timeline = gesture{}, s.stamp(), nil
	s.notify(Message{})
	s.trim()
}

// remember adds an undo for a change to the present take.
func (s *session) remember(m mark) {
	s.revise()
	s.note(m)
}

// revise makes the take one that has not been built or saved.
func (s *session) revise() {
	s.cancelBuild()
	s.revision, s.edition, s.notes = s.stamp(), s.stamp(), ""
}

// travel goes to the nearest mark of one stack, and leaves the present on the other.
func (s *session) travel(from, to *marks, verb string) {
	if len(*from) == 0 {
		return
	}
	last := len(*from) - 1
	goal := (*from)[last]
	*to, *from = append(*to, s.mark(goal.label)), slices.Delete(*from, last, last+1)
	if goal.revision != s.revision {
		s.cancelBuild()
	}
	s.work, s.gesture, s.running = goal.work, gesture{}, false
	s.seek(goal.moment, nil, patience)
	s.say(verb + " " + goal.label)
	if s.catchingUp {
		s.catchUp()
	}
	s.trim()
}

// patience is how long a replay may take before its steps are shown, where only its end is of interest.
const patience = 300 * time.Millisecond

func head(moment *sim.Checkpoint) *sim.Checkpoint { return moment.At(forever) }
