package document

import (
	"context"
	"errors"
	"runtime"
	"time"
)

// slice is the longest that steps go on without a look at the commands.
const slice = 10 * time.Millisecond

// sliced ends when its time is up, and can still be cancelled after that, which has the engine give up a long step.
// The engine asks only for its Err.
type sliced struct {
	context.Context
	end time.Time
}

func (c sliced) Err() error {
	if err := c.Context.Err(); err != nil || time.Now().Before(c.end) {
		return err
	}
	return context.DeadlineExceeded
}

// isStop tells the end of a slice from a failure.
func isStop(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// turns is how the loop shares its time between steps, commands and the viewport.
type turns struct {
	cutShort   bool // whether the latest slice of steps was
	awaited    bool // whether the next snapshot is worth a rest
	unanswered bool // whether the artist is waiting for it
	answers    int  // see State
	restUntil  time.Time
}

// takeSteps runs a job of the engine for a slice. An urgent command cuts it short, but not twice running: a stream of them must not stall the run.
func (s *session) takeSteps(job func(ctx context.Context) error) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	allow := func(hurry context.CancelFunc) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.hurry = hurry
	}
	if !s.cutShort {
		allow(cancel)
		defer allow(nil)
	}
	start := time.Now()
	err := s.timed(func() error { return job(sliced{ctx, start.Add(slice)}) })
	s.cutShort = ctx.Err() != nil
	s.passed()
	if !s.cutShort && s.cameraIsMoving() {
		s.restUntil = time.Now().Add(min(cameraShare*time.Since(start), 6*s.frameTime()))
	}
	return err
}

// Without cores to spare, the viewport needs these to answer in time.
const (
	fewCores = 4
	// The time that a draft takes to reach the screen is taken to lie between these.
	quickFrame, slowFrame = 80 * time.Millisecond, 300 * time.Millisecond
	// cameraShare is how many times as long as its steps the loop rests while the camera moves.
	cameraShare = 6
)

// NoteDraft tells how long the viewport has taken to draw a new terrain, so that a run can make way for as long.
func (d *Document) NoteDraft(took time.Duration) { d.draftTime.Store(int64(took)) }

// NoteCamera tells that the camera has moved. A run makes way while it does.
func (d *Document) NoteCamera() { d.cameraMoved.Store(new(time.Now())) }

// cameraIsMoving allows for the window's hearing the mouse only once a frame.
func (d *Document) cameraIsMoving() bool {
	moved := d.cameraMoved.Load()
	return moved != nil && time.Since(*moved) < 2*d.frameTime()
}

// frameTime allows as long again for the window's own painting.
func (d *Document) frameTime() time.Duration {
	return min(max(2*time.Duration(d.draftTime.Load()), quickFrame), slowFrame)
}

func (s *session) resting() bool {
	return runtime.NumCPU() <= fewCores && time.Now().Before(s.restUntil)
}

// rest ends early if there is a command to obey.
func (s *session) rest() {
	timer := time.NewTimer(time.Until(s.restUntil))
	defer timer.Stop()
	for _, ready := s.pending(s.goal != nil); !ready; _, ready = s.pending(s.goal != nil) {
		select {
		case <-timer.C:
			return
		case <-s.wake:
		}
	}
}
