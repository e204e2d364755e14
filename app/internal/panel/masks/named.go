package masks

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/sim"
)

// NamedCard is that of a mask of the artist's own. The mask is shown in the viewport while its card is open.
type NamedCard struct {
	Name          string
	Title         *look.Fold
	Overlay       *control.Check
	More, AddRule *look.Button

	panel   *Panel
	open    bool
	content *fyne.Container
	summary *look.Caption
	body    *fyne.Container
	rules   []string                    // what each rule in the body is of
	bound   map[string]*control.Control // those in the body, by their full keys
	files   map[string]*widget.Label    // likewise
	added   fyne.CanvasObject           // a new rule, until it has been brought into sight
}

func newNamedCard(p *Panel, name string) *NamedCard {
	c := &NamedCard{Name: name, panel: p, summary: look.NewLine(), body: look.Cards(), Overlay: p.newShowCheck(name)}
	c.Title = look.NewFold(name, p.dialogs.AfterTyping(c.toggle))
	c.More = look.NewQuietButton("", theme.MoreVerticalIcon(), p.dialogs.AfterTyping(c.showMenu))
	c.AddRule = look.NewIconButton("Add Rule", theme.ContentAddIcon(), p.dialogs.AfterTyping(c.offerRules))
	heading := look.Row(nil, c.Title.Container, container.NewHBox(c.Overlay, c.More))
	c.content = look.Frame(look.Tight(heading, c.summary.RichText, c.body))
	return c
}

func (c *NamedCard) toggle() {
	p := c.panel
	if c.open = !c.open; c.open {
		p.viewport.SetOverlay(c.Name)
	} else if p.overlay == c.Name {
		p.viewport.SetOverlay("")
	}
	c.show()
	look.Reflow(p.scroll)
	if c.open {
		look.ScrollTo(p.scroll, c.content)
	}
}

func (c *NamedCard) key(rule int, key string) string {
	return fmt.Sprintf("%s.%d.%s", c.Name, rule+1, key)
}

// show reports whether the card's height may have changed.
func (c *NamedCard) show() (resized bool) {
	state := c.panel.state
	var rules, parts []string
	for i := 0; state.Recipe.Get(c.key(i, "of")) != ""; i++ {
		rules = append(rules, state.Recipe.Get(c.key(i, "of")))
		parts = append(parts, describeRule(state.Recipe, c.key(i, "")))
	}
	if c.open && (c.bound == nil || !slices.Equal(rules, c.rules)) {
		c.fill(rules)
		resized = true
	}
	for i, of := range c.rules {
		if of == "height" && state.High > state.Low {
			c.bound[c.key(i, "above")].SetSpan(state.Low, state.High)
			c.bound[c.key(i, "below")].SetSpan(state.Low, state.High)
			c.bound[c.key(i, "fade")].SetSpan(0, (state.High-state.Low)/2)
		}
	}
	for key, label := range c.files {
		showFile(label, state.Recipe.Get(key))
	}
	if c.panel.painted[c.Name] {
		parts = append(parts, "Painted")
	}
	c.Title.Set(c.open, parts != nil)
	c.summary.Set(cmp.Or(strings.Join(parts, words.Separator), "No rules or paint yet"), theme.ColorNamePlaceHolder)
	look.SetVisible(c.summary, !c.open)
	look.SetVisible(c.body, c.open)
	return resized
}

// fill makes the controls anew, for rules of those measures.
func (c *NamedCard) fill(rules []string) {
	p := c.panel
	c.unbind()
	hasGrown := c.bound != nil && len(rules) > len(c.rules)
	c.rules = rules
	c.bound, c.files = map[string]*control.Control{}, map[string]*widget.Label{}
	section, _ := p.state.Recipe.Section(c.Name)
	whole := container.NewVBox()
	bodies := make([]*fyne.Container, len(rules))
	c.body.Objects = []fyne.CanvasObject{look.Gap(3)}
	for i, of := range rules {
		bodies[i] = c.newRule(i, of)
		c.body.Objects = append(c.body.Objects, look.Card(bodies[i]))
	}
	if hasGrown {
		c.added = c.body.Objects[len(c.body.Objects)-1]
	}
	for _, param := range section.Params {
		parent := whole
		if number, key, isRule := strings.Cut(param.Key, "."); isRule {
			rule, _ := strconv.Atoi(number)    // as the engine has numbered it
			if rule == 1 && key == "combine" { // there is nothing before it
				continue
			}
			parent = bodies[rule-1]
		}
		bound := p.controls.Bind(section, param, control.Style{Shuffle: strings.HasSuffix(param.Key, ".seed")})
		bound.ShowHelp(param.Label == "Radius") // the others speak for themselves while the mask is in sight
		c.bound[c.Name+"."+param.Key] = bound
		parent.Objects = append(parent.Objects, bound)
	}
	paint := look.NewIconButton("Paint", theme.ColorPaletteIcon(), p.dialogs.AfterTyping(func() { p.hooks.Paint(c.Name) }))
	c.body.Objects = append(c.body.Objects, container.NewHBox(c.AddRule, paint), whole)
}

// newRule returns a rule's heading, to which its controls are added.
func (c *NamedCard) newRule(index int, of string) *fyne.Container {
	p := c.panel
	remove := look.NewQuietButton("", theme.DeleteIcon(), p.dialogs.AfterTyping(func() {
		p.doc.ChangeRecipe("Remove Rule", func(r *sim.Recipe) (*sim.Recipe, error) { return r.RemoveRule(c.Name, index+1) })
	}))
	start := starterOf(of)
	title := look.NewBold(start.label)
	title.Truncation = fyne.TextTruncateEllipsis
	rows := container.NewVBox(look.Tight(look.Row(nil, title, remove), look.NewCaption(start.help).RichText))
	if of == "image" {
		key := c.key(index, "file")
		c.files[key] = look.NewTruncated("")
		rows.Add(look.Row(nil, c.files[key], look.NewButton("Choose Image…", p.dialogs.AfterTyping(func() {
			p.askImage(func(path string) {
				p.doc.ChangeRecipe(c.Name+": Image", func(r *sim.Recipe) (*sim.Recipe, error) { return r.With(key, path) })
			})
		}))))
	}
	return rows
}

func (c *NamedCard) unbind() {
	for key := range c.bound {
		c.panel.controls.Unbind(key)
	}
}

func (c *NamedCard) offerRules() {
	p := c.panel
	p.dialogs.MenuAt(c.AddRule, p.ruleItems(c.Name, func(_, rule string) {
		p.doc.ChangeRecipe("Add Rule", func(r *sim.Recipe) (*sim.Recipe, error) { return r.AddRule(c.Name, rule) })
	}))
}

func (c *NamedCard) showMenu() {
	p := c.panel
	p.dialogs.MenuAt(c.More, []*fyne.MenuItem{
		fyne.NewMenuItem("Rename…", c.askName),
		fyne.NewMenuItem("Duplicate", func() { p.doc.DuplicateMask(c.Name) }),
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Remove", func() { p.doc.Remove(c.Name) }),
	})
}

func (c *NamedCard) askName() {
	p := c.panel
	entry := p.dialogs.NewEntry()
	entry.SetText(c.Name)
	entry.Validator = func(text string) error {
		_, err := p.state.Recipe.Rename(c.Name, words.AsName(text))
		return err
	}
	p.dialogs.AskName("Rename Mask", "Stages and exports know a mask by its name.", "Rename", entry, func(name string) {
		if name = words.AsName(name); c.open && name != c.Name {
			p.awaited, p.paints = name, false
		}
		p.doc.Rename(c.Name, name)
	})
}
