package document

import (
	"slices"

	"github.com/gully/gully/sim"
)

// ChoosePreset runs one of sim.Presets on the same source, as one undo.
func (d *Document) ChoosePreset(name string) {
	d.do(func(s *session) {
		recipe, err := withPreset(s.recipe, name)
		if !s.failed(err) && s.replace("Preset", recipe, s.source) {
			s.base = s.recipe
			s.catchUp()
		}
	})
}

// withPreset returns a preset with what belongs to the artist in another recipe.
func withPreset(old *sim.Recipe, name string) (*sim.Recipe, error) {
	recipe, err := sim.Preset(name)
	if err != nil {
		return nil, err
	}
	kept := []string{sourceKey, "source.raw_size", SizeKey, "terrain.aspect", "terrain.fit", "terrain.seed"}
	// What the old preset brought along goes with it.
	chosen := [][]string{{"terrain.edges"}}
	if old.Get(sourceKey) != "" {
		kept = append(kept, "terrain.extent", "terrain.cell", "terrain.height_min", "terrain.height_max")
		chosen = append(chosen, []string{"terrain.sea", "terrain.flood"})
	}
	for _, mask := range sim.MaskNames() {
		keys := []string{MaskKey(mask)}
		section := SectionOf(old, MaskSection(mask))
		for _, p := range section.Params {
			keys = append(keys, section.Name+"."+p.Key)
		}
		chosen = append(chosen, keys)
	}
	for _, keys := range chosen {
		if slices.ContainsFunc(keys, func(key string) bool { return old.Get(key) != presetValue(old, key) }) {
			kept = append(kept, keys...)
		}
	}
	var pairs []string
	for _, key := range kept {
		pairs = append(pairs, key, old.Get(key))
	}
	return With(recipe, pairs...)
}

// presetValue is a value in the preset that a recipe came from, or else the declared default.
func presetValue(recipe *sim.Recipe, key string) string {
	if preset, err := sim.Preset(recipe.Get("preset.name")); err == nil {
		return preset.Get(key)
	}
	if _, p, found := LookUp(recipe, key); found {
		return p.DefaultText()
	}
	return ""
}
