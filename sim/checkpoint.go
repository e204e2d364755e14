package sim

import (
	"context"
	"errors"
	"slices"

	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
)

// tracked is what the steps so far have left beside the terrain and the turn.
type tracked struct {
	uneroded
	painting
	relief float64         // when the present stage or group began
	anchor *pyramid.Anchor // nil without a pyramid
	bend   bend
	lakes  lakes
	tones  tones
}

// frozen is a copy of all that a step changes.
type frozen struct {
	tracked
	state *terrain.State
	turn  process.Saved // nil between turns
}

// Checkpoint is a moment of a run, whole: going on from it gives the same bits as if the run had never stopped.
// It knows its take, which is the run with all its edits, later ones included. It never changes, and any engine can restore it.
// It comes from an engine or from [ParseLog]: the zero value is of no use.
type Checkpoint struct {
	moment
	frozen *frozen // nil if the moment has to be replayed
}

func (c *Checkpoint) isNone() bool { return c == nil || c.origin == nil }

// Moment returns the present as a thin checkpoint, which costs nothing. It is nil before Start.
func (e *Engine) Moment() *Checkpoint {
	if e.ground == nil {
		return nil
	}
	c := &Checkpoint{moment: e.moment}
	c.edits = slices.Clip(c.edits)
	return c
}

// Checkpoint returns the present with a copy of the terrain.
func (e *Engine) Checkpoint() (c *Checkpoint, err error) {
	if e.ground == nil {
		return nil, errNotStarted
	}
	e.surely(func() { c = e.checkpoint() })
	return c, nil
}

func (e *Engine) checkpoint() *Checkpoint {
	c := e.Moment()
	// Before the first step there is little to replay, so no copy is needed.
	if e.frozen == nil && e.at != beginning {
		e.ground.Sync()
		e.frozen = &frozen{tracked: e.tracked, state: e.ground.Clone(), turn: e.savedTurn()}
	}
	c.frozen, e.atRisk = e.frozen, 0
	if e.device != nil {
		e.remember(c)
	}
	return c
}

// Bytes is the most memory that Thin would give up. Some of it may be shared with other checkpoints.
func (c *Checkpoint) Bytes() int {
	f := c.frozen
	if f == nil {
		return 0
	}
	bytes := f.state.Bytes() + f.lakes.lifted.Bytes() + 4*(len(f.present.Values)+len(f.last.Values))
	if f.turn != nil {
		bytes += f.turn.Bytes()
	}
	return bytes
}

// Thin returns the same moment without its copy of the terrain. Restoring that replays the run with its edits.
func (c *Checkpoint) Thin() *Checkpoint { return &Checkpoint{moment: c.moment} }

// Restore goes to a checkpoint. Advance then follows its take, and makes the later edits on the way.
//
// A thin one is replayed from the nearest moment that leads to it: the engine's present, one of shortcuts, or the start.
// If ctx ends during that, the engine stays on the take at the moment that it had reached, and a new call goes on from there.
func (e *Engine) Restore(ctx context.Context, c *Checkpoint, shortcuts ...*Checkpoint) error {
	switch {
	case e.machine.Pool == nil:
		return errClosed
	case c.isNone():
		return errors.New("there is no checkpoint; get one from a started engine or from ParseLog")
	}
	shortcuts = slices.DeleteFunc(slices.Clone(shortcuts), (*Checkpoint).isNone)
	if e.device != nil {
		e.remember(append(shortcuts, c)...)
	}
	e.afresh(func() { e.board(ctx, c, shortcuts) })
	return e.advance(ctx, func() bool { return !e.hasReached(c.at) })
}

// board puts the engine on the take of a checkpoint, as near to it as it gets without a step.
func (e *Engine) board(ctx context.Context, c *Checkpoint, shortcuts []*Checkpoint) {
	from := c
	if c.frozen == nil {
		from = e.nearest(c, shortcuts)
	}
	switch {
	case from == nil:
		e.begin(c.take)
	case from.frozen == nil:
		e.moment = from.continuedBy(c.take)
	default:
		e.load(from.continuedBy(c.take), from.frozen.state.Clone(), from.frozen.tracked)
		e.frozen, e.suspended = from.frozen, from.frozen.turn
	}
	e.makeEditsUntil(ctx)
}

// nearest returns the latest checkpoint that leads to goal, or nil. If it is thin, it is the present.
func (e *Engine) nearest(goal *Checkpoint, shortcuts []*Checkpoint) (best *Checkpoint) {
	consider := func(c *Checkpoint) {
		isLater := best == nil || best.at.before(c.at) || best.at == c.at && best.made < c.made
		if isLater && !goal.at.before(c.at) && c.isOn(&goal.take) {
			best = c
		}
	}
	if e.ground != nil {
		consider(e.Moment())
	}
	for _, c := range shortcuts {
		if c.frozen != nil {
			consider(c)
		}
	}
	return best
}

// continuedBy returns the same moment on another take, which it must be on.
func (m moment) continuedBy(t take) moment {
	o := *t.origin
	o.relief = m.origin.relief
	if m.origin.recipe != o.recipe {
		m.recipe = o.recipe.withEdits(t.edits[:m.made])
		m.course = newCourse(m.recipe, &o)
	}
	m.take = t
	m.origin = &o
	return m
}

// Recipe returns the recipe with the values that are in force at the checkpoint.
func (c *Checkpoint) Recipe() *Recipe { return c.recipe }

// Source returns the heights that the take starts from, or nil for noise.
func (c *Checkpoint) Source() *Heightmap { return c.origin.source }

// Masks returns the images that the take starts with.
func (c *Checkpoint) Masks() []Mask { return slices.Clone(c.origin.masks) }
