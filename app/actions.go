package app

import (
	"strconv"
)

// action is something that the user can do. The menus, the keys and the list of shortcuts all come from these.
type action struct {
	label string
	// keys are like "Ctrl+Shift+E", "Shift+B", "Space" or "[", with spaces between them. A menu shows the first.
	// Those without Ctrl or Alt work only while no text is being typed.
	keys    string
	mouse   string // a gesture in words, for the list of shortcuts
	run     func() // nil if a widget does the work, and the action is only listed
	checked func() bool
	choices []action // a submenu
	hidden  bool     // from the menu
	urgent  bool     // whether it works while a dialog is open
}

// divider is a line in a menu.
var divider = action{}

// topic is a menu, and a heading in the list of shortcuts.
type topic struct {
	name    string
	actions []action
}

// topics is the table of all actions.
func (e *editor) topics() []topic {
	return []topic{
		{"File", []action{
			{label: "New", keys: "Ctrl+N", run: e.projects.clear},
			{label: "New Block-out", keys: "Ctrl+Shift+N", run: e.projects.blockOut},
			{label: "Open…", keys: "Ctrl+O", run: e.files.open},
			{label: "Open Recent", choices: e.projects.recentActions()},
			{label: "Recover Unsaved Work…", run: e.projects.recoverWork},
			divider,
			{label: "Save Project", keys: "Ctrl+S", run: e.projects.save},
			{label: "Save Project As…", keys: "Ctrl+Shift+S", run: e.projects.saveAs},
			{label: "Save Recipe…", run: e.files.saveRecipe},
			divider,
			{label: "Reload Source", keys: "F5", run: e.files.reloadSource},
			{label: "Import Settings…", keys: "Ctrl+I", run: e.reimport},
			{label: "Replace Source…", run: e.files.replaceSource},
			divider,
			{label: "Build…", keys: "Ctrl+B", run: e.builds.ask},
			{label: "Export…", keys: "Ctrl+E", run: e.exporter.ask},
			{label: "Export Again", keys: "Ctrl+Shift+E", run: e.exporter.again},
			{label: "Record or Stop Timelapse…", keys: "Ctrl+Shift+R", run: e.film.toggleRecording},
			divider,
			{label: "Quit", keys: "Ctrl+Q", run: e.quit, urgent: true},
		}},
		{"Edit", []action{
			{label: "Undo", keys: "Ctrl+Z", run: e.doc.Undo},
			{label: "Redo", keys: "Ctrl+Y Ctrl+Shift+Z", run: e.doc.Redo},
			{label: "Memory for History", choices: e.budgetActions()},
			divider,
			{label: "Presets…", keys: "Ctrl+P", run: e.browsePresets},
			{label: "Seed Variations…", keys: "Ctrl+G", run: e.showVariations},
			{label: "Save as a Preset…", run: e.savePreset},
			{label: "Nudge a slider", keys: "Left Right"},
		}},
		{"Erode", []action{
			{label: "Run or Pause", keys: "Space Ctrl+R", run: e.toggleRun},
			{label: "Keep Eroding", keys: "Ctrl+K", run: e.doc.KeepEroding},
			{label: "Step", keys: "Ctrl+. .", run: e.doc.Step},
			{label: "Reset", keys: "Ctrl+,", run: e.doc.Reset},
			divider,
			{label: "Back End", choices: []action{e.backend("Automatic", "auto"), e.backend("CPU", "cpu"), e.backend("GPU", "gpu")}},
			{label: "Graphics Device", choices: e.deviceActions()},
		}},
		{"Timeline", e.timelineActions()},
		{"Paint", e.paintActions()},
		{"View", append([]action{
			{label: "3D or Top-down", keys: "T Ctrl+T", run: e.viewport.toggleTopDown},
			{label: "Reset Camera", keys: "F Home Ctrl+0", mouse: "Double-click", run: e.viewport.resetCamera},
			{label: "Orbit", mouse: "Drag"},
			{label: "Pan", mouse: "Right-, middle- or Shift-drag"},
			{label: "Zoom", mouse: "Wheel"},
			divider,
		}, e.panelActions()...)},
		{"Help", []action{
			{label: "Keys and Mouse", keys: "F1 ?", run: e.showShortcuts},
			{label: "About Gully", run: e.showAbout},
		}},
	}
}

func (e *editor) backend(label, name string) action {
	return action{label: label, run: func() { e.doc.UseBackend(name) }, checked: func() bool { return e.doc.State().Choice == name }}
}

func (e *editor) panelActions() (actions []action) {
	for i, tab := range e.tabs.Items {
		actions = append(actions, action{label: tab.Text + " Panel", keys: "Ctrl+" + strconv.Itoa(i+1), run: func() { e.tabs.SelectIndex(i) }})
	}
	return actions
}
