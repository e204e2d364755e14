package document

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/gully/gully/internal/document/history"
	"github.com/gully/gully/internal/document/playback"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

const stepShare = 0.01 // of a run

// Run erodes until the run ends. After that it plays the same take again, with each edit where it was made, unless the
// run has been extended. Before the end of the take, it starts a new one, as KeepEroding and Step do.
func (d *Document) Run() { d.atPlayhead((*session).run) }

// KeepEroding erodes past the end of the run, until Pause.
func (d *Document) KeepEroding() { d.atPlayhead((*session).keepEroding) }

// Step erodes for a hundredth of the run.
func (d *Document) Step() { d.atPlayhead((*session).step) }

// Pause stops the erosion, or a replay.
func (d *Document) Pause() { d.queue.send(command{cancelsWaiting: true, run: (*session).pause}) }

// Toggle is Pause while the terrain is seen to erode, and otherwise Run.
func (d *Document) Toggle() {
	if state, settled := d.Settled(); state.Running && (settled || state.Recomputing) {
		d.Pause()
		return
	}
	d.atPlayhead(func(s *session) error {
		if !s.playback.Running() {
			return s.run()
		}
		s.pause()
		return nil
	})
}

// Reset goes back to the uneroded ground, with the present settings and the strokes so far.
func (d *Document) Reset() { d.try((*session).reset) }

// SetPace spreads a whole run over that time; 0 is full speed. It never changes the result.
func (d *Document) SetPace(pace time.Duration) {
	d.queue.send(command{key: "pace", run: func(s *session) {
		s.clock.Pace = pace
		s.clock.Reset(s.preview.engine)
	}})
}

func (s *session) run() error {
	if err := checkStages(s.recipe()); err != nil {
		return err
	}
	switch progress := s.preview.engine.Progress(); {
	case progress > 1:
		return s.keepEroding()
	case progress < 1:
		return s.startRun("Run", s.playback.Play, 1)
	}
	before := s.beforeEdit("Run")
	s.playback.RunAgain()
	s.seek(before.Work.Take.Moment.At(0), hideReplay)
	s.work.Take.Rerun = true
	s.commitRevision(before)
	return nil
}

func checkStages(recipe *sim.Recipe) error {
	runs := func(s sim.Section) bool { return s.Process != "" && recipes.IsOn(recipe, s) }
	if !slices.ContainsFunc(recipe.Sections(), runs) {
		return errors.New("every stage is switched off; switch one on in the Erosion panel")
	}
	return nil
}

func (s *session) keepEroding() error {
	return s.startRun("Keep Eroding", s.playback.Play, math.Inf(1))
}

func (s *session) step() error {
	from := s.preview.engine.Progress()
	if s.playback.Mode() == playback.Stepping {
		from = s.playback.Until() // quick clicks add up
	}
	until := from + stepShare
	if from < 1 && until > 1-stepShare/100 {
		until = 1
	}
	return s.startRun("Step", s.playback.Step, until)
}

// startRun makes a transition of playback, with an undo unless the artist has started a run already.
func (s *session) startRun(label string, transition func(until float64), until float64) error {
	if !s.playback.Running() || s.playback.Mode() == playback.CatchingUp {
		before := s.beforeEdit(label)
		if s.playback.RunBranches() {
			if err := s.branch(); err != nil {
				return err
			}
		}
		s.commitRevision(before)
		s.announceTake(before)
	}
	transition(until)
	s.clock.Reset(s.preview.engine)
	return nil
}

// catchUp runs to the end at full speed, as a part of the latest undo.
func (s *session) catchUp() {
	s.playback.CatchUp()
	s.clock.Reset(s.preview.engine)
}

// pause also stops a seek, and leaves the playhead where the engine has come to.
func (s *session) pause() {
	if s.playback.Running() && !s.playback.Seeking() && s.preview.engine.Progress() > 1 {
		s.noteRunEnded() // Keep Eroding has no other end
	}
	s.playback.Pause()
	if !s.playback.Seeking() {
		return
	}
	err := s.loadGoal()
	if isUnfinished(err) {
		err = nil
	}
	s.arrive(err)
}

// reset starts a new take if the present one has more to it than its values and strokes.
func (s *session) reset() error {
	s.playback.Stop()
	moment := s.moment()
	if moment.Progress() == 0 {
		return nil
	}
	before := s.beforeEdit("Reset")
	if timeline := moment.Timeline(); timeline.End > 1 || isSteered(timeline) {
		if err := s.work.AddTake("", moment); err != nil {
			return err
		}
	}
	s.seek(moment.Restarted(), hideReplay)
	s.work.Take.Rerun = true
	s.commitRevision(before)
	s.announceTake(before)
	return nil
}

// isSteered reports whether a take has had a stroke or a new value since its first step.
func isSteered(timeline sim.Timeline) bool {
	return slices.ContainsFunc(timeline.Edits, func(e sim.Edit) bool { return e.At > 0 })
}

// erode takes the steps that are due, until a command comes or it is time to show them.
func (s *session) erode() {
	for s.playback.Running() {
		isAhead := s.erodeSlice()
		ready := s.doc.queue.ready(false)
		if ready && s.playback.Running() && !s.throttle.awaited {
			return // the command's own snapshot must not wait for one of these steps
		}
		if ready || s.throttle.resting() || s.display.isDue() && !s.preview.hasSnapshot(s.layers()) {
			break
		}
		if isAhead {
			s.doc.queue.wait(sliceLength)
		}
	}
	s.publish()
}

// erodeSlice takes a slice of steps, and reports whether the run is ahead of its pace.
func (s *session) erodeSlice() (isAhead bool) {
	engine := s.preview.engine
	until := s.playback.Until()
	due := math.Inf(1)
	if s.playback.Mode() == playback.Playing {
		due = s.clock.Due(engine.Progress())
	}
	var err error
	if stop := min(until, due, history.NextSketch(engine.Progress()), s.recorder.nextAt()); stop > engine.Progress() {
		s.storeSketch(history.SketchGap)
		err = s.takeSteps(func(ctx context.Context) error { return s.preview.advance(ctx, stop) })
		s.work.Edition = history.NewStamp()
		if s.playback.Mode() != playback.CatchingUp {
			s.dragBase = dragBase{}
		}
	}
	if isUnfinished(err) {
		err = nil
		if progress := engine.Progress(); progress >= until { // the take may have strokes at its very end
			err = s.preview.advance(context.Background(), progress)
		}
	}
	if !s.recorder.addFrames(engine.Progress(), s.snapshot) {
		s.playback.Pause() // so that no part of the run goes unrecorded
	}
	progress := engine.Progress()
	if s.user.failed(err) || progress >= until {
		s.playback.Stop()
		if progress == 1 {
			s.playback.Finish()
			s.noteRunEnded()
			s.recorder.finish()
		}
	}
	return s.playback.Running() && progress >= due
}

// noteRunEnded is slow, as it needs the engine's report.
func (s *session) noteRunEnded() {
	s.work.Take.Notes = runNotes(s.preview.engine.Report(), s.preview.engine.Recipe())
}
