// Package hud has what lies over the viewport: tools, tips, the brush's ring, the wipe's divider and the gauges.
//
// Its parts move and change their text without refreshing a container, which would upload the frame below them again.
package hud

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/widget/look"
)

// Button explains itself while the pointer is on it.
type Button struct {
	look.Button
	Tip      string
	tips     *Tips
	iconName string // if it is one of the embedded ones
}

func (t *Tips) NewButton(text string, icon fyne.Resource, tip string, tapped func()) *Button {
	b := &Button{Tip: tip, tips: t}
	b.Text, b.Icon = text, icon
	b.OnTapped = func() {
		t.Withdraw()
		tapped()
	}
	b.ExtendBaseWidget(b)
	return b
}

func (b *Button) MouseIn(event *desktop.MouseEvent) {
	b.Button.MouseIn(event)
	b.tips.Explain(b, b.Size().Width/2, b.Tip)
}

func (b *Button) MouseOut() {
	b.Button.MouseOut()
	b.tips.Withdraw()
}

var plateColour = color.NRGBA{0x1c, 0x1e, 0x23, 0xe8}

// plate keeps the mouse from the viewport below it.
type plate struct{ widget.BaseWidget }

// Plate sets controls on a dark background.
func Plate(content fyne.CanvasObject) *fyne.Container {
	p := &plate{}
	p.ExtendBaseWidget(p)
	return container.NewStack(p, look.Padded(2, 2, 2, 2, content))
}

func (*plate) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(&canvas.Rectangle{FillColor: plateColour, CornerRadius: 5})
}

func (*plate) Cursor() desktop.Cursor         { return desktop.DefaultCursor }
func (*plate) Tapped(*fyne.PointEvent)        {}
func (*plate) Dragged(*fyne.DragEvent)        {}
func (*plate) DragEnd()                       {}
func (*plate) MouseIn(*desktop.MouseEvent)    {}
func (*plate) MouseMoved(*desktop.MouseEvent) {}
func (*plate) MouseOut()                      {}
