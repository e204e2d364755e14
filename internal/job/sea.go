package job

import (
	"fmt"
	"strconv"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/shoreline"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// WithSea gives a recipe the sea that the source has as a flat, in place of a preset's flooding. A recipe that says
// where the sea is, or that there is none, stays as it is. The level goes into the recipe, so that a project keeps it.
func (s Source) WithSea(recipe *sim.Recipe) (_ *sim.Recipe, remarks []string) {
	if !s.hasSea {
		return recipe, nil
	}
	return withFlatAsSea(recipe, s.Heightmap)
}

func withFlatAsSea(recipe *sim.Recipe, source *sim.Heightmap) (_ *sim.Recipe, remarks []string) {
	if source == nil || recipe.IsGiven(recipes.SeaKey) || hasOwnFlood(recipe) {
		return recipe, nil
	}
	m := grid.Map(*source)
	sea, found := shoreline.FindSea(m)
	if !found {
		return recipe, nil
	}
	metres := strconv.FormatFloat(float64(sea.Level), 'f', -1, 32)
	key, value := recipes.SeaKey, metres
	where := metres + " m"
	if m.FullScale > 0 || recipe.Get(recipes.LowKey) != "auto" || recipe.Get(recipes.HighKey) != "auto" {
		// A share of the relief stays on the flat under any height range.
		span := m.Range()
		key, value = recipes.FloodKey, fmt.Sprint((float64(sea.Level)-span.Low)/(span.High-span.Low))
		where = "its lowest level"
	}
	changed, err := recipe.With(key, value)
	if err != nil { // the source's heights are out of range, which the engine will say
		return recipe, nil
	}
	const remark = "the flat at %s, which reaches the border and covers %.0f%% of the map, was taken for sea; " +
		"if it is land, pass --sea none"
	return changed, []string{fmt.Sprintf(remark, where, 100*sea.Share)}
}

// hasOwnFlood reports whether a recipe has a flooding that did not come with a built-in preset.
func hasOwnFlood(recipe *sim.Recipe) bool {
	flood := recipe.Get(recipes.FloodKey)
	return flood != "none" && flood != recipes.PresetValue(recipe, recipes.FloodKey)
}

// AdaptReplacing is Adapt for a recipe that has had another source, which may be nil. A sea that was found in the old
// source is dropped, and one that the artist has set or taken away stays.
func (s Source) AdaptReplacing(recipe *sim.Recipe, old *sim.Heightmap) (_ *sim.Recipe, remarks []string) {
	const sea, flood = recipes.SeaKey, recipes.FloodKey
	recipe = s.pinImport(recipe)
	presetFlood := recipes.PresetValue(recipe, flood)
	reset, _ := recipes.With(recipe, sea, "auto", flood, presetFlood) // these are always allowed
	found, _ := withFlatAsSea(reset, old)
	isUntouched := !recipe.IsGiven(sea) && recipe.Get(flood) == presetFlood
	if !isUntouched && (found.Get(sea) != recipe.Get(sea) || found.Get(flood) != recipe.Get(flood)) {
		return recipe, s.Remarks
	}
	return s.Adapt(reset)
}
