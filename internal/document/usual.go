package document

import (
	"slices"
	"strings"

	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// presetOrigin says where the present preset has come from.
type presetOrigin int

const (
	presetByDefault presetOrigin = iota
	presetForModel               // an elevation model has brought it
	presetByArtist
)

// presetFor gives a heightmap that is being opened the preset that suits it, unless the artist has chosen one or changed the stages.
func (s *session) presetFor(recipe *sim.Recipe, source *sim.Heightmap) (_ *sim.Recipe, origin presetOrigin, err error) {
	present, origin := sim.DefaultRecipe(), presetByDefault
	if s.presetOrigin == presetForModel && sameErosion(recipe, job.ModelRecipe()) { // an undo may have taken it away
		present = job.ModelRecipe()
	}
	if s.presetOrigin == presetByArtist || !sameErosion(recipe, present) {
		return recipe, s.presetOrigin, nil
	}
	if job.IsModel(source) {
		origin = presetForModel
	}
	suited := job.SuitedPreset(source)
	if !sameErosion(present, suited) {
		recipe, err = withPreset(recipe, Preset{Recipe: suited}, nil)
	} else if origin == presetForModel {
		recipe, err = recipe.With("preset.palette", suited.Get("preset.palette"))
	}
	return recipe, origin, err
}

// sameErosion reports whether two recipes are of one preset, with the same stages, scales and strata.
func sameErosion(a, b *sim.Recipe) bool {
	return a.Get("preset.name") == b.Get("preset.name") && slices.EqualFunc(a.Sections(), b.Sections(), func(s, other sim.Section) bool {
		if s.Name == "terrain" || s.Name == "noise" || !s.Stage && strings.HasSuffix(s.Name, recipes.MaskSection("")) {
			return true
		}
		differs := func(p sim.Param) bool { return a.Get(s.Name+"."+p.Key) != b.Get(s.Name+"."+p.Key) }
		return s.Name == other.Name && s.Process == other.Process && s.Group == other.Group && !slices.ContainsFunc(s.Params, differs)
	})
}
