package run

import (
	"context"
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/timeslice"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/water"
	"github.com/gully/gully/sim/internal/schedule"
)

// turn is the stage's turn at the position. Between turns it is empty.
type turn struct {
	running   process.Turn
	suspended process.Saved // in place of running, while the terrain is changed under it
}

// save returns nil between turns.
func (t turn) save() process.Saved {
	if t.running != nil {
		return t.running.Save()
	}
	return t.suspended
}

// remap turns a turn's own share into that of the position, which must never go back, even if the turn grows longer.
// It has both shares at the last such change.
type remap struct{ own, shown float64 }

func (m remap) share(own float64) float64 {
	if own == 1 {
		return 1
	}
	return min(m.shown+float64((own-m.own)*((1-m.shown)/(1-m.own))), math.Nextafter(1, 0))
}

// cancellation lets a long step be given up.
type cancellation struct {
	ctx     context.Context // nil unless the step may be
	givenUp bool
}

// isAsked heeds no deadline, or a caller whose time slices are shorter than a step would never get on.
func (c cancellation) isAsked() bool { return c.ctx != nil && timeslice.IsCancelled(c.ctx) }

// giveUp is for a step that has changed nothing so far, and that returns after a yes.
func (c *cancellation) giveUp() bool {
	c.givenUp = c.isAsked()
	return c.givenUp
}

func (r *Run) stage() *schedule.Stage { return r.Moment.Schedule.Stage(r.Moment.At) }

func (r *Run) block() *schedule.Block {
	return &r.Moment.Schedule[r.Moment.At.Level].Blocks[r.Moment.At.Block]
}

// stepTurn has the process take one step.
func (r *Run) stepTurn() {
	r.resumeTurn()
	r.turn.running.Step()
	switch {
	case !r.cancel.givenUp:
		r.followTurn()
	case r.Moment.At.Share == 0: // a replay that stops here has not begun the turn
		r.closeTurn()
	}
}

// resumeTurn begins the turn at the position, or takes it up again, unless it is running.
func (r *Run) resumeTurn() {
	if r.turn.running != nil {
		return
	}
	at := r.Moment.At
	stage := r.stage()
	r.limitTurn()
	begin := r.beginFilter
	if !stage.Process.IsFilter {
		begin = stage.Process.Begin
	}
	if !stage.Process.IsFilter && !stage.Process.OnlyCovers {
		r.keepFinish()
	}
	if deepest := stage.Process.Deepest; deepest != nil && r.turn.suspended == nil {
		r.terrain.FitDepth(deepest(stage.Values))
	}
	r.terrain.MoveTo(r.backend.DeviceFor(stage, &r.terrain.Grid))
	if stage.Process.MovesWater() {
		r.state.lakes.pour(r.terrain)
	} else {
		r.state.lakes.lift(r.terrain)
	}
	r.terrain.Need(stage.Process.Fields...)
	seed := r.origin().Ground.Seed()
	levelAndPass := uint32(at.Level)<<24 + uint32(at.Pass)
	key := portable.Key(seed, levelAndPass, uint32(at.Block), uint32(at.Repeat), uint32(at.Member))
	marks := &r.state.marks
	inputs := process.Inputs{
		Terrain:      r.terrain,
		Key:          key,
		Seed:         seed,
		Relief:       r.state.relief,
		Springs:      marks.Springs,
		GiveUp:       r.cancel.giveUp,
		Painted:      r.wasReshaped(at.Level),
		KeepsHollows: marks.FinishedAt > 0 && marks.FinishedAt <= at.Level,
	}
	r.turn = turn{running: begin(inputs, r.turn.suspended)}
	r.tuneTurn()
}

// tuneTurn hands the running turn the stage's present values.
func (r *Run) tuneTurn() {
	stage := r.stage()
	r.turn.running.Tune(stage.Values, stage.Cost == 0)
	if stage.Process.MovesWater() && stage.Values[water.FillKey] == 1 {
		r.state.lakes.filled = true
	}
}

// suspendTurn closes the running turn, if there is one, so that the terrain can be changed under it.
func (r *Run) suspendTurn() {
	if r.turn.running != nil {
		r.turn.suspended = r.turn.running.Save()
		r.closeTurn()
	}
}

// restartTurn lays down all that is in transit. The next step begins the turn afresh.
func (r *Run) restartTurn() {
	if r.turn.running == nil && r.turn.suspended == nil {
		return
	}
	r.resumeTurn()
	r.turn.running.Tune(r.stage().Values, true)
	for r.turn.running.Share() < 1 {
		r.turn.running.Step()
	}
	r.endTurn()
	r.state.remap = remap{shown: r.Moment.At.Share}
}

// followTurn moves the position up to the running turn, and ends that if it is done.
func (r *Run) followTurn() {
	at := &r.Moment.At
	own := r.turn.running.Share()
	at.Share = max(r.state.remap.share(own), math.Nextafter(at.Share, 1))
	if own == 1 {
		r.endTurn()
	} else {
		at.Share = min(at.Share, math.Nextafter(1, 0))
	}
}

func (r *Run) closeTurn() {
	r.currentWork().add(r.turn.running)
	r.turn.running.Close()
	r.turn.running = nil
}

func (r *Run) endTurn() {
	r.closeTurn()
	r.state.remap = remap{}
	r.terrain.Account(r.stage().Process.MovesWater())
	r.terrain.RunoffUnit = 0
	if r.block().HasMaskedMembers() {
		r.terrain.Unrestrict()
	}
	if r.Moment.Schedule.EndsErosion(r.Moment.At) {
		r.endPass()
	}
	r.collectGarbage()
	r.backend.CatchUp(r.terrain)
}
