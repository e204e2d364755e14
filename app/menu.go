package app

import "fyne.io/fyne/v2"

// menus is the menu bar and the keys. Refreshing the bar closes an open menu, so its items do not follow the run.
type menus struct {
	editor *editor
	main   *fyne.MainMenu
	plain  map[chord]func()
	checks map[*fyne.MenuItem]func() bool
}

func newMenus(e *editor) *menus {
	m := &menus{editor: e, main: fyne.NewMainMenu()}
	m.fill()
	e.window.SetMainMenu(m.main)
	e.window.Canvas().SetOnTypedKey(e.typedKey)
	e.window.Canvas().SetOnTypedRune(e.typedRune)
	return m
}

func (m *menus) fill() {
	m.main.Items, m.plain, m.checks = nil, map[chord]func(){}, map[*fyne.MenuItem]func() bool{}
	for _, t := range m.editor.topics() {
		if items := m.items(t.actions); items != nil {
			m.main.Items = append(m.main.Items, fyne.NewMenu(t.name, items...))
		}
	}
}

func (m *menus) refill() {
	m.fill()
	m.main.Refresh()
}

func (m *menus) items(actions []action) (items []*fyne.MenuItem) {
	for _, a := range actions {
		switch item := m.item(a); {
		case a.label == divider.label:
			items = append(items, fyne.NewMenuItemSeparator())
		case !a.hidden && (a.run != nil || a.choices != nil):
			items = append(items, item)
		}
	}
	return items
}

// item also gives the action its keys.
func (m *menus) item(a action) *fyne.MenuItem {
	item := &fyne.MenuItem{Label: a.label, IsQuit: a.urgent}
	if a.choices != nil {
		item.ChildMenu, item.Disabled = fyne.NewMenu("", m.items(a.choices)...), len(a.choices) == 0
	}
	if a.checked != nil {
		item.Checked, m.checks[item] = a.checked(), a.checked
	}
	if a.run == nil {
		return item
	}
	item.Action = a.run
	if !a.urgent {
		item.Action = m.editor.afterTyping(a.run)
	}
	for i, c := range a.chords() {
		if i == 0 {
			item.Shortcut = c.shortcut()
		}
		if c.plain() {
			m.plain[c] = item.Action
		} else {
			m.editor.window.Canvas().AddShortcut(c.shortcut(), func(fyne.Shortcut) { item.Action() })
		}
	}
	return item
}

// show moves the check marks.
func (m *menus) show() {
	changed := false
	for item, checked := range m.checks {
		if item.Checked != checked() {
			item.Checked, changed = !item.Checked, true
		}
	}
	if changed {
		m.main.Refresh()
	}
}
