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
	if e.controls[key] = c; e.shown != nil {
		c.Display(e.shown.Recipe.Get(key), e.shown.Values[key])
	}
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
	switch {
	case visible == object.Visible():
	case visible:
		object.Show()
	default:
		object.Hide()
	}
}
