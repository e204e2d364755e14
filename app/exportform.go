package app

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	native "github.com/sqweek/dialog"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/app/internal/look"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/export"
)

const exportLabelWidth, exportFormWidth, exportValuesWidth = 76, 520, 380

var formatTitles = map[string]string{
	".png": "PNG, 16-bit", ".r16": "R16, 16-bit with no header", ".raw": "RAW, 16-bit with no header", ".r32": "R32, float metres with no header",
	".exr": "OpenEXR, float metres", ".tif": "GeoTIFF, float metres", ".glb": "Mesh, binary glTF", ".obj": "Mesh, OBJ",
}

// exportForm holds the choices for an export. The format is the path's extension, which its list only shows and changes.
type exportForm struct {
	editor                             *editor
	content                            fyne.CanvasObject
	target, format                     *control.Select
	size, span, tiles, triangles, path *promptEntry
	sizes                              *fyne.Container // holds the button that offers them
	maps                               []*promptCheck  // as export.Maps has them
	about                              *look.Caption
	values                             *valueList
	accept                             *look.Button

	rows      struct{ span, triangles, metres fyne.CanvasObject } // of which the format has a use for one
	rowsLabel *widget.Label
	wanted    string // the size before it was fitted to an engine
	offered   string // the path that the form began with, unless that is the last export's
	disk      inspection
}

func newExportForm(e *editor) *exportForm {
	kept := e.keeper
	f := &exportForm{
		editor: e, target: control.NewSelect(), format: control.NewSelect(), sizes: container.NewStack(),
		about: look.NewCaption(""), values: newValueList(e), accept: look.NewMainButton("", nil),
	}
	entry := func(text, blank string) *promptEntry {
		entry := e.newPromptEntry()
		entry.Text, entry.PlaceHolder, entry.OnChanged = text, blank, func(string) { f.check() }
		return entry
	}
	f.size, f.path, f.span = entry("", ""), entry("", ""), entry(kept.ExportRange, "the terrain's own")
	f.tiles, f.triangles = entry(kept.ExportTiles, "1"), entry(kept.ExportTriangles, strconv.Itoa(export.DefaultTriangles))
	f.size.OnChanged = func(text string) {
		f.wanted = text
		f.check()
	}
	f.tiles.OnChanged = func(string) { f.fitSize() }

	f.target.Options = []string{"Any program"}
	for _, name := range export.Engines() {
		f.target.Options = append(f.target.Options, export.Title(name))
	}
	f.target.Selected = f.target.Options[slices.Index(export.Engines(), kept.ExportFor)+1]
	f.target.OnChanged = func(string) { f.suit(f.path.Text) }
	f.format.OnChanged = func(string) { f.suit(withExtension(f.path.Text, f.listedExtension())) }

	maps := container.NewGridWithColumns(4)
	for _, name := range export.Maps {
		box := newPromptCheck(document.Capitalised(name), slices.Contains(strings.Fields(kept.ExportMaps), name), f.check)
		f.maps = append(f.maps, box)
		maps.Add(box)
	}

	label := widget.NewLabel
	field := func(entry fyne.CanvasObject, unit string) fyne.CanvasObject {
		return container.NewHBox(look.Wide(150, entry), label(unit))
	}
	f.rows.span, f.rows.triangles = field(f.span, "metres of black and white, as 0:2500"), field(f.triangles, "at most")
	f.rows.metres, f.rowsLabel = label("Any: this format holds metres"), label("")
	rows := container.New(layout.NewFormLayout(),
		label("For"), f.target,
		label("Format"), f.format,
		label("Size"), field(container.NewBorder(nil, nil, nil, f.sizes, f.size), "cells along the longer side"),
		label("Tiles"), field(f.tiles, "along the longer side, or as 4x2"),
		look.Wide(exportLabelWidth, f.rowsLabel), container.NewStack(f.rows.span, f.rows.triangles, f.rows.metres),
		container.NewVBox(label("Maps")), maps)
	place := container.NewBorder(nil, nil, look.Wide(exportLabelWidth, label("File")), look.NewButton("Browse…", f.browse), f.path)
	values := look.Card(container.NewVBox(widget.NewLabelWithStyle("Values to type in", fyne.TextAlignLeading, fyne.TextStyle{Bold: true}), f.values.rows))
	columns := container.NewHBox(look.Wide(exportFormWidth, rows), look.Gap(0), look.Wide(exportValuesWidth, values))
	room := container.NewGridWrap(fyne.NewSize(exportFormWidth+exportValuesWidth, 4*theme.TextSize()), f.about.RichText) // so that the buttons stay put
	f.content = container.NewVBox(columns, place, room)
	return f
}

// engine is "" for any program.
func (f *exportForm) engine() string {
	return slices.Concat([]string{""}, export.Engines())[f.target.SelectedIndex()]
}

func (f *exportForm) listedExtension() string {
	extensions := export.ExtensionsFor(f.engine())
	return extensions[max(slices.IndexFunc(extensions, func(e string) bool { return formatTitles[e] == f.format.Selected }), 0)]
}

// extensionOf is one of export.Extensions, or "".
func extensionOf(path string) string {
	extension := strings.Replace(strings.ToLower(filepath.Ext(path)), ".tiff", ".tif", 1)
	if formatTitles[extension] == "" {
		return ""
	}
	return extension
}

func withExtension(path, extension string) string {
	if extensionOf(path) != "" {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	return path + extension
}

// suit shows a path, with a format and a size that the engine takes.
func (f *exportForm) suit(path string) {
	extensions := export.ExtensionsFor(f.engine())
	if !slices.Contains(extensions, extensionOf(path)) {
		path = withExtension(path, extensions[0])
	}
	if folder, name := filepath.Split(path); f.engine() == "unreal" && withExtension(path, "") == withExtension(f.offered, "") {
		path = folder + export.WithoutTileMarks(name)
	}
	f.format.Options = nil
	for _, extension := range extensions {
		f.format.Options = append(f.format.Options, formatTitles[extension])
	}
	f.path.SetText(path)
	f.fitSize()
}

func (f *exportForm) fitSize() {
	request, err := f.request()
	wanted := f.wanted
	size, sizeErr := parseSide(wanted)
	if err == nil && sizeErr == nil {
		state := f.editor.shown
		fit := func(size int) string {
			size, _ = request.Fit(state.ShapeAt(size), false) // which fails only for a size that was asked for
			return strconv.Itoa(size)
		}
		var offered []string
		for _, usual := range slices.Concat([]int{128}, document.OutputSizes) {
			offered = append(offered, fit(usual))
		}
		f.sizes.Objects = []fyne.CanvasObject{control.NewListButton(slices.Compact(offered), f.size.SetText)}
		f.sizes.Refresh()
		f.size.SetText(fit(size))
		f.wanted = wanted
	}
	f.check()
}

func (f *exportForm) browse() {
	request, _ := f.request()
	dialog := native.File().Title("Export").SetStartDir(filepath.Dir(request.Path)).SetStartFile(filepath.Base(request.Path))
	f.editor.files.ask(dialog.Save, func(path string) {
		if typed := strings.TrimSuffix(path, filepath.Ext(request.Path)); extensionOf(typed) != "" { // as in completed
			path = typed
		}
		if extensionOf(path) == "" {
			path += filepath.Ext(request.Path)
		}
		f.path.SetText(path)
		f.fitSize()
	})
}
