package sim

import (
	"fmt"
	"slices"

	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// Notes say what had to be assumed about the ground of the present take, and what will not work on it.
// They end with [Engine.Fallback] and [Engine.WhySlow], where those say anything.
func (e *Engine) Notes() (notes []string) {
	if e.ground == nil {
		return nil
	}
	o := e.origin
	g, span := o.ground, e.last.Range()
	notes = slices.Concat(g.notes, e.maskNotes())
	switch {
	case slices.ContainsFunc(e.edits, func(change *edit) bool { return !change.isValue() }): // which may have mended any of these
	case span.High <= g.sea():
		notes = append(notes, fmt.Sprintf("the sea covers all the terrain, so nothing can erode; set it below %.6g m", span.High))
	case span.Low == span.High && !e.course.uplifts():
		notes = append(notes, "the terrain is flat, so nothing runs downhill and erosion cannot change it")
	case !e.ground.Leaks() && span.Low > g.sea() && e.course.uplifts():
		notes = append(notes, "without open or fixed edges or a sea, uplift raises all the ground alike and builds no relief")
	case g.edges() == terrain.Closed && span.Low > g.sea() && len(o.sizes) > 1:
		notes = append(notes, "nothing leaves by closed edges, so all that is worn away fills the valleys; use open or fixed edges to keep them")
	}
	return slices.DeleteFunc(append(notes, e.fallback, e.WhySlow()), func(note string) bool { return note == "" })
}

// maskNotes says where the masks cannot do what the recipe asks.
func (e *Engine) maskNotes() (notes []string) {
	recipe, start := e.recipe, e.origin.ground
	notes = e.emptyMaskNotes()
	hasImage := slices.ContainsFunc(e.origin.masks, func(m Mask) bool { return fold(m.Name) == mask.Kinds[mask.Uplift].Name })
	if (hasImage || !recipe.sections[firstMask+mask.Uplift].isDefault()) && !e.course.uplifts() {
		notes = append(notes, e.upliftNote())
	}
	if strata := recipe.sections[strataSection].values; strata["contrast"] > 0 && strata["tilt"] > 0 && start.edges() == terrain.Wrap {
		notes = append(notes, "tilted strata cannot wrap, so they are level; use their warp, or other edges")
	}
	return notes
}

func (e *Engine) upliftNote() string {
	example := "a stage of rivers or hillslope"
	for _, m := range slices.Backward(e.course[0].members()) {
		if _, ok := m.values[process.Uplift.Key]; ok && m.cost > 0 {
			example = m.name
		}
	}
	return fmt.Sprintf("the uplift mask does nothing, as no stage has any uplift; give %s an uplift such as 0.005", example)
}

// WhyIdle says why a tool's strokes can have no effect under the present recipe, and what to change. Otherwise it is "".
func (e *Engine) WhyIdle(tool string) string {
	if e.ground == nil {
		return ""
	}
	// lacking names the processes that pass a test, if none of them runs.
	lacking := func(test func(p *process.Process) bool) string {
		if slices.ContainsFunc(e.course, func(l level) bool {
			return slices.ContainsFunc(l.members(), func(m member) bool { return m.cost > 0 && test(m.process) })
		}) {
			return ""
		}
		return processesThat(test)
	}
	switch tool {
	case "uplift":
		if !e.course.uplifts() {
			return e.upliftNote()
		}
	case springTool:
		if names := lacking(func(p *process.Process) bool { return p.TakesSprings }); names != "" {
			return "springs do nothing, as no stage takes their water; add a stage of " + names
		}
	case "rain":
		if names := lacking(func(p *process.Process) bool { return !p.Dry }); names != "" {
			return "the rain mask does nothing, as no stage has any rain; add a stage of " + names
		}
	}
	return ""
}
