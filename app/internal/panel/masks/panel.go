// Package masks is the panel with a card for each mask, and one for the strata.
package masks

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/panel"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

type Viewport interface {
	SetOverlay(mask string)
	OnChange(listener func(render.View))
}

type Hooks struct {
	AskImage func(title, kind string, then func(path string))
	SetImage func(mask, path string) // "" takes it away
}

type Panel struct {
	panel.Page
	controls *panel.Controls
	scroll   *container.Scroll
	cards    []*card
	recipe   *sim.Recipe // that the panel shows
	overlay  string
}

type card struct {
	mask    string // "" for the strata
	section sim.Section
	open    bool
	painted bool

	content       *fyne.Container
	title         *look.Fold
	summary       *look.Caption
	body          *fyne.Container // empty until the card is first opened, as controls are slow to make
	image         *widget.Label
	choose, clear *look.Button
	overlay       *control.Check
}

func New(controls *panel.Controls, dialogs *dialog.Stack, v Viewport, hooks Hooks) *Panel {
	p := &Panel{controls: controls}
	list := look.Cards()
	list.Add(look.NewCaption("A mask is white where its image and all its rules agree. " +
		"An image with coordinates is placed by them, and any other is stretched over the map.").RichText)
	add := func(mask, section string) {
		c := &card{mask: mask, summary: look.NewLine(), body: container.NewVBox(), image: look.NewTruncated("")}
		c.section = recipes.SectionOf(controls.Recipe(), section)
		c.title = look.NewFold(c.section.Label, dialogs.AfterTyping(func() { p.toggle(c) }))
		c.choose = look.NewButton("Choose Image…", dialogs.AfterTyping(func() {
			hooks.AskImage("Mask Image", "Images", func(path string) { hooks.SetImage(mask, path) })
		}))
		c.clear = look.NewButton("Clear", dialogs.AfterTyping(func() { hooks.SetImage(mask, "") }))
		c.overlay = control.NewCheck("Show", func(on bool) {
			if on {
				v.SetOverlay(mask)
			} else {
				v.SetOverlay("")
			}
		})
		c.overlay.Hidden = mask == ""
		heading := look.Row(nil, c.title.Container, c.overlay)
		c.content = look.Card(look.Tight(heading, look.NewCaption(c.section.Help).RichText, c.summary.RichText, c.body))
		p.cards = append(p.cards, c)
		list.Add(c.content)
	}
	for _, mask := range sim.MaskNames() {
		add(mask, recipes.MaskSection(mask))
	}
	add("", "strata")
	p.scroll = container.NewVScroll(look.Inset(list))
	p.Page = panel.Page{Title: "Masks", Content: p.scroll}
	v.OnChange(p.showOverlay)
	return p
}

func (p *Panel) ShowState(state *document.State) {
	for _, c := range p.cards {
		wasPainted := c.painted
		c.painted = slices.ContainsFunc(state.Timeline.Edits, func(edit sim.Edit) bool {
			return edit.Stroke != nil && edit.Stroke.Tool == c.mask
		})
		if state.Recipe != p.recipe || c.painted != wasPainted {
			c.show(state.Recipe)
		}
		if c.painted != wasPainted {
			look.Reflow(p.scroll)
		}
	}
	p.recipe = state.Recipe
}

func (p *Panel) showOverlay(view render.View) {
	if view.Overlay == p.overlay {
		return
	}
	p.overlay = view.Overlay
	for _, c := range p.cards {
		c.overlay.Checked = c.mask == p.overlay
		c.overlay.Refresh()
	}
}

func (p *Panel) toggle(c *card) {
	c.open = !c.open
	if len(c.body.Objects) == 0 {
		c.body.Add(look.Gap(4))
		if c.mask != "" {
			c.body.Add(look.Row(nil, c.image, container.NewHBox(c.choose, c.clear)))
		}
		for _, param := range c.section.Params {
			c.body.Add(p.controls.Bind(c.section, param, control.Style{}))
		}
	}
	c.show(p.recipe)
	look.Reflow(p.scroll)
	if c.open {
		look.ScrollTo(p.scroll, c.content)
	}
}

func (c *card) show(recipe *sim.Recipe) {
	on := recipe.Get("strata.contrast") != "0"
	if c.mask != "" {
		on = c.painted || recipes.MaskIsOn(recipe, c.mask)
	}
	parts := panel.ChangedValues(recipe, c.section)
	file := recipe.Get(recipes.MaskKey(c.mask))
	name := "No image"
	if file != "" {
		name = filepath.Base(file)
		parts = slices.Insert(parts, 0, name)
	}
	if c.painted {
		parts = append(parts, "Painted")
	}
	if name != c.image.Text {
		c.image.SetText(name)
	}
	look.SetEnabled(c.clear, file != "")
	c.title.Set(c.open, on)
	c.summary.Set(strings.Join(parts, words.Separator), theme.ColorNameForeground)
	look.SetVisible(c.summary, on && !c.open)
	look.SetVisible(c.body, c.open)
}
