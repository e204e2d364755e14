package app

import (
	"fmt"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
)

// terrainStyles are for values that a slider does not suit.
var terrainStyles = map[string]control.Style{
	"size": {Presets: []string{"256", "512", "513", "1009", "1024", "1025", "2017", "2048", "2049", "4033", "4096", "4097"}},
	"seed": {Shuffle: true},
}

// terrainPanel has the ground's size and scale, and the noise.
type terrainPanel struct {
	editor *editor
	box    *fyne.Container
	source *widget.Label
	noise  *fyne.Container
}

func newTerrainPanel(e *editor) *terrainPanel {
	p := &terrainPanel{editor: e, source: widget.NewLabel("")}
	p.source.Truncation = fyne.TextTruncateEllipsis
	boxes := map[string]*fyne.Container{}
	for _, section := range e.doc.State().Recipe.Sections() {
		if section.Stage {
			continue
		}
		box := container.NewVBox(look.Heading(section.Label, section.Help))
		for _, param := range section.Params {
			if param.Key != "fit" { // here a file always keeps its own aspect
				box.Add(e.bind(section, param, terrainStyles[param.Key]))
			}
		}
		boxes[section.Name] = box
	}
	p.noise = boxes["noise"]
	p.box = container.NewVBox(container.NewBorder(nil, nil, nil, widget.NewButton("Open…", e.files.open), p.source), boxes["terrain"], p.noise)
	return p
}

func (p *terrainPanel) show(state *document.State) {
	p.editor.controls["terrain.sea"].SetSpan(state.Low, state.High)
	file, name := state.Recipe.Get("source.file"), "Noise"
	if file != "" {
		name = filepath.Base(file)
	}
	if text := fmt.Sprint("Source: ", name); text != p.source.Text {
		p.source.SetText(text)
		setVisible(p.noise, file == "")
		setVisible(p.editor.controls["terrain.aspect"], file == "")
		setVisible(p.editor.controls["terrain.cell"], file != "")
		p.box.Refresh()
	}
}
