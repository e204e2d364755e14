package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/pyramid"
)

// A region or a stamp that is given a preset takes a copy of what it needs from it, so that a saved recipe keeps its
// terrain when the preset changes. The values go under keys such as "strata.contrast", and a region's stages among the
// recipe's.

// regionScales are the keys of the scales that can differ from place to place.
var regionScales = []string{"keep", "hold", "large", "medium", "small", "fine", "finest", "roughness"}

// borrowedParams declares the values that a kind of object takes from a preset.
func borrowedParams(kind *layout.Kind) (params []param.Param) {
	borrow := func(section string, p param.Param, otherwise string) {
		p.Key, p.Auto = section+"."+p.Key, cmp.Or(p.Auto, otherwise)
		params = append(params, p)
	}
	switch kind {
	case layout.Stamp:
		for _, p := range noise.Params {
			borrow("noise", p, "the usual")
		}
	case layout.Region:
		for _, p := range pyramid.Params {
			if slices.Contains(regionScales, p.Key) {
				borrow("scales", p, "as elsewhere")
			}
		}
		for _, p := range mask.StrataParams {
			borrow("strata", p, "as elsewhere")
		}
	}
	return params
}

func (s Section) withoutPreset() Section {
	s = s.withText(PresetKey, "")
	s.Values = maps.Clone(s.Values)
	maps.DeleteFunc(s.Values, func(key string, _ float64) bool { return strings.Contains(key, ".") })
	return s
}

// withPreset changes a draft.
func (r *Recipe) withPreset(name, preset string) (*Recipe, error) {
	s := r.section(name)
	if !slices.Contains(s.TextKeys, PresetKey) {
		_, err := s.Param(PresetKey)
		return nil, err
	}
	if s.withText(PresetKey, preset).Texts[PresetKey] == s.Texts[PresetKey] {
		return r, nil
	}
	*s = s.withoutPreset().withText(PresetKey, preset)
	r.removeStagesOf(name)
	if s.Texts[PresetKey] != "" {
		*s = s.withText(FileKey, "")
		if err := r.takePreset(s); err != nil {
			return nil, err
		}
	}
	return r.checkStages()
}

// takeNewPresets serves the objects that name a preset, and have nothing of it yet, in a recipe that is being built.
func (r *Recipe) takeNewPresets() error {
	for i, s := range r.layout {
		isNew := s.Kind == layout.Region && r.stagesOf(s.Name) == nil || s.Kind == layout.Stamp
		if isNew && s.Texts[PresetKey] != "" {
			if err := r.takePreset(&r.layout[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// takePreset fills in the values that an object lacks from its built-in preset, and gives a region the stages.
func (r *Recipe) takePreset(s *Section) error {
	text, err := assets.Preset(s.Texts[PresetKey])
	if err != nil {
		return fmt.Errorf("%s.preset: %w", s.Name, err)
	}
	preset, err := Parse(text)
	if err != nil {
		return err
	}
	s.Values = maps.Clone(s.Values)
	for _, p := range s.Params {
		if section, key, isBorrowed := strings.Cut(p.Key, "."); isBorrowed && preset.section(section).Has(key) {
			s.Values.Suggest(p.Key, preset.section(section).Values[key])
		}
	}
	if s.Kind == layout.Region {
		r.addRegionStages(s.Name, withPrefix(preset.Stages(), "", s.Name+"-"))
	}
	if len(r.Stages()) > MaxStages {
		return errTooManyStages
	}
	return nil
}

// withPrefix returns copies of stages whose names have one prefix in place of another.
func withPrefix(stages []Section, old, prefix string) []Section {
	stages = slices.Clone(stages)
	for i, stage := range stages {
		stages[i].Name = prefix + strings.TrimPrefix(stage.Name, old)
	}
	return stages
}

// addRegionStages gives a draft stages as those of a region. They come last, but for any filters that end the recipe.
func (r *Recipe) addRegionStages(region string, stages []Section) {
	end := len(r.sections)
	at := end
	for i := end - 1; i >= firstStage && (r.sections[i].IsGroup || r.sections[i].Process.IsFilter); i-- {
		if !r.sections[i].Grouped {
			at = i
		}
	}
	for _, stage := range stages {
		if !stage.Grouped {
			stage = stage.withText(RegionKey, region)
		}
		r.addStage(stage)
	}
	r.sections = slices.Concat(r.sections[:at], r.sections[end:], r.sections[at:end])
}

// regionAt names the region of a section, or that of its group.
func (r *Recipe) regionAt(at int) string {
	for r.sections[at].Grouped {
		at--
	}
	return r.sections[at].Texts[RegionKey]
}

// stagesOf lists those of a region, with the members of its groups.
func (r *Recipe) stagesOf(region string) (stages []Section) {
	for i, s := range r.sections {
		if r.regionAt(i) == region {
			stages = append(stages, s)
		}
	}
	return stages
}

// removeStagesOf changes a draft.
func (r *Recipe) removeStagesOf(region string) {
	var kept []Section
	for i, s := range r.sections {
		if r.regionAt(i) != region {
			kept = append(kept, s)
		}
	}
	r.sections = kept
	r.dropEmptyGroups()
}

// Regions lists those that have stages of their own, hidden ones too. A later one lies over an earlier one.
func (r *Recipe) Regions() []Section {
	owners := map[string]bool{}
	for _, s := range r.Stages() {
		owners[s.Texts[RegionKey]] = true
	}
	return r.layoutWhere(func(s Section) bool { return owners[s.Name] })
}

// ScalesIn returns the values of the scales in a region, or outside all regions if that is "".
func (r *Recipe) ScalesIn(region string) param.Values {
	s, found := r.Section(region)
	if !found {
		return r.Scales().Values
	}
	values := maps.Clone(r.Scales().Values)
	maps.Copy(values, s.Within("scales."))
	return values
}

// StrataIn is ScalesIn for the strata. It also reports whether the region has strata of its own, which it does if it
// states their contrast. Their other values are then the usual ones, unless it states those too.
func (r *Recipe) StrataIn(region string) (values param.Values, isOwn bool) {
	s, _ := r.Section(region)
	if !s.Has("strata.contrast") {
		return r.Strata().Values, false
	}
	values = param.Defaults(mask.StrataParams)
	maps.Copy(values, s.Within("strata."))
	return values, true
}

// HasStrata reports whether there are any, if only in a region.
func (r *Recipe) HasStrata() bool {
	return r.Strata().Values["contrast"] > 0 ||
		slices.ContainsFunc(r.layout, func(s Section) bool { return s.Values["strata.contrast"] > 0 })
}
