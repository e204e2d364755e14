package sim

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/param"
)

// Recipe says what ground to start from and how to erode it. It never changes: its methods return new recipes.
// It comes from [DefaultRecipe], [Preset] or [ParseRecipe]: the zero value is of no use.
//
// Values are named by keys such as "terrain.size", "noise.gain" and "rainfall.drops", and are given as text,
// as they would be typed. "source.file" names a heightmap for the caller to load, the other keys of "source" say how to read it,
// and "lock_mask.file" and its like name the images of masks. "preset.name", "preset.help" and "preset.palette" are text too:
// they say what the recipe is for and how to colour it, and do not affect the result.
type Recipe struct {
	file     string
	reading  importing.Options
	preset   preset
	controls []control
	sections []section // the fixed ones, then the stages, with each group before its members
}

var errNoRecipe = errors.New("there is no recipe; get one from DefaultRecipe or ParseRecipe")

func (r *Recipe) isNone() bool { return r == nil || len(r.sections) == 0 }

// The places of the sections that every recipe has.
const (
	terrainSection = iota
	noiseSection
	scalesSection
	firstMask
	_ // the other masks, in the order of mask.Kinds
	_
	_
	strataSection
	firstStage
)

// fixedSections returns those sections at their defaults.
func fixedSections() []section {
	sections := [firstStage]section{
		terrainSection: newSection(terrainKind, "terrain"),
		noiseSection:   newSection(noiseKind, "noise"),
		scalesSection:  newSection(scalesKind, "scales"),
		strataSection:  newSection(strataKind, "strata"),
	}
	for which := range mask.Count {
		sections[firstMask+which] = maskSectionOf(which)
	}
	return sections[:]
}

// Sections describes the terrain, the noise, the scales, the masks, the strata, and then each stage in order, with a group before its members.
func (r *Recipe) Sections() []Section {
	sections := make([]Section, len(r.sections))
	var group string
	for i, s := range r.sections {
		sections[i] = s.describe()
		if s.grouped {
			sections[i].Group = group
		} else {
			group = s.name
		}
	}
	return sections
}

// Get returns a value in a form that With reads back exactly, or "" if there is no such key.
func (r *Recipe) Get(key string) string {
	if setting, ok := sourceSetting(key); ok {
		return setting.Get(r.reading)
	}
	if text := r.textOf(key); text != nil {
		return *text
	}
	i, p, err := r.declaration(key)
	if err != nil {
		return ""
	}
	return r.sections[i].values.Text(p)
}

// With returns the recipe with one value changed. Setting terrain.extent makes terrain.cell automatic, and the reverse;
// terrain.sea and terrain.flood are such a pair too.
func (r *Recipe) With(key, value string) (*Recipe, error) {
	if err := checkText(key, value); err != nil {
		return nil, err
	}
	changed := r.draft()
	if setting, ok := sourceSetting(key); ok {
		if err := setting.Set(&changed.reading, value); err != nil {
			return nil, fmt.Errorf("source.%s: %w", setting.Key, err)
		}
		return changed, nil
	}
	if text := changed.textOf(key); text != nil {
		*text = value
		return changed, nil
	}
	i, key, err := r.locate(key)
	if err != nil {
		return nil, err
	}
	if changed.sections[i], err = r.sections[i].with(key, value); err != nil {
		return nil, err
	}
	return changed, nil
}

var spacedEquals = regexp.MustCompile(`\s*=\s*`)

