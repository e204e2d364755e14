package menu

import (
	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/widget/look"
)

// Bar is the menu bar and the keys. Refreshing it closes an open menu, so its items do not follow the run.
type Bar struct {
	// Intercept, if it is set, is offered each key without Ctrl or Alt first, and reports whether it has used it.
	Intercept func(Chord) bool

	dialogs *dialog.Stack
	menus   func() []Menu
	main    *fyne.MainMenu
	typed   map[Chord]func() // the chords that Fyne takes for typing
	checks  map[*fyne.MenuItem]func() bool
}

// NewBar gives a window its menus and keys.
func NewBar(window fyne.Window, dialogs *dialog.Stack, menus func() []Menu) *Bar {
	b := &Bar{dialogs: dialogs, menus: menus, main: fyne.NewMainMenu()}
	b.fill()
	window.SetMainMenu(b.main)
	window.Canvas().SetOnTypedKey(b.typedKey)
	window.Canvas().SetOnTypedRune(b.typedRune)
	return b
}

func (b *Bar) Rebuild() {
	b.fill()
	b.main.Refresh()
}

// Tick moves the check marks.
func (b *Bar) Tick() {
	changed := false
	for item, checked := range b.checks {
		if item.Checked != checked() {
			item.Checked = !item.Checked
			changed = true
		}
	}
	if changed {
		b.main.Refresh()
	}
}

func (b *Bar) fill() {
	b.main.Items = nil
	b.typed = map[Chord]func(){}
	b.checks = map[*fyne.MenuItem]func() bool{}
	for _, m := range b.menus() {
		b.main.Items = append(b.main.Items, fyne.NewMenu(m.Name, b.items(m.Actions)...))
	}
}

func (b *Bar) items(actions []Action) (items []*fyne.MenuItem) {
	for _, a := range actions {
		switch {
		case a.Label == Divider.Label:
			items = append(items, fyne.NewMenuItemSeparator())
		case a.Run != nil || a.Submenu != nil:
			items = append(items, b.item(a))
		}
	}
	return items
}

// item also binds the action's keys.
func (b *Bar) item(a Action) *fyne.MenuItem {
	item := &fyne.MenuItem{Label: a.Label, IsQuit: a.IsQuit, Action: a.Run}
	if a.Submenu != nil {
		item.ChildMenu = fyne.NewMenu("", b.items(a.Submenu)...)
		item.Disabled = len(a.Submenu) == 0
		return item
	}
	if a.Checked != nil {
		item.Checked = a.Checked()
		b.checks[item] = a.Checked
	}
	if !a.IsQuit {
		item.Action = b.dialogs.AfterTyping(a.Run)
	}
	for i, c := range a.Chords() {
		if i == 0 {
			item.Shortcut = c.shortcut()
		}
		if c.isTyped() {
			b.typed[c] = item.Action
		} else {
			b.dialogs.Canvas().AddShortcut(c.shortcut(), func(fyne.Shortcut) { item.Action() })
		}
	}
	return item
}

// typedKey takes the keys that work alone, whenever no text is being typed.
func (b *Bar) typedKey(event *fyne.KeyEvent) {
	if b.dialogs.TypedKey(event) {
		return
	}
	c := Chord{event.Name, look.HeldKeys() & fyne.KeyModifierShift}
	if c.Key == fyne.KeySlash && c.With != 0 && b.dialogs.Canvas().Focused() != nil {
		c.Key = "?" // a widget with the focus keeps the letter from typedRune
	}
	if b.Intercept != nil && b.Intercept(c) {
		return
	}
	if run := b.typed[c]; run != nil {
		run()
	} else if run := b.typed[Chord{Key: c.Key}]; run != nil { // some layouts need Shift for a digit or a period
		run()
	}
}

// typedRune takes the question mark, which has no key of its own.
func (b *Bar) typedRune(letter rune) {
	if letter == '?' {
		b.typedKey(&fyne.KeyEvent{Name: "?"})
	}
}
