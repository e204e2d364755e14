package shoreline

import (
	"maps"
	"math"
	"slices"

	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/grid"
)

// VoidMargin marks as voids the cells of one value, mostly 0, that a warp or a clip has left around the ground. It
// returns their number and their value. A coast slopes down to its sea somewhere, and winds. A margin ends in a cliff,
// which is straight or goes all round.
func VoidMargin(m grid.Map) (count int, level float32) {
	for _, level := range borderLevels(m) {
		margin := marginAt(m, level)
		for i, isMargin := range margin {
			if isMargin && !grid.IsVoid(m.Values[i]) {
				m.Values[i] = raster.Missing
				count++
			}
		}
		if count > 0 {
			peelFringe(m, margin, level)
			return count, level
		}
	}
	return 0, 0
}

// VoidHoles marks as voids the zeros within ground that is all far from 0 m, and counts them.
// A mosaic has them where a tile is missing.
func VoidHoles(m grid.Map) (count int) {
	const deepestDock = 20 // metres
	isLow := func(value float32) bool { return value != 0 && math.Abs(float64(value)) < deepestDock }
	if m.FullScale > 0 || !slices.Contains(m.Values, 0) || slices.ContainsFunc(m.Values, isLow) {
		return 0
	}
	outside := m.Outside(0)
	if hasFewLevels(m) || m.Georeference == "" && !hasValleys(m, outside) {
		return 0
	}
	for i, value := range m.Values {
		if value == 0 && !outside[i] {
			m.Values[i] = raster.Missing
			count++
		}
	}
	return count
}

// borderLevels returns the values that a margin could have:
// 0, and the commonest of the first cells with data from the border inwards.
func borderLevels(m grid.Map) (levels []float32) {
	const fewest = 8
	counts := map[float32]int{}
	m.EachBorderCell(func(i, inwards int) {
		steps := m.Height
		if inwards == 1 || inwards == -1 {
			steps = m.Width
		}
		for ; steps > 0; steps-- {
			if !grid.IsVoid(m.Values[i]) {
				counts[m.Values[i]]++
				return
			}
			i += inwards
		}
	})
	if counts[0] >= fewest {
		levels = append(levels, 0)
	}
	commonest := slices.MaxFunc(append(slices.Sorted(maps.Keys(counts)), 0), func(a, b float32) int {
		return counts[a] - counts[b]
	})
	if commonest != 0 && counts[commonest] >= min(m.Width, m.Height)/2 {
		levels = append(levels, commonest)
	}
	return levels
}

// marginAt marks the cells of a margin at that level, or returns nil.
// Where a sea has the same level, it leaves that out.
func marginAt(m grid.Map, level float32) []bool {
	isLevel := func(value float32) bool { return value == level }
	outside := m.Outside(level)
	s := shoreOf(m, outside, level, isLevel)
	// A cubic filter leaves ripples in the margin, at the foot of its cliff.
	// A coast has low ground too, but further from high ground.
	const ripple = 0.1 // of the cliff
	height := math.Abs(s.mean)
	isRipple := func(value float32) bool { return float64(value-level)/s.mean < ripple }
	rippled := s.share(func(c shoreCell) bool { return isRipple(m.Values[c.y*m.Width+c.x]) })
	if rippled > 0.1 && s.share(func(c shoreCell) bool { return isBelowCliff(m, c, level, height/2) }) > 0.95 {
		m.Values = slices.Clone(m.Values)
		for i, value := range m.Values {
			if isRipple(value) {
				m.Values[i] = level
			}
		}
		outside = m.Outside(level)
		s = shoreOf(m, outside, level, isLevel)
	}
	return marginOf(m, outside, s)
}

// isBelowCliff reports whether there is ground that far from a level within a few cells.
func isBelowCliff(m grid.Map, c shoreCell, level float32, height float64) bool {
	const reach = 8
	for _, y := range [...]int{max(c.y-reach, 0), c.y, min(c.y+reach, m.Height-1)} {
		for _, x := range [...]int{max(c.x-reach, 0), c.x, min(c.x+reach, m.Width-1)} {
			if math.Abs(float64(m.Values[y*m.Width+x]-level)) > height {
				return true
			}
		}
	}
	return false
}

// marginOf returns those of the cells outside a shore that are a margin.
func marginOf(m grid.Map, outside []bool, s shore) []bool {
	height := s.cliffHeight()
	// In a drawn map, cliffs are intended.
	if height == 0 || !hasValleys(m, outside) && (m.Georeference == "" || hasFewLevels(m)) {
		return nil
	}
	// These are upper limits: for quays, for most sea cliffs, and for nearly all of them.
	quay, cliff, precipice := 5.0, 100.0, 500.0 // metres
	if m.FullScale > 0 {
		quay, cliff, precipice = 0, m.FullScale/4, math.Inf(1)
	}
	cuts := cutsOf(m, outside, s)
	cuts = slices.DeleteFunc(cuts, func(c cutLine) bool { return c.cliffShare < 0.2 })
	isCut := slices.ContainsFunc(cuts, func(c cutLine) bool { return c.cliffShare > 0.5 }) &&
		(height > cliff || height > quay && turns(cuts))
	isBeyond := func(x, y int) bool {
		return slices.ContainsFunc(cuts, func(c cutLine) bool { return c.reaches(x, y) })
	}
	cliffs := s.share(func(c shoreCell) bool { return c.isCliff })
	isAround := sidesReached(m, outside) == 4
	switch {
	case isCut && s.share(func(c shoreCell) bool { return !c.isCliff && !isBeyond(c.x, c.y) }) < 0.02:
		return outside
	case isCut:
		for i := range outside {
			outside[i] = outside[i] && isBeyond(i%m.Width, i/m.Width)
		}
		return outside
	case cliffs < 0.9 || m.Georeference == "" && m.FullScale > 0:
	case height > precipice, isAround && height > cliff,
		height > quay && cliffs > 0.99 && (isAround && hasValleys(m, outside) || s.followsTiles()):
		return outside
	}
	return nil
}

// turns reports whether some cuts run in quite different directions.
func turns(cuts []cutLine) bool {
	const parallel = 0.9 // the cosine of 25°
	return slices.ContainsFunc(cuts, func(c cutLine) bool {
		return float64(c.dx*cuts[0].dx)+float64(c.dy*cuts[0].dy) < parallel
	})
}

func sidesReached(m grid.Map, outside []bool) int {
	sides := map[int]bool{}
	m.EachBorderCell(func(i, inwards int) {
		if outside[i] {
			sides[inwards] = true
		}
	})
	return len(sides)
}

// peelFringe adds to a margin the cells in which a later resampling has blended it with the ground:
// whole rings while much of the shore is torn, and then the torn cells that are left.
func peelFringe(m grid.Map, margin []bool, level float32) {
	const mostRings, tornShare = 8, 0.4
	peel := func(i int) {
		m.Values[i] = raster.Missing
		margin[i] = true
	}
	for ring := range mostRings {
		s := shoreOf(m, margin, level, grid.IsVoid)
		torn := s.share(func(c shoreCell) bool { return c.isTorn })
		if ring == 0 && torn < tornShare {
			return
		}
		for _, c := range s.cells {
			if c.isTorn || torn >= tornShare {
				peel(c.y*m.Width + c.x)
			}
		}
		// Where a margin tapers out along the border, only its fringe is left.
		m.EachBorderCell(func(i, inwards int) {
			if isTear(float64(m.Values[i]-level), float64(m.Values[i+inwards]-level), s.rise) {
				peel(i)
			}
		})
	}
}
