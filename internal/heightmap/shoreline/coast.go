package shoreline

import (
	"slices"

	"github.com/gully/gully/internal/format/raster"
	"github.com/gully/gully/internal/grid"
)

// MarkCoast looks for ground that slopes down to a level beside voids.
// It sets those voids to the level, and reports whether there is such a coast.
func MarkCoast(m grid.Map, level float32) bool {
	const (
		blocks     = 8   // along each side; each is judged whole, so that a headland's cliffs count as coast too
		coastShare = 0.4 // of the shore in a block is low
		beach      = 2   // metres
	)
	s := shoreOf(m, m.Outside(raster.Missing), level, grid.IsVoid)
	low := 2 * s.rise
	if m.FullScale == 0 {
		low += beach
	}
	low = min(low, s.mean/4)
	blockOf := func(c shoreCell) int { return c.y*blocks/m.Height*blocks + c.x*blocks/m.Width }
	var lows, all [blocks * blocks]float64
	for _, c := range s.cells {
		all[blockOf(c)]++
		if c.drop <= low {
			lows[blockOf(c)]++
		}
	}
	isCoast := func(c shoreCell) bool { return lows[blockOf(c)] >= coastShare*all[blockOf(c)] }
	share := s.share(isCoast)
	if share*float64(len(s.cells)) < float64(min(m.Width, m.Height))/2 {
		return false
	}
	for _, c := range s.cells {
		if share > 0.9 || isCoast(c) {
			m.Values[c.outer] = level
		}
	}
	return true
}

// SinkSpecks takes away the islets that a JPEG's ringing leaves in a black sea.
func SinkSpecks(m grid.Map, sea float32) {
	const ringing = 12 // of 255 levels
	isLand := make([]bool, len(m.Values))
	var next []int
	for i, value := range m.Values {
		if value > sea+ringing {
			isLand[i] = true
			next = append(next, i)
		}
		for len(next) > 0 {
			here := next[len(next)-1]
			next = next[:len(next)-1]
			for _, j := range m.Neighbours(here) {
				if !isLand[j] && m.Values[j] > sea && m.Values[j] <= sea+ringing {
					isLand[j] = true
					next = append(next, j)
				}
			}
		}
	}
	if !slices.Contains(isLand, true) {
		return
	}
	for i, value := range m.Values {
		if !isLand[i] {
			m.Values[i] = min(value, sea)
		}
	}
}
