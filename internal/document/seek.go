package document

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/gully/gully/internal/document/history"
	"github.com/gully/gully/sim"
)

const (
	// hideReplay is how long a replay may take before its steps are shown, where only its end is of interest.
	hideReplay = 300 * time.Millisecond
	// firstLook is how long a change is recomputed before it is shown, and before the next may replace it.
	firstLook = 8 * time.Millisecond
)

// seek moves the playhead, to any take. The steps on the way there are shown after a delay.
func (s *session) seek(goal *sim.Checkpoint, delay time.Duration) {
	s.playback.Seek(goal.Thin())
	s.playheadMoved(delay)
}

// playheadMoved drops what belonged to the moment that it has left.
func (s *session) playheadMoved(delay time.Duration) {
	s.dragBase = dragBase{}
	s.standIn = standIn{}
	s.display.showAt = time.Now().Add(delay)
	s.recorder.jumpTo(s.preview.engine.Progress())
}

// jump pauses, and goes to a moment. terrain is that of the bookmark there, or nil.
func (s *session) jump(moment *sim.Checkpoint, terrain *sim.Snapshot) {
	s.playback.Stop()
	s.gesture = gesture{}
	s.seek(moment, hideReplay)
	s.standIn.visited = terrain
	s.standIn.placeholder = cmp.Or(terrain, s.history.Sketches.Nearest(s.playhead(), moment.Progress(), 0))
}

// loadGoal puts the engine on the goal's take, as near to the goal as a checkpoint gets it.
func (s *session) loadGoal() error {
	if !s.playback.NeedsLoad() {
		return errUnfinished
	}
	s.leaveMoment()
	s.playback.Load()
	return s.preview.load(s.playback.Goal(), s.history.Checkpoints.Shortcuts())
}

// visitStart measures the ground of the goal's take, and leaves the engine there.
func (s *session) visitStart() {
	s.leaveMoment()
	s.playback.Unload(nil)
	if !s.user.failed(s.preview.restore(context.Background(), s.playback.Goal().At(0))) {
		s.measureGround()
		s.storeSketch(0)
	}
}

// leaveMoment comes before the engine is put elsewhere.
func (s *session) leaveMoment() {
	s.storeCheckpoint(history.BeforeLeaving)
	s.history.Checkpoints.Unstored = 0
}

// recompute takes steps towards the goal, until a command comes or it is time to show them.
func (s *session) recompute() {
	s.endDraft()
	var earliest time.Time
	if s.standIn.placeholder == nil && s.gesture.recomputes {
		earliest = time.Now().Add(firstLook)
	}
	err := s.loadGoal()
	for isUnfinished(err) {
		err = s.takeSteps(s.approachGoal)
		ready := s.doc.queue.ready(true)
		if isUnfinished(err) && time.Now().After(earliest) && (ready || s.throttle.resting() || s.display.isDue()) {
			if s.standIn.placeholder != nil {
				s.display.showAt = time.Now().Add(5 * showInterval)
			}
			if !ready || s.throttle.awaited { // or the command's own snapshot would have to wait for this one
				s.publish()
			}
			return
		}
	}
	s.arrive(err)
	s.publish()
}

// approachGoal stops on the way where a sketch is due.
func (s *session) approachGoal(ctx context.Context) error {
	goal := s.playback.Goal()
	next := history.NextSketch(s.preview.engine.Progress())
	if next >= goal.Progress() {
		return s.preview.restore(ctx, goal)
	}
	// The goal may lie between two steps, and then the seek ends just past it.
	if err := s.preview.advance(ctx, next); err != nil || s.preview.engine.Progress() > goal.Progress() {
		return err
	}
	return errUnfinished
}

// arrive ends a seek wherever the engine is.
func (s *session) arrive(err error) {
	engine := s.preview.engine
	s.playback.Arrive()
	s.standIn.placeholder = nil
	s.standIn.draftUntil = time.Time{}
	if s.user.failed(err) {
		s.playback.Stop()
	} else if !s.playback.Running() && !s.gesture.isOnLayout() {
		s.noteIfEnded()
	}
	s.compareSaved()
	s.recorder.jumpTo(engine.Progress())
	s.clock.Reset(engine)
}

func (s *session) noteIfEnded() {
	if s.preview.engine.Progress() == 1 && s.work.Take.Notes == "" {
		s.noteRunEnded()
	}
}

// Scrub moves the playhead, and shows the nearest stored picture. The run pauses.
func (d *Document) Scrub(progress float64) { d.atOnce("scrub", func(s *session) { s.scrub(progress) }) }

// EndScrub lets the playhead go: the terrain there is replayed, to the bit.
func (d *Document) EndScrub() { d.do(func(s *session) { s.playback.EndScrub() }) }

func (s *session) scrub(progress float64) {
	if !s.playback.Seeking() {
		s.storeSketch(0)
	}
	playhead := s.playhead()
	goal := playhead.Moment.At(progress)
	still := cmp.Or(s.history.Sketches.Nearest(playhead, goal.Progress(), math.Inf(1)), s.doc.State().preview)
	for _, b := range s.work.Bookmarks {
		if same := playhead.Moment.Find(b.Take.Moment); same != nil && same.Progress() == progress {
			goal = same
			still = b.Terrain
		}
	}
	s.gesture = gesture{}
	s.playback.Scrub(goal.Thin())
	s.playheadMoved(0)
	s.standIn.placeholder = still
}
