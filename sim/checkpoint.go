package sim

import (
	"context"
	"slices"

	"github.com/gully/gully/sim/internal/ladder"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// edit is a change during a run. The log is a list from the latest back, so that moments share their past.
type edit struct {
	previous   *edit
	at         position
	key, value string
}

// history lists a log, oldest first.
func (latest *edit) history() (edits []*edit) {
	for ; latest != nil; latest = latest.previous {
		edits = append(edits, latest)
	}
	slices.Reverse(edits)
	return edits
}

// moment is a point in a run's history. Its origin, log and position decide everything else.
type moment struct {
	origin *origin
	log    *edit
	at     position
	recipe *Recipe        // with the log's edits in it
	relief float64        // when the present stage or group began
	anchor *ladder.Anchor // nil without a ladder
	script []*edit        // those of a preview that a build has yet to make, oldest first
}

// frozen is a copy of all that a step changes.
type frozen struct {
	state *terrain.State
	uneroded
	turn process.Saved // nil between turns
}

// Checkpoint is a moment of a run, whole: going on from it gives the same bits as if the run had never stopped.
// It never changes, and any engine can restore it.
type Checkpoint struct {
	moment
	frozen *frozen // nil if the moment has to be replayed
}

// Checkpoint returns the present moment. If the GPU has failed, a thin one comes with the error.
func (e *Engine) Checkpoint() (*Checkpoint, error) {
	if e.ground == nil {
		return nil, errNotStarted
	}
	// Before the first step there is nothing to replay, so no copy is needed.
	if e.frozen == nil && e.at != beginning {
		e.ground.Sync()
		f := &frozen{state: e.ground.Clone(), uneroded: e.uneroded}
		if e.turn != nil {
			f.turn = e.turn.Save()
		}
		if err := e.deviceError(); err != nil {
			return &Checkpoint{moment: e.moment}, err
		}
		e.frozen = f
	}
	return &Checkpoint{e.moment, e.frozen}, nil
}

// Bytes is the memory that Thin would give up.
func (c *Checkpoint) Bytes() int {
	switch {
	case c.frozen == nil:
		return 0
	case c.frozen.turn == nil:
		return c.frozen.state.Bytes()
	}
	return c.frozen.state.Bytes() + c.frozen.turn.Bytes()
}

// Thin returns the same moment without its copy of the terrain. Restoring that replays the run with its edits.
func (c *Checkpoint) Thin() *Checkpoint { return &Checkpoint{moment: c.moment} }

// Restore returns to a checkpoint. If ctx ends during a replay, the engine stays at the moment that it had reached.
func (e *Engine) Restore(ctx context.Context, c *Checkpoint) error {
	if c.frozen != nil {
		e.load(c.moment, c.frozen.state.Clone(), c.frozen.uneroded, c.frozen.turn)
		e.frozen = c.frozen
		return e.deviceError()
	}

	e.begin(c.origin, c.origin.sample(e.machine.Crew))
	reach := func(goal position) error { return e.advance(ctx, func() bool { return e.at.before(goal) }) }
	for _, change := range c.log.history() {
		if err := reach(change.at); err != nil {
			return err
		}
		if err := e.Set(change.key, change.value); err != nil {
			return err
		}
	}
	if err := reach(c.at); err != nil {
		return err
	}
	e.script = c.script
	return e.deviceError()
}
