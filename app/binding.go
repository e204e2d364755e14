package app

import (
	"cmp"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// mainPrefix names a main control apart from the one for the same value in another panel.
const mainPrefix = "main "

// binding is a control that edits one value of the recipe.
type binding struct {
	*control.Control
	key   string
	param sim.Param
}

func (e *editor) bind(section sim.Section, p sim.Param, style control.Style) *control.Control {
	key := section.Name + "." + p.Key
	return e.bindAs(key, key, p, style, e.doc.Set)
}

// bindMain returns a control that shows its effect on the whole run when it is let go.
func (e *editor) bindMain(key string, p sim.Param, style control.Style) *control.Control {
	return e.bindAs(mainPrefix+key, key, p, style, e.doc.Adjust)
}

func (e *editor) bindAs(name, key string, p sim.Param, style control.Style, set func(key, value string)) *control.Control {
	b := binding{key: key, param: p, Control: control.New(p, style, control.Hooks{
		Change: func(text string) error {
			_, err := e.shown.Recipe.With(key, text)
			if err == nil {
				set(key, text)
			}
			return err
		},
		End: e.doc.EndGesture,
	})}
	e.controls[name] = b
	b.show(cmp.Or(e.shown, e.doc.State()))
	return b.Control
}

func (b binding) show(state *document.State) {
	setVisible(b.Control, recipes.Applies(state.Recipe, b.key))
	if low, high, depends := state.Span(b.key); depends {
		b.SetSpan(low, high)
	}
	b.SetDefault(cmp.Or(state.Base.Get(b.key), b.param.DefaultText()))
	b.Display(state.Recipe.Get(b.key), state.Value(b.key))
}
