package app

import (
	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/sim"
)

// bind returns a control that edits one value of the recipe.
func (e *editor) bind(section sim.Section, p sim.Param, style control.Style) *control.Control {
	key := section.Name + "." + p.Key
	c := control.New(p, style, control.Hooks{
		Default: sim.DefaultRecipe().Get(key),
		Change: func(text string) error {
			_, err := e.shown.Recipe.With(key, text)
			if err == nil {
				e.doc.Set(key, text)
			}
			return err
		},
		End: e.doc.EndGesture,
		Key: e.typedKey,
	})
	e.controls[key] = c
	return c
}

// afterTyping makes an action take a half-typed value first. Fyne's buttons and menus leave the focus where it is.
// Its shortcuts also reach past a dialog, so the action is dropped while one is open.
func (e *editor) afterTyping(action func()) func() {
	return func() {
		if e.promptKeys == nil {
			control.Commit(e.window.Canvas())
			action()
		}
	}
}

func setVisible(object fyne.CanvasObject, visible bool) {
	if visible {
		object.Show()
	} else {
		object.Hide()
	}
}
