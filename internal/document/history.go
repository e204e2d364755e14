package document

import (
	"context"
	"errors"
	"slices"

	"github.com/gully/gully/sim"
)

// mark is a moment that undo or redo can return to.
type mark struct {
	label      string // what lies between it and the present
	checkpoint *sim.Checkpoint
	ground
}

// marks is a stack, with the nearest to the present last.
type marks []mark

func (m marks) label() string {
	if len(m) == 0 {
		return ""
	}
	return m[len(m)-1].label
}

type history struct {
	past, future marks
	budget       int
}

// bytes counts the checkpoints, and the files that only history keeps in memory.
func (h *history) bytes(open ground) (total int) {
	counted := map[*sim.Heightmap]bool{nil: true}
	for _, file := range open.files() {
		counted[file] = true
	}
	for _, m := range slices.Concat(h.past, h.future) {
		total += m.checkpoint.Bytes()
		for _, file := range m.files() {
			if !counted[file] {
				total, counted[file] = total+4*len(file.Values), true
			}
		}
	}
	return total
}

// trim keeps to the budget. The furthest marks give up their terrain first, and are then reached by replay.
// Only old files can make it forget a mark.
func (h *history) trim(open ground) {
	excess := h.bytes(open) - h.budget
	for distance := max(len(h.past), len(h.future)); distance > 0 && excess > 0; distance-- {
		for _, stack := range []marks{h.future, h.past} {
			if i := len(stack) - distance; i >= 0 && excess > 0 {
				excess -= stack[i].checkpoint.Bytes()
				stack[i].checkpoint = stack[i].checkpoint.Thin()
			}
		}
	}
	for ; excess > 0; excess = h.bytes(open) - h.budget {
		stack := &h.past
		if len(h.future) > len(h.past) {
			stack = &h.future
		}
		*stack = slices.Delete(*stack, 0, 1)
	}
}

// mark returns the present.
func (s *session) mark(label string) mark {
	// If the device has failed, the checkpoint is a thin one, which another back end can replay.
	checkpoint, _ := s.engine.Checkpoint()
	return mark{label, checkpoint, s.ground}
}

// remember adds an undo. What was said before it is then out of date.
func (s *session) remember(m mark) {
	s.history.past, s.history.future, s.gesture = append(s.history.past, m), nil, gesture{}
	s.notify(Message{})
	s.revise()
	s.history.trim(s.ground)
}

// revise makes the document one that has not been built.
func (s *session) revise() {
	s.cancelBuild()
	s.revisions++
	s.revision = s.revisions
}

// travel goes to the nearest mark of one stack, and leaves the present on the other.
func (s *session) travel(from, to *marks, verb string) {
	if len(*from) == 0 {
		return
	}
	s.cancelBuild()
	s.running, s.gesture = false, gesture{}
	last := len(*from) - 1
	goal := (*from)[last]
	*to = append(*to, s.mark(goal.label))
	// A replay that is stopped leaves its mark, so that it can be tried again.
	if s.restore(goal) {
		*from = slices.Delete(*from, last, last+1)
		if s.say(verb + " " + goal.label); s.catchingUp {
			s.catchUp()
		}
	}
	s.breakRecording()
	s.history.trim(s.ground)
}

func (s *session) restore(m mark) (reached bool) {
	s.busy(restoring)
	ctx, end := s.beginWork(true)
	defer end()
	err := s.engine.Restore(ctx, m.checkpoint)
	s.ground, s.snapshot = m.ground, nil
	if err != nil {
		// It has stopped short of some edits.
		s.recipe, _ = s.engine.Recipe().With(SizeKey, m.recipe.Get(SizeKey))
		s.catchingUp = false
		s.revise()
	}
	return !errors.Is(err, context.Canceled) && !s.failed(err)
}
