package app

import (
	"errors"
	"fmt"
	"image"
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/gully/gully/app/internal/control"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/recipes"
)

// reveal shows the rows that the file has a use for. They then stay, so that a wrong choice can be taken back.
func (f *importForm) reveal(t document.Trial) {
	file := t.File
	if file == nil {
		file = &heightmap.File{}
		file.FullScale = 255
	}
	isRaw := file.IsRaw || errors.Is(t.Err, heightmap.ErrRawSize)
	for name, isNeeded := range map[string]bool{
		layoutRow: isRaw, samplesRow: isRaw, encodingRow: file.IsColour || errors.Is(t.Err, heightmap.ErrEncoding),
		cellUnitsRow:   file.Place != nil || errors.Is(t.Err, heightmap.ErrCellUnits),
		heightUnitsRow: (file.FullScale <= 1 || file.Place != nil || file.FullScale > math.MaxUint8) && !file.IsColour,
	} {
		if isNeeded {
			f.rows[name][0].Show()
			f.rows[name][1].Show()
		}
	}
	if raw, ok := errors.AsType[*heightmap.RawError](t.Err); ok && len(raw.Sizes) > 0 {
		f.sizes.Objects = []fyne.CanvasObject{control.NewListButton(raw.Sizes, f.fields[rawSizeKey].SetText)}
	}
	f.content.Refresh()
}

func (f *importForm) show(t document.Trial, picture *image.RGBA) {
	defer f.reveal(t)
	enable(f.accept, t.Err == nil)
	if t.File != nil {
		f.facts.SetText(describeFile(t.File, errors.Is(t.Err, heightmap.ErrHeightUnits)))
		f.ends.SetText(map[bool]string{true: "m, black to white", false: "m"}[t.File.FullScale > 0])
		f.fields[rawSizeKey].PlaceHolder = fmt.Sprintf("%d x %d", t.File.Width, t.File.Height)
		f.fields[cropKey].PlaceHolder = "drag over the picture"
	}
	if t.Err != nil {
		text := strings.TrimPrefix(t.Err.Error(), f.recipe.Get(recipes.SourceKey)+": ")
		if plain := heightmap.WithoutFlags(text); plain != text {
			text = plain + ". Say above how to read it"
		}
		f.about.Set(sentence(fieldNames.Replace(text)), theme.ColorNameError)
		return
	}
	f.preview.show(picture, t)
	f.cell = t.Values[recipes.CellKey]
	for _, key := range []string{recipes.WidthKey, recipes.CellKey, recipes.LowKey, recipes.HighKey} {
		f.fields[key].PlaceHolder = control.Rounded(t.Values[key], 6)
	}
	low, high := t.Preview.Range()
	decimals := 0
	if high-low < 20 {
		decimals = 2
	}
	lines := []string{fmt.Sprintf("The terrain will have %d × %d cells, from about %.*f to %.*f m high.", t.Width, t.Height, decimals, low, decimals, high)}
	if f.hasStrokes && (t.Recipe.Get(cropKey) != f.recipe.Get(cropKey) || t.Recipe.Get(flipKey) != f.recipe.Get(flipKey)) {
		lines = append(lines, "Your strokes keep their places on the map, and the ground moves beneath them.")
	}
	if f.guess != "" && f.guess == f.fields[rawSizeKey].Text {
		lines = append(lines, "The file does not store its size, and this one is a guess. If the picture is streaked, try another from the list.")
	}
	for _, remark := range t.Remarks {
		lines = append(lines, sentence(heightmap.WithoutFlags(remark)))
	}
	f.about.Set(strings.Join(lines, "\n"), theme.ColorNameForeground)
}

var fieldNames = strings.NewReplacer(rawSizeKey, "the size", noDataKey, "no data", cropKey, "the crop", recipes.WidthKey, "the width",
	recipes.CellKey, "the cell size", recipes.LowKey, "the low height", recipes.HighKey, "the high height")

func describeFile(file *heightmap.File, isInDoubt bool) string {
	text := fmt.Sprintf("%s, %d × %d cells", file.Format, file.Width, file.Height)
	if cell := file.CellText(); cell != "" {
		text += " of " + strings.ReplaceAll(cell, " x ", " × ")
	}
	if isInDoubt {
		return sentence(text)
	}
	if file.HasMetres() {
		return sentence(text + ", with heights in metres")
	}
	return sentence(fmt.Sprintf("%s, with shades from 0 to %.0f", text, file.FullScale))
}
