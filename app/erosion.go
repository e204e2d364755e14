package app

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/sim"
)

// erosionPanel lists the stages, each on a card of its own.
type erosionPanel struct {
	editor    *editor
	content   fyne.CanvasObject
	add, fold *look.Button
	hints     *control.Check // whether the cards explain themselves
	scroll    *container.Scroll
	list      *fyne.Container

	preset string // that the stages came from
	stages document.Outline
	cards  map[string]*stageCard // by name; a card lasts as long as its stage, wherever that moves
	moved  string                // the stage to keep in view through the next change
}

func newErosionPanel(e *editor) *erosionPanel {
	p := &erosionPanel{editor: e, list: look.Cards(), cards: map[string]*stageCard{}}
	p.add = look.NewIconButton("Add Stage", theme.ContentAddIcon(), e.afterTyping(func() { e.showProcessMenu(p.add) }))
	p.fold = look.NewQuietButton("Fold All", nil, e.afterTyping(p.foldStages))
	p.hints = control.NewCheck()
	p.hints.Text, p.hints.Checked, p.hints.OnChanged = "Hints", true, func(bool) { p.refresh() }
	p.scroll = container.NewVScroll(look.Inset(p.list))
	p.content = container.NewBorder(look.Inset(container.NewBorder(nil, nil, p.add, container.NewHBox(p.hints, p.fold))), nil, nil, nil, p.scroll)
	return p
}

func (p *erosionPanel) show(state *document.State) {
	stages, preset := document.Stages(state.Recipe), state.Recipe.Get("preset.name")
	isNew := preset != p.preset
	p.preset = preset
	if slices.EqualFunc(stages, p.stages, func(a, b sim.Section) bool { return a.Name == b.Name && a.Process == b.Process && a.Group == b.Group }) {
		p.showCards()
		return
	}
	added := p.rebuild(stages)
	// Another preset's groups are best seen all at once. Otherwise the first new stage is the one to work on next.
	if isNew && len(stages.In("")) > 1 {
		for _, card := range p.cards {
			card.open = false
		}
		added = nil
		p.scroll.ScrollToTop()
	} else if i := slices.IndexFunc(added, func(c *stageCard) bool { return c.members == nil }); i >= 0 {
		added[i].open = true
	}
	subject := p.cards[p.moved]
	p.moved = ""
	if len(added) > 0 {
		subject = added[0]
	}
	if subject != nil && subject.stage.Group != "" {
		p.cards[subject.stage.Group].open = true
	}
	p.refresh()
	if subject != nil {
		reveal(p.scroll, subject.whole)
	}
}

// rebuild puts the cards in a new order, and returns those that it had to make.
func (p *erosionPanel) rebuild(stages document.Outline) (added []*stageCard) {
	for name, card := range p.cards {
		if !slices.ContainsFunc(stages, func(s sim.Section) bool { return s.Name == name && s.Process == card.stage.Process }) {
			card.unbind()
			delete(p.cards, name)
		}
	}
	p.stages, p.list.Objects = stages, nil
	for _, stage := range stages {
		card, parent := p.cards[stage.Name], p.list
		if card == nil {
			card = newStageCard(p, stage)
			p.cards[stage.Name], added = card, append(added, card)
		}
		card.place(stage)
		if stage.Group != "" {
			parent = p.cards[stage.Group].members
		}
		parent.Objects = append(parent.Objects, card.whole)
	}
	return added
}

// foldStages leaves groups as they are, so that the whole order can be seen.
func (p *erosionPanel) foldStages() {
	for _, card := range p.cards {
		card.open = card.open && card.members != nil
	}
	p.refresh()
}

func (p *erosionPanel) showCards() {
	for _, card := range p.cards {
		card.show()
	}
}

func (p *erosionPanel) refresh() {
	p.showCards()
	relayOut(p.scroll)
}
