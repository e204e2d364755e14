package app

import (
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

func (e *editor) showError(err error) {
	dialog.ShowCustom("That did not work", "OK", paragraph(err.Error()+"."), e.window)
}

func (e *editor) confirm(verb, question string, then func()) {
	dialog.ShowCustomConfirm(verb, verb, "Cancel", paragraph(question), func(yes bool) {
		if yes {
			then()
		}
	}, e.window)
}

// prompt asks for one value, which entry's validator must accept.
func (e *editor) prompt(title, about, label string, entry *widget.Entry, verb string, then func()) {
	form := widget.NewForm(widget.NewFormItem(label, entry))
	box := dialog.NewCustomWithoutButtons(title, container.NewVBox(paragraph(about), form), e.window)
	accept := func() {
		if entry.Validate() == nil {
			box.Hide()
			then()
		}
	}
	entry.OnSubmitted = func(string) { accept() }
	box.SetButtons([]fyne.CanvasObject{widget.NewButton("Cancel", box.Hide), &widget.Button{Text: verb, Importance: widget.HighImportance, OnTapped: accept}})
	box.Show()
	e.window.Canvas().Focus(entry)
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}
