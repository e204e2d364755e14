package raw

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
)

// layout is one way to read a raw file.
type layout struct {
	kind          *sampleKind
	width, height int
}

func (l layout) String() string { return l.size() + " " + l.kind.name }

func (l layout) size() string { return fmt.Sprintf("%dx%d", l.width, l.height) }

func (l layout) isRare() bool { return slices.Contains(rareKinds, l.kind) }

// eachPair calls visit for a spread of cells, each with the one that is `apart` cells further on.
func (l layout) eachPair(data []byte, apart int, visit func(a, b float32)) {
	const samples = 16384
	pairs := l.width*l.height - apart
	for n := range min(samples, pairs) {
		// Steps of the golden ratio spread the samples evenly over the columns, whatever the width.
		i := int(uint64(uint32(n)*0x9e3779b9) * uint64(pairs) >> 32)
		visit(l.kind.decode(data[i*l.kind.bytes:]), l.kind.decode(data[(i+apart)*l.kind.bytes:]))
	}
}

// difference is the mean change of height between cells that are that far apart in the file.
func (l layout) difference(data []byte, apart int) float64 {
	var sum, count float64
	l.eachPair(data, apart, func(a, b float32) {
		if grid.IsHeight(a) && grid.IsHeight(b) {
			sum += math.Abs(float64(a - b))
			count++
		}
	})
	return sum / max(count, 1)
}

// roughness is near 0 for ground and 1 or more for noise. Floats that are absurdly large or small count as noise.
func (l layout) roughness(data []byte) float64 {
	var absurd, count float64
	low, high := math.Inf(1), math.Inf(-1)
	l.eachPair(data, 1, func(a, _ float32) {
		count++
		switch size := math.Abs(float64(a)); {
		case grid.IsHeight(a) && (size == 0 || size > 1e-12):
			low, high = min(low, float64(a)), max(high, float64(a))
		case size < 1e38: // larger ones, and NaN, mark missing data
			absurd++
		}
	})
	// A round number in the wrong byte order is so small that it would pass for flat ground, so a few must outweigh any
	// spikes.
	const absurdity = 100
	if high <= low {
		return absurdity * absurd / count
	}
	return 3*l.difference(data, 1)/(high-low) + absurdity*absurd/count
}

// betterShape looks for another width at which the cells match those in the next row far better.
// A map of 1024x256 has the length of a square one.
func (l layout) betterShape(data []byte) (best layout, found bool) {
	cells := l.width * l.height
	least := l.difference(data, l.width) / 2
	for width := grid.MinSide; width <= cells/grid.MinSide; width++ {
		if cells%width != 0 || width == l.width {
			continue
		}
		// Along a row, too, near cells are alike: only a dip at this very width is a sign.
		down := l.difference(data, width)
		if down < least && down < l.difference(data, width/2)/2 && down < l.difference(data, width*3/2)/2 {
			best = layout{l.kind, width, cells / width}
			least = down
			found = true
		}
	}
	return best, found
}

// likelyLayouts returns a few layouts that need not be square, with the one whose rows line up best first.
func likelyLayouts(data []byte, kinds []*sampleKind) (layouts []layout) {
	const most, longest = 3, 32 // times as long as wide
	var best layout
	least := math.Inf(1)
	for _, kind := range kinds {
		row := layout{kind, len(data) / kind.bytes, 1}
		if len(data)%kind.bytes == 0 && row.width > 1 &&
			(kind.rawType != "uint32" || row.usesManyShades(data)) {
			if roughness := row.roughness(data); roughness < least*clearlySmoother {
				best = row
				least = roughness
			}
		}
	}
	mismatch := map[layout]float64{}
	for width := grid.MinSide; width <= min(best.width/grid.MinSide, grid.MaxSide); width++ {
		l := layout{best.kind, width, best.width / width}
		if best.width%width == 0 && l.height <= grid.MaxSide && max(width, l.height) <= longest*min(width, l.height) {
			layouts = append(layouts, l)
			mismatch[l] = l.difference(data, width)
		}
	}
	slices.SortStableFunc(layouts, func(a, b layout) int { return cmp.Compare(mismatch[a], mismatch[b]) })
	return layouts[:min(most, len(layouts))]
}

