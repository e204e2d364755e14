package heightmap

import (
	"maps"
	"math"
	"slices"
)

// leastSea is the share of a map that a flat must cover to be a sea.
const leastSea = 0.01

// Sea is a flat that stands for water. Elevation models and pictures store a sea so, with no bed beneath it.
type Sea struct {
	Level float32 // as the map's values have it
	Share float64 // of the map
}

// FindSea looks for a large flat at the lowest level that reaches the border. Voids, which it allows for, pass for the border.
func (m Map) FindSea() (sea Sea, found bool) {
	for _, level := range m.FlatLevels() {
		if sea, found = m.seaAt(level); found {
			break
		}
	}
	return sea, found
}

// FlatLevels returns the levels that a sea could have: those of the lowest and of the widest of the large flats.
func (m Map) FlatLevels() []float32 {
	flats, samples := map[float32]int{}, 0
	m.eachSample(0, func(i int) {
		samples++
		if m.isFlatAt(i) {
			flats[m.Values[i]]++
		}
	})
	maps.DeleteFunc(flats, func(_ float32, count int) bool { return float64(count) < leastSea/2*float64(samples) })
	levels := slices.Sorted(maps.Keys(flats))
	if len(levels) == 0 {
		return nil
	}
	widest := slices.MaxFunc(levels, func(a, b float32) int { return flats[a] - flats[b] })
	return slices.Compact([]float32{levels[0], widest})
}

func (m Map) seaAt(level float32) (sea Sea, found bool) {
	var at, below, atNext, valid int
	next := float32(math.Inf(1))
	for _, value := range m.Values {
		switch {
		case isVoid(value):
			continue
		case value == level:
			at++
		case value < level:
			below++
		case value < next:
			next, atNext = value, 1
		case value == next:
			atNext++
		}
		valid++
	}
	// The lowest terrace of a plain in coarse steps is about as wide as the next.
	const widerThanTerrace = 3
	if atNext == 0 || at < widerThanTerrace*atNext || below > m.allowedBelow(level, at) {
		return Sea{}, false
	}
	outside, flat := m.outside(level), 0
	for i, isOutside := range outside {
		if isOutside && m.isFlatAt(i) {
			flat++
		}
	}
	if float64(flat) < leastSea*float64(valid) {
		return Sea{}, false
	}
	// A cone or a block-out stands on a plain.
	if !m.hasValleys(outside) && (m.isEnclosed(outside) || m.hasFewLevels()) {
		return Sea{}, false
	}
	return Sea{level, float64(at) / float64(valid)}, true
}

// allowedBelow is how many cells may lie below a sea of that many. Surveys have some ground below 0 m, and so have pictures made of them.
func (m Map) allowedBelow(level float32, cells int) int {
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
func (m Map) hasValleys(outside []bool) bool {
	const leastShare = 0.03
	for _, reach := range [...]int{1, 3, 9} {
		var valleys, land int
		m.eachSample(reach, func(i int) {
			if outside[i] || isVoid(m.Values[i]) {
				return
			}
			land++
			isBelow := func(apart int) bool { return m.Values[i-apart] > m.Values[i] && m.Values[i+apart] > m.Values[i] }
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
func (m Map) hasFewLevels() bool {
	seen := map[float32]bool{}
	m.eachSample(0, func(i int) {
		if len(seen) < fewestLevels && !isVoid(m.Values[i]) {
			seen[m.Values[i]] = true
		}
	})
	return len(seen) < fewestLevels
}

// isEnclosed reports whether nearly all of the border is outside.
func (m Map) isEnclosed(outside []bool) bool {
	var border, land int
	m.eachBorderCell(func(i, _ int) {
		border++
		if !outside[i] {
			land++
		}
	})
	return 10*land < border
}
