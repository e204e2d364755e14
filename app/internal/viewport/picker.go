package viewport

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Picker shares the left button with the camera while no Tool is held: it takes those presses that hit something.
type Picker interface {
	// Grab reports whether it takes a press. If so, Move and Release follow.
	Grab(at fyne.Position, keys fyne.KeyModifier) bool
	Move(to fyne.Position)
	Release()
	IsPressed() bool
	// Click is for a button that it has not taken, and that has come up where it went down.
	Click(at fyne.Position, button desktop.MouseButton)
	// IsDrawing reports whether it takes every press, as a Tool does.
	IsDrawing() bool
	Cursor() desktop.Cursor
}

// SetPicker takes nil to leave the left button to the camera.
func (v *Viewport) SetPicker(picker Picker) { v.picker = picker }

// HasTool reports whether a Tool is held, so that the Picker gets nothing.
func (v *Viewport) HasTool() bool { return v.tool != nil }

// activePicker may be nil.
func (v *Viewport) activePicker() Picker {
	if v.tool != nil {
		return nil
	}
	return v.picker
}

// grab offers the picker a press of the left button.
func (v *Viewport) grab(event *desktop.MouseEvent) (taken bool) {
	if picker := v.activePicker(); picker != nil {
		v.dialogs.AfterTyping(func() { taken = picker.Grab(event.Position, event.Modifier) })()
	}
	return taken
}
