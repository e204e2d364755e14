package app

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
)

// afterTyping makes an action take a half-typed value first. Fyne's buttons and menus leave the focus where it is.
// Its shortcuts also reach past a dialog, so the action is dropped while one is open.
func (e *editor) afterTyping(action func()) func() {
	return func() {
		if e.promptKeys == nil {
			control.Commit(e.window.Canvas())
			action()
		}
	}
}

func setVisible(object fyne.CanvasObject, visible bool) {
	switch {
	case visible == object.Visible():
	case visible:
		object.Show()
	default:
		object.Hide()
	}
}

// relayOut takes two passes, as wrapped text knows its height only once it has its width.
func relayOut(object fyne.CanvasObject) {
	for range 2 {
		object.Refresh()
	}
}

// reveal scrolls as little as brings a card into view, or its top if it is too tall.
func reveal(scroll *container.Scroll, card fyne.CanvasObject) {
	const margin = 4
	top, _ := look.Below(scroll.Content, card)
	offset := max(scroll.Offset.Y, top+card.Size().Height+margin-scroll.Size().Height)
	scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(offset, top-margin))))
}

func dress(button *look.Button, text string, icon fyne.Resource, importance widget.Importance) {
	if button.Text != text || button.Importance != importance {
		button.Text, button.Icon, button.Importance = text, icon, importance
		button.Refresh()
	}
}

func enable(button fyne.Disableable, on bool) {
	switch {
	case on != button.Disabled():
	case on:
		button.Enable()
	default:
		button.Disable()
	}
}
