// Package features makes objects of the features of a GeoJSON file. docs/manual/reference/geojson.md has its rules.
package features

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gully/gully/internal/format/geojson"
	"github.com/gully/gully/internal/limits"
	"github.com/gully/gully/sim"
)

// Importer adds the features of one file. It is used once.
type Importer struct {
	Map      Map
	FileName string                            // which may say what kind its features are
	Locate   func(name string) (string, error) // gives the path of a stamp's file

	kinds   []sim.Section
	remarks remarks
}

// draft is an object on its way from a part of a feature.
type draft struct {
	label      string // of its feature, for messages
	part       geojson.Part
	properties map[string]string // by folded keys
	kind       sim.Section
	name       string
	points     []sim.Point
	values     map[string]string // by the keys of its kind
}

// Add returns the recipe with the objects, their names, and remarks.
func (im *Importer) Add(recipe *sim.Recipe, file *geojson.File) (_ *sim.Recipe, added, remarks []string, err error) {
	im.kinds = sim.ObjectKinds()
	drafts, err := im.draftsOf(file, limits.Objects-len(recipe.Objects()))
	if err != nil {
		return nil, nil, nil, err
	}
	if err := im.place(drafts, file); err != nil {
		return nil, nil, nil, err
	}
	for _, d := range drafts {
		if err := im.takeValues(d); err != nil {
			return nil, nil, nil, fmt.Errorf("%s: %w", d.label, err)
		}
		im.takeHeights(d)
	}
	if err := im.thin(drafts, recipe); err != nil {
		return nil, nil, nil, err
	}
	im.name(drafts, recipe)
	for _, d := range drafts {
		if recipe, _, err = recipe.AddObject(d.kind.Kind, d.name, d.points, d.pairs()...); err != nil {
			cause := strings.TrimPrefix(strings.TrimPrefix(err.Error(), d.name+": "), d.name+".")
			return nil, nil, nil, fmt.Errorf("%s: %s", d.label, cause)
		}
		added = append(added, d.name)
	}
	return recipe, added, im.remarks.texts(), nil
}

// draftsOf gives each part its kind. It fails as soon as there are more than there is room for.
func (im *Importer) draftsOf(file *geojson.File, room int) (drafts []*draft, err error) {
	for i, feature := range file.Features {
		properties := folded(feature.Properties)
		label := fmt.Sprint("feature ", i+1)
		if name := properties[nameKey]; name != "" {
			label += fmt.Sprintf(" (%.60q)", name)
		}
		switch {
		case strings.EqualFold(properties[kindKey], coast):
			im.remarks.add("left out %s, as a coast follows from the sea's level", label)
			continue
		case feature.Parts == nil:
			im.remarks.add("left out %s, with no geometry", label)
		case len(drafts)+len(feature.Parts) > room:
			return nil, fmt.Errorf("it would take the recipe past %d objects; leave some features out", limits.Objects)
		}
		for _, part := range feature.Parts {
			d := &draft{label: label, part: part, properties: properties}
			if d.kind, err = im.kindOf(d, file.Name); err != nil {
				return nil, fmt.Errorf("%s: %w", label, err)
			}
			if part.Holes > 0 {
				im.remarks.add("filled the holes of %s, as an outline has none", label)
			}
			drafts = append(drafts, d)
		}
	}
	if drafts == nil {
		return nil, errors.New("it has no points, lines or polygons to make objects of; draw some, and save it again")
	}
	return drafts, nil
}

// pairs has the preset first, as it replaces the values that it brings.
func (d *draft) pairs() (pairs []string) {
	if preset := d.values[presetKey]; preset != "" {
		pairs = []string{presetKey, preset}
	}
	for _, key := range slices.Sorted(maps.Keys(d.values)) {
		if key != presetKey {
			pairs = append(pairs, key, d.values[key])
		}
	}
	return pairs
}

// remarks gathers like cases into one sentence, as a file may have thousands.
type remarks struct {
	forms []string            // each with %s for its cases, in the order in which they came up
	cases map[string][]string // by form
}

func (r *remarks) add(form, instance string) {
	if r.cases == nil {
		r.cases = map[string][]string{}
	}
	known := r.cases[form]
	if known == nil {
		r.forms = append(r.forms, form)
	}
	const searched = 64 // for a repeat, which comes from another part of a feature or from a column of the table
	if !slices.Contains(known[max(0, len(known)-searched):], instance) {
		r.cases[form] = append(known, instance)
	}
}

func (r *remarks) texts() (texts []string) {
	const listed = 3
	for _, form := range r.forms {
		cases := r.cases[form]
		if len(cases) > listed+1 {
			cases = append(cases[:listed:listed], fmt.Sprint(len(cases)-listed, " more"))
		}
		texts = append(texts, fmt.Sprintf(form, joined(cases, "and")))
	}
	return texts
}

// joined lists words as a sentence would.
func joined(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}
