package app

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/gully/gully/internal/document"
)

// menus is the menu bar. Refreshing it closes an open menu, so its items do not follow the run.
type menus struct {
	main     *fyne.MainMenu
	backends map[string]*fyne.MenuItem
	choice   string
}

func ctrl(key fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
}

func ctrlShift(key fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift}
}

func newMenus(e *editor) *menus {
	item := func(label string, shortcut fyne.Shortcut, action func()) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Shortcut: shortcut, Action: e.afterTyping(action)}
	}
	m := &menus{backends: map[string]*fyne.MenuItem{}}
	backend := func(label, name string) *fyne.MenuItem {
		m.backends[name] = item(label, nil, func() { e.doc.UseBackend(name) })
		return m.backends[name]
	}
	backends := fyne.NewMenuItem("Back End", nil)
	backends.ChildMenu = fyne.NewMenu("", backend("Automatic", "auto"), backend("CPU", "cpu"), backend("GPU", "gpu"))
	quit := &fyne.MenuItem{Label: "Quit", Shortcut: ctrl(fyne.KeyQ), Action: e.quit, IsQuit: true} // it works even with a dialog open

	m.main = fyne.NewMainMenu(
		fyne.NewMenu("File",
			item("New", ctrl(fyne.KeyN), func() {
				e.doc.Clear()
				e.viewport.resetCamera()
				e.tabs.SelectIndex(0)
			}),
			item("Open…", ctrl(fyne.KeyO), e.files.open),
			fyne.NewMenuItemSeparator(),
			item("Build…", ctrl(fyne.KeyB), e.builds.ask),
			item("Export Heightmap…", ctrl(fyne.KeyE), e.files.export),
			item("Export with Flow, Wear and Other Maps…", ctrlShift(fyne.KeyE), e.files.exportWithMaps),
			item("Save Recipe…", ctrl(fyne.KeyS), e.files.saveRecipe),
			item("Record or Stop Timelapse…", ctrlShift(fyne.KeyR), e.files.toggleRecording),
			fyne.NewMenuItemSeparator(),
			quit),
		fyne.NewMenu("Edit",
			item("Undo", &fyne.ShortcutUndo{}, e.doc.Undo),
			item("Redo", &fyne.ShortcutRedo{}, e.doc.Redo)),
		fyne.NewMenu("Erode",
			item("Run or Pause", ctrl(fyne.KeyR), e.toggleRun),
			item("Keep Eroding", ctrl(fyne.KeyK), e.doc.KeepEroding),
			item("Step", ctrl(fyne.KeyPeriod), e.doc.Step),
			item("Reset", ctrl(fyne.KeyComma), e.doc.Reset),
			fyne.NewMenuItemSeparator(),
			backends),
		fyne.NewMenu("View",
			item("3D or Top-down", ctrl(fyne.KeyT), e.viewport.toggleTopDown),
			item("Reset Camera", ctrl(fyne.Key0), e.viewport.resetCamera)),
	)
	e.window.SetMainMenu(m.main)
	e.window.Canvas().AddShortcut(ctrlShift(fyne.KeyZ), func(fyne.Shortcut) { e.afterTyping(e.doc.Redo)() })
	e.window.Canvas().SetOnTypedKey(e.typedKey)
	return m
}

// addPanelKeys gives the panels Ctrl+1 and so on.
func (e *editor) addPanelKeys() {
	for i := range e.tabs.Items {
		show := e.afterTyping(func() { e.tabs.SelectIndex(i) })
		e.window.Canvas().AddShortcut(ctrl(fyne.KeyName(strconv.Itoa(i+1))), func(fyne.Shortcut) { show() })
	}
}

func (m *menus) show(state *document.State) {
	if state.Choice == m.choice {
		return
	}
	m.choice = state.Choice
	for name, item := range m.backends {
		item.Checked = name == m.choice
	}
	m.main.Refresh()
}

// typedKey takes the keys that work alone, whenever no text is being typed.
func (e *editor) typedKey(event *fyne.KeyEvent) {
	if top := e.window.Canvas().Overlays().Top(); top != nil {
		if action := e.promptKeys[event.Name]; action != nil {
			action()
		} else if event.Name == fyne.KeyEscape {
			top.Hide()
		}
		return
	}
	switch event.Name {
	case fyne.KeySpace:
		e.toggleRun()
	case fyne.KeyPeriod:
		e.doc.Step()
	case fyne.KeyT:
		e.viewport.toggleTopDown()
	case fyne.KeyF, fyne.KeyHome:
		e.viewport.resetCamera()
	default:
	}
}
