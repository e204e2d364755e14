package app

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// masksPanel has a card for each mask, and one for the strata.
type masksPanel struct {
	editor *editor
	scroll *container.Scroll
	cards  []*maskCard
}

type maskCard struct {
	mask    string // "" for the strata
	section sim.Section
	open    bool
	painted bool

	whole         *fyne.Container
	title         *look.Fold
	summary       *look.Caption
	body          *fyne.Container // empty until the card is first opened, as controls are slow to make
	image         *widget.Label
	choose, clear *look.Button
	overlay       *control.Check
}

func newMasksPanel(e *editor) *masksPanel {
	p, list := &masksPanel{editor: e}, look.Cards()
	list.Add(look.NewCaption("A mask is white where its image and all its rules agree. An image with coordinates is placed by them, and any other is stretched over the map.").RichText)
	for _, mask := range sim.MaskNames() {
		list.Add(p.addCard(mask, recipes.MaskSection(mask)))
	}
	list.Add(p.addCard("", "strata"))
	p.scroll = container.NewVScroll(look.Inset(list))
	return p
}

func (p *masksPanel) addCard(mask, section string) fyne.CanvasObject {
	e := p.editor
	c := &maskCard{mask: mask, section: recipes.SectionOf(e.doc.State().Recipe, section), summary: look.NewLine(), body: container.NewVBox()}
	c.title = look.NewFold(c.section.Label, e.afterTyping(func() { p.toggle(c) }))
	c.image = &widget.Label{Truncation: fyne.TextTruncateEllipsis}
	c.choose = look.NewButton("Choose Image…", e.afterTyping(func() { e.files.chooseMask(mask) }))
	c.clear = look.NewButton("Clear", e.afterTyping(func() { e.doc.ChooseMask(mask, "") }))
	c.overlay = control.NewCheck()
	c.overlay.Text, c.overlay.Hidden = "Show", mask == ""
	c.overlay.OnChanged = func(on bool) {
		if on {
			e.workspace.setOverlay(mask)
		} else {
			e.workspace.setOverlay("")
		}
	}
	c.whole = look.Card(look.Stack(container.NewBorder(nil, nil, nil, c.overlay, c.title.Container), look.NewCaption(c.section.Help).RichText, c.summary.RichText, c.body))
	p.cards = append(p.cards, c)
	return c.whole
}

func (p *masksPanel) toggle(c *maskCard) {
	c.open = !c.open
	if len(c.body.Objects) == 0 {
		c.body.Add(look.Gap(4))
		if c.mask != "" {
			c.body.Add(container.NewBorder(nil, nil, nil, container.NewHBox(c.choose, c.clear), c.image))
		}
		for _, param := range c.section.Params {
			c.body.Add(p.editor.bind(c.section, param, control.Style{}))
		}
	}
	c.show(p.editor.shown.Recipe)
	relayOut(p.scroll)
	if c.open {
		reveal(p.scroll, c.whole)
	}
}

func (p *masksPanel) show(state *document.State) {
	for _, c := range p.cards {
		c.show(state.Recipe)
	}
}

// showStrokes is for every state.
func (p *masksPanel) showStrokes(state *document.State) {
	for _, c := range p.cards {
		painted := slices.ContainsFunc(state.Timeline.Edits, func(edit sim.Edit) bool { return edit.Stroke != nil && edit.Stroke.Tool == c.mask })
		if painted != c.painted {
			c.painted = painted
			c.show(state.Recipe)
			relayOut(p.scroll)
		}
	}
}

func (p *masksPanel) showOverlay(mask string) {
	for _, c := range p.cards {
		c.overlay.Checked = c.mask == mask
		c.overlay.Refresh()
	}
}

func (c *maskCard) show(recipe *sim.Recipe) {
	on, parts, image := recipe.Get("strata.contrast") != "0", departures(recipe, c.section), "No image"
	if c.mask != "" {
		on = recipes.MaskIsOn(recipe, c.mask)
	}
	file := recipe.Get(recipes.MaskKey(c.mask))
	if file != "" {
		image = filepath.Base(file)
		parts = slices.Insert(parts, 0, image)
	}
	if c.painted {
		on, parts = true, append(parts, "Painted")
	}
	if image != c.image.Text {
		c.image.SetText(image)
	}
	enable(c.clear, file != "")
	c.title.Set(c.open, on)
	c.summary.Set(strings.Join(parts, separator), theme.ColorNameForeground)
	setVisible(c.summary, on && !c.open)
	setVisible(c.body, c.open)
}
