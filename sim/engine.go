package sim

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

var (
	errNotStarted = errors.New("the engine has no terrain; call Start first")
	errClosed     = errors.New("the engine is closed, or was never opened; get one from NewEngine")
	errAllOff     = errors.New("every stage is switched off; switch one on")
)

// Engine erodes one terrain at a time, and comes from [NewEngine].
// Only the goroutine that made it may use it, as a GPU context belongs to one thread.
type Engine struct {
	machine terrain.Machine
	accelerator
	refuge

	moment
	tracked
	ground    *terrain.Terrain
	turn      process.Turn  // nil between turns, and while one is suspended
	suspended process.Saved // nil unless a turn is
	frozen    *frozen       // the present state, if a checkpoint has it already
	behind    bool          // whether edits that are due have yet to be made
	sampled   sampled
	attempt   attempt
	sheets    sheets
	work      map[string]*work
}

// Start begins a run on source, or on noise if that is nil. source and the masks must not change while the engine
// or a checkpoint of this run is in use. [Engine.Notes] then says what had to be assumed. After an error the old run is still there.
func (e *Engine) Start(recipe *Recipe, source *Heightmap, masks ...Mask) error {
	if e.machine.Pool == nil {
		return errClosed
	}
	o, err := newOrigin(recipe, source, masks)
	if err != nil {
		return err
	}
	e.afresh(func() { e.begin(take{origin: o, end: beginning, final: recipe, axis: o.course}) })
	return nil
}

// load puts a state, which it takes over, on the machine.
func (e *Engine) load(m moment, state *terrain.State, t tracked) {
	e.release()
	e.moment, e.tracked, e.work, e.own, e.atRisk = m, t, map[string]*work{}, nil, 0
	e.course, e.sheets, e.behind = newCourse(e.recipe, e.origin), sheets{}, false
	e.suitDevice()
	e.ground = terrain.New(state, e.machine)
}

// Progress is 0 at the start of the run and 1 at its end. It goes on rising if the run is extended.
func (e *Engine) Progress() float64 {
	if e.ground == nil {
		return 0
	}
	return e.progress(true)
}

// Effort is Progress by the work done, and so tells the time that is left. From coarse to fine it lags
// behind, as Progress lingers on the quick, coarse levels, where most is to be seen.
func (e *Engine) Effort() float64 {
	if e.ground == nil {
		return 0
	}
	return e.progress(false)
}

// Advance takes steps until Progress reaches until. Beyond 1 the stages of the last level run again, with new rain.
// If ctx ends first, Advance returns its error after the present step, and can be called again to go on.
// If it was cancelled, and has not just run out of time, a long step may be given up, to be taken afresh.
func (e *Engine) Advance(ctx context.Context, until float64) error {
	return e.advance(ctx, func() bool { return e.Progress() < until })
}

func (e *Engine) advance(ctx context.Context, more func() bool) (err error) {
	if e.ground == nil {
		return errNotStarted
	}
	for !e.try(func() { err = e.takeSteps(ctx, more) }) {
		lost, wanted := e.retreat(), more
		more = func() bool { return !e.hasReached(lost) || wanted() }
	}
	return err
}

func (e *Engine) takeSteps(ctx context.Context, more func() bool) (err error) {
	for err == nil && (e.behind || more()) && !e.deviceFailed() {
		if err = ctx.Err(); err != nil {
			break
		}
		if !e.behind {
			e.insure()
			err = e.step(ctx)
		}
		e.makeEditsUntil(ctx)
	}
	if e.turn != nil {
		e.timed(e.finish)
	}
	return err
}

// step begins the next turn or level, or else goes on with the present turn.
func (e *Engine) step(ctx context.Context) error {
	// Settling leaves a trace, which a replay would not have before a further stroke at this position.
	e.attempt = (attempt{})
	if !e.unsettled {
		e.attempt.ctx = ctx
	}
	defer func() { e.attempt = attempt{} }()
	e.settle()
	if e.at.share < 1 {
		e.frozen, e.unwaited = nil, e.unwaited+1
		e.timed(e.stepTurn)
		return nil
	}

	at, more := e.course.next(e.at)
	if !more {
		if at, more = e.course[e.at.level].next(position{level: e.at.level, lap: e.at.lap + 1, member: -1}); !more {
			return errAllOff
		}
		if at.lap >= maxLaps {
			return errTooManyLaps
		}
	}
	e.frozen = nil
	if at.isArrival() {
		at, e.at = e.at, at
		e.timed(e.refine)
		if e.attempt.givenUp {
			e.at = at
		}
		e.collect()
		return nil
	}
	if e.at == beginning && e.anchor != nil {
		e.timed(e.roughen)
	} else if !e.at.isArrival() && !at.inRoundOf(e.at) {
		e.timed(e.hold)
	}
	// A group's stages all see the relief that it began with, so that ten short turns erode like one long one.
	if e.at.isArrival() || at.lap != e.at.lap || at.block != e.at.block {
		e.relief = e.ground.Relief()
	} else if e.ground.HasRisen() {
		e.relief = max(e.relief, e.ground.Relief())
	}
	e.at = at
	return nil
}

// collect frees what a turn or a level has left on a large map. The collector alone would let the heap double first.
func (e *Engine) collect() {
	const largeMap = 1 << 19
	if e.ground.Len() > largeMap {
		runtime.GC()
	}
}

func (e *Engine) timed(job func()) {
	start := time.Now()
	job()
	spent := time.Since(start)
	e.currentWork().time += spent
	e.atRisk += spent
}

// Recipe returns the recipe with the values that are now in force, or nil before Start.
func (e *Engine) Recipe() *Recipe { return e.recipe }

// Values returns every number that is now in force by its key, with the automatic ones worked out.
// Those of stages are for the first level. A choice is its index, and a switch is 0 or 1.
func (e *Engine) Values() map[string]float64 {
	all := map[string]float64{}
	if e.ground == nil {
		return all
	}
	add := func(name string, values map[string]float64) {
		for key, value := range values {
			all[name+"."+key] = value
		}
	}
	for _, s := range e.recipe.sections {
		add(s.name, s.values)
	}
	add("terrain", e.origin.ground.values)
	all["strata.thickness"] = e.origin.bedThickness()
	all["scales.feature_size"] = e.origin.scales["feature_size"]
	for _, m := range e.course[0].members() {
		add(m.name, m.usual)
	}
	return all
}

// release frees the run.
func (e *Engine) release() {
	if e.turn != nil {
		e.turn.Close()
	}
	if e.ground != nil {
		e.ground.Close()
	}
	e.turn, e.suspended, e.ground, e.frozen = nil, nil, nil, nil
}

// Close frees the engine's threads and its GPU context. Snapshots and checkpoints outlive it. A second call does nothing.
func (e *Engine) Close() {
	if e.machine.Pool == nil {
		return
	}
	e.release()
	e.closeDevice()
	e.machine.Pool.Close()
	*e = Engine{}
}
