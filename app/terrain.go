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
	"github.com/gully/gully/internal/recipes"
)

// terrainPanel has the ground's scale, edges and sea, and the noise.
type terrainPanel struct {
	box    *fyne.Container
	source *widget.Label
	reload *look.Button
	noise  *fyne.Container
}

func newTerrainPanel(e *editor) *terrainPanel {
	p := &terrainPanel{source: widget.NewLabel(""), noise: e.newSectionBox("noise")}
	p.source.Truncation = fyne.TextTruncateEllipsis
	p.reload = look.NewButton("Reload", e.afterTyping(e.files.reloadSource))
	buttons := container.NewHBox(p.reload, look.NewButton("Replace…", e.afterTyping(e.files.replaceSource)))
	p.box = container.NewVBox(container.NewBorder(nil, nil, nil, buttons, p.source), e.newSectionBox("terrain"), p.noise)
	return p
}

// newSectionBox lists the values of a section that every recipe has.
func (e *editor) newSectionBox(name string) *fyne.Container {
	section := recipes.SectionOf(e.doc.State().Recipe, name)
	box := container.NewVBox(look.Heading(section.Label, section.Help))
	for _, param := range section.Params {
		switch name + "." + param.Key {
		case recipes.SizeKey, recipes.SeedKey: // they are in front
		case "scales.feature_count": // the slider of the feature size covers the same range
		case "terrain.fit": // here a file always keeps its own aspect
		default:
			box.Add(e.bind(section, param, control.Style{}))
		}
	}
	return box
}

func (p *terrainPanel) show(state *document.State) {
	file, name := state.Recipe.Get(recipes.SourceKey), "Noise"
	if file != "" {
		name = filepath.Base(file)
	}
	if text := fmt.Sprint("Source: ", name); text != p.source.Text {
		p.source.SetText(text)
		setVisible(p.noise, file == "")
		setVisible(p.reload, file != "")
		p.box.Refresh()
	}
}
