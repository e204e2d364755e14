package viewport

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/gully/gully/app/internal/camera"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/render"
)

// Tool takes the left button from the camera while it is held.
type Tool interface {
	Press(at fyne.Position, keys fyne.KeyModifier)
	Move(to fyne.Position) // Move and Release may come without a Press
	Release()
	IsPressed() bool
	Resize(factor float64) // for the wheel with Ctrl
}

// drag is what a held button does.
type drag int

const (
	noDrag drag = iota
	turning
	panning
	usingTool
)

type pointer struct {
	at     fyne.Position
	inside bool
	button desktop.MouseButton
	drag   drag
	holder holder // that the drag began with, if it is usingTool

	travel   float32 // in points, since the button went down
	isPicked bool    // whether the picker has taken the latest press
}

// holder is a Tool or a Picker that has taken the left button.
type holder interface {
	Move(to fyne.Position)
	Release()
}

// clickTravel is how many points the pointer may stray in a click.
const clickTravel = 4

func (p pointer) isSteering() bool { return p.drag == turning || p.drag == panning }

// SetTool takes nil to give the left button back to the camera.
func (v *Viewport) SetTool(tool Tool) { v.tool = tool }

func (v *Viewport) isToolPressed() bool {
	return v.tool != nil && v.tool.IsPressed() || v.picker != nil && v.picker.IsPressed()
}

// Pointer is where the mouse last was. It does not hover while it moves the camera, or a dialog is open.
func (v *Viewport) Pointer() (at fyne.Position, hovers bool) {
	return v.pointer.at, v.pointer.inside && !v.pointer.isSteering() && !v.dialogs.HasDialog()
}

// MouseDown gives the left button to the tool, if one is held. The right button then turns the camera.
// Alt keeps the left button for the camera.
func (v *Viewport) MouseDown(event *desktop.MouseEvent) {
	p := &v.pointer
	if p.drag == usingTool && event.Button != p.button {
		return
	}
	v.endDrag()
	hasAlt := event.Modifier&fyne.KeyModifierAlt != 0
	turnButton := desktop.MouseButtonPrimary
	if !hasAlt && (v.tool != nil || v.picker != nil && v.picker.IsDrawing()) {
		turnButton = desktop.MouseButtonSecondary
	}
	p.at = event.Position
	p.button = event.Button
	p.travel = 0
	isForTool := p.button == desktop.MouseButtonPrimary && !hasAlt
	p.isPicked = isForTool && v.grab(event)
	switch {
	case p.isPicked:
		p.drag = usingTool
		p.holder = v.picker
	case isForTool && v.tool != nil:
		p.drag = usingTool
		p.holder = v.tool
		v.dialogs.AfterTyping(func() { v.tool.Press(event.Position, event.Modifier) })()
	case p.button == turnButton && !v.view.TopDown && event.Modifier&fyne.KeyModifierShift == 0:
		p.drag = turning
	default:
		p.drag = panning
	}
}

func (v *Viewport) movePointer(to fyne.Position) {
	by := fyne.NewDelta(to.X-v.pointer.at.X, to.Y-v.pointer.at.Y)
	v.pointer.at = to
	v.pointer.travel += max(by.DX, -by.DX, by.DY, -by.DY)
	switch v.pointer.drag {
	case turning:
		v.Change(func(view *render.View) { v.Camera.Turn(view, by) })
	case panning:
		v.Change(func(view *render.View) { v.Camera.Pan(view, v.lens(), by) })
	case usingTool:
		v.pointer.holder.Move(to)
	}
}

func (v *Viewport) endDrag() {
	ended := v.pointer.drag
	v.pointer.drag = noDrag
	switch ended {
	case usingTool:
		v.pointer.holder.Release()
		if v.pointer.isPicked { // an object may have grown out of the frame
			v.framing.pinned = nil
		}
	case turning, panning:
		v.refresh()
	}
}

func (v *Viewport) lens() camera.Lens {
	heights := v.doc.Shown().Snapshot.Heightmap()
	return camera.NewLens(v.Size(), heights.Width, heights.Height)
}

func (v *Viewport) MouseUp(event *desktop.MouseEvent) {
	if event.Button != v.pointer.button {
		return
	}
	isClick := v.pointer.isSteering() && v.pointer.travel <= clickTravel
	v.endDrag()
	if picker := v.activePicker(); isClick && picker != nil {
		picker.Click(v.pointer.at, event.Button)
	}
}

// MouseMoved also follows the right button, whose drags Fyne does not report, nor a release outside the viewport.
func (v *Viewport) MouseMoved(event *desktop.MouseEvent) {
	v.pointer.inside = true
	if event.Button&v.pointer.button == 0 {
		v.endDrag()
	}
	v.movePointer(event.Position)
}

func (v *Viewport) MouseIn(event *desktop.MouseEvent) { v.MouseMoved(event) }
func (v *Viewport) MouseOut()                         { v.pointer.inside = false }
func (v *Viewport) Dragged(event *fyne.DragEvent)     { v.movePointer(event.Position) }
func (v *Viewport) DragEnd()                          {}

func (v *Viewport) Cursor() desktop.Cursor {
	switch {
	case v.tool != nil:
		return desktop.CrosshairCursor
	case v.picker != nil:
		return v.picker.Cursor()
	}
	return desktop.DefaultCursor
}

// Scrolled zooms, or with Ctrl resizes the tool.
func (v *Viewport) Scrolled(event *fyne.ScrollEvent) {
	switch {
	case v.pointer.drag == usingTool:
	case v.tool != nil && look.HeldKeys()&fyne.KeyModifierShortcutDefault != 0:
		v.tool.Resize(math.Exp2(float64(event.Scrolled.DY) / camera.ScrollPerDoubling))
	default:
		v.Change(func(view *render.View) { v.Camera.Zoom(view, v.lens(), event.Scrolled.DY, event.Position) })
	}
}

func (v *Viewport) DoubleTapped(*fyne.PointEvent) {
	if v.tool == nil && !v.pointer.isPicked {
		v.ResetCamera()
	}
}
