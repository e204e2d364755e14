package recipes

import "github.com/gully/gully/sim"

// ModelPreset runs on a georeferenced elevation model if no preset is named. The default preset would wear its real landforms away.
const ModelPreset = "detail"

// IsModel reports whether a source, which may be nil, is one that gets ModelPreset.
func IsModel(source *sim.Heightmap) bool { return source != nil && source.Georeference != "" }

// ModelRecipe is that of ModelPreset.
func ModelRecipe() *sim.Recipe {
	recipe, err := sim.Preset(ModelPreset)
	if err != nil {
		panic(err) // it is built in
	}
	return recipe
}

// ModelRemark says that a source has been given ModelPreset.
const ModelRemark = "it is georeferenced, so it gets the " + ModelPreset + " preset, which keeps its landforms; for another, pass --preset"
