package app

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/sim"
)

// showProcessMenu offers every process under a button. Fyne's own menus have no room for an explanation.
func (e *editor) showProcessMenu(under fyne.CanvasObject) {
	const width = panelWidth - 24
	rows := container.NewVBox()
	menu := widget.NewPopUp(look.Menu(look.Wide(width, rows)), e.window.Canvas())
	for _, process := range sim.Processes() {
		help := look.NewCaption(process.Help)
		help.Resize(fyne.NewSize(width, help.MinSize().Height)) // so that the menu can tell how tall it must be
		title := widget.NewLabelWithStyle(process.Label, fyne.TextAlignLeading, fyne.TextStyle{Bold: true})
		rows.Add(look.Tappable(look.Stack(title, help.RichText), func() {
			menu.Hide()
			e.doc.AddStage(process.Process)
		}))
	}
	menu.ShowAtRelativePosition(fyne.NewPos(0, under.Size().Height+2), under)
}

// showMenu offers what can be done with the stage where it is.
func (c *stageCard) showMenu() {
	e := c.panel.editor
	item := func(label string, how document.Arrangement) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Disabled: !how.Possible(e.shown.Recipe, c.stage.Name), Action: func() { c.arrange(how) }}
	}
	items, remove := []*fyne.MenuItem{item("Duplicate", document.Duplicate)}, "Remove"
	if c.stage.Group != "" {
		items = append(items, item("Take out of the Group", document.LeaveGroup))
	} else {
		items = append(items, item("Group with Previous", document.GroupWithPrevious), item("Group with Next", document.GroupWithNext))
	}
	if c.members != nil {
		items, remove = append(items, item("Ungroup", document.Ungroup)), "Remove with Its Stages"
	}
	menu := widget.NewPopUpMenu(fyne.NewMenu("", append(items, fyne.NewMenuItemSeparator(), item(remove, document.Remove))...), e.window.Canvas())
	menu.ShowAtRelativePosition(fyne.NewPos(c.more.Size().Width-menu.Size().Width, c.more.Size().Height), c.more)
}
