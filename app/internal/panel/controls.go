package panel

import (
	"cmp"

	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// MainPrefix tells a main control from the one for the same value in another panel.
const MainPrefix = "main "

// NoName is what a list of names offers for an empty one.
const NoName = "none"

const nameWidth = 140

type Document interface {
	Shown() *document.State
	SetValue(key, value string)
	SetMainValue(key, value string)
	EndGesture()
}

// Controls are all those that edit the recipe. They send each change to the document, and show the values in force.
type Controls struct {
	Bindings map[string]Binding // by key, with MainPrefix before those of main controls
	doc      Document
}

type Binding struct {
	Control *control.Control
	key     string
	param   sim.Param
	choices func(*sim.Recipe) []string // of a key whose value is a name; else nil
}

func NewControls(doc Document) *Controls { return &Controls{map[string]Binding{}, doc} }

// Recipe is the one that the window shows.
func (c *Controls) Recipe() *sim.Recipe { return c.doc.Shown().Recipe }

func (c *Controls) Bind(section sim.Section, p sim.Param, style control.Style) *control.Control {
	return c.bind("", section.Name+"."+p.Key, p, style, c.doc.SetValue)
}

// BindMain returns a control that shows its effect on the whole run when it is let go.
func (c *Controls) BindMain(key string, p sim.Param, style control.Style) *control.Control {
	return c.bind(MainPrefix, key, p, style, c.doc.SetMainValue)
}

// BindText returns a list of the names that a key of sim.Section.Texts can have. p gives its key within the section,
// its label and its help. choices is asked for each new state, and need not list "none", which stands for no name.
func (c *Controls) BindText(section sim.Section, p sim.Param, choices func(*sim.Recipe) []string) *control.Control {
	key := section.Name + "." + p.Key
	p.Choices = []string{NoName}
	c.bind("", key, p, control.Style{Width: nameWidth}, c.doc.SetValue)
	b := c.Bindings[key]
	b.choices = choices
	c.Bindings[key] = b
	b.show(c.doc.Shown())
	return b.Control
}

func (c *Controls) bind(
	prefix, key string, p sim.Param, style control.Style, set func(key, value string),
) *control.Control {
	change := func(text string) error {
		_, err := c.Recipe().With(key, text)
		if err == nil {
			set(key, text)
		}
		return err
	}
	hooks := control.Hooks{Change: change, End: c.doc.EndGesture}
	b := Binding{Control: control.New(p, style, hooks), key: key, param: p}
	c.Bindings[prefix+key] = b
	b.show(c.doc.Shown())
	return b.Control
}

// Unbind drops the control with that name in Bindings.
func (c *Controls) Unbind(name string) { delete(c.Bindings, name) }

func (c *Controls) ShowState(state *document.State) {
	for _, b := range c.Bindings {
		b.show(state)
	}
}

func (b Binding) show(state *document.State) {
	hasChoice := b.choices == nil || len(b.choices(state.Recipe)) > 0
	look.SetVisible(b.Control, hasChoice && recipes.Applies(state.Recipe, b.key))
	if low, high, depends := state.Span(b.key); depends {
		b.Control.SetSpan(low, high)
	}
	b.Control.SetDefault(cmp.Or(state.Base.Get(b.key), b.param.DefaultText()))
	text := state.Recipe.Get(b.key)
	if b.choices != nil {
		b.Control.SetChoices(append([]string{NoName}, b.choices(state.Recipe)...))
		text = cmp.Or(text, NoName)
	}
	if text != "" { // or its section has gone, and the control is about to
		b.Control.Display(text, state.Value(b.key))
	}
}

// ShowError puts an error under the controls of a key, and reports whether there are any.
func (c *Controls) ShowError(key string, err error) (shown bool) {
	for _, b := range c.Bindings {
		if b.key == key {
			b.Control.ShowError(err)
			shown = true
		}
	}
	return shown
}

// ClearErrors brings every control's explanation back.
func (c *Controls) ClearErrors() {
	for _, b := range c.Bindings {
		b.Control.ClearError()
	}
}
