// Package recipes reads, changes and writes recipes: their keys, their files, the order of their stages, and presets.
// It opens no heightmap and runs nothing; package job does.
package recipes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gully/gully/sim"
)

// The keys that code outside the engine refers to.
const (
	SourceKey = "source.file"
	SizeKey   = "terrain.size" // the output size: what a build has, and what a saved recipe says
	AspectKey = "terrain.aspect"
	SeedKey   = "terrain.seed"
	WidthKey  = "terrain.extent"
	CellKey   = "terrain.cell"
	LowKey    = "terrain.height_min"
	HighKey   = "terrain.height_max"
	SeaKey    = "terrain.sea"   // the sea's level in metres
	FloodKey  = "terrain.flood" // the sea's level as a share of the relief
)

const reliefKey, paletteSection = "noise.relief", "palette"

// ScaleKeys give a terrain its metres.
var ScaleKeys = []string{WidthKey, CellKey, LowKey, HighKey}

// SectionOf returns the section, object, named mask or ROLE:NAME of that name, or one with no name.
func SectionOf(recipe *sim.Recipe, name string) sim.Section {
	section, found := recipe.Section(name)
	if !found && name == paletteSection {
		return recipe.PaletteSection()
	}
	return section
}

func keysOf(section sim.Section) (keys []string) {
	for _, p := range section.Params {
		keys = append(keys, section.Name+"."+p.Key)
	}
	return keys
}

// textKeysOf has the keys whose values are names.
func textKeysOf(section sim.Section) (keys []string) {
	for _, key := range section.Texts {
		keys = append(keys, section.Name+"."+key)
	}
	return keys
}

func allKeysOf(section sim.Section) []string { return append(textKeysOf(section), keysOf(section)...) }

func sameValues(a, b *sim.Recipe, section sim.Section) bool {
	return !slices.ContainsFunc(allKeysOf(section), func(key string) bool { return a.Get(key) != b.Get(key) })
}

// MaskSection names the section of one of sim.MaskNames.
func MaskSection(name string) string { return name + "_mask" }

// LookUp finds the parameter of a key. For one whose value is a name or a list, it gives the section alone.
func LookUp(recipe *sim.Recipe, key string) (section sim.Section, p sim.Param, found bool) {
	name, within, _ := strings.Cut(key, ".")
	section = ownerOf(recipe, name, within)
	if i := slices.IndexFunc(section.Params, func(p sim.Param) bool { return p.Key == within }); i >= 0 {
		return section, section.Params[i], true
	}
	return section, p, false
}

// ownerOf returns the section that NAME.key reaches, which may be a material or a scatter rule of that name.
func ownerOf(recipe *sim.Recipe, name, key string) (first sim.Section) {
	for _, full := range []string{name, "material:" + name, "scatter:" + name} {
		section := SectionOf(recipe, full)
		isIts := func(p sim.Param) bool { return p.Key == key }
		if slices.Contains(section.Texts, key) || slices.ContainsFunc(section.Params, isIts) {
			return section
		}
		if first.Name == "" {
			first = section
		}
	}
	return first
}

// Number returns a value unless it is a word, such as "auto".
func Number(recipe *sim.Recipe, key string) (value float64, isNumber bool) {
	value, err := strconv.ParseFloat(recipe.Get(key), 64)
	return value, err == nil
}

// Applies reports whether a value has any effect, given the rest of the recipe.
func Applies(recipe *sim.Recipe, key string) bool {
	section, within, _ := strings.Cut(key, ".")
	noise := recipe.Get(SourceKey) == ""
	switch {
	case strings.Contains(within, "."):
		return appliesInLayout(recipe, section, within)
	case key == "noise.shape_size":
		return noise && recipe.Get("noise.shape") != "none"
	case key == "scales.feature_count":
		return CoarseToFine(recipe) && recipe.Get("scales.feature_size") == "auto"
	case key == "strata.ledges":
		return recipe.Get("strata.thickness") == "auto"
	case key == reliefKey:
		return noise && recipe.Get(HighKey) == "auto"
	case section == "noise", key == AspectKey:
		return noise
	case key == CellKey:
		return !noise
	case section == "scales" && within != "enabled", within == "from_level", within == "to_level",
		within == "to_size":
		return CoarseToFine(recipe)
	}
	return true
}

// appliesInLayout is Applies for a value of a mask's rule, or one that an object can take from a preset.
func appliesInLayout(recipe *sim.Recipe, name, key string) bool {
	part, within, _ := strings.Cut(key, ".")
	valueOf := func(key string) string { return recipe.Get(name + "." + part + "." + key) }
	switch {
	case part == "noise":
		return recipe.Get(name+".file") == "" && (within != "shape_size" || valueOf("shape") != "none")
	case part == "scales":
		return CoarseToFine(recipe)
	case part == "strata" && within != "contrast":
		return valueOf("contrast") != "auto" && (within != "ledges" || valueOf("thickness") == "auto")
	case within == "fade":
		return valueOf("above") != "none" || valueOf("below") != "none"
	}
	return true
}

// MaskIsOn reports whether one of sim.MaskNames has an image, a rule or a named mask.
func MaskIsOn(recipe *sim.Recipe, name string) bool {
	section := SectionOf(recipe, MaskSection(name))
	isNamed := func(key string) bool { return recipe.Get(section.Name+"."+key) != "" }
	isLimit := func(p sim.Param) bool { return p.Optional && recipe.Get(section.Name+"."+p.Key) != "none" }
	return slices.ContainsFunc(section.Texts, isNamed) || slices.ContainsFunc(section.Params, isLimit)
}

func MaskKey(name string) string { return MaskSection(name) + ".file" }

// CoarseToFine reports whether a recipe has the same landforms at every size.
func CoarseToFine(recipe *sim.Recipe) bool { return recipe.Get("scales.enabled") == "true" }

// With returns the recipe with each key, in a list of keys and values, set to the value after it.
func With(recipe *sim.Recipe, pairs ...string) (_ *sim.Recipe, err error) {
	if len(pairs)%2 != 0 {
		return nil, fmt.Errorf("%s has no value", pairs[len(pairs)-1])
	}
	for i := 0; i < len(pairs) && err == nil; i += 2 {
		recipe, err = recipe.With(pairs[i], pairs[i+1])
	}
	return recipe, err
}

func WithValuesOf(recipe, other *sim.Recipe, keys ...string) (*sim.Recipe, error) {
	var pairs []string
	for _, key := range keys {
		pairs = append(pairs, key, other.Get(key))
	}
	return With(recipe, pairs...)
}

// Bare has every value at its declared default, and so nothing of a preset's landscape.
// A recipe needs a stage, so it has one group, which callers replace or never run.
func Bare() *sim.Recipe {
	recipe, err := sim.ParseRecipe([]byte(`stage = [{stage = [{process = "rainfall"}]}]`))
	if err != nil {
		panic(err)
	}
	return recipe
}