// maybeSigned reports whether 16-bit levels look like the metres of an elevation model that dips below 0, or has voids
// of -32768.
func maybeSigned(levels []float32) bool {
	const highest, deepest, varied = 9000, 65536 - 11000, 16
	var seen [1 << 16]bool
	for _, level := range levels {
		seen[uint16(level)] = true
	}
	var above, below int
	for level, isThere := range seen[:] {
		switch {
		case !isThere || level == 1<<15:
		case level < highest:
			above++
		case level > deepest:
			below++
		default:
			return false
		}
	}
	hasVoids := below == 0 && seen[1<<15]
	crossesZero := below > 1 && seen[0] && seen[math.MaxUint16]
	return above >= varied && (below >= varied || hasVoids || crossesZero)
}

// isPlausible refuses floats that cannot be heights. It refuses samples of another length than the usual one, kinds[0],
// unless they read as smoother ground. They must be far smoother if the extension names a type; anyType says that it
// does not.
func (l layout) isPlausible(data []byte, kinds []*sampleKind, anyType, isSized bool) bool {
	const noHeights = 10 // rougher than any noise
	roughness := l.roughness(data)
	usual := kinds[0].bytes
	switch {
	case roughness > noHeights:
		return false
	case l.isRare():
		return roughness < 1 && l.isFarSmoothest(data, kinds)
	case l.kind.bytes == usual || anyType && (isSized || len(data)%usual != 0):
		return true
	case !anyType:
		roughness /= clearlySmoother
	}
	return !slices.ContainsFunc(kinds, func(k *sampleKind) bool {
		other := layout{k, len(data) / usual, 1}
		return k.bytes == usual && (other.roughness(data) < roughness || roughness == 0 && !anyType)
	})
}

// isFarSmoothest reports whether l reads as ground with some relief, and each of the usual kinds as noise or as far
// grainier ground.
func (l layout) isFarSmoothest(data []byte, kinds []*sampleKind) bool {
	own := l.grain(data)
	if own == 0 || l.kind.rawType == "uint32" && !l.usesManyShades(data) {
		return false
	}
	return !slices.ContainsFunc(kinds, func(k *sampleKind) bool {
		row := layout{k, len(data) / k.bytes, 1}
		return !row.isRare() && row.roughness(data) < 1 && clearlySmoother*row.grain(data) <= own
	})
}

// usesManyShades reports whether 32-bit shades vary more in their highest byte than floats do, which keep their sign
// and exponent there.
func (l layout) usesManyShades(data []byte) bool {
	const many = 96
	seen := map[int]bool{}
	l.eachPair(data, 1, func(a, _ float32) { seen[int(a)>>8] = true })
	return len(seen) >= many
}

// smootherLayouts returns the likely layouts of another kind of sample, if l reads as noise and those as ground.
// Doubles that are twice as wide as high have the length of a square of floats, and of one of bytes.
func (l layout) smootherLayouts(data []byte, kinds []*sampleKind) []layout {
	const noise = 0.5 // of grain
	if l.grain(data) < noise {
		return nil
	}
	others := likelyLayouts(data, kinds)
	if len(others) == 0 || others[0].kind.bytes == l.kind.bytes {
		return nil
	}
	if grain := others[0].grain(data); grain == 0 || grain > clearlySmoother*noise {
		return nil
	}
	return others
}

// grain compares neighbours with cells that are far apart, so a flat sea, which any kind reads smoothly, does not
// dilute it.
func (l layout) grain(data []byte) float64 {
	var far float64
	cells := l.width * l.height
	for _, apart := range [...]int{cells / 3, cells/7 + 1, cells/19 + 2} {
		far = max(far, l.difference(data, apart))
	}
	if far == 0 {
		return 0
	}
	return l.difference(data, 1) / far
}

// Int16Steps returns the mean difference between neighbours, with the data read as big-endian and as little-endian
// int16.
func Int16Steps(data []byte) (big, little float64) {
	cells := len(data) / 2
	return layout{int16s[1], cells, 1}.difference(data, 1), layout{int16s[0], cells, 1}.difference(data, 1)
}
