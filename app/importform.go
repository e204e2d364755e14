package app

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

const (
	importFormWidth                          = 470
	rawSizeKey, noDataKey, cropKey, flipKey  = "source.raw_size", "source.nodata", "source.crop", "source.flip"
	layoutRow, samplesRow, encodingRow       = "Size", "Samples", "Colours are"
	cellUnitsRow, heightUnitsRow, heightsRow = "Cell size is in", "Heights are in", "Heights"
)

// importForm holds the values for one file. An empty field is automatic, and shows what that comes to.
type importForm struct {
	editor     *editor
	content    fyne.CanvasObject
	changed    func()
	recipe     *sim.Recipe // that it began with
	guess      string      // at the size of a raw file
	cell       float64     // metres, in the latest preview
	hasStrokes bool

	rows        map[string][2]fyne.CanvasObject // by label
	fields      map[string]*promptEntry         // by key
	choices     map[string]func() string        // likewise
	sizes       *fyne.Container                 // holds the list of those that a raw file may have
	preview     *importPreview
	facts, ends *widget.Label
	about       *look.Caption
	accept      *look.Button
}

func newImportForm(e *editor, recipe *sim.Recipe, changed func()) *importForm {
	f := &importForm{
		editor: e, recipe: recipe, rows: map[string][2]fyne.CanvasObject{}, fields: map[string]*promptEntry{}, choices: map[string]func() string{},
		sizes: container.NewStack(), facts: widget.NewLabel(""), ends: widget.NewLabel("m"), about: look.NewCaption(""),
		accept: look.NewMainButton("Open", nil),
	}
	f.changed = func() {
		f.preview.dim()
		changed()
	}
	f.preview, f.facts.Truncation = newImportPreview(f.cropTo), fyne.TextTruncateEllipsis
	rows, label, line := container.New(layout.NewFormLayout()), widget.NewLabel, container.NewHBox
	add := func(name string, content fyne.CanvasObject) {
		f.rows[name] = [2]fyne.CanvasObject{label(name), content}
		rows.Objects = append(rows.Objects, f.rows[name][0], content)
	}
	add(layoutRow, line(f.field(rawSizeKey, 140), f.sizes, label("cells, as W x H")))
	add(samplesRow, container.NewGridWithColumns(2,
		f.choice("source.raw_type", "Any type", "8-bit", "16-bit", "16-bit signed", "32-bit float", "64-bit float", "32-bit signed", "32-bit", "64-bit signed"),
		f.choice("source.byte_order", "Any byte order", "Little-endian", "Big-endian")))
	add(encodingRow, f.choice("source.encoding", "Automatic", "Terrain-RGB heights", "Terrarium heights", "Shades: bright is high"))
	add("Width", line(f.field(recipes.WidthKey, 100), label("m, or"), f.field(recipes.CellKey, 84), label("m a cell")))
	add(heightsRow, line(f.field(recipes.LowKey, 100), label("to"), f.field(recipes.HighKey, 100), f.ends))
	add(cellUnitsRow, f.choice("source.cell_units", "Automatic", "Metres", "Feet", "Degrees"))
	add(heightUnitsRow, f.choice("source.height_units", "Automatic", "Metres", "Feet", "Decimetres", "Centimetres", "Millimetres", "Shades, with no unit"))
	add("No data", line(f.field(noDataKey, 100), label("marks cells to fill, or none")))
	add("Terraces", f.choice("source.terraces", "Smooth where they show", "Always smooth", "Keep"))
	add("Crop", container.NewBorder(nil, nil, nil, look.NewButton("Whole Map", func() { f.cropTo(image.Rectangle{}) }), f.field(cropKey, 160)))
	add("Flip", f.choice(flipKey, "No", "North and south", "East and west", "Both: a half turn"))
	for _, name := range []string{layoutRow, samplesRow, encodingRow, cellUnitsRow, heightUnitsRow} {
		f.rows[name][0].Hide()
		f.rows[name][1].Hide()
	}
	f.fields[noDataKey].PlaceHolder = "automatic"

	// The room is fixed, so that the buttons stay put.
	room := container.NewGridWrap(fyne.NewSize(previewSide+importFormWidth, 8*theme.TextSize()), container.NewVScroll(f.about.RichText))
	f.content = container.NewVBox(line(f.preview.box, look.Wide(importFormWidth, rows)), look.Stack(f.facts, room))
	return f
}

func (f *importForm) field(key string, width float32) fyne.CanvasObject {
	entry := f.editor.newPromptEntry()
	if value := f.recipe.Get(key); value != "auto" {
		entry.Text = value
	}
	other := map[string]string{recipes.WidthKey: recipes.CellKey, recipes.CellKey: recipes.WidthKey}[key]
	entry.OnChanged = func(text string) {
		if other != "" && text != "" { // they say the same thing
			f.fields[other].SetText("")
		}
		f.changed()
	}
	f.fields[key] = entry
	return look.Wide(width, entry)
}

// choice takes a label for the automatic value, and then one for each of the setting's choices.
func (f *importForm) choice(key string, labels ...string) fyne.CanvasObject {
	setting := importing.Settings[slices.IndexFunc(importing.Settings, func(s importing.Setting) bool { return recipes.ImportKey(s) == key })]
	values, list := append([]string{""}, setting.Choices...), control.NewSelect()
	list.Options, list.Selected = labels, labels[slices.Index(values, f.recipe.Get(key))]
	list.OnChanged = func(string) { f.changed() }
	f.choices[key] = func() string { return values[list.SelectedIndex()] }
	return list
}

// pairs are the keys and values of a recipe.
func (f *importForm) pairs() (pairs []string) {
	for key, entry := range f.fields {
		text := strings.ReplaceAll(entry.Text, " ", "")
		if key == noDataKey {
			text = strings.Replace(text, ",", ".", 1)
		}
		if text == "" && strings.HasPrefix(key, "terrain.") {
			text = "auto"
		}
		pairs = append(pairs, key, text)
	}
	for key, value := range f.choices {
		pairs = append(pairs, key, value())
	}
	return pairs
}

// guessSize tries the likeliest size of a raw file, as the picture shows best whether it is right.
func (f *importForm) guessSize(failure error) {
	if raw, ok := errors.AsType[*heightmap.RawError](failure); ok && len(raw.Sizes) > 0 && f.fields[rawSizeKey].Text == "" {
		f.guess = raw.Sizes[0]
		f.fields[rawSizeKey].SetText(f.guess)
	}
}

func (f *importForm) focus() {
	entry := f.fields[recipes.WidthKey]
	if f.rows[layoutRow][1].Visible() {
		entry = f.fields[rawSizeKey]
	}
	f.editor.window.Canvas().Focus(entry)
}

// cropTo takes the empty area for the whole map. A width was meant for the map as it was, so its cell size is what stays.
func (f *importForm) cropTo(area image.Rectangle) {
	if f.fields[recipes.WidthKey].Text != "" && f.cell > 0 {
		f.fields[recipes.CellKey].SetText(control.Rounded(f.cell, 7))
	}
	text := ""
	if !area.Empty() {
		text = fmt.Sprintf("%d, %d, %d x %d", area.Min.X, area.Min.Y, area.Dx(), area.Dy())
	}
	f.fields[cropKey].SetText(text)
}
