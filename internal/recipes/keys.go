// Package recipes is what the editor and the commands both know of recipes: their keys, their files, and the files that they name.
package recipes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gully/gully/sim"
)

// The keys that are more than a slider.
const (
	SourceKey         = "source.file"
	SizeKey           = "terrain.size" // the output size: what a build has, and what a saved recipe says
	SeedKey           = "terrain.seed"
	WidthKey, CellKey = "terrain.extent", "terrain.cell"
	LowKey, HighKey   = "terrain.height_min", "terrain.height_max"
)

// ScaleKeys give a terrain its metres.
var ScaleKeys = []string{WidthKey, CellKey, LowKey, HighKey}

// SectionOf returns the section of that name, or one with no name.
func SectionOf(recipe *sim.Recipe, name string) sim.Section {
	for _, section := range recipe.Sections() {
		if section.Name == name {
			return section
		}
	}
	return sim.Section{}
}

// MaskSection names the section of one of sim.MaskNames.
func MaskSection(name string) string { return name + "_mask" }

// LookUp finds the declaration of a key.
func LookUp(recipe *sim.Recipe, key string) (section sim.Section, p sim.Param, found bool) {
	name, within, _ := strings.Cut(key, ".")
	section = SectionOf(recipe, name)
	if i := slices.IndexFunc(section.Params, func(p sim.Param) bool { return p.Key == within }); i >= 0 {
		return section, section.Params[i], true
	}
	return section, p, false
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
	case key == "noise.shape_size":
		return noise && recipe.Get("noise.shape") != "none"
	case key == "scales.feature_count":
		return CoarseToFine(recipe) && recipe.Get("scales.feature_size") == "auto"
	case key == "strata.ledges":
		return recipe.Get("strata.thickness") == "auto"
	case key == "noise.relief":
		return noise && recipe.Get(HighKey) == "auto"
	case section == "noise", key == "terrain.aspect":
		return noise
	case key == CellKey:
		return !noise
	case section == "scales" && within != "enabled", within == "from_level", within == "to_level":
		return CoarseToFine(recipe)
	}
	return true
}

// MaskIsOn reports whether a mask has an image or a rule.
func MaskIsOn(recipe *sim.Recipe, name string) bool {
	return recipe.Get(MaskKey(name)) != "" || slices.ContainsFunc(SectionOf(recipe, MaskSection(name)).Params, func(p sim.Param) bool {
		return p.Optional && recipe.Get(MaskSection(name)+"."+p.Key) != "none"
	})
}

// MaskKey is the key of a mask's file.
func MaskKey(name string) string { return MaskSection(name) + ".file" }

// FileKeys lists the keys of a recipe that name files.
func FileKeys() []string {
	keys := []string{SourceKey}
	for _, name := range sim.MaskNames() {
		keys = append(keys, MaskKey(name))
	}
	return keys
}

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
