package features

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gully/gully/internal/format/geojson"
	"github.com/gully/gully/sim"
)

// coast is a kind of feature that is no object.
const coast = "coast"

// shapes has what an object's points are, by what GeoJSON calls them.
var shapes = map[geojson.Shape]string{geojson.Point: "point", geojson.Line: "line", geojson.Polygon: "outline"}

// kindOf takes the kind that a feature states, or else the only one that it can be.
// layer is the file's name for itself.
func (im *Importer) kindOf(d *draft, layer string) (sim.Section, error) {
	stated := strings.ToLower(d.properties[kindKey])
	if stated == "" {
		return im.inferKind(d, layer)
	}
	i := slices.IndexFunc(im.kinds, func(kind sim.Section) bool { return kind.Kind == stated })
	if i < 0 {
		return sim.Section{}, fmt.Errorf("there is no kind of object %.40q; use %s", stated, namesOf(im.kinds))
	}
	// Programs that have no polygons write an outline as a line, and a polygon can be a ring road.
	kind := im.kinds[i]
	if (kind.Shape == "point") != (d.part.Shape == geojson.Point) {
		return kind, fmt.Errorf("it is a %s, and so cannot be a %s; make it a %s", d.part.Shape, stated,
			namesOf(im.kindsFor(d.part.Shape)))
	}
	return kind, nil
}

func (im *Importer) kindsFor(shape geojson.Shape) []sim.Section {
	return those(im.kinds, func(kind sim.Section) bool { return kind.Shape == shapes[shape] })
}

// inferKind goes by the shape, the keys that only some kinds have, and then by a kind's word in a name.
func (im *Importer) inferKind(d *draft, layer string) (sim.Section, error) {
	all := im.kindsFor(d.part.Shape)
	hasHeights := d.properties[fileKey] != "" || d.properties[presetKey] != ""
	kinds := those(all, func(kind sim.Section) bool { return kind.Kind != "stamp" || hasHeights })
	for property := range d.properties {
		takes := func(kind sim.Section) bool { return keyFor(kind, property) != "" }
		if slices.ContainsFunc(all, takes) {
			kinds = those(kinds, takes)
		}
	}
	for _, name := range []string{d.properties["type"], layer, im.FileName, d.properties[nameKey]} {
		words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
		named := those(kinds, func(kind sim.Section) bool {
			return slices.Contains(words, kind.Kind) || slices.Contains(words, kind.Kind+"s")
		})
		if len(named) == 1 {
			kinds = named
		}
	}
	if len(kinds) != 1 {
		return sim.Section{}, fmt.Errorf("it has no kind; give it the property kind, which for a %s is %s",
			d.part.Shape, namesOf(all))
	}
	im.remarks.add("took %s, with no kind, for a "+kinds[0].Kind, d.label)
	return kinds[0], nil
}

func those(kinds []sim.Section, test func(sim.Section) bool) []sim.Section {
	return slices.DeleteFunc(slices.Clone(kinds), func(kind sim.Section) bool { return !test(kind) })
}

func namesOf(kinds []sim.Section) string {
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.Kind)
	}
	return joined(names, "or")
}
