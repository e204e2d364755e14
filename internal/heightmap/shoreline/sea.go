// Package shoreline finds where the ground of a map ends, and tells a sea from a margin that has no data.
package shoreline

import (
	"math"

	"github.com/gully/gully/internal/grid"
)

// Sea is a flat that stands for water. Elevation models and pictures store a sea so, with no bed beneath it.
type Sea struct {
	Level float32 // as the map's values have it
	Share float64 // of the map
}

// FindSea looks for a large flat at the lowest level that reaches the border. It may reach the border across voids.
func FindSea(m grid.Map) (Sea, bool) {
	for _, level := range m.FlatLevels() {
		if sea, found := seaAt(m, level); found {
			return sea, true
		}
	}
	return Sea{}, false
}

func seaAt(m grid.Map, level float32) (sea Sea, found bool) {
	var at, below, atNext, valid int
	next := float32(math.Inf(1))
	for _, value := range m.Values {
		switch {
		case grid.IsVoid(value):
			continue
		case value == level:
			at++
		case value < level:
			below++
		case value < next:
			next = value
			atNext = 1
		case value == next:
			atNext++
		}
		valid++
	}
	// The lowest terrace of a plain in coarse steps is about as wide as the next.
	const widerThanTerrace = 3
	if atNext == 0 || at < widerThanTerrace*atNext || below > allowedBelow(m, level, at) {
		return Sea{}, false
	}
	outside := m.Outside(level)
	flat := 0
	for i, isOutside := range outside {
		if isOutside && m.IsFlatAt(i) {
			flat++
		}
	}
	if float64(flat) < grid.LeastSea*float64(valid) {
		return Sea{}, false
	}
	// The flat around a cone or a block-out is a plain, not a sea.
	if !hasValleys(m, outside) && (isEnclosed(m, outside) || hasFewLevels(m)) {
		return Sea{}, false
	}
	return Sea{level, float64(at) / float64(valid)}, true
}

// allowedBelow is how many cells may lie below a sea of that many.
// Surveys have some ground below 0 m, and so have pictures made of them.
func allowedBelow(m grid.Map, level float32, cells int) int {
	switch {
	case m.FullScale > 0:
		return cells / 100
	case level == 0:
		return cells
	}
	return 0
}

// hasValleys reports whether the ground that is not outside has been worn or roughened, as natural land has.
// On cones, domes and blocks no cell lies below two opposite neighbours.
func hasValleys(m grid.Map, outside []bool) bool {
	const leastShare = 0.03
	for _, reach := range [...]int{1, 3, 9} {
		var valleys, land int
		m.EachSample(reach, func(i int) {
			if outside[i] || grid.IsVoid(m.Values[i]) {
				return
			}
			land++
			isBelow := func(apart int) bool {
				return m.Values[i-apart] > m.Values[i] && m.Values[i+apart] > m.Values[i]
			}
			if isBelow(reach) || isBelow(reach*m.Width) {
				valleys++
			}
		})
		if float64(valleys) > leastShare*float64(land) {
			return true
		}
	}
	return false
}

// hasFewLevels reports whether the heights are steps that someone has drawn.
func hasFewLevels(m grid.Map) bool {
	seen := map[float32]bool{}
	m.EachSample(0, func(i int) {
		if len(seen) < grid.FewestLevels && !grid.IsVoid(m.Values[i]) {
			seen[m.Values[i]] = true
		}
	})
	return len(seen) < grid.FewestLevels
}

// isEnclosed reports whether nearly all of the border is outside.
func isEnclosed(m grid.Map, outside []bool) bool {
	var border, land int
	m.EachBorderCell(func(i, _ int) {
		border++
		if !outside[i] {
			land++
		}
	})
	return 10*land < border
}
