package document

import (
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

type presetOrigin int

const (
	presetByDefault presetOrigin = iota
	presetForModel               // an elevation model has brought it
	presetByArtist
)

// UsePreset runs a preset on the same source, as one undo. own lists the user's, as the present recipe may be of one.
func (d *Document) UsePreset(preset recipes.Preset, own []recipes.Preset) {
	d.try(func(s *session) error {
		recipe, err := recipes.WithPreset(s.recipe(), preset, own)
		// Strokes make no sense on other ground, so noise that has been painted on stays, as a file would.
		isBlockOut := recipes.IsPlain(s.recipe()) || s.work.Take.Input.Source == nil && job.HasStrokes(s.moment())
		if err == nil && isBlockOut {
			recipe, err = recipes.WithNoiseOf(recipe, s.recipe())
		}
		if err == nil {
			err = s.replaceRecipe("Preset", recipe)
		}
		if err != nil {
			return err
		}
		s.work.Take.Base = s.recipe()
		s.presetOrigin = presetByArtist
		s.catchUp()
		return nil
	})
}

// suit gives a heightmap that is being opened its job.SuitedPreset, unless the artist has chosen one or changed the
// stages. It returns the new origin too.
func (o presetOrigin) suit(recipe *sim.Recipe, source *sim.Heightmap) (_ *sim.Recipe, _ presetOrigin, err error) {
	present := sim.DefaultRecipe()
	if o == presetForModel && recipes.SameErosion(recipe, job.ModelRecipe()) { // an undo may have taken it away
		present = job.ModelRecipe()
	}
	if o == presetByArtist || !recipes.SameErosion(recipe, present) {
		return recipe, o, nil
	}
	origin := presetByDefault
	if job.IsModel(source) {
		origin = presetForModel
	}
	if suited := job.SuitedPreset(source); !recipes.SameErosion(present, suited) {
		recipe, err = recipes.WithPreset(recipe, recipes.Preset{Recipe: suited}, nil)
	} else if origin == presetForModel {
		recipe, err = recipes.WithValuesOf(recipe, suited, "preset.palette")
	}
	return recipe, origin, err
}
