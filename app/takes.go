package app

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/internal/document"
)

func presentTake(state *document.State) document.Take {
	if i := slices.IndexFunc(state.Takes, func(t document.Take) bool { return t.ID == state.Take }); i >= 0 {
		return state.Takes[i]
	}
	return document.Take{}
}

func (e *editor) takeItems() (items []*fyne.MenuItem) {
	for _, take := range e.shown.Takes {
		items = append(items, &fyne.MenuItem{
			Label: take.Name + separator + percent(take.End), Checked: take.ID == e.shown.Take, Action: func() { e.doc.UseTake(take.ID) },
		})
	}
	return append(items, fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Duplicate", e.doc.NewTake),
		fyne.NewMenuItem("Rename…", e.renameTake),
		&fyne.MenuItem{Label: "Delete", Disabled: len(e.shown.Takes) < 2, Action: func() { e.doc.DeleteTake(e.shown.Take) }})
}

func (e *editor) renameTake() {
	take := presentTake(e.shown)
	e.askName("Rename Take", "A take is one way that the erosion went, with its edits.", take.Name, func(name string) { e.doc.RenameTake(take.ID, name) })
}

// nextTake goes round the takes: forwards if step is 1, and backwards if it is -1.
func (e *editor) nextTake(step int) {
	if takes := e.shown.Takes; len(takes) > 1 {
		e.doc.UseTake(takes[(slices.Index(takes, presentTake(e.shown))+step+len(takes))%len(takes)].ID)
	}
}

// addNamedBookmark lets the letter of its key go by first, or the field would get it.
func (e *editor) addNamedBookmark() {
	e.soon(func() {
		e.askName("Add Bookmark", "A bookmark keeps this moment, to return to or to compare with.", "", e.doc.AddBookmark)
	})
}

func (e *editor) bookmarkItems() []*fyne.MenuItem {
	items := []*fyne.MenuItem{fyne.NewMenuItem("Add Bookmark…", e.addNamedBookmark)}
	if len(e.shown.Bookmarks) > 0 {
		items = append(items, fyne.NewMenuItemSeparator())
	}
	for _, b := range e.shown.Bookmarks {
		items = append(items, &fyne.MenuItem{Label: b.Name + separator + percent(b.At), ChildMenu: fyne.NewMenu("", e.flagItems(b.ID, b.Name)...)})
	}
	return items
}

func (e *editor) flagItems(id int, name string) []*fyne.MenuItem {
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Go To", func() { e.doc.GoToBookmark(id) }),
		fyne.NewMenuItem("Compare With", func() { e.doc.Compare(id) }),
		fyne.NewMenuItem("Rename…", func() {
			e.askName("Rename Bookmark", "Its flag on the timeline shows the name.", name, func(name string) { e.doc.RenameBookmark(id, name) })
		}),
		fyne.NewMenuItem("Delete", func() { e.doc.DeleteBookmark(id) }),
	}
}

func (e *editor) askName(title, about, name string, then func(name string)) {
	entry := e.newPromptEntry()
	entry.SetText(name)
	entry.Validator = func(text string) error {
		_, err := document.CheckName(text)
		return err
	}
	e.prompt(title, about, "Name", entry, strings.Fields(title)[0], func() { then(strings.TrimSpace(entry.Text)) })
}
