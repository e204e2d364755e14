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
}

func newErosionPanel(e *editor) *erosionPanel {
	return &erosionPanel{editor: e, box: container.NewVBox()}
}

// show builds the panel again if the recipe has other stages.
func (p *erosionPanel) show(state *document.State) {
	stages := slices.DeleteFunc(state.Recipe.Sections(), func(s sim.Section) bool { return !s.Stage })
	if reflect.DeepEqual(stages, p.stages) {
		return
	}
	for _, stage := range p.stages {
		for _, param := range stage.Params {
			delete(p.editor.controls, stage.Name+"."+param.Key)
		}
	}
	p.stages, p.box.Objects = stages, nil
	for _, stage := range stages {
		title := stage.Label
		if stage.Name != stage.Process && stage.Name != "cycle" {
			title += " (" + stage.Name + ")"
		}
		for _, param := range stage.Params {
			if param.Key == "enabled" {
				p.box.Objects = append(p.box.Objects, look.Heading(title, stage.Help, p.editor.bind(stage, param, control.Style{})))
			} else {
				p.box.Objects = append(p.box.Objects, p.editor.bind(stage, param, control.Style{}))
			}
		}
	}
	p.box.Refresh()
}
