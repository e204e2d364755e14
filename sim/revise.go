package sim

import (
	"slices"
)

// Revised returns the same point of a take that starts from another recipe, source or masks. It is thin.
//
// A value that differs from [Checkpoint.Recipe] holds from the start, in place of the changes that were made to it on the way.
// Strokes stay. If the stages or the levels are others, every value holds from the start, and strokes keep their progress.
func (c *Checkpoint) Revised(recipe *Recipe, source *Heightmap, masks ...Mask) (*Checkpoint, error) {
	o, err := newOrigin(recipe, source, masks)
	if err != nil {
		return nil, err
	}
	alike := recipe.hasStagesOf(c.recipe) && len(o.sizes) == len(c.origin.sizes)
	edits, firstValues := slices.Clone(c.edits), map[string]string{}
	edits = slices.DeleteFunc(edits, func(change *edit) bool {
		return change.isValue() && (!alike || recipe.Get(change.key) != c.recipe.Get(change.key))
	})
	for _, change := range edits {
		if change.isValue() {
			firstValues[change.key] = c.origin.recipe.Get(change.key)
		}
	}
	if alike {
		o = o.with(recipe.withLive(firstValues), c.origin.moreLaps)
	}

	t := newTake(o, edits, beginning)
	move := func(at position) position {
		switch {
		case !alike:
			return t.axis.positionAt(c.progressAt(at))
		case at.level < len(c.axis) && at != beginning && (!at.isArrival() || at.level+1 == len(c.axis)) && c.axis.endsLap(at) && !t.axis.isLastTurn(at):
			return lapEnd(at.level, at.lap) // what came after the last turn still does
		}
		return at
	}
	for i, change := range edits {
		// A value may be what ended the lap.
		if at := move(change.at); at != change.at && !change.isValue() {
			edits[i] = change.movedTo(at)
		}
	}
	t.end = move(c.end)
	return &Checkpoint{moment: t.moment(move(c.at))}, nil
}

// Restarted returns the start of a take that has the checkpoint's values from the first step on,
// and the strokes made so far on its uneroded ground.
func (c *Checkpoint) Restarted() *Checkpoint {
	var edits []*edit
	for _, change := range c.edits[:c.made] {
		if !change.isValue() {
			edits = append(edits, change.movedTo(beginning))
		}
	}
	t := newTake(c.origin.with(c.recipe, laps{}), edits, beginning)
	return &Checkpoint{moment: t.moment(beginning)}
}

// Unpainted returns the same point of the take without the strokes of one of [Tools], or of all if tool is "". It is thin.
func (c *Checkpoint) Unpainted(tool string) *Checkpoint {
	t := c.take
	t.edits = slices.Clip(slices.DeleteFunc(slices.Clone(t.edits), func(change *edit) bool {
		return !change.isValue() && (tool == "" || change.stroke.Tool == tool)
	}))
	t.bytes = bytesOf(t.edits)
	return &Checkpoint{moment: t.moment(c.at)}
}
