package water

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
)

// IsSeaFlat reports whether most of the sea is too shallow to hide its bed. Elevation models such as SRTM
// hold the sea's surface in place of its bed, so such a sea is drawn as deep water.
func IsSeaFlat(ground grid.Map, level float32) bool {
	hidden := level - HidingDepth(ground.CellSize)
	var shallow, deep int
	for _, height := range ground.Values {
		if height < hidden {
			deep++
		} else if height <= level {
			shallow++
		}
	}
	return shallow > deep
}

// WithSeaBed lowers the ground wherever the sea has no bed. The surface stays where it is. level is -Inf without a sea.
func (c Cells) WithSeaBed(level float32) Cells {
	depth := 2 * HidingDepth(c.Ground.CellSize)
	lowest := level // of the cells that need a bed
	if c.FlatSea {
		lowest -= depth
	}
	needsBed := func(height float32) bool { return height >= lowest && height <= level }
	if math.IsInf(float64(level), -1) || !slices.ContainsFunc(c.Ground.Values, needsBed) {
		return c
	}
	c.Ground.Values = slices.Clone(c.Ground.Values)
	c.Depths = slices.Clone(c.Depths)
	for i, height := range c.Ground.Values {
		if needsBed(height) {
			c.Ground.Values[i] = level - depth
			c.Depths[i] = depth
		}
	}
	return c
}
