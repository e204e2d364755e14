package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

var (
	errNotStarted = errors.New("the engine has no terrain; call Start first")
	errAllOff     = errors.New("every stage is switched off; switch one on")
)

// Engine erodes one terrain at a time. Only the goroutine that made it may use it, as a GPU context belongs to one thread.
type Engine struct {
	machine  terrain.Machine
	fallback string // why a hardware GPU is not used

	moment
	uneroded
	course course
	ground *terrain.Terrain
	turn   process.Turn // nil between turns
	frozen *frozen      // the present state, if a checkpoint has it already
	work   map[string]*work
}

// Start begins a run on source, or on noise if that is nil. source and the masks must not change while the engine
// or a checkpoint of this run is in use. The notes say what had to be assumed. After an error the old run is still there.
func (e *Engine) Start(recipe *Recipe, source *Heightmap, masks ...Mask) (notes []string, err error) {
	o, err := newOrigin(recipe, source, masks)
	if err != nil {
		return nil, err
	}
	e.begin(o, o.sample(e.machine.Crew))
	g, span := o.ground, e.last.Range()
	notes = slices.Concat(g.notes, e.maskNotes())
	switch {
	case span.High < g.sea():
		notes = append(notes, fmt.Sprintf("the sea covers all the terrain, so nothing can erode; set it below %.6g m", span.High))
	case span.Low == span.High && !e.course.uplifts():
		notes = append(notes, "the terrain is flat, so nothing runs downhill and erosion cannot change it")
	case !e.ground.Leaks() && span.Low >= g.sea() && e.course.uplifts():
		notes = append(notes, "without open or fixed edges or a sea, uplift raises all the ground alike and builds no relief")
	case g.edges() == terrain.Closed && span.Low >= g.sea() && len(o.sizes) > 1:
		notes = append(notes, "nothing leaves by closed edges, so all that is worn away fills the valleys; use open or fixed edges to keep them")
	}
	notes = slices.DeleteFunc(append(notes, e.fallback, e.Warning()), func(note string) bool { return note == "" })
	return notes, e.deviceError()
}

// load puts a state, which it takes over, on the machine. saved is the turn that was running, if any.
func (e *Engine) load(m moment, state *terrain.State, u uneroded, saved process.Saved) {
	e.release()
	e.moment, e.ground, e.work = m, terrain.New(state, e.machine), map[string]*work{}
	e.uneroded, e.course = u, newCourse(e.recipe, e.origin)
	if saved != nil {
		e.beginTurn(saved)
	}
}

// Progress is 0 at the start of the run and 1 at its end. It goes on rising if the run is extended.
func (e *Engine) Progress() float64 {
	if e.ground == nil {
		return 0
	}
	return e.course.progress(e.at, true)
}

// Effort is Progress by the work done, and so tells the time that is left. From coarse to fine it lags
// behind, as Progress lingers on the quick, coarse levels, where most is to be seen.
func (e *Engine) Effort() float64 {
	if e.ground == nil {
		return 0
	}
	return e.course.progress(e.at, false)
}

// Advance takes steps until Progress reaches until. Beyond 1 the stages of the last level run again, with new rain.
// If ctx ends first, Advance returns its error after the present step, and can be called again to go on.
func (e *Engine) Advance(ctx context.Context, until float64) error {
	return e.advance(ctx, func() bool { return e.Progress() < until })
}

func (e *Engine) advance(ctx context.Context, more func() bool) (err error) {
	if e.ground == nil {
		return errNotStarted
	}
	for err == nil && more() {
		if err = ctx.Err(); err == nil {
			err = cmp.Or(e.step(), e.followScript())
		}
	}
	if e.turn != nil {
		e.timed(e.finish)
	}
	if failure := e.deviceError(); failure != nil {
		return failure
	}
	return err
}

