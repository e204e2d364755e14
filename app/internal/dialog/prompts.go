package dialog

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/widget/look"
)

// Inform shows a text at once, over any dialog. More buttons go before OK.
func (s *Stack) Inform(title, text string, more ...fyne.CanvasObject) {
	box := s.NewTextBox(title, text)
	box.Open(box.Hide, append(more, look.NewMainButton("OK", box.Hide))...)
}

// Confirm asks before something is lost, so Enter declines.
func (s *Stack) Confirm(verb, question string, then func()) *Box {
	box := s.NewTextBox(verb, question)
	box.Open(box.Hide, look.NewMainButton("Cancel", box.Hide), look.NewButton(verb, box.Closing(then)))
	return box
}

// AskName asks for a name that the entry's validator accepts, and for any more fields. verb is on the main button.
func (s *Stack) AskName(title, about, verb string, name *Entry, then func(name string), more ...*widget.FormItem) {
	form := widget.NewForm(append([]*widget.FormItem{widget.NewFormItem("Name", name)}, more...)...)
	box := s.NewBox(title, container.NewVBox(Paragraph(about), form))
	box.OpenWith(look.NewMainButton(verb, func() {
		if name.Validate() == nil {
			box.Hide()
			then(strings.TrimSpace(name.Text))
		}
	}))
	s.Canvas().Focus(name)
}
