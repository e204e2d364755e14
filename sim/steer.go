package sim

import (
	"context"
	"slices"
	"time"
)

// Set changes a value of a stage, or of the scales but for their switch and feature size, from the next step on.
// It replaces the take's later changes to that value. Other values need [Checkpoint.Revised] or a new Start.
func (e *Engine) Set(key, value string) error {
	if e.ground == nil {
		return errNotStarted
	}
	change, err := valueEdit(e.at, e.recipe, key, value)
	if err != nil {
		return err
	}
	return e.insert(change)
}

// Paint makes a stroke now, running or paused. The take keeps it, so a replay or a build makes it at the same point.
func (e *Engine) Paint(stroke Stroke) error {
	if e.ground == nil {
		return errNotStarted
	}
	stroke.Dabs = slices.Clone(stroke.Dabs)
	change, err := strokeEdit(e.at, &stroke)
	if err != nil {
		return err
	}
	return e.insert(change)
}

func (e *Engine) insert(change *edit) error {
	if len(e.edits) >= maxEdits || e.bytes+change.bytes > allEditsBytes {
		return errTooManyEdits
	}
	if later := e.edits[e.made:]; len(later) == 0 {
		e.edits, e.bytes = append(e.edits, change), e.bytes+change.bytes
	} else {
		later = slices.DeleteFunc(slices.Clone(later), func(other *edit) bool { return change.isValue() && other.key == change.key })
		e.edits = slices.Concat(e.edits[:e.made], []*edit{change}, later)
		e.bytes = bytesOf(e.edits)
	}
	if change.isValue() {
		e.final = e.recipe.withEdits(e.edits[e.made:])
		e.axis = e.origin.courseOf(e.final)
	}
	e.surely(e.makeEdits)
	return nil
}

// makeEdits makes those that the run has reached.
func (e *Engine) makeEdits() { e.makeEditsUntil(context.Background()) }

// makeEditsUntil leaves some for later if ctx ends, and there are so many at one point that they would seem to hang.
func (e *Engine) makeEditsUntil(ctx context.Context) {
	const patience = time.Second
	var began time.Time
	for e.behind = false; e.made < len(e.edits) && e.hasReached(e.edits[e.made].at); {
		if began.IsZero() {
			began = time.Now()
		} else if e.behind = time.Since(began) > patience && ctx.Err() != nil; e.behind {
			break
		}
		change := e.edits[e.made]
		e.made, e.frozen = e.made+1, nil
		if change.isValue() {
			e.steer(change)
		} else {
			e.apply(change.stroke)
		}
	}
	if e.axis.clamp(e.end).before(e.at) {
		e.end = e.at
	}
}

func (e *Engine) steer(change *edit) {
	midTurn := e.at.share < 1
	if midTurn {
		e.settle()
		e.resume()
	}
	e.recipe = e.recipe.withEdits([]*edit{change})
	e.course = newCourse(e.recipe, e.origin)
	if !midTurn {
		return
	}
	was := e.turn.Share()
	e.tune()
	if e.turn.Share() == 1 {
		e.noteShare()
	} else if e.turn.Share() != was {
		e.bend = bend{own: e.turn.Share(), shown: e.at.share}
	}
}

// Branch makes the present the end of the take: what came after it is forgotten. Checkpoints keep the take as it was.
func (e *Engine) Branch() {
	e.edits, e.end, e.final, e.axis = slices.Clip(e.edits[:e.made]), e.at, e.recipe, e.course
	e.bytes, e.behind = bytesOf(e.edits), false
}
