package look

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Button is pressed by Space or Enter, and leaves all other keys to the window. Fyne's own would swallow them.
type Button struct {
	widget.Button
	focused bool
}

func NewButton(text string, tapped func()) *Button { return NewIconButton(text, nil, tapped) }

// NewIconButton returns one with an icon before its text, which may be "".
func NewIconButton(text string, icon fyne.Resource, tapped func()) *Button {
	b := &Button{Button: widget.Button{Text: text, Icon: icon, OnTapped: tapped}}
	b.ExtendBaseWidget(b)
	return b
}

// NewQuietButton returns one without a background.
func NewQuietButton(text string, icon fyne.Resource, tapped func()) *Button {
	b := NewIconButton(text, icon, tapped)
	b.Importance = widget.LowImportance
	return b
}

// NewMainButton returns one that stands out. In a dialog it is the one that Enter stands for.
func NewMainButton(text string, tapped func()) *Button {
	b := NewButton(text, tapped)
	b.Importance = widget.HighImportance
	return b
}

// Set changes the looks, and repaints only if the text or the importance differs.
func (b *Button) Set(text string, icon fyne.Resource, importance widget.Importance) {
	if b.Text != text || b.Importance != importance {
		b.Text, b.Icon, b.Importance = text, icon, importance
		b.Refresh()
	}
}

func (b *Button) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		b.Tapped(nil)
	default:
		PassKey(event)
	}
}

func (b *Button) FocusGained() {
	b.focused = true
	b.Button.FocusGained()
}

func (b *Button) FocusLost() {
	b.focused = false
	b.Button.FocusLost()
}

func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	ring := &canvas.Rectangle{StrokeColor: theme.Color(theme.ColorNameForeground), StrokeWidth: 2}
	ring.CornerRadius = theme.InputRadiusSize()
	return ringed{b.Button.CreateRenderer(), b, ring}
}

// ringed outlines a button that has the focus. Fyne only tints it, in the colour that a main button has already.
type ringed struct {
	fyne.WidgetRenderer
	button *Button
	ring   *canvas.Rectangle
}

func (r ringed) Layout(size fyne.Size) {
	r.WidgetRenderer.Layout(size)
	r.ring.Resize(size)
}

func (r ringed) Objects() []fyne.CanvasObject {
	if r.button.focused {
		return append(slices.Clip(r.WidgetRenderer.Objects()), r.ring)
	}
	return r.WidgetRenderer.Objects()
}
