package relief

import (
	"math"
	"slices"
)

// isSeaFlat reports whether most of the sea is too shallow to hide its bed. Elevation models such as SRTM
// hold the sea's surface in place of its bed, so such a sea is drawn as deep water.
func (s *scene) isSeaFlat() bool {
	if math.IsInf(s.snapshot.SeaLevel(), -1) {
		return false
	}
	level := float32(s.snapshot.SeaLevel())
	hidden := level - hidingDepth(s.ground.CellSize)
	var shallow, deep int
	for _, height := range s.ground.Values {
		if height < hidden {
			deep++
		} else if height <= level {
			shallow++
		}
	}
	return shallow > deep
}

// withSeaBed returns the scene with a bed under the sea wherever that has none. Its surface stays where it is.
func (s *scene) withSeaBed() *scene {
	level := float32(s.snapshot.SeaLevel())
	if s.water == nil || math.IsInf(float64(level), -1) {
		return s
	}
	depth := 2 * hidingDepth(s.ground.CellSize)
	lowest := level // of the cells that need a bed
	if s.land().flatSea {
		lowest -= depth
	}
	needsBed := func(height float32) bool { return height >= lowest && height <= level }
	if !slices.ContainsFunc(s.ground.Values, needsBed) {
		return s
	}
	dug := *s
	dug.ground.Values = slices.Clone(s.ground.Values)
	dug.water = slices.Clone(s.water)
	for i, height := range s.ground.Values {
		if needsBed(height) {
			dug.ground.Values[i] = level - depth
			dug.water[i] = depth
		}
	}
	return &dug
}
