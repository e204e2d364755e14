package job

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/internal/timeslice"
	"github.com/gully/gully/sim"
)

const reportInterval = time.Second / 5

// Run is an engine on its way to a result. Like the engine, it belongs to the goroutine that made it.
type Run struct {
	Engine     *sim.Engine
	OnProgress func(effort float64) // hears sim.Engine.Effort a few times a second; may be nil
	OnFallback func(sim.Report)     // is called when the CPU takes over from a GPU; may be nil

	fallback string // the latest reason that the caller knows of
}

// newRun makes an engine, which start gives its terrain. The caller closes the engine.
func newRun(options sim.Options, start func(*sim.Engine) error) (*Run, error) {
	engine, err := sim.NewEngine(options)
	if err != nil {
		return nil, err
	}
	run := &Run{Engine: engine, fallback: engine.Fallback()}
	if err := start(engine); err != nil {
		engine.Close()
		return nil, err
	}
	return run, nil
}

func restoreRun(ctx context.Context, options sim.Options, moment *sim.Checkpoint,
	shortcuts ...*sim.Checkpoint) (*Run, error) {
	return newRun(options, func(e *sim.Engine) error { return cmp.Or(e.Restore(ctx, moment, shortcuts...), ctx.Err()) })
}

// Advance is sim.Engine.Advance with reports on the way.
func (r *Run) Advance(ctx context.Context, until float64) error {
	return r.inSlices(ctx, func(slice context.Context) error { return r.Engine.Advance(slice, until) })
}

// inSlices calls work until it is done. Each call must go on from where the last one ran out of time.
func (r *Run) inSlices(ctx context.Context, work func(slice context.Context) error) error {
	for {
		slice, release := timeslice.New(ctx, reportInterval)
		err := work(slice)
		release()
		r.checkFallback()
		if r.OnProgress != nil {
			r.OnProgress(r.Engine.Effort())
		}
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			return cmp.Or(ctx.Err(), err)
		}
	}
}

func (r *Run) checkFallback() {
	if why := r.Engine.Fallback(); why != "" && why != r.fallback && r.OnFallback != nil {
		r.fallback = why
		r.OnFallback(r.Engine.Report())
	}
}

// Result is what outlives the engine.
type Result struct {
	Terrain export.Terrain
	Report  sim.Report
}

// Result returns the terrain as it stands, with those layers.
func (r *Run) Result(layers ...string) (*Result, error) {
	memory.CollectIfLarge() // so that the snapshot takes the place of the last stage's scratch memory
	snapshot, err := r.Engine.Snapshot(layers...)
	if err != nil {
		return nil, err
	}
	result := &Result{TerrainAt(r.Engine.Moment(), snapshot), r.Engine.Report()}
	r.checkFallback() // the GPU can still fail when the result is read
	return result, nil
}

// Build carries a take on from a checkpoint to its end, at another size.
type Build struct {
	From      *sim.Checkpoint
	Shortcuts []*sim.Checkpoint // for sim.Engine.Restore
	Cells     int               // along the longer side
	Options   sim.Options

	OnProgress func(share float64, left time.Duration) // share is of the work after From; see TimeLeft
	OnFallback func(sim.Report)
}

// Run builds on an engine of its own. The result has every layer.
func (b Build) Run(ctx context.Context) (*Result, error) {
	run, err := restoreRun(ctx, b.Options, b.From, b.Shortcuts...)
	if err != nil {
		return nil, err
	}
	defer run.Engine.Close()
	if err := run.Engine.Resize(b.Cells); err != nil {
		return nil, err
	}
	began := time.Now()
	first := run.Engine.Effort()
	run.OnFallback = func(report sim.Report) {
		began = time.Now()
		first = run.Engine.Effort()
		b.OnFallback(report)
	}
	run.OnProgress = func(effort float64) {
		var share float64
		if effort > first && first < 1 { // an edit that adds work moves the effort back
			share = (effort - first) / (1 - first)
		}
		b.OnProgress(share, TimeLeft(time.Since(began), share, 1-share))
	}
	if err := run.Advance(ctx, 1); err != nil {
		return nil, err
	}
	return run.Result(sim.Layers()...)
}

// TimeLeft extrapolates from the time spent on the work that is done. It is 0 until there is enough to judge by.
func TimeLeft(spent time.Duration, done, toDo float64) time.Duration {
	if spent < time.Second || done <= 0 {
		return 0
	}
	return time.Duration(min(float64(spent)*toDo/done, float64(1000*time.Hour)))
}
