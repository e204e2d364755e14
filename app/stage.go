package app

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/sim"
)

const (
	enabledKey = "enabled"
	separator  = "  ·  "
)

// stageCard is a stage or a group: a heading, and under it the controls or, when it is folded, one line about them.
type stageCard struct {
	panel *erosionPanel
	stage sim.Section
	open  bool

	whole          *fyne.Container
	title          *look.Fold
	up, down, more *look.Button
	summary        *look.Caption
	body           *fyne.Container // empty until the card is first opened, as controls are slow to make
	help           *look.Caption
	controls       []*control.Control // in the body
	members        *fyne.Container    // nil unless it is a group
}

func newStageCard(p *erosionPanel, stage sim.Section) *stageCard {
	e := p.editor
	button := func(icon fyne.Resource, action func()) *look.Button {
		return look.NewQuietButton("", icon, e.afterTyping(action))
	}
	c := &stageCard{panel: p, stage: stage, summary: look.NewLine(), help: look.NewCaption(stage.Help), body: container.NewVBox()}
	c.title = look.NewFold(document.Title(stage), e.afterTyping(c.toggle))
	c.up = button(theme.MoveUpIcon(), func() { c.arrange(document.MoveUp) })
	c.down = button(theme.MoveDownIcon(), func() { c.arrange(document.MoveDown) })
	c.more = button(theme.MoreVerticalIcon(), c.showMenu)
	tools := container.New(layout.NewCustomPaddedHBoxLayout(0), c.up, c.down, c.more)
	for _, param := range stage.Params {
		if param.Key == enabledKey {
			tools.Objects = append([]fyne.CanvasObject{e.bind(stage, param, control.Style{Bare: true})}, tools.Objects...)
		}
	}

	rows := look.Stack(container.NewBorder(nil, nil, nil, tools, c.title.Container), c.summary.RichText, c.body)
	if stage.Process == "" {
		c.open, c.members = true, look.Cards()
		c.whole = look.Frame(rows)
	} else {
		c.whole = look.Card(rows)
	}
	return c
}

// place readies the card for a new order of the stages.
func (c *stageCard) place(stage sim.Section) {
	c.stage = stage
	if c.members != nil {
		c.members.Objects = nil
	}
	recipe := c.panel.editor.shown.Recipe
	enable(c.up, document.MoveUp.Possible(recipe, stage.Name))
	enable(c.down, document.MoveDown.Possible(recipe, stage.Name))
}

func (c *stageCard) unbind() {
	for _, param := range c.stage.Params {
		delete(c.panel.editor.controls, c.stage.Name+"."+param.Key)
	}
}

func (c *stageCard) arrange(how document.Arrangement) {
	c.panel.moved = c.stage.Name
	c.panel.editor.doc.Arrange(c.stage.Name, how)
}

func (c *stageCard) toggle() {
	c.open = !c.open
	c.panel.refresh()
	if c.open {
		reveal(c.panel.scroll, c.whole)
	}
}

func (c *stageCard) show() {
	recipe := c.panel.editor.shown.Recipe
	if c.open && len(c.body.Objects) == 0 {
		c.fill()
	}
	if !c.open {
		c.summary.Set(c.summarise(recipe), theme.ColorNamePlaceHolder)
	}
	c.title.Set(c.open, document.IsOn(recipe, c.stage))
	setVisible(c.body, c.open)
	setVisible(c.summary, !c.open)
	setVisible(c.help, c.panel.hints.Checked)
	for _, each := range c.controls {
		each.ShowHelp(c.panel.hints.Checked)
	}
}

func (c *stageCard) fill() {
	c.body.Objects = []fyne.CanvasObject{look.Stack(look.Gap(7), c.help.RichText)}
	for _, param := range c.stage.Params {
		if param.Key != enabledKey {
			bound := c.panel.editor.bind(c.stage, param, control.Style{})
			c.controls, c.body.Objects = append(c.controls, bound), append(c.body.Objects, bound)
		}
	}
	if c.members != nil {
		c.body.Objects = append(c.body.Objects, c.members)
	}
}

// summarise names a group's members, or the values that set a stage apart from a new one.
func (c *stageCard) summarise(recipe *sim.Recipe) string {
	if c.members != nil {
		var titles []string
		for _, member := range c.panel.stages.In(c.stage.Name) {
			titles = append(titles, document.Title(member))
		}
		return fmt.Sprintf("%s × %s", recipe.Get(c.stage.Name+".repeat"), strings.Join(titles, ", "))
	}
	return cmp.Or(strings.Join(departures(recipe, c.stage), separator), "Default settings")
}

// departures lists the values of a section that are not its defaults.
func departures(recipe *sim.Recipe, section sim.Section) (parts []string) {
	for _, param := range section.Params {
		text := recipe.Get(section.Name + "." + param.Key)
		if param.Key == enabledKey || text == param.DefaultText() {
			continue
		}
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			text = control.Number(value)
		} else if param.Switch {
			text = map[string]string{"true": "on", "false": "off"}[text]
		}
		parts = append(parts, param.Label+" "+text)
	}
	return parts
}
