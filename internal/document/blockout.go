package document

import (
	"slices"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

const shapeKey, plainShape = "noise.shape", "plain"

// ClearToPlain is Clear with nearly flat ground, for a block-out.
func (d *Document) ClearToPlain() {
	d.do(func(s *session) {
		s.busy(makingTerrain)
		recipe, err := s.options.Recipe.With(shapeKey, plainShape)
		if before := s.mark("New Block-out"); !s.failed(err) && !s.failed(s.start(recipe, nil, nil)) {
			s.base = s.recipe
			s.opened(before, "drag to raise mountains, then press Run")
		}
	})
}

// IsPlain reports whether a recipe starts from nearly flat ground.
func IsPlain(recipe *sim.Recipe) bool {
	return recipe.Get(recipes.SourceKey) == "" && recipe.Get(shapeKey) == plainShape
}

// isBlockOut reports whether the noise has become the artist's, as a file is. Strokes make no sense on other ground.
func (s *session) isBlockOut() bool {
	return IsPlain(s.recipe) || s.source == nil && slices.ContainsFunc(s.playhead().Timeline().Edits, isStroke)
}

// onGroundOf returns a recipe with the noise and the scale of another.
func onGroundOf(old, recipe *sim.Recipe) (*sim.Recipe, error) {
	keys := append([]string{recipes.SeedKey}, recipes.ScaleKeys...)
	for _, p := range recipes.SectionOf(old, "noise").Params {
		keys = append(keys, "noise."+p.Key)
	}
	var pairs []string
	for _, key := range keys {
		pairs = append(pairs, key, old.Get(key))
	}
	return recipes.With(recipe, pairs...)
}