// WithStages returns the recipe with other stages, each given like "thermal angle=30 iterations=500".
// They run at the recipe's size alone, and it has no main controls.
func (r *Recipe) WithStages(stages ...string) (*Recipe, error) {
	if r.isNone() {
		return nil, errNoRecipe
	}
	if len(stages) > maxStages {
		return nil, errTooManyStages
	}
	changed := r.draft()
	changed.sections, changed.controls, changed.preset = changed.sections[:firstStage], nil, preset{palette: r.preset.palette}
	changed.sections[scalesSection] = newSection(scalesKind, "scales")
	for _, line := range stages {
		if err := checkText("a stage", line); err != nil {
			return nil, err
		}
		words := strings.Fields(spacedEquals.ReplaceAllString(line, "="))
		if len(words) == 0 {
			return nil, errors.New("a stage is empty; write it like 'thermal angle=30'")
		}
		p, err := findProcess(words[0])
		if err != nil {
			return nil, err
		}
		stage := newStage(p)
		for _, word := range words[1:] {
			key, value, ok := strings.Cut(word, "=")
			if !ok {
				return nil, fmt.Errorf("%s: %q has no value; write it as key=value", stage.name, word)
			}
			if stage, err = stage.with(key, value); err != nil {
				return nil, err
			}
		}
		changed.addStage(stage)
	}
	return changed.checkStages()
}

// addStage appends a stage while the recipe is built, and numbers its name if that is taken.
func (r *Recipe) addStage(stage section) {
	name := stage.name
	for n := 2; r.find(stage.name) >= 0; n++ {
		stage.name = fmt.Sprint(name, n)
	}
	r.sections = append(r.sections, stage)
}

func (r *Recipe) checkStages() (*Recipe, error) {
	switch count := len(r.sections) - firstStage; {
	case count == 0:
		return nil, errors.New(`the recipe has no stages; add a [[stage]] with process = "rainfall"`)
	case count > maxStages:
		return nil, errTooManyStages
	}
	return r, nil
}

func sourceSetting(key string) (importing.Setting, bool) {
	if name, ok := strings.CutPrefix(fold(key), "source."); ok {
		for _, setting := range importing.Settings {
			if setting.Key == name {
				return setting, true
			}
		}
	}
	return importing.Setting{}, false
}

// textOf returns where a value that is free text is kept, or nil.
func (r *Recipe) textOf(key string) *string {
	switch fold(key) {
	case "source.file":
		return &r.file
	case "preset.name":
		return &r.preset.name
	case "preset.help":
		return &r.preset.help
	case "preset.palette":
		return &r.preset.palette
	}
	if name, ok := strings.CutSuffix(fold(key), ".file"); ok {
		if i := r.find(name); i >= 0 && r.sections[i].takesFile {
			return &r.sections[i].file
		}
	}
	return nil
}

func (r *Recipe) find(name string) int {
	name = fold(name)
	return slices.IndexFunc(r.sections, func(s section) bool { return s.name == name })
}

// locate splits a full key into its section and the key within that.
func (r *Recipe) locate(full string) (i int, key string, err error) {
	name, key, dotted := strings.Cut(full, ".")
	if fold(name) == "source" {
		keys := "file"
		for _, setting := range importing.Settings {
			keys += ", " + setting.Key
		}
		return 0, "", fmt.Errorf("source has no key %q; use one of %s", key, keys)
	}
	if fold(name) == "preset" {
		return 0, "", fmt.Errorf("preset has no key %q; use one of name, help, palette", key)
	}
	if i = r.find(name); i >= 0 && dotted {
		return i, key, nil
	}
	var names []string
	for _, s := range r.sections {
		names = append(names, s.name+".")
	}
	return 0, "", fmt.Errorf("the recipe has no key %q; begin it with one of %s", full, strings.Join(names, " "))
}

// declaration returns the place of a full key's section, and its parameter.
func (r *Recipe) declaration(full string) (i int, p param.Param, err error) {
	i, key, err := r.locate(full)
	if err == nil {
		p, err = r.sections[i].param(key)
	}
	return i, p, err
}

// hasValuesOf reports whether two recipes are alike in the sections from one place up to another.
func (r *Recipe) hasValuesOf(other *Recipe, from, to int) bool {
	part := func(r *Recipe) []section { return r.sections[from:min(to, len(r.sections))] }
	return r == other || slices.EqualFunc(part(r), part(other), func(a, b section) bool { return a.isLike(b) && maps.Equal(a.values, b.values) })
}

// hasStagesOf reports whether two recipes have the same stages in the same order, whatever their values.
func (r *Recipe) hasStagesOf(other *Recipe) bool {
	return slices.EqualFunc(r.sections, other.sections, section.isLike)
}
