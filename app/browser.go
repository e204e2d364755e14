package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
)

// thumbnailPixels is twice a tile's picture, for HiDPI.
var thumbnailPixels = image.Pt(2*int(look.PictureSize.Width), 2*int(look.PictureSize.Height))

// browsePresets shows the built-in presets and the user's own, which it reads afresh.
func (e *editor) browsePresets() {
	e.offMain(func() func() {
		own, err := document.OwnPresets(e.folders.Presets)
		presets := slices.Concat(document.BuiltInPresets(), own)
		pictures := make([]image.Image, len(presets))
		for i, p := range presets {
			pictures[i], _ = jpeg.Decode(bytes.NewReader(p.Thumbnail)) // a tile can do without
		}
		return e.afterTyping(func() {
			e.showPresets(presets, own, pictures)
			if err != nil {
				e.showError(err)
			}
		})
	})
}

func (e *editor) showPresets(presets, own []document.Preset, pictures []image.Image) {
	const columns = 5
	g, inUse := e.newGallery("Presets", columns, (len(presets)+columns-1)/columns), 0
	for i, p := range presets {
		title, help, pick := presetTitle(p.Name), "", closing(g.box, func() { e.doc.UsePreset(p, own) })
		var remove fyne.CanvasObject
		if p.File != "" {
			title, remove = oneLine(p.Name), look.NewQuietButton("", theme.DeleteIcon(), func() { e.deletePreset(g, p) })
		}
		tile := look.NewTile(title, remove)
		switch {
		case p.Err != nil:
			help, pick = "Its file cannot be read. Click to see why.", func() { e.inform("A Damaged Preset", sentence(p.Err.Error())) }
			tile.SetNote("Damaged")
		case pictures[i] == nil:
			tile.SetNote("No picture")
		default:
			tile.SetPicture(pictures[i])
		}
		if p.Err == nil {
			help = oneLine(p.Recipe.Get("preset.help"))
			if p.Name == e.shown.Recipe.Get("preset.name") {
				inUse = i
			}
		}
		g.add(tile, help, pick)
	}
	e.showGallery(g, look.NewIconButton("Save Your Settings as a Preset…", theme.ContentAddIcon(), closing(g.box, func() { e.askPresetName(e.browsePresets) })), look.NewButton("Close", g.box.Hide))
	g.layOut()
	g.goTo(inUse)
}

func (e *editor) deletePreset(g *gallery, p document.Preset) {
	e.confirm("Delete", fmt.Sprintf("Delete your preset “%s”? This cannot be undone.", p.Name), closing(g.box, func() { e.offMain(func() func() { return e.unlessFailed(p.Delete(), e.browsePresets) }) }))
}

func (e *editor) savePreset() { e.askPresetName(func() {}) }

func (e *editor) askPresetName(then func()) {
	const about = "Keeps the present settings beside the built-in presets. Heightmaps, mask images and strokes are not part of it."
	name, help := e.newPromptEntry(), e.newPromptEntry()
	help.SetPlaceHolder("optional")
	name.Validator = func(text string) error {
		if strings.TrimSpace(text) == "" {
			return errors.New("give it a name")
		}
		return nil
	}
	form := widget.NewForm(widget.NewFormItem("Name", name), widget.NewFormItem("Description", help))
	box := e.newPrompt("Save as a Preset", container.NewVBox(paragraph(about), form))
	accept := func() {
		if name.Validate() == nil {
			box.Hide()
			e.storePreset(strings.TrimSpace(name.Text), strings.TrimSpace(help.Text), then)
		}
	}
	e.showPrompt(box, accept, look.NewButton("Cancel", box.Hide), look.NewMainButton("Save", accept))
	e.window.Canvas().Focus(name)
}

func (e *editor) storePreset(name, help string, then func()) {
	state, view := e.doc.State(), e.thumbnailView()
	store := func() func() {
		pictures := newThumbnailer()
		defer pictures.Close()
		var thumbnail bytes.Buffer
		if picture, err := pictures.draw(context.Background(), state.Snapshot, view, thumbnailPixels); err == nil {
			_ = jpeg.Encode(&thumbnail, picture, &jpeg.Options{Quality: 85}) // a buffer takes anything
		}
		recipe, err := state.Recipe.With("preset.palette", view.Palette)
		if err == nil {
			err = document.SavePreset(e.folders.Presets, name, help, recipe, thumbnail.Bytes())
		}
		return e.unlessFailed(err, func() {
			e.status.say(fmt.Sprintf("Saved the preset “%s”.", name))
			then()
		})
	}
	e.offMain(func() func() {
		own, _ := document.OwnPresets(e.folders.Presets) // saving meets the same error
		if _, taken := document.FindPreset(own, name); !taken {
			return store()
		}
		return func() {
			e.confirm("Replace", fmt.Sprintf("You have a preset “%s” already. Replace it?", name), func() { e.offMain(store) })
		}
	})
}
