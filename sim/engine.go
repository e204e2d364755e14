package sim

import (
	"context"
	"errors"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/backend"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/run"
	"github.com/gully/gully/sim/internal/schedule"
)

var (
	errNotStarted = errors.New("the engine has no terrain; call Start first")
	errClosed     = errors.New("the engine is closed, or was never opened; get one from NewEngine")
)

// Engine erodes one terrain at a time, and comes from [NewEngine].
// Only the goroutine that made it may use it, as a GPU context belongs to one thread.
type Engine struct {
	backend  *backend.Backend // nil once the engine is closed
	run      *run.Run         // nil before Start. Whatever may touch its terrain goes through withFallback
	samples  run.Samples
	recovery recovery
}

// Start begins a run on source, or on noise if that is nil. source and the masks must not change while the engine or
// a checkpoint of this run is in use. [Engine.Notes] then says what had to be assumed.
// After an error the old run is still there.
func (e *Engine) Start(recipe *Recipe, source *Heightmap, masks ...Mask) error {
	if e.backend == nil {
		return errClosed
	}
	o, err := newOrigin(recipe, source, masks)
	if err != nil {
		return err
	}
	return e.withFallback(context.Background(), func() error {
		e.start(history.NewTake(o, nil, schedule.Start))
		return nil
	})
}

func newOrigin(recipe *Recipe, source *Heightmap, masks []Mask) (*history.Origin, error) {
	return history.NewOrigin(recipe.inner(), (*grid.Map)(source), convertAll(masks, Mask.inner))
}

// start replaces the run with one at the start of a take.
func (e *Engine) start(t history.Take) {
	e.closeRun()
	e.run = run.Start(e.backend, &e.samples, t)
}

func (e *Engine) closeRun() {
	if e.run != nil {
		e.run.Close()
	}
	e.run = nil
	e.recovery.own = nil
}

// Progress is 0 at the start of the run and 1 at its end. It goes on rising if the run is extended.
func (e *Engine) Progress() float64 { return e.progress(schedule.ByCostPerCell) }

// Effort is Progress by the work done, and so tells the time that is left. From coarse to fine it lags
// behind, as Progress lingers on the quick, coarse levels, where most is to be seen.
func (e *Engine) Effort() float64 { return e.progress(schedule.ByCost) }

func (e *Engine) progress(by schedule.Weighing) float64 {
	if e.run == nil {
		return 0
	}
	return e.run.Moment.Progress(by)
}

// Advance takes steps until Progress reaches until. Beyond 1 the stages of the last level run again, with new rain.
// If ctx ends first, Advance returns its error after the present step, and can be called again to go on.
// If it was cancelled, and has not just run out of time, a long step may be given up, to be taken afresh.
func (e *Engine) Advance(ctx context.Context, until float64) error {
	if e.run == nil {
		return errNotStarted
	}
	return e.withFallback(ctx, func() error {
		return e.takeSteps(ctx, func() bool { return e.Progress() < until })
	})
}

// takeSteps goes on for as long as more says, and makes the take's edits on the way.
func (e *Engine) takeSteps(ctx context.Context, more func() bool) (err error) {
	r := e.run
	for err == nil && (r.IsBehind() || more()) && !e.backend.Failed() {
		if err = ctx.Err(); err != nil {
			break
		}
		if !r.IsBehind() {
			e.saveForRecovery()
			err = r.Step(ctx)
		}
		r.MakeEdits(ctx)
	}
	r.CatchUp()
	return err
}

func (e *Engine) replayTo(ctx context.Context, goal schedule.Position) error {
	return e.takeSteps(ctx, func() bool { return !e.run.Moment.HasReached(goal) })
}

// Set changes a value of a stage, or of the scales but for their switch and feature size, from the next step on.
// It replaces the take's later changes to that value. Other values need [Checkpoint.Revised] or a new Start.
func (e *Engine) Set(key, value string) error {
	if err := e.checkChangeable(); err != nil {
		return err
	}
	return e.makeEdit(history.ValueEdit(e.run.Moment.At, e.run.Moment.Recipe, key, value))
}

// Paint makes a stroke now, running or paused. The take keeps it, so a replay or a build makes it at the same point.
func (e *Engine) Paint(stroke Stroke) error {
	if err := e.checkChangeable(); err != nil {
		return err
	}
	return e.makeEdit(e.run.Moment.NewStroke(stroke.inner()))
}

// makeEdit puts an edit into the take and carries it out, unless its check has failed.
func (e *Engine) makeEdit(change *history.Edit, err error) error {
	if err == nil {
		err = e.run.Moment.Insert(change)
	}
	if err != nil {
		return err
	}
	return e.withRun(func(r *run.Run) { r.MakeEdits(context.Background()) })
}

// Branch makes the present the end of the take: what came after it is forgotten. Checkpoints keep the take as it was.
func (e *Engine) Branch() {
	if e.run != nil {
		e.run.Branch()
	}
}

// Resize makes the run end with that many cells along its longer side, over the same ground and with the same edits.
// Advance then builds it, to the bits of a run that was started at that size and edited alike.
//
// A run from coarse to fine carries on from where it is, if the larger one has all its levels so far: so from
// a preview of 128, 256, 512 or 1024 cells to any size over 1.42 times that. Otherwise it begins again, and makes
// its edits on the way. After an error the run is as it was.
func (e *Engine) Resize(size int) error {
	if err := e.checkChangeable(); err != nil {
		return err
	}
	t, err := e.run.Moment.Take.Resized(size)
	if err != nil {
		return err
	}
	carriesOn := e.run.Moment.LeadsTo(t)
	return e.withRun(func(r *run.Run) {
		if carriesOn {
			r.Resize(t)
		} else {
			e.start(t)
			e.run.MakeEdits(context.Background())
		}
	})
}

// Recipe returns the recipe with the values that are now in force, or nil before Start.
func (e *Engine) Recipe() *Recipe {
	if e.run == nil {
		return nil
	}
	return (*Recipe)(e.run.Moment.Recipe)
}

// Values returns every number that is now in force by its key, with the automatic ones worked out.
// Those of stages are for the first level. A choice is its index, and a switch is 0 or 1.
func (e *Engine) Values() map[string]float64 {
	if e.run == nil {
		return map[string]float64{}
	}
	values := e.run.Moment.Values()
	e.run.AddFilterValues(values)
	_ = e.withRun(func(r *run.Run) { r.AddWorksValues(values) }) // which fails only without a run
	return values
}

// Close frees the engine's threads and its GPU context. Snapshots and checkpoints outlive it.
// A second call does nothing.
func (e *Engine) Close() {
	if e.backend == nil {
		return
	}
	e.closeRun()
	e.backend.CloseDevice()
	e.backend.Machine.Pool.Close()
	*e = Engine{}
}
