package erosion

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/panel"
	"github.com/gully/gully/app/internal/panel/maskpicker"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// Card is a stage or a group: a heading, and under it the controls or, when it is folded, one line about them.
type Card struct {
	Content        *fyne.Container
	Title          *look.Fold
	Up, Down, More *look.Button
	Open           bool

	panel         *Panel
	stage         sim.Section
	summary, help *look.Caption
	body          *fyne.Container    // empty until the card is first opened, as controls are slow to make
	controls      []*control.Control // in the body
	members       *fyne.Container    // nil unless it is a group
}

func newCard(p *Panel, stage sim.Section) *Card {
	button := func(icon fyne.Resource, action func()) *look.Button {
		return look.NewQuietButton("", icon, p.dialogs.AfterTyping(action))
	}
	c := &Card{panel: p, stage: stage, summary: look.NewLine(), body: container.NewVBox()}
	c.help = look.NewCaption(stage.Help)
	c.Title = look.NewFold(recipes.Title(stage), p.dialogs.AfterTyping(c.toggle))
	c.Up = button(theme.MoveUpIcon(), func() { c.arrange(recipes.MoveUp) })
	c.Down = button(theme.MoveDownIcon(), func() { c.arrange(recipes.MoveDown) })
	c.More = button(theme.MoreVerticalIcon(), c.showMenu)
	buttons := container.New(layout.NewCustomPaddedHBoxLayout(0))
	for _, param := range stage.Params {
		if param.Key == panel.EnabledKey {
			buttons.Objects = append(buttons.Objects, p.controls.Bind(stage, param, control.Style{Bare: true}))
		}
	}
	buttons.Objects = append(buttons.Objects, c.Up, c.Down, c.More)

	rows := look.Tight(look.Row(nil, c.Title.Container, buttons), c.summary.RichText, c.body)
	if c.isGroup() {
		c.Open = true
		c.members = look.Cards()
		c.Content = look.Frame(rows)
	} else {
		c.Content = look.Card(rows)
	}
	return c
}

func (c *Card) isGroup() bool { return c.stage.Process == "" }

// place readies the card for a new order of the stages.
func (c *Card) place(stage sim.Section) {
	c.stage = stage
	if c.isGroup() {
		c.members.Objects = nil
	}
	look.SetEnabled(c.Up, recipes.MoveUp.Possible(c.panel.recipe, stage.Name))
	look.SetEnabled(c.Down, recipes.MoveDown.Possible(c.panel.recipe, stage.Name))
}

func (c *Card) unbind() {
	for _, param := range c.stage.Params {
		c.panel.controls.Unbind(c.stage.Name + "." + param.Key)
	}
	for _, key := range c.stage.Texts {
		c.panel.controls.Unbind(c.stage.Name + "." + key)
	}
}

func (c *Card) arrange(how recipes.Arrangement) {
	c.panel.moved = c.stage.Name
	c.panel.doc.Arrange(c.stage.Name, how)
}

func (c *Card) toggle() {
	c.Open = !c.Open
	c.panel.refresh()
	if c.Open {
		look.ScrollTo(c.panel.Scroll, c.Content)
	}
}

func (c *Card) show() {
	if !c.Open {
		c.summary.Set(c.summarise(), theme.ColorNamePlaceHolder)
	} else if len(c.body.Objects) == 0 {
		c.fill()
	}
	c.Title.Set(c.Open, recipes.IsOn(c.panel.recipe, c.stage))
	look.SetVisible(c.body, c.Open)
	look.SetVisible(c.summary, !c.Open)
	look.SetVisible(c.help, c.panel.Hints.Checked)
	for _, each := range c.controls {
		each.ShowHelp(c.panel.Hints.Checked)
	}
}

func (c *Card) fill() {
	c.controls = maskpicker.Bind(c.panel.controls, c.stage)
	for _, param := range c.stage.Params {
		if param.Key != panel.EnabledKey {
			c.controls = append(c.controls, c.panel.controls.Bind(c.stage, param, control.Style{}))
		}
	}
	c.body.Objects = []fyne.CanvasObject{look.Tight(look.Gap(7), c.help.RichText)}
	for _, bound := range c.controls {
		c.body.Objects = append(c.body.Objects, bound)
	}
	if c.isGroup() {
		c.body.Objects = append(c.body.Objects, c.members)
	}
}

// summarise names a group's members, or the values that set a stage apart from a new one.
func (c *Card) summarise() string {
	recipe := c.panel.recipe
	parts := maskpicker.Chosen(recipe, c.stage)
	if !c.isGroup() {
		parts = append(parts, panel.ChangedValues(recipe, c.stage)...)
		return cmp.Or(strings.Join(parts, words.Separator), "Default settings")
	}
	var titles []string
	for _, member := range c.panel.Stages.In(c.stage.Name) {
		titles = append(titles, recipes.Title(member))
	}
	parts = append(parts, recipe.Get(c.stage.Name+".repeat")+" × "+strings.Join(titles, ", "))
	return strings.Join(parts, words.Separator)
}

func (c *Card) showMenu() {
	var items []*fyne.MenuItem
	add := func(label string, how recipes.Arrangement) {
		item := fyne.NewMenuItem(label, func() { c.arrange(how) })
		item.Disabled = !how.Possible(c.panel.recipe, c.stage.Name)
		items = append(items, item)
	}
	add("Duplicate", recipes.Duplicate)
	if c.stage.Group != "" {
		add("Take out of the Group", recipes.LeaveGroup)
	} else {
		add("Group with Previous", recipes.GroupWithPrevious)
		add("Group with Next", recipes.GroupWithNext)
	}
	remove := "Remove"
	if c.isGroup() {
		add("Ungroup", recipes.Ungroup)
		remove = "Remove with Its Stages"
	}
	items = append(items, fyne.NewMenuItemSeparator())
	add(remove, recipes.Remove)
	popUp := widget.NewPopUpMenu(fyne.NewMenu("", items...), c.panel.dialogs.Canvas())
	popUp.ShowAtRelativePosition(fyne.NewPos(c.More.Size().Width-popUp.Size().Width, c.More.Size().Height), c.More)
}
