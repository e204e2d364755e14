package sim

import (
	"fmt"
	"slices"

	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/terrain"
)

// emptyMeans is what follows from each mask being black everywhere.
var emptyMeans = [mask.Count]string{
	mask.Lock: "nothing is locked", mask.Rain: "no rain falls", mask.Hardness: "no rock is harder", mask.Uplift: "nothing rises",
}

// emptyMaskNotes names the masks that have an image or a rule, and come out black everywhere.
func (e *Engine) emptyMaskNotes() (notes []string) {
	for kind, source := range e.origin.maskSources() {
		if !source.IsOn() || !e.isEmpty(kind, source) {
			continue
		}
		cause := "its image is black all over the map"
		switch {
		case source.Values["invert"] == 1:
			cause = "it is white everywhere before it is inverted"
		case source.HasRules() && source.Image != nil:
			cause = "no ground under the white of its image is within its limits"
		case source.HasRules():
			cause = "no ground is within its limits"
		}
		notes = append(notes, fmt.Sprintf("the %s mask is empty, so %s: %s", mask.Kinds[kind].Name, emptyMeans[kind], cause))
	}
	return notes
}

func (e *Engine) isEmpty(kind int, source mask.Source) bool {
	mayFill := func(change *edit) bool {
		return !change.isValue() && (change.stroke.mask() == kind || source.HasRules() && change.stroke.movesGround())
	}
	if slices.ContainsFunc(e.edits[e.made:], mayFill) || hasWhite(&e.ground.State, kind) {
		return false
	}
	// A coarse level can be too coarse for a thin line, so the last one decides.
	if source.HasRules() {
		e.paintBoth()
	}
	var h sheet
	h.update(kind, source, e.origin.forMasks(e.last, e.machine.Pool), e.strokes())
	return slices.Max(h.white)*terrain.White < 0.5
}

// hasWhite reports whether any cell of a running terrain has some of a mask, which saves working the mask out again.
func hasWhite(state *terrain.State, kind int) bool {
	if state.Masks == nil || state.Masks.Levels == nil {
		return false
	}
	for y := range state.Rows {
		for _, l := range state.Masks.Levels[state.Index(0, y):][:state.Columns] {
			if [mask.Count]uint8{mask.Lock: terrain.White - l.Freedom, mask.Rain: l.Rain, mask.Hardness: l.Hardness, mask.Uplift: l.Uplift}[kind] > 0 {
				return true
			}
		}
	}
	return false
}
