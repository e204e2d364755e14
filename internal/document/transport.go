package document

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/gully/gully/sim"
)

const (
	showInterval = time.Second / 30 // the least between snapshots of a run
	showRest     = 10               // and at least this many times what one takes to make
	stepShare    = 0.01             // of a run
)

// transport decides when steps are taken. It has no say in what they do.
type transport struct {
	running bool
	until   float64 // the progress at which to stop
	paced   bool
	pace    time.Duration

	due    float64 // the progress that the pace has allowed by `ticked`
	ticked time.Time
	showAt time.Time

	began struct { // the point from which speed is measured
		time             time.Time
		progress, effort float64
	}
}

func (s *session) resetClock() {
	s.due, s.ticked, s.showAt = s.engine.Progress(), time.Now(), time.Time{}
	s.began.time, s.began.progress, s.began.effort = s.ticked, s.due, s.engine.Effort()
}

func (s *session) runLeft() time.Duration {
	if !s.running || s.until != 1 {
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
		s.remember(s.mark(label))
	}
	s.running, s.until, s.paced, s.stale, s.catchingUp = true, until, paced, false, false
	s.resetClock()
}

func (s *session) run() {
	switch progress := s.engine.Progress(); {
	case s.failed(checkStages(s.recipe)): // before Run Again gives up the result
	case progress > 1:
		s.keepEroding()
	case progress < 1:
		s.play("Run", 1, true)
	case s.replace("Run", s.recipe, s.source):
		s.running = true // the run shares its undo with the reset
		s.play("Run", 1, true)
	}
}

func checkStages(recipe *sim.Recipe) error {
	if slices.ContainsFunc(recipe.Sections(), func(s sim.Section) bool { return s.Process != "" && IsOn(recipe, s) }) {
		return nil
	}
	return errors.New("every stage is switched off; switch one on in the Erosion panel")
}

func (s *session) keepEroding() { s.play("Keep Eroding", math.Inf(1), true) }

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

func (s *session) pause() { s.running, s.catchingUp = false, false }

// erode takes the steps that are due, until a command arrives or it is time to show them.
func (s *session) erode() {
	goal, progress, now := s.until, s.engine.Progress(), time.Now()
	if s.paced && s.pace > 0 {
		// A machine that falls behind does not hurry later.
		slack := float64(4*showInterval) / float64(s.pace)
		s.due = min(s.due+float64(now.Sub(s.ticked))/float64(s.pace), progress+slack)
		s.ticked, goal = now, min(goal, s.due)
	}
	if s.recording != nil {
		goal = min(goal, s.recording.nextAt())
	}

	work, endWork := s.beginWork(false)
	defer endWork()
	slice, endSlice := context.WithTimeout(work, max(time.Until(s.showAt), showInterval/2))
	defer endSlice()
	err := s.engine.Advance(slice, goal)
	if s.engine.Progress() != progress {
		s.snapshot = nil
	}
	if errors.Is(err, slice.Err()) {
		err = nil
	}
	s.recordFrames()
	if progress = s.engine.Progress(); s.failed(err) || progress >= s.until {
		s.pause()
		if progress == 1 {
			s.notes = stageNotes(s.engine)
			s.finishRecording()
		}
	} else if s.paced && s.pace > 0 && progress >= s.due {
		<-slice.Done()
	}
	s.publish()
}
