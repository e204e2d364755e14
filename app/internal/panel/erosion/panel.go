// Package erosion is the panel that lists the stages, each on a card of its own.
package erosion

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/panel"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

type Document interface {
	AddStage(process string)
	Arrange(name string, how recipes.Arrangement)
}

type Panel struct {
	panel.Page
	Add, Fold *look.Button
	Hints     *control.Check // whether the cards explain themselves
	Scroll    *container.Scroll
	Stages    recipes.Outline
	Cards     map[string]*Card // by name; a card lasts as long as its stage, wherever that moves

	doc      Document
	controls *panel.Controls
	dialogs  *dialog.Stack
	list     *fyne.Container
	recipe   *sim.Recipe // that the panel shows
	preset   string      // that the stages came from
	moved    string      // the stage to keep in view through the next change
}

// New returns a panel that has no cards until ShowState.
func New(doc Document, controls *panel.Controls, dialogs *dialog.Stack) *Panel {
	p := &Panel{doc: doc, controls: controls, dialogs: dialogs, list: look.Cards(), Cards: map[string]*Card{}}
	p.Add = look.NewIconButton("Add Stage", theme.ContentAddIcon(), dialogs.AfterTyping(p.offerProcesses))
	p.Fold = look.NewQuietButton("Fold All", nil, dialogs.AfterTyping(p.foldStages))
	p.Hints = control.NewCheck("Hints", func(bool) { p.refresh() })
	p.Hints.Checked = true
	p.Scroll = container.NewVScroll(look.Inset(p.list))
	buttons := look.Inset(container.NewBorder(nil, nil, p.Add, container.NewHBox(p.Hints, p.Fold)))
	p.Page = panel.Page{Title: "Erosion", Content: container.NewBorder(buttons, nil, nil, nil, p.Scroll)}
	return p
}

func (p *Panel) ShowState(state *document.State) {
	if state.Recipe == p.recipe {
		return
	}
	p.recipe = state.Recipe
	preset := p.recipe.Get("preset.name")
	isNewPreset := preset != p.preset
	p.preset = preset
	stages := recipes.Stages(p.recipe)
	if slices.EqualFunc(stages, p.Stages, isSameStage) {
		p.showCards()
		return
	}
	added := p.rebuild(stages)
	// The groups of another preset, or of a region's, are best seen all at once. Otherwise the first new stage is the one to work on next.
	if isNewPreset && len(stages.In("")) > 1 {
		for _, card := range p.Cards {
			card.Open = false
		}
		added = nil
		p.Scroll.ScrollToTop()
	} else if len(added) > 0 && p.recipe.Get(added[0].stage.Name+".region") != "" && p.moved == "" {
		for _, card := range added {
			card.Open = false
		}
		added = nil
	} else if i := slices.IndexFunc(added, func(c *Card) bool { return !c.isGroup() }); i >= 0 {
		added[i].Open = true
	}
	inView := p.Cards[p.moved]
	p.moved = ""
	if len(added) > 0 {
		inView = added[0]
	}
	if inView != nil && inView.stage.Group != "" {
		p.Cards[inView.stage.Group].Open = true
	}
	p.refresh()
	if inView != nil {
		look.ScrollTo(p.Scroll, inView.Content)
	}
}

func isSameStage(a, b sim.Section) bool {
	return a.Name == b.Name && a.Process == b.Process && a.Group == b.Group
}

// rebuild puts the cards in a new order, and returns those that it had to make.
func (p *Panel) rebuild(stages recipes.Outline) (added []*Card) {
	for name, card := range p.Cards {
		isKept := func(s sim.Section) bool { return s.Name == name && s.Process == card.stage.Process }
		if !slices.ContainsFunc(stages, isKept) {
			card.unbind()
			delete(p.Cards, name)
		}
	}
	p.Stages = stages
	p.list.Objects = nil
	for _, stage := range stages {
		card := p.Cards[stage.Name]
		if card == nil {
			card = newCard(p, stage)
			p.Cards[stage.Name] = card
			added = append(added, card)
		}
		card.place(stage)
		parent := p.list
		if stage.Group != "" {
			parent = p.Cards[stage.Group].members
		}
		parent.Objects = append(parent.Objects, card.Content)
	}
	return added
}

// foldStages leaves groups as they are, so that the whole order can be seen.
func (p *Panel) foldStages() {
	for _, card := range p.Cards {
		card.Open = card.Open && card.isGroup()
	}
	p.refresh()
}

func (p *Panel) showCards() {
	for _, card := range p.Cards {
		card.show()
	}
}

func (p *Panel) refresh() {
	p.showCards()
	look.Reflow(p.Scroll)
}

// offerProcesses shows a menu of them with their explanations, for which Fyne's own menus have no room.
func (p *Panel) offerProcesses() {
	const width = 330 // of a column
	heading := func(title string) *fyne.Container { return container.NewVBox(look.NewCaption(title).RichText) }
	erosion, filters := heading("Erosion"), heading("Filters")
	columns := container.NewHBox(look.Wide(width, erosion), look.Wide(width, filters))
	popUp := widget.NewPopUp(look.Menu(columns), p.dialogs.Canvas())
	for _, process := range sim.Processes() {
		help := look.NewCaption(process.Help)
		help.Resize(fyne.NewSize(width, help.MinSize().Height)) // so that the menu can tell how tall it must be
		rows := erosion
		if process.Filter {
			rows = filters
		}
		rows.Add(look.Tappable(look.Tight(look.NewBold(process.Label), help.RichText), func() {
			popUp.Hide()
			p.doc.AddStage(process.Process)
		}))
	}
	popUp.ShowAtRelativePosition(fyne.NewPos(0, p.Add.Size().Height+2), p.Add)
}
