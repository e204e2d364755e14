package app

import (
	"slices"

	"github.com/gully/gully/app/internal/brush"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/relief"
)

// blockOut starts anew on a plain, with a brush for mountains in hand.
func (p *projects) blockOut() {
	e := p.editor
	p.startAnew(func() {
		e.doc.ClearToPlain()
		painter := e.workspace.painter
		raise := painter.brushes[slices.IndexFunc(painter.brushes, func(b *brush.Brush) bool { return b.Tool == "raise" })]
		raise.Radius, raise.Strength, raise.Falloff, raise.Rugged = 0.25, 0.5, 1, 0.7
		painter.take(raise)
	})
}

// headroom is the height that the camera leaves room for above a plain, so that it need not move as mountains are raised.
func headroom(state *document.State) float64 {
	if !document.IsPlain(state.Recipe) {
		return state.High
	}
	return max(state.High, state.Values["terrain.height_max"])
}

// paletteFor keeps snow off a plain that has no mountains yet: a palette spans whatever heights there are.
func paletteFor(state *document.State, palette string) string {
	if !document.IsPlain(state.Recipe) || relief.Materials(palette)[3] != "snow" {
		return palette
	}
	if low, top := state.Snapshot.Range(); top-low < (headroom(state)-low)/10 {
		return "hills"
	}
	return palette
}
