package app

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/look"
)

const promptWidth = 460

// paragraph is laid out at once, so that a dialog can tell how tall it must be.
func paragraph(text string) fyne.CanvasObject {
	label := widget.NewLabel(text)
	label.Wrapping = fyne.TextWrapWord
	label.Resize(fyne.NewSize(promptWidth, label.MinSize().Height))
	return look.Wide(promptWidth, label)
}

func (e *editor) newPrompt(title string, content fyne.CanvasObject) *dialog.CustomDialog {
	return dialog.NewCustomWithoutButtons(title, content, e.window)
}

// closing returns an action that closes its dialog first.
func closing(box *dialog.CustomDialog, action func()) func() {
	return func() {
		box.Hide()
		action()
	}
}

// showPrompt gives a dialog the keys that Fyne's lack: Enter calls enter, and Escape closes it.
func (e *editor) showPrompt(box *dialog.CustomDialog, enter func(), buttons ...fyne.CanvasObject) {
	below := e.promptKeys
	e.promptKeys = map[fyne.KeyName]func(){fyne.KeyReturn: enter, fyne.KeyEnter: enter, fyne.KeyEscape: box.Hide}
	e.prompts = append(e.prompts, box)
	box.SetOnClosed(func() {
		if i := slices.Index(e.prompts, box); i >= 0 {
			if i+1 < len(e.prompts) {
				e.prompts[i+1].Hide() // Fyne has taken it off the screen, without telling it
			}
			e.prompts, e.promptKeys = e.prompts[:i], below
		}
	})
	for i, button := range buttons {
		buttons[i] = look.Roomy(button)
	}
	box.SetButtons(buttons)
	box.Show()
}

// promptEntry is a field that leaves Enter and Escape to its dialog. Its text is selected when it gets the focus.
type promptEntry struct {
	widget.Entry
	editor      *editor
	interrupted bool // whether it was left by other means than Tab, as for another window: the caret then stays
}

func (p *promptEntry) FocusGained() {
	p.Entry.FocusGained()
	if !p.interrupted {
		p.TypedShortcut(&fyne.ShortcutSelectAll{})
	}
	p.interrupted = true
}

func (p *promptEntry) TappedSecondary(event *fyne.PointEvent) {
	if look.IsPainted(p) {
		p.Entry.TappedSecondary(event)
	}
}

func (p *promptEntry) KeyDown(event *fyne.KeyEvent) {
	p.Entry.KeyDown(event)
	p.interrupted = event.Name != fyne.KeyTab
}

func (p *promptEntry) TypedKey(event *fyne.KeyEvent) {
	if action := p.editor.promptKeys[event.Name]; action != nil {
		action()
	} else {
		p.Entry.TypedKey(event)
	}
}

func (e *editor) newPromptEntry() *promptEntry {
	entry := &promptEntry{editor: e}
	entry.ExtendBaseWidget(entry)
	return entry
}

// promptCheck is a box that Space toggles, and that leaves all other keys to its dialog.
type promptCheck struct{ widget.Check }

func (*promptCheck) TypedKey(event *fyne.KeyEvent) { look.PassKey(event) }

func newPromptCheck(text string, checked bool, changed func()) *promptCheck {
	box := &promptCheck{}
	box.Text, box.Checked, box.OnChanged = text, checked, func(bool) { changed() }
	box.ExtendBaseWidget(box)
	return box
}

// confirm asks before something is lost, so Enter declines.
func (e *editor) confirm(verb, question string, then func()) *dialog.CustomDialog {
	box := e.newPrompt(verb, paragraph(question))
	e.showPrompt(box, box.Hide, look.NewMainButton("Cancel", box.Hide), look.NewButton(verb, closing(box, then)))
	return box
}

// prompt asks for one value, which entry's validator must accept.
func (e *editor) prompt(title, about, label string, entry *promptEntry, verb string, then func()) {
	form := widget.NewForm(widget.NewFormItem(label, entry))
	box := e.newPrompt(title, container.NewVBox(paragraph(about), form))
	accept := func() {
		if entry.Validate() == nil {
			box.Hide()
			then()
		}
	}
	e.showPrompt(box, accept, look.NewButton("Cancel", box.Hide), look.NewMainButton(verb, accept))
	e.window.Canvas().Focus(entry)
}
