package history

import (
	"slices"
	"strings"

	"github.com/gully/gully/sim/internal/recipe"
)

// Renamed returns the same point of the take with another name for an object or a named mask.
// images take the place of the take's, which are renamed if there are none.
func (m *Moment) Renamed(name, other string, images []Mask) (Moment, error) {
	old := m.Take.Origin
	r, err := old.Recipe.Rename(name, other)
	if err != nil {
		return Moment{}, err
	}
	name, other = recipe.Fold(name), recipe.Fold(other)
	if len(images) == 0 {
		images = renameImages(old, r)
	}
	o, err := NewOrigin(r, old.Source, images)
	if err != nil {
		return Moment{}, err
	}

	stages := map[string]string{} // one that had the new name has given way
	for i, s := range old.Recipe.Sections() {
		stages[s.Name] = r.Sections()[i].Name
	}
	var edits []*Edit
	for _, change := range m.Take.Edits {
		stage, key, _ := strings.Cut(change.Key, ".")
		switch {
		case change.IsValue() && stages[stage] != stage:
			change, err = ValueEdit(change.At, r, stages[stage]+"."+key, change.Value)
		case change.paints(name):
			s := *change.Stroke
			s.Name = other
			change, err = StrokeEdit(change.At, &s)
		case change.paints(other): // left over from a mask that was removed
			continue
		}
		if err != nil {
			return Moment{}, err
		}
		edits = append(edits, change)
	}
	t := NewTake(o.with(r, old.ExtraPasses), edits, m.Take.End)
	if t.bytes > allEditsBytes {
		return Moment{}, errTooManyEdits
	}
	return t.At(m.At), nil
}

// renameImages gives an origin's images the names of a recipe that lists its own in the same order.
func renameImages(o *Origin, r *recipe.Recipe) []Mask {
	before, after := o.Recipe.Images(), r.Images()
	images := slices.Clone(o.Masks)
	for i, image := range images {
		isIts := func(use recipe.ImageUse) bool { return use.Name == recipe.Fold(image.Name) }
		if place := slices.IndexFunc(before, isIts); before[place] != after[place] {
			images[i].Name = after[place].Name
		}
	}
	return images
}
