package document

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gully/gully/sim"
)

// The keys that the document has a hand in.
const (
	sourceKey         = "source.file"
	SizeKey           = "terrain.size" // the output size: what a build has, and what a saved recipe says
	SeedKey           = "terrain.seed"
	WidthKey, CellKey = "terrain.extent", "terrain.cell"
	LowKey, HighKey   = "terrain.height_min", "terrain.height_max"
)

var scaleKeys = []string{WidthKey, CellKey, LowKey, HighKey}

// SectionOf returns the section of that name, or one with no name.
func SectionOf(recipe *sim.Recipe, name string) sim.Section {
	return Outline(recipe.Sections()).named(name)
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

// number returns a value unless it is a word, such as "auto".
func number(recipe *sim.Recipe, key string) (value float64, isNumber bool) {
	value, err := strconv.ParseFloat(recipe.Get(key), 64)
	return value, err == nil
}

// Applies reports whether a value has any effect, given the rest of the recipe.
func Applies(recipe *sim.Recipe, key string) bool {
	section, within, _ := strings.Cut(key, ".")
	noise := recipe.Get(sourceKey) == ""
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

// Value returns the number that a key comes to.
func (s *State) Value(key string) float64 {
	// A run that is catching up may not have come to the latest edit yet.
	if value, isNumber := number(s.Recipe, key); isNumber {
		return value
	}
	return s.Values[key]
}

// Span returns the range in which a value is of use, if that depends on the terrain.
func (s *State) Span(key string) (low, high float64, depends bool) {
	switch {
	case key == "terrain.sea", strings.HasSuffix(key, "_mask.above"), strings.HasSuffix(key, "_mask.below"):
		return s.Low, s.High, true
	case key == "scales.feature_size":
		side := s.Values[WidthKey] / min(s.Values["terrain.aspect"], 1)
		return side / 32, side / 2, true
	}
	return 0, 0, false
}
