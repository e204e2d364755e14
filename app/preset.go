package app

import (
	"cmp"
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// presetPanel is all that a first terrain needs: a preset, its main controls and the seed.
type presetPanel struct {
	editor  *editor
	box     *fyne.Container
	chooser *look.Button
	help    *look.Caption
	list    *fyne.Container
	none    *look.Caption

	declared []sim.Param
	palette  string
}

func newPresetPanel(e *editor) *presetPanel {
	p := &presetPanel{editor: e, help: look.NewCaption(""), list: container.NewVBox(),
		none: look.NewCaption("This recipe has no main controls. Its stages are in the Erosion panel.")}
	p.chooser = look.NewIconButton("", theme.GridIcon(), e.afterTyping(e.browsePresets))
	_, seed, _ := recipes.LookUp(e.doc.State().Recipe, recipes.SeedKey)
	shuffle := e.bindMain(recipes.SeedKey, seed, control.Style{Shuffle: true, Browse: e.afterTyping(e.showVariations)})
	shuffle.ShowHelp(false)
	p.box = container.NewVBox(
		container.NewBorder(nil, nil, nil, look.NewButton("Open Heightmap…", e.files.open), p.chooser),
		look.Stack(look.Gap(4), p.help.RichText), shuffle, widget.NewSeparator(), p.list, p.none.RichText)
	return p
}

func presetTitle(name string) string {
	return document.Capitalised(shortened(cmp.Or(oneLine(name), "Own recipe"), 18)) // a recipe may have any name
}

func (p *presetPanel) show(state *document.State) {
	e, recipe := p.editor, state.Recipe
	dress(p.chooser, presetTitle(recipe.Get("preset.name")), p.chooser.Icon, widget.MediumImportance)
	p.help.Set(recipe.Get("preset.help"), theme.ColorNameForeground)
	if palette := recipe.Get("preset.palette"); palette != p.palette {
		p.palette = palette
		if slices.Contains(render.Palettes(), palette) {
			e.viewport.change(func(view *render.View) { view.Palette = palette })
		}
	}
	declared := slices.DeleteFunc(recipe.Controls(), func(c sim.Param) bool { return c.Key == recipes.SeedKey || c.Key == recipes.SizeKey })
	setVisible(p.none, len(declared) == 0)
	if reflect.DeepEqual(declared, p.declared) {
		return
	}
	for _, old := range p.declared {
		delete(e.controls, mainPrefix+old.Key)
	}
	p.declared, p.list.Objects = declared, nil
	for _, param := range declared {
		if _, twice := e.controls[mainPrefix+param.Key]; !twice {
			p.list.Objects = append(p.list.Objects, e.bindMain(param.Key, param, control.Style{}))
		}
	}
	relayOut(p.box)
}
