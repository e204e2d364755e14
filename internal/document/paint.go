package document

import (
	"slices"
	"strings"
	"time"

	"github.com/gully/gully/sim"
)

const (
	strokeKey = " stroke" // no value has it
	// maxJoined keeps a stroke that has waited long within what the engine takes at once.
	maxJoined = 1024
)

// Paint makes a part of a stroke, with only the dabs that are new. All parts until EndGesture are one undo.
// Before the end of the take, it starts a new one.
func (d *Document) Paint(stroke sim.Stroke) {
	stroke.Dabs = slices.Clone(stroke.Dabs)
	d.send(command{stroke: &stroke, waits: true, awaited: true, urgent: true, run: func(s *session) { s.failed(s.paint(stroke)) }})
}

// joinStrokes puts the dabs of one part ahead of those of the next, if they have the same brush.
func joinStrokes(first, next *sim.Stroke) (joined bool) {
	if first == nil || next == nil || len(first.Dabs)+len(next.Dabs) > maxJoined || first.Tool != next.Tool || first.Erase != next.Erase ||
		first.Radius != next.Radius || first.Strength != next.Strength || first.Falloff != next.Falloff || first.Rugged != next.Rugged {
		return false
	}
	next.Dabs = append(first.Dabs, next.Dabs...)
	return true
}

func (s *session) paint(stroke sim.Stroke) error {
	isFirst := s.gesture.key != strokeKey
	var before mark
	if isFirst {
		before = s.mark(toolLabel(stroke.Tool))
	}
	old := s.keep()
	err := s.branch()
	if err == nil {
		err = s.timed(func() error { return s.engine.Paint(stroke) })
	}
	if err != nil {
		if old.id != s.id {
			s.work = old
			s.seek(old.moment, nil, patience)
		}
		return err
	}
	s.snapshot, s.reel, s.tried = nil, nil, tried{}
	s.showWithin(showInterval)
	if isFirst {
		s.remember(before)
		s.announceTake(before)
		s.explainStroke(stroke)
		s.gesture, s.showAt = gesture{key: strokeKey}, time.Time{}
		return nil
	}
	// A long take would be described anew for every part.
	s.revise()
	if s.timeline != nil {
		s.timeline.Edits = append(s.timeline.Edits, sim.Edit{At: s.engine.Progress(), Stroke: &stroke})
	}
	return nil
}

// explainStroke says why nothing will be seen to come of it.
func (s *session) explainStroke(stroke sim.Stroke) {
	actsLater := stroke.Tool != "lock" && slices.Contains(append(sim.MaskNames(), "spring"), stroke.Tool)
	switch idle := s.engine.WhyIdle(stroke.Tool); {
	case idle != "" && !stroke.Erase:
		s.say(reworded(idle, s.recipe, ""))
	case actsLater && !s.running && s.engine.Progress() == 1:
		s.say("the run has ended", "Reset moves your strokes to the start of the next, and Keep Eroding goes on with them from here")
	}
}

func isStroke(edit sim.Edit) bool { return edit.Stroke != nil }

func toolLabel(tool string) string {
	if slices.Contains(sim.MaskNames(), tool) {
		return "Paint " + Capitalised(tool)
	}
	return strings.TrimSpace(Capitalised(tool) + " Stroke")
}

// ClearStrokes takes away all those of one of sim.Tools, or of every tool if that is "", and recomputes the take.
func (d *Document) ClearStrokes(tool string) {
	d.do(func(s *session) {
		moment := s.playhead()
		bare := moment.Unpainted(tool)
		if len(bare.Timeline().Edits) == len(moment.Timeline().Edits) {
			s.say("there are no such strokes")
			return
		}
		before := s.mark("Clear Strokes")
		s.seek(bare, nil, patience)
		s.remember(before)
	})
}
