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

// Hooks act on the source's file.
type Hooks struct{ Reload, Replace func() }

// Panel is the Terrain tab: the source, the ground's scale, edges and sea, and the noise.
type Panel struct {
	box, noise *fyne.Container
	source     *widget.Label
	reload     *look.Button
}

// New returns the panel.
func New(controls *panel.Controls, dialogs *dialog.Stack, hooks Hooks) *Panel {
	p := &Panel{source: look.NewTruncated(""), noise: sectionBox(controls, "noise")}
	p.reload = look.NewButton("Reload", dialogs.AfterTyping(hooks.Reload))
	buttons := container.NewHBox(p.reload, look.NewButton("Replace…", dialogs.AfterTyping(hooks.Replace)))
	p.box = container.NewVBox(look.Row(nil, p.source, buttons), sectionBox(controls, "terrain"), p.noise)
	return p
}

// Tab is part of panel.Panel.
func (p *Panel) Tab() *container.TabItem { return panel.ScrollingTab("Terrain", p.box) }

// ShowState is part of panel.Panel.
func (p *Panel) ShowState(state *document.State) {
	file := state.Recipe.Get(recipes.SourceKey)
	if text := "Source: " + filepath.Base(cmp.Or(file, "Noise")); text != p.source.Text {
		p.source.SetText(text)
		look.SetVisible(p.noise, file == "")
		look.SetVisible(p.reload, file != "")
		p.box.Refresh()
	}
}

// Scales is the tab of that name.
type Scales struct{ box *fyne.Container }

// NewScales returns the panel.
func NewScales(controls *panel.Controls) Scales { return Scales{sectionBox(controls, "scales")} }

// Tab is part of panel.Panel.
func (s Scales) Tab() *container.TabItem { return panel.ScrollingTab("Scales", s.box) }

// ShowState has nothing to do, as the panel holds only controls.
func (Scales) ShowState(*document.State) {}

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
