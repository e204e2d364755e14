package rivers

import "github.com/gully/gully/sim/internal/flow"

// usesAVX2 reports whether the law's vector kernels can run. They know nothing of locks.
func (s *solver) usesAVX2() bool { return s.terrain.AVX2 && !s.terrain.HasLock() }

func (s *solver) prefetchTerrain(b *flow.Batch) {
	flow.PrefetchAround(b, s.level)
	flow.Prefetch(b, s.heights)
	flow.Prefetch(b, s.bedrock)
	flow.Prefetch(b, s.shift)
}

// gather is the first sweep.
func (s *solver) gather(b *flow.Batch) {
	d := &s.scratch[b.Part]
	flow.PrefetchAround(b, s.nodes)
	s.prefetchTerrain(b)
	for _, hollow := range b.Hollows {
		s.nodes[hollow.Outlet][inflow] += s.overflow(hollow)
	}
	s.network.Split(b)
	if s.usesAVX2() {
		gatherAVX2(&s.law, &d.passed[0], &s.nodes[0], &b.Cells[0], &b.Nearness[0], &b.Slope[0], len(b.Cells))
	} else {
		for i, cell := range b.Cells {
			d.passed[i] = s.gatherCell(int(cell), b.Nearness[i], b.Slope[i])
		}
	}
	s.network.PassAmounts(b, &d.passed, s.nodes)
}

// overflow is the first sweep's guess at what a lake has no room for.
func (s *solver) overflow(hollow *flow.Hollow) (surplus float32) {
	for _, cell := range hollow.Cells {
		if depth := s.level[cell] - s.heights[cell]; depth > 0 {
			surplus += s.nodes[cell][inflow] - float32(depth)
		}
	}
	return max(surplus, 0)
}

// lower is the second sweep. It moves a cell's level to where its ground, or the lake on it, is to be.
func (s *solver) lower(b *flow.Batch) {
	g := s.terrain
	d := &s.scratch[b.Part]
	flow.Prefetch(b, s.nodes)
	s.prefetchTerrain(b)
	if s.widening > 0 {
		s.widen(b, &d.lent)
		defer clear(d.lent[:])
	}
	s.network.MeasureSlopes(b)
	if s.usesAVX2() {
		lowerAVX2(&s.law, &d.lowered[0], &s.nodes[0], &b.Cells[0], &b.Nearness[0],
			&b.Slope[0], &d.lent[0], len(b.Cells))
	} else {
		for i, cell := range b.Cells {
			d.lowered[i] = s.lowerCell(int(cell), b.Nearness[i], b.Slope[i], d.lent[i])
		}
	}
	level := s.level
	shore := g.Sea + 1
	heights, kinds := s.heights[:len(level)], s.kinds[:len(level)]
	for i, cell := range b.Cells {
		switch height := heights[cell]; {
		case b.Nearness[i] == 0:
			kinds[cell] = baseLevel
		case level[cell] > height && b.Slope[i] < 0:
			outlet, _ := s.network.FirstReceiver(cell)
			level[cell] = level[outlet]
			kinds[cell] = submerged
		default:
			level[cell] = max(height-d.lowered[i], shore)
			kinds[cell] = dry
			s.nodes[cell][area] *= b.PerWidth(i) // only the flow map reads it from here on
		}
	}
	if g.HasLock() {
		for _, cell := range b.Cells {
			if floor, ceiling := g.Bounds(int(cell)); kinds[cell] == dry {
				level[cell] = min(max(level[cell], floor), ceiling)
			}
		}
	}
}

// carry is the third sweep.
func (s *solver) carry(b *flow.Batch) {
	d := &s.scratch[b.Part]
	if s.deposition > 0 {
		for _, hollow := range b.Hollows {
			s.fillLake(&d.basin, hollow)
		}
	}
	level := s.level
	heights, kinds, loads := s.heights[:len(level)], s.kinds[:len(level)], s.loads[:len(level)]
	for i, cell := range b.Cells {
		load := loads[cell]
		switch {
		case kinds[cell] == dry:
			taken := max(int64(heights[cell]-level[cell]), -load)
			heights[cell] -= int32(taken)
			load += taken
		case kinds[cell] == baseLevel:
			d.lost += load
			load = 0
		case s.deposition > 0: // it stays until the lake is filled
			load = 0
		}
		d.loads[i] = load
	}
	s.network.PassLoads(b, &d.loads, loads)
}
