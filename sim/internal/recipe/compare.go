package recipe

import (
	"maps"
	"slices"
)

// HasValuesOf reports whether two recipes have the same sections with the same values.
func (r *Recipe) HasValuesOf(other *Recipe) bool {
	return r == other || haveSameValues(r.sections, other.sections)
}

// HasGroundOf reports whether two recipes agree on the terrain and the noise.
func (r *Recipe) HasGroundOf(other *Recipe) bool {
	return haveSameValues(r.sections[:scalesSection], other.sections[:scalesSection])
}

// HasMasksOf reports whether two recipes agree on the masks and the strata.
func (r *Recipe) HasMasksOf(other *Recipe) bool {
	return haveSameValues(r.sections[firstMask:firstStage], other.sections[firstMask:firstStage])
}

// HasStagesOf reports whether two recipes have the same stages in the same order, whatever their values.
func (r *Recipe) HasStagesOf(other *Recipe) bool {
	return slices.EqualFunc(r.sections, other.sections, Section.isLike)
}

func haveSameValues(ours, theirs []Section) bool {
	return slices.EqualFunc(ours, theirs, func(a, b Section) bool {
		return a.isLike(b) && maps.Equal(a.Values, b.Values)
	})
}

func (s Section) isLike(other Section) bool {
	return s.Name == other.Name && s.Process == other.Process && s.Grouped == other.Grouped
}
