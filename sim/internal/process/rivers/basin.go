package rivers

import (
	"math"

	"github.com/gully/gully/sim/internal/flow"
)

// basin is the cells that some sediment is to be laid on.
type basin []basinCell

// basinCell is a cell that has room from its height up to a top.
type basinCell struct{ cell, height, top int32 }

// addCell adds a cell to a basin if it has room. A lock may lower its top.
func (s *solver) addCell(b *basin, cell, height, top int32) {
	if ground := &s.sweeps[0].ground; ground.HasLock() {
		_, ceiling := ground.Bounds(int(cell))
		top = min(top, ceiling)
	}
	if top > height {
		*b = append(*b, basinCell{cell, height, top})
	}
}

// surface is the highest level that a load fills the basin to. The bisection sets aside each cell once its part is
// known, which reorders them.
func (b basin) surface(load int64) int32 {
	low, high := int64(math.MaxInt32), int64(math.MinInt32)
	for _, c := range b {
		low, high = min(low, int64(c.height)), max(high, int64(c.top)+1)
	}
	var fixed, rising int64 // the room in those set aside is fixed + rising × the level
	for high-low > 1 {
		middle := (low + high) >> 1
		open := 0
		var room int64
		for i, c := range b {
			switch height, top := int64(c.height), int64(c.top); {
			case height >= high:
			case top <= low:
				fixed += top - height
			case height <= low && top >= high-1:
				fixed -= height
				rising++
			default:
				room += max(min(middle, top)-height, 0)
				b[i], b[open] = b[open], c
				open++
			}
		}
		b = b[:open]
		if room+fixed+rising*middle > load {
			high = middle
		} else {
			low = middle
		}
	}
	return int32(low)
}

// fill lays a load down from the bottom up, and returns what it had no room for.
func (b basin) fill(heights []int32, load int64) (left int64) {
	level := b.surface(load)
	for _, c := range b {
		heights[c.cell] = max(min(level, c.top), c.height)
		load -= int64(heights[c.cell] - c.height)
	}
	for _, c := range b {
		if load > 0 && c.height <= level && level < c.top { // what is less than one more layer
			heights[c.cell]++
			load--
		}
	}
	return load
}

// fillLake lays down what has come to a hollow's submerged cells, and gives the rest to its outlet.
func (s *solver) fillLake(b *basin, hollow *flow.Hollow) {
	var load int64
	*b = (*b)[:0]
	for _, cell := range hollow.Cells {
		if s.kinds[cell] == submerged {
			load += s.loads[cell]
			s.addCell(b, cell, s.terrain.Heights[cell], s.network.Level[cell])
		}
	}
	if load > 0 {
		s.loads[hollow.Outlet] += b.fill(s.terrain.Heights, load)
	}
}

// fillSink takes back what has reached the sink, and spreads it over the lowest ground that drains there without a
// climb.
func (s *solver) fillSink() {
	const unbounded = 1 << 29
	g, b := s.terrain, &s.sweeps[0].basin
	load := s.loads[s.network.Sink]
	collect := func(floors []int32, highest int32) {
		*b = (*b)[:0]
		for y := range g.Rows {
			for cell := g.Index(0, y); cell < g.Index(g.Columns, y); cell++ {
				if s.network.Level[cell] <= highest {
					s.addCell(b, int32(cell), floors[cell], unbounded)
				}
			}
		}
	}
	highest := int32(math.MaxInt32)
	if !g.HasLock() { // under which the lowest ground may have no room
		collect(s.network.Level, highest)
		highest = b.surface(load)
	}
	collect(s.terrain.Heights, highest)
	g.Lost += b.fill(s.terrain.Heights, load) - load
}