func (e *Engine) step() error {
	if e.turn == nil {
		at, more := e.course.next(e.at)
		if !more {
			if at, more = e.course[e.at.level].next(position{level: e.at.level, lap: e.at.lap + 1, member: -1}); !more {
				return errAllOff
			}
		}
		if at.isArrival() {
			e.at, e.frozen = at, nil
			e.timed(e.refine)
			e.collect()
			return e.deviceError()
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
	}
	e.frozen = nil
	e.timed(func() {
		if e.turn == nil {
			e.beginTurn(nil)
		}
		e.turn.Step()
		e.noteShare()
	})
	return e.deviceError()
}

func (e *Engine) beginTurn(saved process.Saved) {
	seed, at := uint32(e.origin.ground.values["seed"]), e.at
	key := portable.Key(seed, uint32(at.level)<<24+uint32(at.lap), uint32(at.block), uint32(at.repeat), uint32(at.member))
	p := e.course.member(at).process
	if p.HostOnly != "" {
		e.ground.MoveTo(nil)
	} else {
		e.ground.MoveTo(e.machine.Device)
	}
	e.turn = p.Begin(process.Setting{Terrain: e.ground, Key: key, Seed: seed, Relief: e.relief}, saved)
	e.tune()
}

func (e *Engine) tune() {
	m := e.course.member(e.at)
	e.turn.Tune(m.resolved, m.cost == 0)
}

// noteShare moves the position up to the running turn, and ends that if it is done.
func (e *Engine) noteShare() {
	if e.at.share = e.turn.Share(); e.at.share == 1 {
		e.currentWork().add(e.turn)
		e.turn.Close()
		e.turn, e.frozen = nil, nil
		e.ground.Book(e.course.member(e.at).process.MovesWater)
		e.ground.RunoffUnit = 0
		e.collect()
		e.finish()
	}
}

// collect frees what a turn or a level has left on a large map. The collector alone would let the heap double first.
func (e *Engine) collect() {
	const largeMap = 1 << 19
	if e.ground.Len() > largeMap {
		runtime.GC()
	}
}

// finish waits for the device, so that its time is booked to the right stage.
func (e *Engine) finish() {
	if e.machine.Device != nil {
		e.machine.Device.Finish()
	}
}

func (e *Engine) timed(job func()) {
	start := time.Now()
	job()
	e.currentWork().time += time.Since(start)
}

// Set changes a value of a stage, or of the scales but for their switch and feature size, from the next step on.
// Other values need a new Start.
func (e *Engine) Set(key, value string) error {
	if e.ground == nil {
		return errNotStarted
	}
	if err := e.set(key, value); err != nil {
		return err
	}
	// This replaces what an earlier run has yet to do to the value.
	e.script = slices.DeleteFunc(slices.Clone(e.script), func(later *edit) bool { return fold(later.key) == fold(key) })
	return nil
}

func (e *Engine) set(key, value string) error {
	recipe, err := e.recipe.With(key, value)
	if err != nil {
		return err
	}
	if !recipe.isLive(key) {
		return fmt.Errorf("%s shapes the ground, and cannot change during a run; start again with it", key)
	}
	e.log = &edit{previous: e.log, at: e.at, key: key, value: value}
	e.recipe, e.course = recipe, newCourse(recipe, e.origin)
	if e.turn != nil {
		e.tune()
		e.noteShare()
	}
	return nil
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

func (e *Engine) deviceError() error {
	if device := e.machine.Device; device != nil && device.Err() != nil {
		return fmt.Errorf("the GPU back end failed (%w); use the CPU back end", device.Err())
	}
	return nil
}

// release frees the run.
func (e *Engine) release() {
	if e.turn != nil {
		e.turn.Close()
	}
	if e.ground != nil {
		e.ground.Close()
	}
	e.turn, e.ground, e.frozen = nil, nil, nil
}

// Close frees the engine's threads and its GPU context. Snapshots and checkpoints outlive it.
func (e *Engine) Close() {
	e.release()
	if e.machine.Device != nil {
		e.machine.Device.Close()
		e.machine.Device = nil
	}
	e.machine.Crew.Close()
}
