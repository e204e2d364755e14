// Package dialog shows dialogs and menus over the window. Each of the editor's dialogs is a package below it.
package dialog

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/widget/control"
)

// Stack is the open dialogs of a window, and the notices that wait for them to close.
type Stack struct {
	Boxes   []*Box   // the open ones, from the bottom up
	Notices []Notice // the first may be in sight
	window  fyne.Window
}

func NewStack(window fyne.Window) *Stack { return &Stack{window: window} }

func (s *Stack) Canvas() fyne.Canvas { return s.window.Canvas() }

func (s *Stack) HasDialog() bool { return len(s.Boxes) > 0 }

// HasOverlay reports whether a dialog or a menu is open.
func (s *Stack) HasOverlay() bool { return s.Canvas().Overlays().Top() != nil }

// AfterTyping makes an action commit a half-typed value first, as Fyne's buttons and menus leave the focus where it is.
// The action is dropped while a dialog is open, as Fyne's shortcuts reach past it.
func (s *Stack) AfterTyping(action func()) func() {
	return func() {
		if !s.HasDialog() {
			control.Commit(s.Canvas())
			action()
		}
	}
}

// TypedKey gives a key to the dialog or menu on top, and reports whether there is one.
func (s *Stack) TypedKey(event *fyne.KeyEvent) bool {
	top := s.Canvas().Overlays().Top()
	if top != nil && !s.runKey(event.Name) && event.Name == fyne.KeyEscape {
		top.Hide()
	}
	return top != nil
}

// runKey reports whether the top dialog has had an action for the key.
func (s *Stack) runKey(key fyne.KeyName) bool {
	if !s.HasDialog() {
		return false
	}
	action, found := s.Boxes[len(s.Boxes)-1].Keys[key]
	if found {
		action()
	}
	return found
}

// MenuAt shows a menu below a button, or above one in the lower half of the window.
func (s *Stack) MenuAt(button fyne.CanvasObject, items []*fyne.MenuItem) {
	popUp := widget.NewPopUpMenu(fyne.NewMenu("", items...), s.Canvas())
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(button)
	if at.Y < s.Canvas().Size().Height/2 {
		at.Y += button.Size().Height + 2
	} else {
		at.Y = max(0, at.Y-popUp.MinSize().Height-2)
	}
	popUp.ShowAtPosition(at)
}
