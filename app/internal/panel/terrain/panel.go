// Package terrain has the panels of the sections that every recipe has.
package terrain

import (
	"cmp"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/panel"
	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
)

// Panel is the Terrain tab: the source, the ground's scale, edges and sea, and the noise.
type Panel struct {
	panel.Page
	box, noise *fyne.Container
	source     *widget.Label
	reload     *look.Button
}

// New takes the actions on the source's file.
func New(controls *panel.Controls, dialogs *dialog.Stack, reload, replace func()) *Panel {
	p := &Panel{source: look.NewTruncated(""), noise: sectionBox(controls, "noise")}
	p.reload = look.NewButton("Reload", dialogs.AfterTyping(reload))
	buttons := container.NewHBox(p.reload, look.NewButton("Replace…", dialogs.AfterTyping(replace)))
	p.box = container.NewVBox(look.Row(nil, p.source, buttons), sectionBox(controls, "terrain"), p.noise)
	p.Page = panel.Scrolling("Terrain", p.box)
	return p
}

func (p *Panel) ShowState(state *document.State) {
	file := state.Recipe.Get(recipes.SourceKey)
	if text := "Source: " + filepath.Base(cmp.Or(file, "Noise")); text != p.source.Text {
		p.source.SetText(text)
		look.SetVisible(p.noise, file == "")
		look.SetVisible(p.reload, file != "")
		p.box.Refresh()
	}
}

// NewScales returns the Scales tab, which holds only controls.
func NewScales(controls *panel.Controls) panel.Page {
	return panel.Scrolling("Scales", sectionBox(controls, "scales"))
}

func sectionBox(controls *panel.Controls, name string) *fyne.Container {
	section := recipes.SectionOf(controls.Recipe(), name)
	box := container.NewVBox(look.Heading(section.Label, section.Help))
	for _, param := range section.Params {
		switch name + "." + param.Key {
		case recipes.SizeKey, recipes.SeedKey: // the output bar and the Preset panel have them
		case "scales.feature_count": // the slider of the feature size covers the same range
		case "terrain.fit": // in the editor a file always keeps its own aspect
		default:
			box.Add(controls.Bind(section, param, control.Style{}))
		}
	}
	return box
}
