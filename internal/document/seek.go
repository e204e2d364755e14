package document

import (
	"context"
	"math"
	"time"

	"github.com/gully/gully/sim"
)

// firstLook is how long a change is recomputed before it is shown, and before the next may replace it.
const firstLook = 8 * time.Millisecond

var forever = math.Inf(1)

// seeker brings the engine to the playhead.
type seeker struct {
	goal      *sim.Checkpoint // the playhead, while the engine is elsewhere; thin
	boarded   bool            // whether the engine is on the goal's take
	still     *sim.Snapshot   // shown in place of the engine's terrain, or nil
	held      *held           // likewise, once the engine is at the playhead
	visited   *sim.Snapshot   // the terrain of the bookmark that was asked for, or nil
	scrubbing bool
	following bool    // whether a replay was paused or is being watched, so that Run goes on with the take and does not start another
	again     bool    // whether Run Again is under way, so that edits join the take and its later ones stay
	reel      []frame // see takeReel
	tried     tried
}

// playhead is the present moment of the present take.
func (s *session) playhead() *sim.Checkpoint {
	if s.goal != nil {
		return s.goal
	}
	return s.engine.Moment()
}

// seek moves the playhead, to any take. Until the engine is there, still is shown, or else after a delay the steps on the way.
func (s *session) seek(goal *sim.Checkpoint, still *sim.Snapshot, delay time.Duration) {
	s.seeker = seeker{goal: goal.Thin(), still: still, following: s.running, again: s.again && s.running}
	s.timeline, s.snapshot, s.derived, s.showAt = nil, nil, nil, time.Now().Add(delay)
	s.breakRecording()
}

// boardGoal is for what must see the goal's ground in the engine at once.
func (s *session) boardGoal() error {
	if s.boarded {
		return context.Canceled
	}
	s.store(leaving)
	s.boarded, s.history.unsaved = true, 0
	return s.board(s.goal)
}

// recompute takes steps towards the goal, until a command comes or it is time to show them.
func (s *session) recompute() {
	least, goal := time.Now().Add(firstLook), s.goal.Progress()
	if s.still != nil || !s.gesture.revises {
		least = time.Time{}
	}
	err := s.boardGoal()
	for isStop(err) {
		err = s.takeSteps(func(ctx context.Context) error {
			if next := s.nextSketch(); next < goal {
				if err := s.engine.Advance(ctx, next); err != nil || s.engine.Progress() > goal { // a goal may lie between two steps
					return err
				}
				return context.Canceled
			}
			return s.engine.Restore(ctx, s.goal)
		})
		now := time.Now()
		if _, ready := s.pending(true); isStop(err) && now.After(least) && (ready || s.resting() || now.After(s.showAt)) {
			if s.still != nil {
				s.showAt = now.Add(5 * showInterval)
			}
			if !ready || s.unanswered { // or the command's own frame would have to wait for this one
				s.publish()
			}
			return
		}
	}
	s.arrive(err)
	s.publish()
}

// arrive ends a seek wherever the engine is.
func (s *session) arrive(err error) {
	s.goal, s.still, s.scrubbing, s.snapshot = nil, nil, false, nil
	if s.failed(err) {
		s.running, s.catchingUp = false, false
	} else if !s.running && s.engine.Progress() == 1 && s.notes == "" {
		s.notes = stageNotes(s.engine)
	}
	s.checkStored()
	s.breakRecording()
	s.resetClock()
}

// abandon stops a seek, and leaves the playhead where the engine has come to.
func (s *session) abandon() {
	if s.goal == nil {
		return
	}
	err := s.boardGoal()
	if isStop(err) {
		err = nil
	}
	s.arrive(err)
	s.following = true
}

// Scrub moves the playhead, and shows the nearest stored picture. The run pauses.
func (d *Document) Scrub(progress float64) {
	d.atOnce("scrub", func(s *session) { s.scrub(progress) })
}

// EndScrub lets the playhead go: the terrain there is replayed, to the bit.
func (d *Document) EndScrub() { d.do(func(s *session) { s.scrubbing = false }) }

func (s *session) scrub(progress float64) {
	if s.goal == nil {
		s.sketch(0)
	}
	s.running, s.catchingUp, s.gesture = false, false, gesture{}
	moment, reel, timeline := s.playhead(), s.takeReel(), s.timeline
	goal := moment.At(progress)
	at, still, gap := goal.Progress(), s.State().preview, forever
	for _, f := range reel {
		if distance := math.Abs(f.at - at); distance <= gap {
			still, gap = f.snapshot, distance
		}
	}
	for _, b := range s.bookmarks {
		if same := moment.Find(b.moment); same != nil && same.Progress() == progress {
			goal, still = same, b.terrain
		}
	}
	s.seek(goal, still, 0)
	s.scrubbing, s.reel, s.timeline = true, reel, timeline
}
