package water

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/kernel"
)

// IsSeaFlat reports whether most of the sea is too shallow to hide its bed. Elevation models such as SRTM
// hold the sea's surface in place of its bed, so such a sea is drawn as deep water.
func IsSeaFlat(ground grid.Map, level float32) bool {
	s := &sounding{ground.Values, level, level - HidingDepth(ground.CellSize)}
	var lead kernel.Sum
	for y := range ground.Height {
		lead += soundRow(s, y*ground.Width, (y+1)*ground.Width)
	}
	return lead > 0
}

type sounding struct {
	heights       []float32
	level, hidden float32 // the sea's surface, and the metres below which its bed is hidden
}

// sound counts the shallow cells, less the deep ones.
//
//gully:kernel
func sound(s *sounding, i int) kernel.Sum {
	switch height := s.heights[i]; {
	case height < s.hidden:
		return -1
	case height <= s.level:
		return 1
	}
	return 0
}

// Lowland returns the lowest metres that are not under a sea, and the metres below which any surface is the sea's.
// Those are -Inf if there is none. span is the heights that count, level is -Inf without a sea, and depths may be nil.
func Lowland(ground grid.Map, depths []float32, span grid.Range, level float64) (low float64, sea float32) {
	hiding := HidingDepth(ground.CellSize)
	low, sea = span.Low, float32(level)+hiding
	if !math.IsInf(level, -1) || depths == nil {
		if level < span.High {
			low = max(low, level)
		}
		return low, sea
	}
	// Deep water that is lower than all the land looks like a sea too.
	bed, lowest := float32(math.Inf(1)), float32(math.Inf(1))
	for i, height := range ground.Values {
		if height < lowest {
			bed, lowest = min(bed, height), min(lowest, height+depths[i])
		}
	}
	if lowest > bed && float64(lowest) < span.High {
		low = max(low, float64(lowest))
		if lowest-bed > hiding {
			sea = lowest + hiding
		}
	}
	return low, sea
}

// WithSeaBed lowers the ground wherever the sea has no bed. The surface stays where it is. level is -Inf without a sea.
func (c Cells) WithSeaBed(level float32) Cells {
	depth := 2 * HidingDepth(c.Ground.CellSize)
	d := &dredging{lowest: level, level: level, depth: depth}
	if c.FlatSea {
		d.lowest -= depth
	}
	if math.IsInf(float64(level), -1) || !slices.ContainsFunc(c.Ground.Values, d.needsBed) {
		return c
	}
	d.heights, d.depths = slices.Clone(c.Ground.Values), slices.Clone(c.Depths)
	dredgeRow(d, 0, len(d.heights))
	c.Ground.Values, c.Depths = d.heights, d.depths
	return c
}

// dredging gives a depth to the cells from the lowest up to the sea's level.
type dredging struct {
	heights, depths      []float32
	lowest, level, depth float32
}

func (d *dredging) needsBed(height float32) bool { return height >= d.lowest && height <= d.level }

//gully:kernel
func dredge(d *dredging, i int) {
	if d.needsBed(d.heights[i]) {
		d.heights[i], d.depths[i] = d.level-d.depth, d.depth
	}
}
