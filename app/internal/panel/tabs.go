// Package panel holds the tabs at the side of the window, and binds their controls to the recipe.
// Each panel is a package below it.
package panel

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/gully/gully/app/internal/menu"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/document"
)

// Panel is the content of one tab.
type Panel interface {
	Tab() *container.TabItem
	ShowState(state *document.State) // called for each new state
}

// Page is a Panel that needs no state. The others embed it.
type Page struct {
	Title   string
	Content fyne.CanvasObject
}

// Scrolling is the usual frame of a panel.
func Scrolling(title string, content fyne.CanvasObject) Page {
	return Page{title, container.NewVScroll(look.Inset(content))}
}

func (p Page) Tab() *container.TabItem { return container.NewTabItem(p.Title, p.Content) }
func (Page) ShowState(*document.State) {}

type Tabs struct {
	Content *container.AppTabs
	Panels  []Panel
}

func NewTabs(panels ...Panel) *Tabs {
	var items []*container.TabItem
	for _, p := range panels {
		items = append(items, p.Tab())
	}
	return &Tabs{container.NewAppTabs(items...), panels}
}

func (t *Tabs) ShowState(state *document.State) {
	for _, p := range t.Panels {
		p.ShowState(state)
	}
}

// Select shows the panel with that title, or else the first.
func (t *Tabs) Select(title string) {
	i := slices.IndexFunc(t.Content.Items, func(tab *container.TabItem) bool { return tab.Text == title })
	t.Content.SelectIndex(max(i, 0))
}

func (t *Tabs) Actions() (actions []menu.Action) {
	for i, tab := range t.Content.Items {
		show := func() { t.Content.SelectIndex(i) }
		actions = append(actions, menu.Action{Label: tab.Text + " Panel", Keys: "Ctrl+" + strconv.Itoa(i+1), Run: show})
	}
	return actions
}
