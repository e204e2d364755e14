package sim

import (
	"context"
	"errors"
	"slices"

	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/run"
)

// Moment returns the present as a thin checkpoint, which costs nothing. It is nil before Start.
func (e *Engine) Moment() *Checkpoint {
	if e.run == nil {
		return nil
	}
	return &Checkpoint{moment: e.run.Moment.Shared()}
}

// Checkpoint returns the present with a copy of the terrain.
func (e *Engine) Checkpoint() (c *Checkpoint, err error) {
	err = e.withRun(func(*run.Run) { c = e.saveCheckpoint() })
	return c, err
}

func (e *Engine) saveCheckpoint() *Checkpoint {
	c := e.Moment()
	c.saved = e.run.Save()
	if e.backend.HasDevice() {
		e.recovery.remember(c)
	}
	return c
}

// Restore goes to a checkpoint. Advance then follows its take, and makes the later edits on the way.
//
// A thin one is replayed from the nearest moment that leads to it: the engine's present, one of shortcuts, or the
// start. If ctx ends during that, the engine stays on the take at the moment that it had reached, and a new call
// goes on from there.
func (e *Engine) Restore(ctx context.Context, c *Checkpoint, shortcuts ...*Checkpoint) error {
	switch {
	case e.backend == nil:
		return errClosed
	case c.isNone():
		return errors.New("there is no checkpoint; get one from a started engine or from ParseLog")
	}
	shortcuts = slices.DeleteFunc(slices.Clone(shortcuts), (*Checkpoint).isNone)
	if e.backend.HasDevice() {
		e.recovery.remember(append(shortcuts, c)...)
	}
	var loaded bool
	return e.withFallback(ctx, func() error {
		if !loaded {
			e.loadCheckpoint(ctx, c, shortcuts)
			loaded = !e.backend.Failed()
		}
		return e.replayTo(ctx, c.moment.At)
	})
}

// loadCheckpoint puts the engine on the take of a checkpoint, as near to it as it gets without a step.
func (e *Engine) loadCheckpoint(ctx context.Context, c *Checkpoint, shortcuts []*Checkpoint) {
	from := c
	if c.saved == nil {
		from = e.nearest(c.moment, shortcuts)
	}
	switch take := c.moment.Take; {
	case from == nil:
		e.start(take)
	case from.saved == nil:
		e.run.Moment = from.moment.On(take)
	default:
		e.closeRun()
		e.run = run.Load(e.backend, &e.samples, from.moment.On(take), from.saved)
	}
	e.run.MakeEdits(ctx)
}

// nearest returns the latest checkpoint that leads to goal, or nil. If it is thin, it is the present.
func (e *Engine) nearest(goal history.Moment, shortcuts []*Checkpoint) (best *Checkpoint) {
	consider := func(c *Checkpoint) {
		m := &c.moment
		isLater := best == nil || best.moment.At.Before(m.At) || best.moment.At == m.At && best.moment.Made < m.Made
		if isLater && !goal.At.Before(m.At) && m.IsOn(goal.Take) {
			best = c
		}
	}
	if e.run != nil && !e.run.HasDroppedLayers() {
		consider(e.Moment())
	}
	for _, c := range shortcuts {
		if c.saved != nil {
			consider(c)
		}
	}
	return best
}
