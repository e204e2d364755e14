package terrain

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
)

// RowRule changes the heights of a live row, which are in metres above the datum. One thread calls it.
type RowRule func(y int, heights []float64)

// Reshape gives the live land of a terrain in main memory the heights of a rule, as far as the lock and the sea allow.
// Sediment keeps its depth, and the ledger counts the change as edited. Each thread calls newRule, and sees the ground
// as it was. No material may be in transit.
func (t *Terrain) Reshape(newRule func() RowRule) {
	heights := t.heightsBy(newRule)
	t.moveRim(heights)
	surfaces := t.hostSurfaces()
	var gain int64
	for y := range t.Rows {
		for x, cell := 0, t.Index(0, y); x < t.Columns; x, cell = x+1, cell+1 {
			rise := heights[cell] - t.Heights[cell]
			if rise == 0 {
				continue
			}
			surfaces.move(cell, rise)
			t.Bedrock[cell] = max(t.Bedrock[cell], noSea)
			t.ceiling = max(t.ceiling, int64(heights[cell]))
			if t.inMargin(x, y) {
				t.marginBaseline += int64(rise)
			} else {
				gain += int64(rise)
			}
		}
	}
	t.earlier.Edited += float64(float64(gain) * t.Quantum)
	t.refreshRim()
	t.copyBedrockToRim()
}

// Cut is Reshape for a rule that only lowers the ground. What it takes is worn away, and leaves the map.
func (t *Terrain) Cut(newRule func() RowRule) {
	heights := t.heightsBy(newRule)
	t.Lost += t.SumRows(func(row int) int64 {
		lost := Sum(t.Heights[row:][:t.Columns]) - Sum(heights[row:][:t.Columns])
		copy(t.Heights[row:][:t.Columns], heights[row:])
		return lost
	})
	t.Account(false)
}

// heightsBy returns what a rule makes of the live cells. It makes the quantum coarser if they would not fit.
func (t *Terrain) heightsBy(newRule func() RowRule) []int32 {
	if t.risen != 0 {
		t.Record()
	}
	heights := make([]int32, t.Len())
	for {
		spans := make([]grid.Range, t.Pool.Size())
		t.Pool.Rows(t.Rows, t.Columns, func(part, from, to int) {
			rule := newRule()
			metres := make([]float64, t.Columns)
			for y := from; y < to; y++ {
				spans[part] = spans[part].Union(t.ruleRow(heights[t.Index(0, y):], metres, y, rule))
			}
		})
		var span grid.Range
		for _, part := range spans {
			span = span.Union(part)
		}
		if t.Holds(t.Datum+span.Low, t.Datum+span.High) {
			return heights
		}
		t.Widen(t.Datum+span.Low, t.Datum+span.High)
	}
}

// ruleRow is heightsBy for one row. It returns the range of the heights that have changed, in metres above the datum.
func (t *Terrain) ruleRow(out []int32, metres []float64, y int, rule RowRule) (span grid.Range) {
	first := t.Index(0, y)
	old := t.Heights[first:][:len(metres)]
	for x, units := range old {
		metres[x] = float64(units) * t.Quantum
	}
	rule(y, metres)
	copy(out, old)
	ground := t.HostGround()
	for x, height := range metres {
		was := float64(float64(old[x]) * t.Quantum)
		if height == was || t.Bedrock[first+x] == Held {
			continue
		}
		if math.Abs(height+t.Datum) > grid.MaxMetres { // a rule that is repeated could grow without end
			height = min(max(height, min(was, -grid.MaxMetres-t.Datum)), max(was, grid.MaxMetres-t.Datum))
		}
		if height < span.Low || height > span.High {
			span = span.Union(grid.Range{Low: height, High: height})
		}
		units := int32(min(max(int64(math.RoundToEven(height/t.Quantum)), -maxHeight), maxHeight))
		if t.HasLock() {
			below, above := ground.Room(first+x, old[x])
			units = min(max(units, old[x]-below), old[x]+above)
		}
		out[x] = max(units, t.Sea+1)
	}
	return span
}

// moveRim takes the ground beyond an open edge along with the live cells, so that it becomes neither a dam nor a cliff.
func (t *Terrain) moveRim(heights []int32) {
	if t.Edges != Open {
		return
	}
	t.initialRim = slices.Clone(t.initialRim)
	for i, height := range t.initialRim {
		cell := t.Index(t.Fold(t.rimCell(i)))
		moved := height + heights[cell] - t.Heights[cell]
		t.initialRim[i] = min(max(moved, min(height, minEditHeight), t.Sea), max(height, maxHeight))
	}
}
