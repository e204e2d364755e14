package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// SetVisible repaints only if that is a change.
func SetVisible(object fyne.CanvasObject, visible bool) {
	switch {
	case visible == object.Visible():
	case visible:
		object.Show()
	default:
		object.Hide()
	}
}

// SetEnabled repaints only if that is a change.
func SetEnabled(object fyne.Disableable, enabled bool) {
	switch {
	case enabled != object.Disabled():
	case enabled:
		object.Enable()
	default:
		object.Disable()
	}
}

// Reflow lays an object out twice, as wrapped text knows its height only once it has its width.
func Reflow(object fyne.CanvasObject) {
	object.Refresh()
	object.Refresh()
}

// ScrollTo scrolls as little as brings a card into view, or its top if it is too tall.
func ScrollTo(scroll *container.Scroll, card fyne.CanvasObject) {
	const margin = 4
	top, _ := depthIn(scroll.Content, card)
	offset := max(scroll.Offset.Y, top+card.Size().Height+margin-scroll.Size().Height)
	scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(offset, top-margin))))
}

// depthIn returns how far an object lies below the top of a container, if it is in there.
// The driver can tell only once the object has been painted.
func depthIn(parent, object fyne.CanvasObject) (depth float32, found bool) {
	if box, ok := parent.(*fyne.Container); ok && parent != object {
		for _, child := range box.Objects {
			if depth, found := depthIn(child, object); found {
				return depth + child.Position().Y, true
			}
		}
	}
	return 0, parent == object
}
