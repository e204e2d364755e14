// Package menu makes the menu bar and the window's keys from one table of actions.
package menu

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

type Action struct {
	Label string
	// Keys are like "Ctrl+Shift+E", "Shift+B", "Space" or "[", with spaces between them. A menu shows the first.
	// Those without Ctrl or Alt work only while no text is being typed.
	Keys    string
	Mouse   string // a gesture in words, for the list of shortcuts
	Run     func() // nil if a widget does the work, and the action is only listed
	Checked func() bool
	Submenu []Action
	IsQuit  bool // it then works while a dialog is open
}

var Divider = Action{}

// Menu is one of the bar's, and a heading in the list of shortcuts.
type Menu struct {
	Name    string
	Actions []Action
}

// Shortcuts returns the actions that have a key or a gesture, those of submenus included.
func Shortcuts(actions []Action) (found []Action) {
	for _, a := range actions {
		if a.Keys != "" || a.Mouse != "" {
			found = append(found, a)
		}
		found = append(found, Shortcuts(a.Submenu)...)
	}
	return found
}

// Chord is a key with the modifiers that are held.
type Chord struct {
	Key  fyne.KeyName
	With fyne.KeyModifier
}

var (
	modifiers = map[string]fyne.KeyModifier{
		"Ctrl": fyne.KeyModifierShortcutDefault, "Shift": fyne.KeyModifierShift, "Alt": fyne.KeyModifierAlt,
	}
	// fyneKeys are those that Fyne names differently from a keyboard.
	fyneKeys = map[string]fyne.KeyName{
		"Enter": fyne.KeyReturn, "Esc": fyne.KeyEscape, "PageUp": fyne.KeyPageUp, "PageDown": fyne.KeyPageDown,
		"Backspace": fyne.KeyBackspace,
	}
)

func (a Action) Chords() (chords []Chord) {
	for text := range strings.FieldsSeq(a.Keys) {
		var c Chord
		for part := range strings.SplitSeq(text, "+") {
			c.With |= modifiers[part]
			c.Key = cmp.Or(fyneKeys[part], fyne.KeyName(part))
		}
		chords = append(chords, c)
	}
	return chords
}

// isTyped reports whether Fyne takes the chord for typing, and not for a shortcut.
func (c Chord) isTyped() bool { return c.With&^fyne.KeyModifierShift == 0 }

// shortcut is the chord as it arrives from Fyne.
func (c Chord) shortcut() fyne.Shortcut {
	switch c {
	case Chord{fyne.KeyZ, fyne.KeyModifierShortcutDefault}:
		return &fyne.ShortcutUndo{}
	case Chord{fyne.KeyY, fyne.KeyModifierShortcutDefault}:
		return &fyne.ShortcutRedo{}
	}
	return &desktop.CustomShortcut{KeyName: c.Key, Modifier: c.With}
}
