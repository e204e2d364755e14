package grid

import (
	"maps"
	"math"
	"slices"

	"github.com/gully/gully/internal/pool"
)

// LeastSea is the share of a map that a flat must cover to be a sea.
const LeastSea = 0.01

// NoSea is the level of the sea of a map that has none.
var NoSea = float32(math.Inf(-1))

// ResampleBeside is Resample for a map whose sea is a flat at that level, which it keeps exactly. The filter alone
// would spread the land over the sea, and ring beside it. A larger cell is land if more than half of it is.
// Smaller cells get a smooth coast, which keeps the centre of each old cell on its own side.
func (m Map) ResampleBeside(
	sea float32, width, height int, spanX, spanY float64, border Border, workers *pool.Pool,
) []float32 {
	if sea == NoSea {
		return m.Resample(width, height, spanX, spanY, border, workers)
	}
	ground, part := m, m
	if float64(width) > spanX || float64(height) > spanY {
		part.Values = m.smoothLand(sea)
		ground = m.withSeaBed(sea, part.Values)
	} else {
		part.Values = m.LandOver(sea)
	}
	values := ground.Resample(width, height, spanX, spanY, border, workers)
	shares := part.Resample(width, height, spanX, spanY, border, workers)
	span := m.Range()
	lowest := LowestLand(sea, span)
	workers.Rows(height, width, func(_, from, to int) {
		for i := from * width; i < to*width; i++ {
			if shares[i] <= 0.5 {
				values[i] = sea
			} else {
				values[i] = max(values[i], lowest)
			}
		}
	})
	if span.Low < float64(sea) {
		for i, value := range m.Values {
			part.Values[i] = max(sea-value, 0)
		}
		for i, depth := range part.Resample(width, height, spanX, spanY, border, workers) {
			if values[i] == sea {
				values[i] -= depth
			}
		}
	}
	return values
}

// LandOver is 1 for each cell above a level, and 0 for the others. Voids stay.
func (m Map) LandOver(sea float32) []float32 {
	land := make([]float32, len(m.Values))
	for i, value := range m.Values {
		if IsVoid(value) {
			land[i] = value
		} else if value > sea {
			land[i] = 1
		}
	}
	return land
}

// LowestLand is far enough above the sea to stay so in a 16-bit export.
func LowestLand(sea float32, span Range) float32 {
	return max(sea+float32((span.High-span.Low)/math.MaxUint16), math.Nextafter32(sea, math.MaxFloat32))
}

// FlatLevels returns the levels that a sea could have: those of the lowest and of the widest of the large flats.
func (m Map) FlatLevels() []float32 {
	flats := map[float32]int{}
	samples := 0
	m.EachSample(0, func(i int) {
		samples++
		if m.IsFlatAt(i) {
			flats[m.Values[i]]++
		}
	})
	maps.DeleteFunc(flats, func(_ float32, count int) bool { return float64(count) < LeastSea/2*float64(samples) })
	levels := slices.Sorted(maps.Keys(flats))
	if len(levels) == 0 {
		return nil
	}
	widest := slices.MaxFunc(levels, func(a, b float32) int { return flats[a] - flats[b] })
	return slices.Compact([]float32{levels[0], widest})
}
