package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Banner is a strip of text that takes up no room while it has none.
type Banner struct {
	*fyne.Container
	label *widget.Label
}

func NewWarning() *Banner {
	return newBanner(theme.NewWarningThemedResource(theme.WarningIcon()), color.NRGBA{0x4d, 0x3a, 0x14, 0xff})
}

func NewNote() *Banner { return newBanner(theme.InfoIcon(), cardColour) }

func newBanner(icon fyne.Resource, back color.Color) *Banner {
	b := &Banner{label: &widget.Label{Wrapping: fyne.TextWrapWord}}
	sign := Padded(0, 0, 8, 0, widget.NewIcon(icon))
	row := Row(sign, MaxLines(5, b.label), nil)
	b.Container = container.NewStack(&canvas.Rectangle{FillColor: back, CornerRadius: 4}, row)
	b.Hide()
	return b
}

func (b *Banner) Set(text string) {
	if text != b.label.Text {
		b.Hidden = text == ""
		b.label.SetText(text)
	}
}
