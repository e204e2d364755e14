package dialog

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynedialog "fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/widget/look"
)

// Width is that of a plain dialog's content, in points.
const Width = 460

// Box is a dialog with the keys that Fyne's lack.
type Box struct {
	*fynedialog.CustomDialog
	Keys  map[fyne.KeyName]func() // while it is on top; Escape closes it unless that is replaced
	stack *Stack
}

// NewBox returns a dialog that shows after Open.
func (s *Stack) NewBox(title string, content fyne.CanvasObject) *Box {
	b := &Box{CustomDialog: fynedialog.NewCustomWithoutButtons(title, content, s.window), stack: s}
	b.Keys = map[fyne.KeyName]func(){fyne.KeyEscape: b.Hide}
	b.SetOnClosed(func() {
		if i := slices.Index(s.Boxes, b); i >= 0 {
			if i+1 < len(s.Boxes) {
				s.Boxes[i+1].Hide() // Fyne has taken it off the screen, without telling it
			}
			s.Boxes = s.Boxes[:i]
		}
	})
	return b
}

func (s *Stack) NewTextBox(title, text string) *Box { return s.NewBox(title, Paragraph(text)) }

// Open shows the dialog. Enter calls enter.
func (b *Box) Open(enter func(), buttons ...fyne.CanvasObject) {
	b.Keys[fyne.KeyReturn], b.Keys[fyne.KeyEnter] = enter, enter
	b.stack.Boxes = append(b.stack.Boxes, b)
	for i, button := range buttons {
		buttons[i] = look.Roomy(button)
	}
	b.SetButtons(buttons)
	b.Show()
}

// OpenWith shows the dialog with Cancel, and a main button that Enter stands for.
func (b *Box) OpenWith(accept *look.Button) { b.Open(accept.OnTapped, b.CancelButton(), accept) }

func (b *Box) CancelButton() *look.Button { return look.NewButton("Cancel", b.Hide) }

// Closing returns an action that closes the dialog first.
func (b *Box) Closing(action func()) func() {
	return func() {
		b.Hide()
		action()
	}
}

// IsOpen is false for nil.
func (b *Box) IsOpen() bool { return b != nil && slices.Contains(b.stack.Boxes, b) }

func (b *Box) IsOnTop() bool { return b.IsOpen() && b.stack.Boxes[len(b.stack.Boxes)-1] == b }

// Paragraph is laid out at once, so that a dialog can tell how tall it must be.
func Paragraph(text string) fyne.CanvasObject {
	label := widget.NewLabel(text)
	label.Wrapping = fyne.TextWrapWord
	label.Resize(fyne.NewSize(Width, label.MinSize().Height))
	return look.Wide(Width, label)
}

// FixedRoom gives changing text a width and a height in lines, so that the buttons below it stay put.
func FixedRoom(width, lines float32, text fyne.CanvasObject) fyne.CanvasObject {
	return container.NewGridWrap(fyne.NewSize(width, lines*theme.TextSize()), text)
}
