package terrain

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// Goals say where the cells of a live row are to go: a share of the way to a height, and a rise above that. Both are
// in units. The height is exact, and the rise may be more than the quantum holds.
type Goals struct {
	Units         []int32
	Rises, Shares []float32
}

// RowRule changes the goals of a live row, which begin as its heights, with no rise and a share of 1. One thread calls it.
type RowRule func(y int, goals Goals)

// SplitHeight returns a height in metres above the datum as a goal, rounded to units by a function.
func (s *State) SplitHeight(metres float64, round func(float64) float64) (units int32, rise float32) {
	whole := round(metres / s.Quantum)
	held := min(max(whole, -maxHeight), maxHeight)
	return int32(held), float32(whole - held)
}

// Reshape gives the live land of a terrain in main memory the heights of a rule, as far as the lock and the sea allow.
// Sediment keeps its depth, and the ledger counts the change as edited. Each thread calls newRule, and sees the ground
// as it was, though perhaps with a coarser quantum. No material may be in transit.
func (t *Terrain) Reshape(newRule func() RowRule) {
	heights := t.heightsBy(newRule)
	t.moveRim(heights)
	moved := takeHeightKernel.Share(t.Pool, &retaking{t.hostSurfaces(), heights}, t.Live())
	t.ceiling = max(t.ceiling, int64(moved.Highest.Int()))
	t.marginBaseline += int64(moved.MarginGain)
	t.earlier.Edited += float64(float64(moved.Gain) * t.Quantum)
	t.refreshRim()
	t.copyBedrockToRim()
}

type retaking struct {
	surfaces
	next []int32
}

//gully:kernel
func takeHeight(r *retaking, x, y int) Shifted {
	cell := r.grid.Index(x, y)
	height := r.next[cell]
	rise := height - r.heights.At[cell]
	r.move(cell, rise)
	if rise != 0 {
		r.bedrock.At[cell] = max(r.bedrock.At[cell], noSea)
	}
	inside, outside := r.grid.byMargin(x, y, rise)
	return Shifted{kernel.Sum(inside), kernel.Sum(outside), kernel.MaxOfInt(height)}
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
		spans := make([]reached, t.Pool.Size())
		t.Pool.Rows(t.Rows, t.Columns, func(part, from, to int) { spans[part] = t.ruleRows(heights, newRule(), from, to) })
		var span reached
		for _, part := range spans {
			span = reachGoalKernel.Merge(span, part)
		}
		low := t.Datum - float64(float64(span.below.Float())*t.Quantum)
		high := t.Datum + float64(float64(span.above.Float())*t.Quantum)
		if t.Holds(low, high) {
			return heights
		}
		t.Widen(low, high)
	}
}

// ruleRows is heightsBy for some rows.
func (t *Terrain) ruleRows(out []int32, rule RowRule, from, to int) (span reached) {
	r := reaching{
		ground: t.HostGround(), out: out,
		Goals:  Goals{make([]int32, t.Columns), make([]float32, t.Columns), make([]float32, t.Columns)},
		lowest: float32((-grid.MaxMetres - t.Datum) / t.Quantum), highest: float32((grid.MaxMetres - t.Datum) / t.Quantum),
	}
	ones := slices.Repeat([]float32{1}, t.Columns)
	for y := from; y < to; y++ {
		copy(r.Units, t.Heights[t.Index(0, y):])
		clear(r.Rises)
		copy(r.Shares, ones)
		rule(y, r.Goals)
		span = reachGoalKernel.Merge(span, reachGoalRow(&r, 0, t.Columns, y))
	}
	return span
}

type reaching struct {
	Goals
	ground          Ground
	out             []int32
	lowest, highest float32 // in units, as a rule that is repeated could grow without end
}

// reached is how many units below and above the datum the cells that change would like to be.
type reached struct{ below, above kernel.Max }

//gully:kernel
func reachGoal(r *reaching, x, y int) reached {
	g := &r.ground
	cell := g.Index(x, y)
	old, units, rise := g.Heights.At[cell], r.Units[x], r.Rises[x]
	if share := r.Shares[x]; share < 1 {
		rise = float32(share * (float32(units-old) + rise))
		units = old
	}
	from := float32(units)
	rise = portable.Clamp(rise, portable.Least(r.lowest-from, 0), portable.Greatest(r.highest-from, 0))
	wanted := from + rise
	height := units + int32(portable.Floor(portable.Clamp(rise, -2*maxHeight, 2*maxHeight)+0.5))
	height = min(max(height, -maxHeight), maxHeight)
	if g.HasLock() {
		below, above := g.Room(cell, old)
		height = min(max(height, old-below), old+above)
	}
	height = max(height, g.Sea+1)
	if units == old && rise == 0 || g.Bedrock.At[cell] == Held {
		height, wanted = old, 0
	}
	r.out[cell] = height
	return reached{kernel.MaxOfFloat(portable.Greatest(-wanted, 0)), kernel.MaxOfFloat(portable.Greatest(wanted, 0))}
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
