package run

import (
	"context"
	"time"

	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/paint"
)

// IsBehind reports whether MakeEdits has left some that are due. They come before any step.
func (r *Run) IsBehind() bool { return r.behind }

// MakeEdits makes those of the take that the run has reached.
// If ctx ends, and there are so many at one point that they would seem to hang, it leaves some for later.
func (r *Run) MakeEdits(ctx context.Context) {
	const patience = time.Second
	m := &r.Moment
	var began time.Time
	r.behind = false
	for m.HasDueEdit() {
		if began.IsZero() {
			began = time.Now()
		} else if time.Since(began) > patience && ctx.Err() != nil {
			r.behind = true
			break
		}
		change := m.Take.Edits[m.Made]
		m.Made++
		r.revision++
		if change.IsValue() {
			r.setValue(change)
		} else {
			r.paintStroke(change.Stroke)
		}
	}
	if !m.Take.HasPassed(m.At) {
		m.Take.End = m.At
	}
}

// Branch makes the present the end of the take.
func (r *Run) Branch() {
	r.Moment.Branch()
	r.behind = false
}

// setValue puts a new value in force, also for a turn that is under way.
func (r *Run) setValue(change *history.Edit) {
	if r.Moment.At.Share == 1 {
		r.Moment.SetValue(change)
		return
	}
	r.finishStrokes()
	r.resumeTurn()
	r.Moment.SetValue(change)
	was := r.turn.running.Share()
	r.tuneTurn()
	if now := r.turn.running.Share(); now == 1 {
		r.followTurn()
	} else if now != was {
		r.state.remap = remap{own: now, shown: r.Moment.At.Share}
	}
}

// Resize carries on from the present on a take of another size, which the moment must lead to.
func (r *Run) Resize(t history.Take) {
	r.revision++
	r.Moment = r.Moment.On(t)
	*r.samples = Samples{}
	ground := t.Origin.Ground
	r.sampling = nil
	r.state.last = paint.Uneroded{Map: ground.Sample(ground.Size, r.pool())}
	r.masks.present, r.masks.last = paint.Masks{}, paint.Masks{}
	r.backend.Suit(r.Moment.Schedule)
	if r.backend.Machine.Device == nil {
		r.terrain.MoveTo(nil)
	}
}
