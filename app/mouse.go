package app

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/gully/gully/render"
)

// drag is what a held button does in the viewport.
type drag int

const (
	noDrag drag = iota
	orbiting
	panning
	painting
)

// mouse is the pointer in the viewport.
type mouse struct {
	at     fyne.Position
	inside bool
	button desktop.MouseButton
	drag   drag
}

func (m *mouse) steering() bool { return m.drag == orbiting || m.drag == panning }

func heldKeys() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return 0
}

// MouseDown gives the left button to the tool, if one is held. The right button then does what the left did.
func (v *viewport) MouseDown(event *desktop.MouseEvent) {
	if v.drag == painting && event.Button != v.button {
		return
	}
	v.release()
	painter, orbiter := v.editor.workspace.painter, desktop.MouseButtonPrimary
	if painter.brush != nil && event.Modifier&fyne.KeyModifierAlt == 0 {
		orbiter = desktop.MouseButtonSecondary
	}
	switch v.at, v.button = event.Position, event.Button; {
	case v.button == desktop.MouseButtonPrimary && v.button != orbiter:
		v.drag = painting
		v.editor.afterTyping(func() { painter.press(event.Position, event.Modifier) })()
	case v.button == orbiter && !v.view.TopDown && event.Modifier&fyne.KeyModifierShift == 0:
		v.drag = orbiting
	default:
		v.drag = panning
	}
}

func (v *viewport) move(to fyne.Position) {
	by := fyne.NewDelta(to.X-v.at.X, to.Y-v.at.Y)
	v.at = to
	switch v.drag {
	case orbiting:
		v.change(func(view *render.View) { orbit(view, by) })
	case panning:
		v.change(func(view *render.View) { v.lens().pan(view, by) })
	case painting:
		v.editor.workspace.painter.move(to)
	case noDrag:
	}
}

func (v *viewport) release() {
	ended := v.drag
	v.drag = noDrag
	switch ended {
	case painting:
		v.editor.workspace.painter.release()
	case orbiting, panning:
		v.change(func(*render.View) {})
	case noDrag:
	}
}

func (v *viewport) MouseUp(event *desktop.MouseEvent) {
	if event.Button == v.button {
		v.release()
	}
}

func (v *viewport) Dragged(event *fyne.DragEvent) { v.move(event.Position) }

func (v *viewport) DragEnd() {}

func (v *viewport) MouseIn(event *desktop.MouseEvent) { v.MouseMoved(event) }

// MouseMoved also follows the right button, whose drags Fyne does not report, nor a release outside the viewport.
func (v *viewport) MouseMoved(event *desktop.MouseEvent) {
	v.inside = true
	if event.Button&v.button == 0 {
		v.release()
	}
	v.move(event.Position)
}

func (v *viewport) MouseOut() { v.inside = false }

func (v *viewport) Cursor() desktop.Cursor {
	if v.editor.workspace.painter.brush != nil {
		return desktop.CrosshairCursor
	}
	return desktop.DefaultCursor
}

func (v *viewport) Scrolled(event *fyne.ScrollEvent) {
	switch painter := v.editor.workspace.painter; {
	case v.drag == painting:
	case painter.brush != nil && heldKeys()&fyne.KeyModifierShortcutDefault != 0:
		painter.resize(math.Exp2(float64(event.Scrolled.DY) / scrollPerDoubling))
	default:
		v.change(func(view *render.View) { v.lens().zoom(view, event.Scrolled.DY, event.Position) })
	}
}

func (v *viewport) DoubleTapped(*fyne.PointEvent) {
	if v.editor.workspace.painter.brush == nil {
		v.resetCamera()
	}
}
