// Package run carries a take out on a terrain: it takes steps, makes the edits that are due, and goes from level
// to level. It knows nothing of a GPU that fails; package sim wraps every call for that.
package run

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/backend"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/paint"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/terrain"
)

var (
	errAllOff        = errors.New("every stage is switched off; switch one on")
	errTooManyPasses = fmt.Errorf("a run goes through its stages at most %d times; export the terrain, and go on from that",
		schedule.MaxPasses)
)

// Run is a terrain at a moment of a take.
type Run struct {
	Moment history.Moment
	Work   Work

	backend  *backend.Backend
	samples  *Samples
	sampling *pool.Errand // of state.last; see lastGround
	terrain  *terrain.Terrain
	state    state
	turn     turn
	masks    struct{ present, last paint.Masks } // on the grids of the present level and of the last
	works    worksCache
	laid     laidPreview
	named    paint.NamedCache
	cancel   cancellation
	behind   bool // whether edits that are due have yet to be made

	heightsOnly bool // see DropLayers

	// revision counts the changes to the terrain, the state and the turn. saved is a copy of them at savedRevision.
	revision, savedRevision int
	saved                   *Saved
}

// state is what the steps and strokes so far have left beside the terrain and the turn. A plain copy of it is whole.
type state struct {
	present, last paint.Uneroded // on the grids of the present level and of the last
	marks         paint.Marks
	pending       pending
	relief        float64         // when the present stage or group began
	anchor        *pyramid.Anchor // nil without a pyramid
	remap         remap
	lakes         lakes
	tones         tones
	limits        limits
	sawWhite      sawWhite
	landforms     landforms
	backdrop      backdrop
	survey        survey
	preview       *preview // nil until the run has left the preview's level
	filters       filters
}

// Start returns a run at the start of a take, before any of its edits.
func Start(b *backend.Backend, samples *Samples, t history.Take) *Run {
	first, last := samples.firstAndLast(t.Origin, b.Machine.Pool)
	r := &Run{backend: b, samples: samples, sampling: samples.sampling}
	r.Moment = history.Moment{Take: t, At: schedule.Start, Recipe: t.Origin.Recipe}
	r.state.present.Map, r.state.last.Map = first, last
	r.startTerrain()
	return r
}

// startTerrain makes the first level's terrain from its uneroded ground.
func (r *Run) startTerrain() {
	ground := r.paintedPresent()
	r.Moment.SetRelief(reliefOf(r.origin(), ground))
	r.backend.Suit(r.Moment.Schedule)
	g := r.origin().Ground
	s := terrain.NewState(ground.Width, ground.Height, ground.Values, ground.CellSize, g.Edges(), g.Sea(), r.pool())
	r.painter().LayMasks(s, ground, ground.Values)
	r.terrain = terrain.New(s, r.backend.Machine)
	r.beginLevel()
}

func (r *Run) origin() *history.Origin { return r.Moment.Take.Origin }

func (r *Run) pool() *pool.Pool { return r.backend.Machine.Pool }

func (r *Run) painter() paint.Painter {
	return paint.Painter{Origin: r.origin(), Marks: &r.state.marks, Pool: r.pool(), Named: &r.named}
}

// paintedPresent paints the strokes that the present level's uneroded ground lacks, and returns that ground.
func (r *Run) paintedPresent() grid.Map {
	r.painter().PaintPending(&r.state.present)
	if r.Moment.Schedule.IsLast(r.Moment.At) {
		r.state.last = r.state.present
	}
	return r.state.present.Map
}

// paintedLast is paintedPresent for the last level.
func (r *Run) paintedLast() grid.Map {
	r.paintedPresent()
	return r.painter().PaintPending(r.lastGround())
}

// lastGround returns the last level's uneroded ground, which idle threads may have been sampling until now.
func (r *Run) lastGround() *paint.Uneroded {
	r.sampling.Finish()
	return &r.state.last
}

// Step begins the next turn or level, or else goes on with the present turn.
// If ctx is cancelled, a long step may be given up, to be taken afresh.
func (r *Run) Step(ctx context.Context) error {
	r.revision++
	// A step that finishes strokes must not be given up. The terrain would have changed with the position still the
	// same, and a further stroke there would meet other ground than it does in a replay.
	if !r.state.pending.any {
		r.cancel.ctx = ctx
	}
	defer func() { r.cancel = cancellation{} }()
	r.finishStrokes()

	m := &r.Moment
	if m.At.Share < 1 {
		r.backend.CountStep()
		r.timed(r.stepTurn)
		return nil
	}
	next, more := m.Schedule.Next(m.At)
	if !more {
		next, more = m.Schedule[m.At.Level].NextPass(m.At)
	}
	switch {
	case !more:
		return errAllOff
	case next.Pass >= schedule.MaxPasses:
		return errTooManyPasses
	case next.IsLevelStart():
		r.enterLevel(next)
	default:
		r.enterTurn(next)
	}
	return nil
}

// enterTurn moves on to the start of a turn.
func (r *Run) enterTurn(next schedule.Position) {
	at := r.Moment.At
	if next.Pass != at.Pass {
		r.timed(r.removeFinish)
	}
	if at == schedule.Start && r.state.anchor != nil {
		r.timed(r.roughen)
	} else if !at.IsLevelStart() && !next.InRoundOf(at) && !r.Moment.Schedule.Stage(next).Trails {
		r.timed(func() { r.endRound(next) })
	}
	if !next.InBlockOf(at) {
		r.dropLimits()
	}
	// A group's stages all see the relief that it began with, so that ten short turns erode like one long one.
	if at.IsLevelStart() || !next.InBlockOf(at) {
		r.state.relief = r.presentRelief()
	} else if r.terrain.HasRisen() {
		r.state.relief = max(r.state.relief, r.terrain.Relief())
	}
	r.Moment.At = next
}

// CatchUp comes after a series of steps, so that the device's time counts for the turn that is running.
func (r *Run) CatchUp() {
	if r.turn.running != nil {
		r.timed(func() { r.backend.CatchUp(r.terrain) })
	}
}

// collectGarbage frees what a turn or a level has left on a large map.
// The collector alone would let the heap double first.
func (r *Run) collectGarbage() {
	const largeMap = 1 << 19
	if r.terrain.Len() > largeMap {
		runtime.GC()
	}
}

// Footprint returns the cells that the terrain stores, and whether they are on a device.
func (r *Run) Footprint() (cells int, onDevice bool) { return r.terrain.Len(), r.terrain.Device != nil }

// Close frees the run's buffers. There is no need for that if its device has been closed.
func (r *Run) Close() {
	if r.turn.running != nil {
		r.turn.running.Close()
	}
	r.terrain.Close()
}
