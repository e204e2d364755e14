package app

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/sim"
)

// showProcessMenu offers every process under a button.
func (e *editor) showProcessMenu(under fyne.CanvasObject) {
	var offers []offer
	for _, process := range sim.Processes() {
		offers = append(offers, offer{process.Label, process.Help, func() { e.doc.AddStage(process.Process) }})
	}
	e.showOffers(under, offers)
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
