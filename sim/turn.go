package sim

import (
	"context"
	"errors"
	"math"

	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/water"
)

// bend maps a turn's own share to that of the position, which must never go back, even if the turn grows longer.
type bend struct{ own, shown float64 }

func (b bend) share(own float64) float64 {
	if own == 1 {
		return 1
	}
	return min(b.shown+float64((own-b.own)*((1-b.shown)/(1-b.own))), math.Nextafter(1, 0))
}

// attempt is a step that may be given up.
type attempt struct {
	ctx     context.Context // nil unless it may
	givenUp bool
}

// isCancelled heeds no deadline, or slices that are shorter than a step would never get on.
func (a attempt) isCancelled() bool { return a.ctx != nil && errors.Is(a.ctx.Err(), context.Canceled) }

func (e *Engine) giveUp() bool {
	e.attempt.givenUp = e.attempt.isCancelled()
	return e.attempt.givenUp
}

// stepTurn takes a step of the turn at the position.
func (e *Engine) stepTurn() {
	e.resume()
	e.turn.Step()
	switch {
	case !e.attempt.givenUp:
		e.noteShare()
	case e.at.share == 0: // a replay that stops here has not begun it
		e.closeTurn()
	}
}

// resume begins the turn at the position, or takes it up again, unless it is running.
func (e *Engine) resume() {
	if e.turn != nil {
		return
	}
	seed, at := uint32(e.origin.ground.values["seed"]), e.at
	key := portable.Key(seed, uint32(at.level)<<24+uint32(at.lap), uint32(at.block), uint32(at.repeat), uint32(at.member))
	p := e.course.member(at).process
	if e.hostOnly(e.course.member(at), at.level) != "" {
		e.ground.MoveTo(nil)
	} else {
		e.ground.MoveTo(e.machine.Device)
	}
	if p.MovesWater() {
		e.pourLakes()
	} else {
		e.liftLakes()
	}
	e.ground.Need(p.Fields...)
	e.turn, e.suspended = p.Begin(process.Setting{
		Terrain: e.ground, Key: key, Seed: seed, Relief: e.relief, Springs: e.springs, GiveUp: e.giveUp,
		Painted: e.stroked > e.founding && e.freshAt.level == at.level, Preserves: e.finishedAt > 0 && e.finishedAt <= at.level,
	}, e.suspended), nil
	e.tune()
}

// suspend closes the running turn, if there is one, so that the terrain can be changed under it.
func (e *Engine) suspend() {
	if e.turn != nil {
		e.suspended = e.turn.Save()
		e.closeTurn()
	}
}

// savedTurn is nil between turns.
func (e *Engine) savedTurn() process.Saved {
	if e.turn != nil {
		return e.turn.Save()
	}
	return e.suspended
}

// restartTurn lays down all that is in transit. The next step begins the turn afresh.
func (e *Engine) restartTurn() {
	if e.turn == nil && e.suspended == nil {
		return
	}
	e.resume()
	for e.turn.Tune(e.course.member(e.at).resolved, true); e.turn.Share() < 1; {
		e.turn.Step()
	}
	e.endTurn()
	e.bend = bend{shown: e.at.share}
}

func (e *Engine) tune() {
	m := e.course.member(e.at)
	e.turn.Tune(m.resolved, m.cost == 0)
	e.lakes.filled = e.lakes.filled || m.process.MovesWater() && m.resolved[water.FillKey] == 1
}

// noteShare moves the position up to the running turn, and ends that if it is done.
func (e *Engine) noteShare() {
	e.at.share = max(e.bend.share(e.turn.Share()), math.Nextafter(e.at.share, 1))
	if e.turn.Share() == 1 {
		e.endTurn()
	} else {
		e.at.share = min(e.at.share, math.Nextafter(1, 0))
	}
}

func (e *Engine) closeTurn() {
	e.currentWork().add(e.turn)
	e.turn.Close()
	e.turn = nil
}

func (e *Engine) endTurn() {
	e.closeTurn()
	e.frozen, e.bend = nil, bend{}
	e.ground.Account(e.course.member(e.at).process.MovesWater())
	e.ground.RunoffUnit = 0
	if e.course.drainsAt(e.at) {
		e.drain()
	}
	e.collect()
	e.finish()
}
