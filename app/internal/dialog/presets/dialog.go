// Package presets is the gallery of presets, and saves the user's own.
package presets

import (
	"bytes"
	"image"
	"image/jpeg"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/task"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
)

type Document interface {
	State() *document.State
	UsePreset(preset recipes.Preset, own []recipes.Preset)
}

type Dialog struct {
	Doc     Document
	Dialogs *dialog.Stack
	Tasks   *task.Runner
	Folder  string // of the user's presets
	View    func() render.View
	Say     func(news string)
}

// Open shows the built-in presets and the user's own, which it reads each time.
func (d *Dialog) Open() {
	d.Tasks.OffMain(func() func() {
		own, err := recipes.OwnPresets(d.Folder)
		all := slices.Concat(recipes.BuiltInPresets(), own)
		pictures := make([]image.Image, len(all))
		for i, p := range all {
			pictures[i], _ = jpeg.Decode(bytes.NewReader(p.Thumbnail)) // a tile can do without
		}
		return d.Dialogs.AfterTyping(func() {
			d.show(all, own, pictures)
			if err != nil {
				d.Dialogs.ShowError(err)
			}
		})
	})
}

func (d *Dialog) show(all, own []recipes.Preset, pictures []image.Image) {
	const columns = 5
	g := d.Dialogs.NewGallery("Presets", columns, (len(all)+columns-1)/columns)
	inUse := 0
	for i, p := range all {
		title := words.PresetTitle(p.Name)
		var remove fyne.CanvasObject
		if p.File != "" {
			title = words.OneLine(p.Name)
			remove = look.NewQuietButton("", theme.DeleteIcon(), func() { d.delete(g, p) })
		}
		tile := look.NewTile(title, remove)
		if p.Err != nil {
			tile.SetNote("Damaged")
			explain := func() { d.Dialogs.Inform("A Damaged Preset", words.Sentence(p.Err.Error())) }
			g.Add(tile, "Its file cannot be read. Click to see why.", explain)
			continue
		}
		if pictures[i] == nil {
			tile.SetNote("No picture")
		} else {
			tile.SetPicture(pictures[i])
		}
		if p.Name == d.Doc.State().Recipe.Get("preset.name") {
			inUse = i
		}
		g.Add(tile, words.OneLine(p.Recipe.Get("preset.help")), g.Box.Closing(func() { d.Doc.UsePreset(p, own) }))
	}
	save := g.Box.Closing(func() { d.askName(d.Open) })
	g.Open(look.NewIconButton("Save Your Settings as a Preset…", theme.ContentAddIcon(), save))
	g.Reflow()
	g.GoTo(inUse)
}

func (d *Dialog) delete(g *dialog.Gallery, p recipes.Preset) {
	d.Dialogs.Confirm("Delete", "Delete your preset “"+p.Name+"”? This cannot be undone.", g.Box.Closing(func() {
		d.Tasks.OffMain(func() func() { return d.Dialogs.UnlessFailed(p.Delete(), d.Open) })
	}))
}
