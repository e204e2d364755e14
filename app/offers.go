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
