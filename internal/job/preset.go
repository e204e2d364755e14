package job

import (
	"cmp"
	"fmt"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// ModelPreset runs on a georeferenced elevation model if no preset is named.
// The default preset would wear its real landforms away.
const ModelPreset = "detail"

// ModelRemark says that a source has been given ModelPreset.
const ModelRemark = "it is georeferenced, so it gets the " + ModelPreset +
	" preset, which keeps its landforms; for another, pass --preset"

// IsModel reports whether a source, which may be nil, is one that gets ModelPreset.
func IsModel(source *sim.Heightmap) bool { return source != nil && source.Georeference != "" }

func ModelRecipe() *sim.Recipe {
	recipe, err := sim.Preset(ModelPreset)
	if err != nil {
		panic(err) // it is built in
	}
	return recipe
}

// SuitedPreset is what runs on a source, which may be nil, if the user has chosen nothing.
func SuitedPreset(source *sim.Heightmap) *sim.Recipe {
	if IsModel(source) {
		return withModelPalette(ModelRecipe(), source)
	}
	return sim.DefaultRecipe()
}

// withModelPalette keeps snow off a low elevation model, for a recipe that the user has not chosen.
// A palette spans whatever heights there are, so the usual one would whiten any summit.
func withModelPalette(recipe *sim.Recipe, source *sim.Heightmap) *sim.Recipe {
	const key, snowy, mild = "preset.palette", "alpine", "hills"
	const leastSnowyMetres = 1500
	if now := recipe.Get(key); !IsModel(source) || source.FullScale != 0 || now != "" && now != snowy {
		return recipe
	}
	if grid.Map(*source).Range().High < leastSnowyMetres {
		recipe, _ = recipe.With(key, mild) // any text is allowed
	}
	return recipe
}

// openWithSuitedPreset applies the changes to both presets before it reads the source that decides between them,
// as the changes may say how to read it, and may also name the stages of only one.
func (s *Spec) openWithSuitedPreset() (Input, error) {
	plain, plainErr := s.recipe(sim.DefaultRecipe(), s.change)
	plainRemarks := s.remarks
	s.remarks = nil
	model, modelErr := s.recipe(ModelRecipe(), s.change)
	_, path := s.paths()
	if plainErr != nil && modelErr != nil && (path == "" || plainErr.Error() == modelErr.Error()) {
		return Input{}, plainErr
	}
	reading := plain
	switch {
	case plainErr == nil:
	case modelErr == nil:
		reading = model
	default: // the source only decides which of the two errors holds
		reading, _ = recipes.Bare().With(recipes.SourceKey, path) // a recipe has taken the name already
	}
	source, err := s.sourceOf(reading)
	switch isModel := IsModel(source.Heightmap); {
	case err != nil && reading != model:
		return Input{}, cmp.Or(plainErr, err)
	case err != nil:
		return Input{}, err
	case isModel && modelErr != nil && plainErr == nil:
		return Input{}, fmt.Errorf("%w; a georeferenced input gets the %s preset, so add --preset %s",
			modelErr, ModelPreset, sim.Presets()[0])
	case isModel && modelErr != nil:
		return Input{}, modelErr
	case isModel:
		source.Remarks = append(source.Remarks, ModelRemark+s.PresetHint)
		return s.adapt(withModelPalette(model, source.Heightmap), source), nil
	case plainErr != nil:
		return Input{}, plainErr
	}
	s.remarks = plainRemarks
	return s.adapt(plain, source), nil
}
