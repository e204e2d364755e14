package dialog

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/widget/look"
)

// Entry is a field that leaves Enter and Escape to its dialog. Its text is selected when it gets the focus.
type Entry struct {
	widget.Entry
	stack     *Stack
	keepCaret bool // whether it was left by other means than Tab, as for another window
}

func (s *Stack) NewEntry() *Entry {
	e := &Entry{stack: s}
	e.ExtendBaseWidget(e)
	return e
}

func (e *Entry) FocusGained() {
	e.Entry.FocusGained()
	if !e.keepCaret {
		e.TypedShortcut(&fyne.ShortcutSelectAll{})
	}
	e.keepCaret = true
}

func (e *Entry) TappedSecondary(event *fyne.PointEvent) {
	if look.CanvasOf(e) != nil {
		e.Entry.TappedSecondary(event)
	}
}

func (e *Entry) KeyDown(event *fyne.KeyEvent) {
	e.Entry.KeyDown(event)
	e.keepCaret = event.Name != fyne.KeyTab
}

func (e *Entry) TypedKey(event *fyne.KeyEvent) {
	if !e.stack.runKey(event.Name) {
		e.Entry.TypedKey(event)
	}
}

// Check is a box that Space toggles, and that leaves all other keys to its dialog.
type Check struct{ widget.Check }

func NewCheck(text string, checked bool, changed func()) *Check {
	c := &Check{}
	c.Text = text
	c.Checked = checked
	c.OnChanged = func(bool) { changed() }
	c.ExtendBaseWidget(c)
	return c
}

func (*Check) TypedKey(event *fyne.KeyEvent) { look.PassKey(event) }
