package recipes

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim"
)

// WithModelPalette keeps snow off a low elevation model, for a recipe that the user has not chosen.
// A palette spans whatever heights there are, so the usual one would whiten any summit.
func WithModelPalette(recipe *sim.Recipe, source *sim.Heightmap) *sim.Recipe {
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
