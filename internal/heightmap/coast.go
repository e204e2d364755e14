package heightmap

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/mend"
	"github.com/gully/gully/internal/heightmap/raster"
	"github.com/gully/gully/internal/pool"
)

// settleSea returns the level of the file's sea, or noSea. A sea that has no data gets its level along the coast, for fillVoids to carry on.
func (f *File) settleSea(span grid.Range, hasVoids bool) float32 {
	if sea, found := FindSea(f.asMap()); found {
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
	return grid.NoSea
}

// markCoast puts a level in the voids that lie beside ground which comes down to it, and reports whether there is such a coast.
func (f *File) markCoast(level float32) bool {
	const (
		blocks     = 8   // along each side; each has a vote, so that a headland's cliffs count as coast too
		coastShare = 0.4 // of the shore in a block is low
		beach      = 2   // metres
	)
	m := f.asMap()
	s := shoreOf(m, m.Outside(raster.Missing), level, grid.IsVoid)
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
	m := f.asMap()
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
			for _, j := range m.Neighbours(here) {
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
func (f *File) fillVoids(sea float32, span grid.Range, workers *pool.Pool) {
	const damShare = 0.003 // of the relief; surveys have hollows that deep
	leastDam := float32(damShare * (span.High - span.Low))
	if sea == grid.NoSea {
		mend.FillDraining(f.Values, f.Width, leastDam, workers)
		return
	}
	land := f.asMap().LandOver(sea)
	mend.Fill(land, f.Width, workers)
	for i, value := range f.Values {
		switch {
		case !grid.IsVoid(value):
			land[i] = 0
		case land[i] <= 0.5:
			f.Values[i] = sea
		}
	}
	mend.FillDraining(f.Values, f.Width, leastDam, workers)
	lowest := grid.LowestLand(sea, span)
	for i, share := range land {
		if share > 0.5 {
			f.Values[i] = max(f.Values[i], lowest)
		}
	}
}

// keepingCoast makes a change to the heights that leaves the sea as it is, and the land above it.
func (f *File) keepingCoast(sea float32, span grid.Range, change func()) {
	if sea == grid.NoSea {
		change()
		return
	}
	before, lowest := slices.Clone(f.Values), grid.LowestLand(sea, span)
	change()
	for i, value := range before {
		if value <= sea {
			f.Values[i] = value
		} else {
			f.Values[i] = max(f.Values[i], min(value, lowest))
		}
	}
}
