package app

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/look"
)

// offer is an item of a menu, with the explanation that Fyne's own menus have no room for.
type offer struct {
	title, help string
	take        func()
}

func (e *editor) showOffers(under fyne.CanvasObject, offers []offer) {
	const width = 480 // most explanations then take one line, and all presets fit a small window
	rows := container.NewVBox()
	menu := widget.NewPopUp(look.Menu(look.Wide(width, rows)), e.window.Canvas())
	for _, o := range offers {
		help := look.NewCaption(o.help)
		help.Resize(fyne.NewSize(width, help.MinSize().Height)) // so that the menu can tell how tall it must be
		title := widget.NewLabelWithStyle(o.title, fyne.TextAlignLeading, fyne.TextStyle{Bold: true})
		rows.Add(look.Tappable(look.Stack(title, help.RichText), func() {
			menu.Hide()
			o.take()
		}))
	}
	menu.ShowAtRelativePosition(fyne.NewPos(0, under.Size().Height+2), under)
}

// popUpUnder shows a menu below a button, or above one in the lower half of the window.
func (e *editor) popUpUnder(button fyne.CanvasObject, items []*fyne.MenuItem) {
	canvas := e.window.Canvas()
	menu, at := widget.NewPopUpMenu(fyne.NewMenu("", items...), canvas), e.app.Driver().AbsolutePositionForObject(button)
	if at.Y < canvas.Size().Height/2 {
		at.Y += button.Size().Height + 2
	} else {
		at.Y = max(0, at.Y-menu.MinSize().Height-2)
	}
	menu.ShowAtPosition(at)
}
