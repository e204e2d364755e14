package document

import (
	"slices"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// UsePreset runs a preset on the same source, as one undo. own lists the user's, as the present recipe may have come from one.
func (d *Document) UsePreset(preset Preset, own []Preset) {
	d.do(func(s *session) { s.usePreset(preset, own) })
}

func (s *session) usePreset(preset Preset, own []Preset) {
	recipe, err := withPreset(s.recipe, preset, own)
	if err == nil && s.isBlockOut() {
		recipe, err = onGroundOf(s.recipe, recipe)
	}
	if !s.failed(err) && s.replace("Preset", recipe) {
		s.base, s.presetOrigin = s.recipe, presetByArtist
		s.catchUp()
	}
}

// withPreset returns a preset with what belongs to the artist in another recipe.
func withPreset(old *sim.Recipe, preset Preset, own []Preset) (*sim.Recipe, error) {
	kept := append(recipes.ImportKeys(), recipes.SourceKey, recipes.SizeKey, "terrain.aspect", "terrain.fit")
	if preset.File == "" { // the user's own bring their seed, and with it the landscape of their thumbnail
		kept = append(kept, recipes.SeedKey)
	}
	// What the old preset brought along goes with it.
	chosen := [][]string{{"terrain.edges"}}
	if old.Get(recipes.SourceKey) != "" {
		kept = append(kept, recipes.ScaleKeys...)
		chosen = append(chosen, []string{"terrain.sea", "terrain.flood"})
	}
	for _, mask := range sim.MaskNames() {
		chosen = append(chosen, maskKeys(old, mask))
	}
	for _, keys := range chosen {
		if slices.ContainsFunc(keys, func(key string) bool { return old.Get(key) != presetValue(old, key, own...) }) {
			kept = append(kept, keys...)
		}
	}
	var pairs []string
	for _, key := range kept {
		pairs = append(pairs, key, old.Get(key))
	}
	return recipes.With(preset.Recipe, pairs...)
}

func maskKeys(recipe *sim.Recipe, mask string) []string {
	keys, section := []string{recipes.MaskKey(mask)}, recipes.SectionOf(recipe, recipes.MaskSection(mask))
	for _, p := range section.Params {
		keys = append(keys, section.Name+"."+p.Key)
	}
	return keys
}

// presetValue is a value in the preset that a recipe came from, or else the declared default.
func presetValue(recipe *sim.Recipe, key string, own ...Preset) string {
	name := recipe.Get("preset.name")
	if preset, found := FindPreset(own, name); found {
		return preset.Recipe.Get(key)
	}
	if preset, err := sim.Preset(name); err == nil {
		return preset.Get(key)
	}
	return declaredValue(recipe, key)
}

func declaredValue(recipe *sim.Recipe, key string) string {
	if _, p, found := recipes.LookUp(recipe, key); found {
		return p.DefaultText()
	}
	return ""
}
