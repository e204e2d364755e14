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
	old := e.origin
	o, err := old.resized(size)
	if err != nil {
		return err
	}
	if e.at.level < len(o.sizes) {
		o.moreLaps[e.at.level] = max(o.moreLaps[e.at.level], e.at.lap)
	}
	reached := old.sizes[:e.at.level+1]
	if len(o.sizes) < len(reached) || !slices.Equal(o.sizes[:len(reached)], reached) || o.ground.fitted != old.ground.fitted {
		script := slices.Concat(e.log.history(), e.script)
		e.begin(o, o.sample(e.machine.Crew))
		e.script = script
		return e.followScript()
	}

	recipe := e.recipe.draft()
	recipe.sections[terrainSection] = o.recipe.sections[terrainSection]
	e.origin, e.recipe, e.course, e.frozen = o, recipe, newCourse(recipe, o), nil
	e.last = o.ground.sample(o.ground.size, e.machine.Crew)
	return nil
}

func (o *origin) resized(size int) (*origin, error) {
	recipe, err := o.recipe.With("terrain.size", fmt.Sprint(size))
	if err == nil && o.source == nil && recipe.sections[terrainSection].has("cell") { // or the noise would grow with its cells
		recipe, err = recipe.With("terrain.extent", fmt.Sprint(o.ground.values["extent"]))
	}
	if err != nil {
		return nil, err
	}
	resized, err := newOrigin(recipe, o.source, o.masks)
	if err != nil {
		return nil, err
	}
	resized.moreLaps, resized.relief = o.moreLaps, o.relief
	return resized, nil
}

// followScript makes the edits that the run has reached.
func (e *Engine) followScript() error {
	for ; len(e.script) > 0 && !e.at.before(e.script[0].at); e.script = e.script[1:] {
		if err := e.set(e.script[0].key, e.script[0].value); err != nil {
			return err
		}
	}
	return nil
}
