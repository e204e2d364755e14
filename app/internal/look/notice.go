package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Notice is a strip of text that takes up no room while it has none.
type Notice struct {
	*fyne.Container
	label *widget.Label
}

// NewWarning returns a notice that catches the eye.
func NewWarning() *Notice {
	return newNotice(theme.NewWarningThemedResource(theme.WarningIcon()), color.NRGBA{0x4d, 0x3a, 0x14, 0xff})
}

// NewNote returns a quiet notice.
func NewNote() *Notice { return newNotice(theme.InfoIcon(), cardColour) }

func newNotice(icon fyne.Resource, back color.Color) *Notice {
	n := &Notice{label: &widget.Label{Wrapping: fyne.TextWrapWord}}
	sign := container.New(layout.NewCustomPaddedLayout(0, 0, 8, 0), widget.NewIcon(icon))
	n.Container = container.NewStack(&canvas.Rectangle{FillColor: back, CornerRadius: 4}, container.NewBorder(nil, nil, sign, nil, Low(5, n.label)))
	n.Hide()
	return n
}

// Text is what the notice says.
func (n *Notice) Text() string { return n.label.Text }

// Set changes the text.
func (n *Notice) Set(text string) {
	if text != n.label.Text {
		n.Hidden = text == ""
		n.label.SetText(text)
	}
}
