package sim

import (
	"fmt"
	"slices"
)

// Resize makes the run end with that many cells along its longer side, over the same ground and with the same edits.
// Advance then builds it, to the bits of a run that was started at that size and edited alike.
//
// A run from coarse to fine carries on from where it is, if the larger one has all its levels so far: so from a preview
// of 128, 256, 512 or 1024 cells to any size over 1.42 times that. Otherwise it begins again, and makes its edits on the way.
// After an error the run is as it was.
func (e *Engine) Resize(size int) error {
	if e.ground == nil {
		return errNotStarted
	}
	t, err := e.resized(size)
	if err != nil {
		return err
	}
	old, o := e.origin, t.origin
	reached := old.sizes[:e.at.level+1]
	madeEarly := slices.ContainsFunc(e.edits[:e.made], func(change *edit) bool { return change.at.level > e.at.level })
	if madeEarly || len(o.sizes) < len(reached) || !slices.Equal(o.sizes[:len(reached)], reached) || o.ground.fitted != old.ground.fitted {
		e.afresh(func() {
			e.begin(t)
			e.makeEdits()
		})
		return nil
	}
	e.moment, e.frozen, e.sampled = e.continuedBy(t), nil, sampled{}
	e.last, e.lastCoat, e.sheets = o.ground.sample(o.ground.size, e.machine.Pool), coat{}, sheets{}
	e.suitDevice()
	if e.machine.Device == nil {
		e.surely(func() { e.ground.MoveTo(nil) })
	}
	return nil
}

// Resized returns the checkpoint's take with that many cells along the longer side, as [Engine.Resize] makes it. It is thin,
// and at the same stage and level, or at the end if the take has lost that level.
func (c *Checkpoint) Resized(size int) (*Checkpoint, error) {
	t, err := c.resized(size)
	if err != nil {
		return nil, err
	}
	return &Checkpoint{moment: t.moment(c.at)}, nil
}

// resized makes the laps by which the take was extended a part of its plan.
func (t *take) resized(size int) (take, error) {
	old := t.origin
	recipe, err := old.recipe.With("terrain.size", fmt.Sprint(size))
	if err == nil && old.source == nil && recipe.sections[terrainSection].has("cell") { // or the noise would grow with its cells
		recipe, err = recipe.With("terrain.extent", fmt.Sprint(old.ground.values["extent"]))
	}
	if err != nil {
		return take{}, err
	}
	o, err := newOrigin(recipe, old.source, old.masks)
	if err != nil {
		return take{}, err
	}
	more := old.moreLaps
	more[t.end.level] = max(more[t.end.level], t.end.lap)
	return newTake(o.with(recipe, more), t.edits, t.end), nil
}
