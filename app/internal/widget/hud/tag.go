package hud

import (
	"image/color"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"github.com/gully/gully/app/internal/widget/look"
)

const (
	textSize = 12
	margin   = 6 // between a part and the viewport's edge

	padX, padY = 7, 3 // around a tag's text
)

var (
	ink      = color.NRGBA{0xea, 0xea, 0xea, 0xff}
	quietInk = color.NRGBA{0xa8, 0xae, 0xb8, 0xff}
	tagBack  = color.NRGBA{0x16, 0x18, 0x1b, 0xb0}
	tipBack  = color.NRGBA{0x0e, 0x0f, 0x12, 0xff}
)

// Loose holds objects that place themselves.
func Loose(objects ...fyne.CanvasObject) *fyne.Container {
	return look.Placed(func(fyne.Size) {}, objects...)
}

// tag is text on a dark background that fits it. Lines after the first are quieter.
type tag struct {
	*fyne.Container
	back *canvas.Rectangle
	text string
}

func newTag(back color.Color) *tag {
	t := &tag{back: &canvas.Rectangle{FillColor: back, CornerRadius: 4}}
	t.Container = Loose(t.back)
	t.Hidden = true
	return t
}

// set hides the tag if the text is "".
func (t *tag) set(text string) {
	if text == t.text {
		return
	}
	t.text = text
	t.Hidden = text == ""
	t.Objects = t.Objects[:1]
	size := fyne.NewSize(0, padY)
	colour := ink
	for line := range strings.Lines(text) {
		words := &canvas.Text{Text: strings.TrimSuffix(line, "\n"), Color: colour, TextSize: textSize}
		words.Resize(words.MinSize())
		words.Move(fyne.NewPos(padX, size.Height))
		size = fyne.NewSize(max(size.Width, words.Size().Width), size.Height+words.Size().Height)
		colour = quietInk
		t.Objects = append(t.Objects, words)
	}
	t.back.Resize(size.AddWidthHeight(2*padX, padY))
	t.Resize(t.back.Size())
	repaint()
}

// repaint asks for a frame of the window. Fyne cannot tell the window of an object that has never been painted.
func repaint() {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		window.Canvas().Refresh(nothing)
	}
}

var nothing = &canvas.Rectangle{}
