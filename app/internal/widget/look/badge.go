package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

var quietBadge, boldBadge = color.NRGBA{0x16, 0x18, 0x1b, 0xb0}, color.NRGBA{0x1f, 0x6e, 0x3c, 0xff}

// Badge is a label in the top left corner of whatever it is stacked on.
type Badge struct {
	fyne.CanvasObject
	back  *canvas.Rectangle
	label *widget.Label
}

func NewBadge() *Badge {
	b := &Badge{back: &canvas.Rectangle{CornerRadius: 4}, label: widget.NewLabel("")}
	b.CanvasObject = Inset(container.NewVBox(container.NewHBox(container.NewStack(b.back, b.label))))
	return b
}

func (b *Badge) Set(text string, bold bool) {
	if text == b.label.Text {
		return
	}
	b.label.Text = text
	b.back.FillColor = quietBadge
	if bold {
		b.back.FillColor = boldBadge
	}
	b.Refresh()
}
