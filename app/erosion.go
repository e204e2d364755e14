package app

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/sim"
)

// erosionPanel has the controls of each stage.
type erosionPanel struct {
	editor *editor
	box    *fyne.Container
	stages []sim.Section
	parts  []stagePart // one for each stage
}

// stagePart is a stage's heading and, within that whole, its sliders.
type stagePart struct{ whole, sliders *fyne.Container }

func newErosionPanel(e *editor) *erosionPanel {
	return &erosionPanel{editor: e, box: container.NewVBox()}
}

// show folds away what is switched off.
func (p *erosionPanel) show(state *document.State) {
	stages := slices.DeleteFunc(state.Recipe.Sections(), func(s sim.Section) bool { return !s.Stage })
	changed := !reflect.DeepEqual(stages, p.stages)
	if changed {
		p.build(stages)
	}
	for i, stage := range stages {
		part, on, groupOn := p.parts[i], document.IsOn(state.Recipe, stage), state.Recipe.Get(stage.Group+".enabled") != "false"
		if part.sliders.Visible() != on || part.whole.Visible() != groupOn {
			setVisible(part.sliders, on)
			setVisible(part.whole, groupOn)
			changed = true
		}
	}
	if changed {
		p.box.Refresh()
	}
}

func (p *erosionPanel) build(stages []sim.Section) {
	for _, stage := range p.stages {
		for _, param := range stage.Params {
			delete(p.editor.controls, stage.Name+"."+param.Key)
		}
	}
	p.stages, p.parts, p.box.Objects = stages, nil, nil
	for _, stage := range stages {
		title, part := stage.Label, stagePart{container.NewVBox(), container.NewVBox()}
		if stage.Name != stage.Process && stage.Name != "cycle" {
			title += " (" + stage.Name + ")"
		}
		for _, param := range stage.Params {
			if c := p.editor.bind(stage, param, control.Style{}); param.Key == "enabled" {
				part.whole.Add(look.Heading(title, stage.Help, c))
			} else {
				part.sliders.Add(c)
			}
		}
		part.whole.Add(part.sliders)
		p.parts, p.box.Objects = append(p.parts, part), append(p.box.Objects, part.whole)
	}
}
