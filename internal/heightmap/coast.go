package heightmap

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/crew"
	"github.com/gully/gully/internal/heightmap/mend"
	"github.com/gully/gully/internal/heightmap/raster"
)

// noSea is the level of the sea of a map that has none.
var noSea = float32(math.Inf(-1))

// ResampleBeside is Resample for a map whose sea is a flat at that level. The filter alone would spread the land over the sea and ring
// beside it. Here a cell is land if more than half of it is, and the sea keeps its level exactly.
func (m Map) ResampleBeside(sea float32, width, height int, spanX, spanY float64, border Border, workers *crew.Crew) []float32 {
	values := m.Resample(width, height, spanX, spanY, border, workers)
	if sea == noSea {
		return values
	}
	span, part := m.Range(), m
	part.Values = m.landOver(sea)
	shares := part.Resample(width, height, spanX, spanY, border, workers)
	lowest, enlarges := lowestLand(sea, span), float64(width) > spanX || float64(height) > spanY
	workers.Rows(height, width, func(_, from, to int) {
		for i := from * width; i < to*width; i++ {
			switch share := shares[i]; {
			case share <= 0.5:
				values[i] = sea
			case share < 1 && enlarges: // the ground slopes down to the coast, which lies half way between two old cells
				values[i] = max(sea+float32((values[i]-sea)*(2-1/share)), lowest)
			default:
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

// landOver is 1 for each cell above a level, and 0 for the others. Voids stay.
func (m Map) landOver(sea float32) []float32 {
	land := make([]float32, len(m.Values))
	for i, value := range m.Values {
		if isVoid(value) {
			land[i] = raster.Missing
		} else if value > sea {
			land[i] = 1
		}
	}
	return land
}

// lowestLand is far enough above the sea to stay so in a 16-bit export.
func lowestLand(sea float32, span Range) float32 {
	return max(sea+float32((span.High-span.Low)/math.MaxUint16), math.Nextafter32(sea, math.MaxFloat32))
}

// settleSea returns the level of the file's sea, or noSea. A sea that has no data gets its level along the coast, for fillVoids to carry on.
func (f *File) settleSea(span Range, hasVoids bool) float32 {
	if sea, found := f.grid().FindSea(); found {
		if f.isLossy {
			f.sinkSpecks(sea.Level)
		}
		return sea.Level
	}
	level := float32(0)
	if f.FullScale > 0 {
		level = float32(span.Low)
	}
	if hasVoids && f.markCoast(level) {
		f.remark("where the ground slopes down to cells with no data, those were filled as a sea")
		return level
	}
	return noSea
}

// markCoast puts a level in the voids that lie beside ground which comes down to it, and reports whether there is such a coast.
func (f *File) markCoast(level float32) bool {
	const (
		blocks     = 8   // along each side; each has a vote, so that a headland's cliffs count as coast too
		coastShare = 0.4 // of the shore in a block is low
		beach      = 2   // metres
	)
	m := f.grid()
	s := m.shoreOf(m.outside(raster.Missing), level, isVoid)
	low := 2 * s.rise
	if f.FullScale == 0 {
		low += beach
	}
	low = min(low, s.mean/4)
	blockOf := func(c shoreCell) int { return c.y*blocks/f.Height*blocks + c.x*blocks/f.Width }
	var lows, all [blocks * blocks]float64
	for _, c := range s.cells {
		all[blockOf(c)]++
		if c.drop <= low {
			lows[blockOf(c)]++
		}
	}
	isCoast := func(c shoreCell) bool { return lows[blockOf(c)] >= coastShare*all[blockOf(c)] }
	share := s.share(isCoast)
	if share*float64(len(s.cells)) < float64(min(f.Width, f.Height))/2 {
		return false
	}
	for _, c := range s.cells {
		if share > 0.9 || isCoast(c) {
			f.Values[c.outer] = level
		}
	}
	return true
}

// sinkSpecks takes away the islets that a JPEG's ringing leaves in a black sea.
func (f *File) sinkSpecks(sea float32) {
	const ringing = 12 // of 255 levels
	m := f.grid()
	isLand := make([]bool, len(f.Values))
	var next []int
	for i, value := range f.Values {
		if value > sea+ringing {
			isLand[i] = true
			next = append(next, i)
		}
		for len(next) > 0 {
			here := next[len(next)-1]
			next = next[:len(next)-1]
			for _, j := range m.neighbours(here) {
				if !isLand[j] && f.Values[j] > sea && f.Values[j] <= sea+ringing {
					isLand[j] = true
					next = append(next, j)
				}
			}
		}
	}
	if !slices.Contains(isLand, true) {
		return
	}
	for i, value := range f.Values {
		if !isLand[i] {
			f.Values[i] = min(value, sea)
		}
	}
}

// fillVoids first draws the coast across the voids, so that those at sea are sea and those ashore are land.
func (f *File) fillVoids(sea float32, span Range, workers *crew.Crew) {
	const damShare = 0.003 // of the relief; surveys have hollows that deep
	leastDam := float32(damShare * (span.High - span.Low))
	if sea == noSea {
		mend.FillDraining(f.Values, f.Width, leastDam, workers)
		return
	}
	land := f.grid().landOver(sea)
	mend.Fill(land, f.Width, workers)
	for i, value := range f.Values {
		switch {
		case !isVoid(value):
			land[i] = 0
		case land[i] <= 0.5:
			f.Values[i] = sea
		}
	}
	mend.FillDraining(f.Values, f.Width, leastDam, workers)
	lowest := lowestLand(sea, span)
	for i, share := range land {
		if share > 0.5 {
			f.Values[i] = max(f.Values[i], lowest)
		}
	}
}

// keepingCoast makes a change to the heights that leaves the sea as it is, and the land above it.
func (f *File) keepingCoast(sea float32, span Range, change func()) {
	if sea == noSea {
		change()
		return
	}
	before, lowest := slices.Clone(f.Values), lowestLand(sea, span)
	change()
	for i, value := range before {
		if value <= sea {
			f.Values[i] = value
		} else {
			f.Values[i] = max(f.Values[i], min(value, lowest))
		}
	}
}
