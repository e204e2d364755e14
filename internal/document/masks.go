package document

import (
	"fmt"
	"slices"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

func noneStale(string) bool { return false }

// masksFor returns the images that a recipe names, placed over its source. Those that are open are read again only
// if they are stale, or must be placed anew.
func (s *session) masksFor(recipe *sim.Recipe, source *sim.Heightmap, stale func(name string) bool) (masks []sim.Mask, remarks []string, err error) {
	unread := recipe
	for _, m := range s.masks {
		key := recipes.MaskKey(m.Name)
		if recipe.Get(key) != s.recipe.Get(key) || stale(m.Name) {
			continue
		}
		if source != s.source {
			var more []string
			m, more = s.moveMask(m, recipe, source)
			remarks = append(remarks, more...)
		}
		masks = append(masks, m)
		if unread, err = unread.With(key, ""); err != nil {
			return nil, nil, err
		}
	}
	read, more, err := recipes.LoadMasks(unread, source)
	for _, m := range read {
		s.maskFiles[recipe.Get(recipes.MaskKey(m.Name))] = true
	}
	masks = append(masks, read...)
	slices.SortFunc(masks, func(a, b sim.Mask) int {
		return slices.Index(sim.MaskNames(), a.Name) - slices.Index(sim.MaskNames(), b.Name)
	})
	return masks, append(remarks, more...), err
}

// moveMask lays an open mask over another source. One that does not fit is black, as it must not keep the source from opening.
func (s *session) moveMask(m sim.Mask, recipe *sim.Recipe, source *sim.Heightmap) (_ sim.Mask, remarks []string) {
	moved, err := recipes.CarryMask(m, s.recipe, s.source, recipe, source)
	if moved != m {
		remarks = []string{fmt.Sprintf("the %s mask stays on the ground that it covered, and is black beyond that until its file is read again", m.Name)}
	}
	// The open image is only the part that the old source needed.
	if read, said := s.readAgain(m.Name, recipe); read != nil {
		var placed []sim.Mask
		if placed, remarks, err = recipes.PlaceMasks(read, recipe, source); err == nil {
			return placed[0], append(said, remarks...)
		}
	}
	if err != nil {
		return sim.Mask{Name: m.Name, Image: &sim.Heightmap{Width: 1, Height: 1, Values: []float32{0}}}, []string{err.Error()}
	}
	return moved, remarks
}

// readAgain returns the one mask of that name, or nil if its file is gone or has only been named by a project.
func (s *session) readAgain(name string, recipe *sim.Recipe) (masks []sim.Mask, remarks []string) {
	if !s.maskFiles[recipe.Get(recipes.MaskKey(name))] {
		return nil, nil
	}
	for _, other := range sim.MaskNames() {
		if other != name {
			recipe, _ = recipe.With(recipes.MaskKey(other), "") // which is always allowed
		}
	}
	masks, remarks, _ = recipes.ReadMasks(recipe)
	return masks, remarks
}
