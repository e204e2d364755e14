package document

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/gully/gully/sim"
)

const stepShare = 0.01 // of a run

// transport decides when steps are taken. It has no say in what they do.
type transport struct {
	running bool
	until   float64 // the progress at which to stop
	paced   bool
	pace    time.Duration

	due    float64 // the progress that the pace has allowed by `ticked`
	ticked time.Time

	began struct { // the point from which speed is measured
		time             time.Time
		progress, effort float64
	}
}

// Run erodes until the run ends. After that it plays the same take again, with each edit where it was made, unless the run has been extended.
// Before the end of the take, it starts a new one, as KeepEroding and Step do.
func (d *Document) Run() { d.onTerrain((*session).run) }

// KeepEroding erodes past the end of the run, until Pause.
func (d *Document) KeepEroding() { d.onTerrain((*session).keepEroding) }

// Pause stops the erosion, or a replay.
func (d *Document) Pause() { d.send(command{halts: true, run: (*session).pause}) }

// Toggle is Pause while the terrain is seen to erode, and otherwise Run.
func (d *Document) Toggle() {
	if state, settled := d.Settled(); state.Running && (settled || state.Recomputing) {
		d.Pause()
		return
	}
	d.onTerrain(func(s *session) {
		if s.running {
			s.pause()
		} else {
			s.run()
		}
	})
}

// Step erodes for a hundredth of the run.
func (d *Document) Step() { d.onTerrain((*session).step) }

// Reset goes back to the uneroded ground, with the present settings and the strokes so far.
func (d *Document) Reset() {
	d.do(func(s *session) {
		s.running, s.catchingUp = false, false
		if s.playhead().Progress() > 0 {
			s.restart()
		}
	})
}

func (s *session) resetClock() {
	s.due, s.ticked = s.engine.Progress(), time.Now()
	s.began.time, s.began.progress, s.began.effort = s.ticked, s.due, s.engine.Effort()
}

func (s *session) runLeft() time.Duration {
	if !s.running || s.until != 1 || s.goal != nil {
		return 0
	}
	now, then := s.engine.Effort(), s.began.effort
	if s.paced {
		now, then = s.engine.Progress(), s.began.progress
	}
	return timeLeft(time.Since(s.began.time), now-then, 1-now)
}

// timeLeft is 0 until there is enough to judge by.
func timeLeft(spent time.Duration, done, toDo float64) time.Duration {
	if spent < time.Second || done <= 0 {
		return 0
	}
	return time.Duration(min(float64(spent)*toDo/done, float64(1000*time.Hour)))
}

// catchUp runs to the end at full speed, as a part of the latest undo.
func (s *session) catchUp() {
	s.running, s.until, s.paced, s.catchingUp = true, 1, false, true
	s.resetClock()
}

func (s *session) play(label string, until float64, paced bool) {
	if !s.running || s.catchingUp {
		before := s.mark(label)
		if !s.following && !s.catchingUp && s.failed(s.branch()) {
			return
		}
		defer s.announceTake(before)
		s.remember(before)
	}
	s.running, s.until, s.paced, s.catchingUp = true, until, paced, false
	s.resetClock()
}

func (s *session) run() {
	switch progress := s.engine.Progress(); {
	case s.failed(checkStages(s.recipe)):
	case progress > 1:
		s.keepEroding()
	case progress < 1:
		s.play("Run", 1, true)
	default:
		s.runAgain()
	}
}

// runAgain follows the take from its start.
func (s *session) runAgain() {
	before := s.mark("Run")
	s.running, s.until, s.paced, s.catchingUp = true, 1, true, false
	s.seek(before.moment.At(0), nil, patience)
	s.again, s.rerun = true, true
	s.remember(before)
}

// restart goes to the start of a take with the present values and strokes. It is a new one if the old had more to it than those.
func (s *session) restart() {
	moment, before := s.playhead(), s.mark("Reset")
	line := moment.Timeline()
	if (line.End > 1 || slices.ContainsFunc(line.Edits, func(e sim.Edit) bool { return e.At > 0 })) && s.failed(s.addTake("")) {
		return
	}
	s.seek(moment.Restarted(), nil, patience)
	s.rerun = true
	s.remember(before)
	s.announceTake(before)
}

func checkStages(recipe *sim.Recipe) error {
	if slices.ContainsFunc(recipe.Sections(), func(s sim.Section) bool { return s.Process != "" && IsOn(recipe, s) }) {
		return nil
	}
	return errors.New("every stage is switched off; switch one on in the Erosion panel")
}

func (s *session) keepEroding() { s.play("Keep Eroding", forever, true) }

func (s *session) step() {
	from := s.engine.Progress()
	if s.running && !s.paced && !s.catchingUp {
		from = s.until // quick clicks add up
	}
	until := from + stepShare
	if from < 1 && until > 1-stepShare/100 {
		until = 1
	}
	s.play("Step", until, false)
}

func (s *session) pause() {
	if s.running && s.goal == nil && s.engine.Progress() > 1 { // Keep Eroding has no other end
		s.notes = stageNotes(s.engine)
	}
	s.following = s.following || s.catchingUp
	s.running, s.catchingUp = false, false
	s.abandon()
}

// erode takes the steps that are due, until a command comes or it is time to show them.
func (s *session) erode() {
	for s.running {
		waits := s.advance()
		if _, ready := s.pending(false); ready && s.running && !s.unanswered {
			return // the command's own frame must not wait for one of this
		} else if ready || s.resting() || s.snapshot == nil && time.Now().After(s.showAt) {
			break
		}
		if waits {
			select {
			case <-s.wake:
			case <-time.After(slice):
			}
		}
	}
	s.publish()
}

// advance takes a slice of steps, and reports whether the run is ahead of its pace.
func (s *session) advance() (waits bool) {
	goal, progress, now := min(s.until, s.nextSketch()), s.engine.Progress(), time.Now()
	paced := s.paced && s.pace > 0
	if paced {
		// A machine that falls behind does not hurry later.
		slack := float64(4*showInterval) / float64(s.pace)
		s.due = min(s.due+float64(now.Sub(s.ticked))/float64(s.pace), progress+slack)
		s.ticked, goal = now, min(goal, s.due)
	}
	if s.recording != nil {
		goal = min(goal, s.recording.nextAt())
	}

	var err error
	if goal > progress {
		s.sketch(0.7 / sketchesPerRun)
		err = s.takeSteps(func(ctx context.Context) error { return s.engine.Advance(ctx, goal) })
		s.edition = s.stamp()
		if !s.catchingUp {
			s.tried = tried{}
		}
	}
	if isStop(err) {
		err = nil
		if progress = s.engine.Progress(); progress >= s.until { // the take may have strokes at its very end
			err = s.engine.Advance(context.Background(), progress)
		}
	}
	s.recordFrames()
	if progress = s.engine.Progress(); s.failed(err) || progress >= s.until {
		s.running, s.catchingUp = false, false
		if progress == 1 {
			s.following, s.again = false, false
			s.notes = stageNotes(s.engine)
			s.finishRecording()
		}
	}
	return s.running && paced && progress >= s.due
}

// stepNow makes the next step due at once, so that a change is seen.
func (s *session) stepNow() {
	s.due = max(s.due, math.Nextafter(s.engine.Progress(), forever))
	s.showAt = time.Time{}
}
