package app

import (
	"cmp"
	"time"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/brush"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/render"
)

// painter holds the tool, and turns the pointer into strokes.
type painter struct {
	editor  *editor
	brushes []*brush.Brush
	brush   *brush.Brush // nil while the left button moves the camera
	lent    string       // the overlay that came with the tool
	overlay string       // the one to return to

	stroke *stroke     // nil unless the button is down
	last   *brush.Path // where a straight line starts
}

// stroke is aimed at the ground as it was when the button went down. Else a hill would grow towards the camera.
type stroke struct {
	aim    sighting
	brush  brush.Brush
	path   *brush.Path // nil until the pointer meets the map
	at     fyne.Position
	onMap  bool
	ticked time.Time
}

func (p *painter) stroking() bool { return p.stroke != nil }

// take puts the tool down if b is nil. A mask's tool shows its mask while it is held.
func (p *painter) take(b *brush.Brush) {
	p.release()
	p.editor.viewport.change(func(view *render.View) {
		if p.lent == "" || p.lent != view.Overlay {
			p.overlay = view.Overlay
		}
		p.brush, p.lent = b, ""
		if b != nil {
			p.lent = b.Mask()
		}
		view.Overlay = cmp.Or(p.lent, p.overlay)
	})
	p.editor.workspace.tools.show()
}

func (p *painter) resize(factor float64) {
	if p.brush != nil {
		p.brush.Scale(factor)
		p.editor.workspace.tools.show()
	}
}

// held is the brush as those keys change it.
func (p *painter) held(keys fyne.KeyModifier) brush.Brush {
	if keys&fyne.KeyModifierShortcutDefault != 0 {
		return p.brush.Inverted()
	}
	return *p.brush
}

func (p *painter) press(at fyne.Position, keys fyne.KeyModifier) {
	aim, ok := p.editor.viewport.sighting()
	if !ok {
		return
	}
	s := &stroke{aim: aim, brush: p.held(keys), at: at, ticked: time.Now()}
	switch point, hit := aim.pick(at); {
	case hit && keys&fyne.KeyModifierShift != 0 && p.last != nil:
		s.path, s.onMap = brush.Line(s.brush, aim.ground(), p.last, point), true
	case hit:
		s.path, s.onMap = brush.Begin(s.brush, aim.ground(), point), true
	}
	p.stroke = s
	p.editor.viewport.pin()
	p.send()
}

func (p *painter) move(to fyne.Position) {
	s := p.stroke
	if s == nil {
		return
	}
	point, hit := s.aim.pick(to)
	switch {
	case hit && s.path == nil:
		s.path = brush.Begin(s.brush, s.aim.ground(), s.aim.edge(to, s.at))
	case hit && !s.onMap:
		s.path.JumpTo(s.aim.edge(to, s.at))
	case !hit && s.onMap:
		s.path.MoveTo(s.aim.edge(s.at, to))
	}
	s.at, s.onMap = to, hit
	if hit {
		s.path.MoveTo(point)
	}
}

// tick sends the new dabs as one part, however many events brought them.
func (p *painter) tick() {
	if p.editor.window.Canvas().Overlays().Top() != nil { // it would take the button's release
		p.release()
	}
	if s := p.stroke; s != nil {
		if s.onMap {
			s.path.Hold(time.Since(s.ticked))
		}
		if s.onMap && p.editor.workspace.wipe.covers(s.at) { // which would hide the stroke
			p.editor.doc.Compare(document.Nothing)
		}
		s.ticked = time.Now()
		p.send()
	}
}

func (p *painter) send() {
	if path := p.stroke.path; path != nil {
		for part := range path.Parts {
			p.editor.doc.Paint(part)
		}
	}
}

func (p *painter) release() {
	if p.stroke == nil {
		return
	}
	p.send()
	if p.stroke.path != nil {
		p.last = p.stroke.path
		p.editor.doc.EndGesture()
	}
	p.stroke = nil
	p.editor.viewport.redraw()
}
