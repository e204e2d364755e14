package document

import (
	"fmt"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// onSameMap gives a recipe with objects, which are in metres, the width, the heights and the sea that they were placed
// on, where neither the recipe nor its new source has any. values are the engine's for the old ground.
func onSameMap(recipe *sim.Recipe, source *sim.Heightmap, values map[string]float64) *sim.Recipe {
	if source == nil || !recipes.HasObjects(recipe) {
		return recipe
	}
	isAuto := func(key string) bool { return recipe.Get(key) == "auto" }
	var keys []string
	if source.CellSize == 0 && isAuto(recipes.WidthKey) && isAuto(recipes.CellKey) {
		keys = append(keys, recipes.WidthKey)
	}
	if !hasMetres(source) && isAuto(recipes.LowKey) && isAuto(recipes.HighKey) {
		keys = append(keys, recipes.LowKey, recipes.HighKey)
	}
	if !recipe.IsGiven(recipes.SeaKey) {
		keys = append(keys, recipes.SeaKey)
	}
	for _, key := range keys {
		if value, isKnown := values[key]; isKnown {
			if changed, err := recipe.With(key, fmt.Sprint(value)); err == nil {
				recipe = changed
			}
		}
	}
	return recipe
}
