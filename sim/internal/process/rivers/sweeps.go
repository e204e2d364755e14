package rivers

import "github.com/gully/gully/sim/internal/flow"

// sweepOf returns that of a batch's thread, and fetches the ground of its next batch.
func (s *solver) sweepOf(b *flow.Batch) *sweep {
	w := &s.sweeps[b.Part]
	w.batch = b
	flow.PrefetchAround(b, w.level)
	flow.Prefetch(b, w.ground.Heights.At)
	flow.Prefetch(b, w.ground.Bedrock.At)
	flow.Prefetch(b, w.ground.Shift.At)
	return w
}

// gather is the first sweep.
func (s *solver) gather(b *flow.Batch) {
	flow.PrefetchAround(b, s.nodes)
	w := s.sweepOf(b)
	for _, hollow := range b.Hollows {
		s.nodes[hollow.Outlet][inflow] += w.overflow(hollow)
	}
	b.Split()
	gatherCellRow(w, 0, len(b.Lanes))
	s.network.PassAmounts(b, &w.passed, s.nodes)
}

// overflow is the first sweep's guess at what a lake has no room for.
func (s *sweep) overflow(hollow *flow.Hollow) (surplus float32) {
	for _, cell := range hollow.Cells {
		if depth := s.level[cell] - s.ground.Heights.At[cell]; depth > 0 {
			surplus += s.nodes[cell][inflow] - float32(depth)
		}
	}
	return max(surplus, 0)
}

// lower is the second sweep. It moves a cell's level to where its ground, or the lake on it, is to be.
func (s *solver) lower(b *flow.Batch) {
	flow.Prefetch(b, s.nodes)
	w := s.sweepOf(b)
	if w.widening > 0 {
		w.widen()
	}
	b.MeasureSlopes()
	lowerCellRow(w, 0, len(b.Lanes))
	level := w.level
	kinds, nodes := s.kinds[:len(level)], s.nodes[:len(level)]
	for i, cell := range b.Cells {
		kinds[cell] = w.kinds[i]
		switch w.kinds[i] {
		case dry:
			level[cell] = w.levels[i]
			nodes[cell][area] = w.areas[i] // only the flow map reads it from here on
		case submerged:
			outlet, _ := s.network.FirstReceiver(cell)
			level[cell] = level[outlet]
		}
	}
}

// carry is the third sweep.
func (s *solver) carry(b *flow.Batch) {
	w := &s.sweeps[b.Part]
	flow.PrefetchAround(b, s.loads)
	flow.Prefetch(b, w.level)
	flow.Prefetch(b, s.terrain.Heights)
	if w.deposition > 0 {
		for _, hollow := range b.Hollows {
			s.fillLake(&w.basin, hollow)
		}
	}
	level := w.level
	heights, kinds, loads := s.terrain.Heights[:len(level)], s.kinds[:len(level)], s.loads[:len(level)]
	for i, cell := range b.Cells {
		load := loads[cell]
		switch {
		case kinds[cell] == dry:
			taken := max(int64(heights[cell]-level[cell]), -load)
			heights[cell] -= int32(taken)
			load += taken
		case kinds[cell] == baseLevel:
			w.lost += load
			load = 0
		case w.deposition > 0: // it stays until the lake is filled
			load = 0
		}
		w.loads[i] = load
	}
	s.network.PassLoads(b, &w.loads, loads)
}
