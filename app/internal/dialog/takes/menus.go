// Package takes has the menus of takes and bookmarks, and asks for their names.
package takes

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/task"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/document"
)

type Document interface {
	Shown() *document.State
	NewTake()
	UseTake(id int)
	RenameTake(id int, name string)
	DeleteTake(id int)
	AddBookmark(name string)
	GoToBookmark(id int)
	RenameBookmark(id int, name string)
	DeleteBookmark(id int)
	Compare(against int)
}

// Menus makes each menu for the state that the window shows.
type Menus struct {
	Doc     Document
	Dialogs *dialog.Stack
	Tasks   *task.Runner
}

func Present(state *document.State) document.Take {
	for _, take := range state.Takes {
		if take.ID == state.Take {
			return take
		}
	}
	return document.Take{}
}

// TakeItems choose a take, or act on the present one.
func (m *Menus) TakeItems() (items []*fyne.MenuItem) {
	state := m.Doc.Shown()
	for _, take := range state.Takes {
		item := fyne.NewMenuItem(take.Name+words.Separator+words.Percent(take.End), func() { m.Doc.UseTake(take.ID) })
		item.Checked = take.ID == state.Take
		items = append(items, item)
	}
	remove := func() { m.Doc.DeleteTake(m.Doc.Shown().Take) }
	return append(items, fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Duplicate", m.Doc.NewTake),
		fyne.NewMenuItem("Rename…", m.RenameTake),
		&fyne.MenuItem{Label: "Delete", Disabled: len(state.Takes) < 2, Action: remove})
}

func (m *Menus) RenameTake() {
	take := Present(m.Doc.Shown())
	m.askName("Rename Take", "A take is one way that the erosion went, with its edits.", take.Name,
		func(name string) { m.Doc.RenameTake(take.ID, name) })
}

// NextTake goes round the takes: forwards if step is 1, and backwards if it is -1.
func (m *Menus) NextTake(step int) {
	state := m.Doc.Shown()
	if all := state.Takes; len(all) > 1 {
		m.Doc.UseTake(all[(slices.Index(all, Present(state))+step+len(all))%len(all)].ID)
	}
}

// AddNamedBookmark lets the letter of its key go by first, or the field would get it.
func (m *Menus) AddNamedBookmark() {
	m.Tasks.AfterEvent(func() {
		m.askName("Add Bookmark", "A bookmark keeps this moment, to return to or to compare with.", "",
			m.Doc.AddBookmark)
	})
}

// BookmarkItems add a bookmark, and have a submenu for each.
func (m *Menus) BookmarkItems() []*fyne.MenuItem {
	items := []*fyne.MenuItem{fyne.NewMenuItem("Add Bookmark…", m.AddNamedBookmark)}
	for i, b := range m.Doc.Shown().Bookmarks {
		if i == 0 {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		label := b.Name + words.Separator + words.Percent(b.At)
		items = append(items, &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu("", m.FlagItems(b.ID, b.Name)...)})
	}
	return items
}

// FlagItems act on one bookmark.
func (m *Menus) FlagItems(id int, name string) []*fyne.MenuItem {
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Go To", func() { m.Doc.GoToBookmark(id) }),
		fyne.NewMenuItem("Compare With", func() { m.Doc.Compare(id) }),
		fyne.NewMenuItem("Rename…", func() {
			m.askName("Rename Bookmark", "Its flag on the timeline shows the name.", name,
				func(name string) { m.Doc.RenameBookmark(id, name) })
		}),
		fyne.NewMenuItem("Delete", func() { m.Doc.DeleteBookmark(id) }),
	}
}

func (m *Menus) askName(title, about, name string, then func(name string)) {
	entry := m.Dialogs.NewEntry()
	entry.SetText(name)
	entry.Validator = func(text string) error {
		_, err := document.CheckName(text)
		return err
	}
	m.Dialogs.AskName(title, about, strings.Fields(title)[0], entry, then)
}
