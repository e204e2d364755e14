package job

import (
	"cmp"
	"context"
	"sync"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim"
)

// Timelapse gathers the frames of a run. The zero value has none, and is ready for Begin.
// Close may come from another goroutine, as an interrupt can leave the run's own behind.
type Timelapse struct {
	mutex  sync.Mutex
	frames *export.Timelapse // nil before Begin and after Close
}

// Begin prepares the film's folder, unless ctx has ended.
func (t *Timelapse) Begin(ctx context.Context, film export.TimelapseOptions) (err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	t.frames, err = export.NewTimelapse(film)
	return err
}

// Add takes one frame, from a run that the caller advances.
func (t *Timelapse) Add(snapshot *sim.Snapshot) error { return t.frames.Add(snapshot) }

// Follow takes a run from its start to the progress end, and adds all the film's frames. onFrame, which may be nil,
// hears the number of each before it is eroded. ctx must end before another goroutine calls Close.
func (t *Timelapse) Follow(ctx context.Context, run *Run, end float64, onFrame func(number int)) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	number := 0
	return t.frames.Follow(run.Engine, end, func(until float64) error {
		number++
		if onFrame != nil {
			onFrame(number)
		}
		t.mutex.Unlock() // Close must not wait for a long step
		err := run.Advance(ctx, until)
		t.mutex.Lock()
		return cmp.Or(err, ctx.Err())
	})
}

// Replay is Follow for a take, from its start, on an engine of its own.
func (t *Timelapse) Replay(ctx context.Context, options sim.Options, take *sim.Checkpoint, end float64,
	onFrame func(number int)) error {
	onFrame(1)
	run, err := newRun(options)
	if err != nil {
		return err
	}
	defer run.Engine.Close()
	if err := cmp.Or(ctx.Err(), run.Engine.Restore(ctx, take.At(0))); err != nil {
		return err
	}
	return t.Follow(ctx, run, end, onFrame)
}

// FrameReport hears what is being done, and to which frame of how many.
type FrameReport func(doing string, number, count int)

// Finish is export.Timelapse.Finish and then Close.
func (t *Timelapse) Finish(ctx context.Context, span *grid.Range, report FrameReport) (news []string, err error) {
	defer t.Close()
	return t.frames.Finish(ctx, span, report)
}

// Close removes the frames that Finish has not put in place.
func (t *Timelapse) Close() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.frames != nil {
		t.frames.Close()
		t.frames = nil
	}
}
