package hud

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Tips is a layer that shows one explanation at a time.
type Tips struct {
	*fyne.Container
	tag         *tag
	iconButtons []*Button
	density     float64
}

// NewTips returns an empty layer, to stack over the objects that it explains.
func NewTips() *Tips {
	t := &Tips{tag: newTag(tipBack), density: 1}
	t.tag.back.StrokeColor, t.tag.back.StrokeWidth = theme.Color(theme.ColorNameSeparator), 1
	t.Container = Loose(t.tag.Container)
	return t
}

// Explain shows text above an object, x from its left; or beside one at the left edge, or below one at the top.
func (t *Tips) Explain(object fyne.CanvasObject, x float32, text string) {
	t.tag.set(text)
	driver := fyne.CurrentApp().Driver()
	corner := driver.AbsolutePositionForObject(object).Subtract(driver.AbsolutePositionForObject(t.Container))
	size := t.tag.Size()
	at := corner.AddXY(x-size.Width/2, -size.Height-margin)
	switch {
	case corner.X+object.Size().Width < 9*margin:
		at = corner.AddXY(object.Size().Width+margin, (object.Size().Height-size.Height)/2)
	case at.Y < 0:
		at.Y = corner.Y + object.Size().Height + margin
	}
	t.tag.Move(fyne.NewPos(max(min(at.X, t.Size().Width-size.Width-margin), margin), at.Y))
}

func (t *Tips) Withdraw() { t.tag.set("") }
