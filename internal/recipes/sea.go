package recipes

import (
	"fmt"
	"strconv"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim"
)

// The two ways to give a sea's level.
const SeaKey, FloodKey = "terrain.sea", "terrain.flood"

// WithSea gives a recipe the sea that its source has as a flat, in place of a preset's flooding. A recipe that says
// where the sea is, or that there is none, stays as it is. The level is written into the recipe, so that a project keeps it.
func WithSea(recipe *sim.Recipe, source Source) (_ *sim.Recipe, remarks []string) {
	if !source.hasSea {
		return recipe, nil
	}
	return withFlatAsSea(recipe, source.Heightmap)
}

func withFlatAsSea(recipe *sim.Recipe, source *sim.Heightmap) (_ *sim.Recipe, remarks []string) {
	if source == nil || recipe.IsGiven(SeaKey) || hasOwnFlood(recipe) {
		return recipe, nil
	}
	m := grid.Map(*source)
	sea, found := heightmap.FindSea(m)
	if !found {
		return recipe, nil
	}
	metres := strconv.FormatFloat(float64(sea.Level), 'f', -1, 32)
	key, value, where := SeaKey, metres, metres+" m"
	if m.FullScale > 0 || recipe.Get(LowKey) != "auto" || recipe.Get(HighKey) != "auto" {
		// A share of the relief stays on the flat under any height range.
		span := m.Range()
		key, value, where = FloodKey, fmt.Sprint((float64(sea.Level)-span.Low)/(span.High-span.Low)), "its lowest level"
	}
	changed, err := recipe.With(key, value)
	if err != nil { // the source's heights are out of range, which the engine will say
		return recipe, nil
	}
	const remark = "the flat at %s, which reaches the border and covers %.0f%% of the map, was taken for sea; if it is land, pass --sea none"
	return changed, []string{fmt.Sprintf(remark, where, 100*sea.Share)}
}

// hasOwnFlood reports whether a recipe has a flooding that did not come with a built-in preset.
func hasOwnFlood(recipe *sim.Recipe) bool {
	if recipe.Get(FloodKey) == "none" {
		return false
	}
	preset, err := sim.Preset(recipe.Get("preset.name"))
	return err != nil || preset.Get(FloodKey) != recipe.Get(FloodKey)
}

// WithSeaOfNew is WithSea for a recipe whose source is replaced. A sea that was found in the old source goes with it,
// and one that the artist has set or taken away stays.
func WithSeaOfNew(recipe *sim.Recipe, old *sim.Heightmap, source Source) (_ *sim.Recipe, remarks []string) {
	flood := "none"
	if preset, err := sim.Preset(recipe.Get("preset.name")); err == nil {
		flood = preset.Get(FloodKey)
	}
	open, _ := With(recipe, SeaKey, "auto", FloodKey, flood) // these are always allowed
	found, _ := withFlatAsSea(open, old)
	isUntouched := !recipe.IsGiven(SeaKey) && recipe.Get(FloodKey) == flood
	if !isUntouched && (found.Get(SeaKey) != recipe.Get(SeaKey) || found.Get(FloodKey) != recipe.Get(FloodKey)) {
		return recipe, nil
	}
	return WithSea(open, source)
}
