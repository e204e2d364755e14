package export

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gully/gully/internal/export/ownership"
)

// unrealSection gives the quads of a section and the sections of a component, for at most 32 x 32 components.
func unrealSection(side int) (quads, sections int) {
	switch {
	case side > 4033:
		return 127, 2
	case side > 1009:
		return 63, 2
	}
	return 63, 1
}

func unrealComponent(side int) int {
	quads, sections := unrealSection(side)
	return quads * sections
}

// unrealValues are in centimetres. At a Z scale of 100, black to white is 512 m, around the actor's location.
func unrealValues(p *Plan, m Measures) []Value {
	width, height := p.tileSize()
	quads, sections := unrealSection(max(width, height))
	values := []Value{
		number("Location Z", 100*(m.Range.Low+m.Range.High)/2, ""),
		number("Scale X and Y", 100*m.Cell, ""),
		number("Scale Z", 100*(m.Range.High-m.Range.Low)/512, ""),
		{"Section Size", fmt.Sprintf("%dx%[1]d", quads), "quads"},
		{Name: "Sections Per Component", Text: fmt.Sprintf("%dx%[1]d", sections)},
		pair("Number of Components", (width-1)/(quads*sections), (height-1)/(quads*sections)),
		pair("Overall Resolution", width, height),
	}
	return withSea(p.withTileStep(values, 100*m.Cell, "cm"), m, 100, "cm")
}

// unrealTileMark matches what Unreal takes for the number of a tile, anywhere in a name.
var unrealTileMark = regexp.MustCompile(`([uvxy])(-?[0-9]+)`)

// WithoutTileMarks changes a name so that Unreal does not take it for that of a tile.
func WithoutTileMarks(name string) string { return unrealTileMark.ReplaceAllString(name, "${1}_${2}") }

func unrealRemarks(p *Plan, _ Measures) (remarks []string) {
	name := filepath.Base(p.stem())
	if mark := unrealTileMark.FindString(name); mark != "" {
		remarks = append(remarks, fmt.Sprintf("Unreal takes the %s in this name for the number of a tile; "+
			"answer No if it offers a tiled image, or use a name such as %s", mark, WithoutTileMarks(name)))
	}
	if strings.Contains(name, " ") {
		remarks = append(remarks, "Unreal can misread a name with a space in it; if it does, choose another")
	}
	if p.IsTiled() {
		remarks = append(remarks, "each tile is a landscape of its own, so answer No if Unreal offers a tiled image; "+
			"for one landscape, export one file")
	}
	return remarks
}

func unrealHeaderOf(path string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + ".json"
}

// UnrealHeaders names those of Files that tell Unreal the size of raw heights. Unreal can work out the size of a
// square, but it would believe an old header, so a square gets one too.
func (p *Plan) UnrealHeaders() (paths []string) {
	if p.For == "unreal" && p.format().Headerless {
		for _, t := range p.heightTiles() {
			paths = append(paths, unrealHeaderOf(t.path))
		}
	}
	return paths
}

func (e *exporter) writeUnrealHeaders() error {
	tiles := e.plan.heightTiles()
	for i, path := range e.plan.UnrealHeaders() {
		if err := e.addText(path, ownership.Header(tiles[i].width, tiles[i].height, 16, "")+"\n"); err != nil {
			return err
		}
	}
	return nil
}
