package terrain

import (
	"math"

	"github.com/gully/gully/internal/kernel"
)

// MakeRoomToShift must precede a shift, which may be as large as the initial relief. Call it between turns.
func (t *Terrain) MakeRoomToShift() { t.MakeRoom(math.Ldexp(t.Quantum, reliefBits)) }

// Shifter is how a kernel moves the live land with its sediment, on the CPU or on a device.
type Shifter struct{ surfaces }

// Shifted is what a shift has done, in units. A kernel returns it as a type of its own package.
type Shifted struct {
	Gain, MarginGain kernel.Sum
	Highest          kernel.Max // of MaxOfInt
}

// Shifter returns what a kernel needs to raise each live cell once. AccountShift must follow.
func (t *Terrain) Shifter() Shifter { return Shifter{t.surfaces()} }

// Raise moves a live cell up by some metres, unless it is held.
func (s *Shifter) Raise(x, y int, metres float32) Shifted {
	g := s.grid
	height := s.heights.At[g.Index(x, y)]
	return s.moveTo(x, y, min(max(height+int32(metres*g.perQuantum), max(g.Sea+1, -maxHeight)), maxHeight))
}

// moveTo gives a live cell another height, unless it is held.
func (s *surfaces) moveTo(x, y int, target int32) Shifted {
	cell := s.grid.Index(x, y)
	height := s.heights.At[cell]
	rise := target - height
	if s.isHeld(cell) {
		rise = 0
	}
	s.move(cell, rise)
	inside, outside := s.grid.byMargin(x, y, rise)
	return Shifted{kernel.Sum(inside), kernel.Sum(outside), kernel.MaxOfInt(height + rise)}
}

// AccountShift enters a shift in the ledger as resampled. A terrain with a lock must be in main memory.
func (t *Terrain) AccountShift(s Shifted) {
	t.earlier.Resampled += float64(float64(s.Gain) * t.Quantum)
	// The ledger counts all that the margin gains as exported.
	t.earlier.Exported -= float64(float64(s.MarginGain) * t.Quantum)
	t.ceiling = max(t.ceiling, int64(s.Highest.Int()), 0)
	t.RefreshRim()
	t.refreshBedrockRim()
	t.earlier.Resampled += t.Confine()
}

type shiftedRow struct {
	Shifter
	metres []float32
}

//gully:kernel
func shift(s *shiftedRow, x, y int) Shifted { return s.Raise(x, y, s.metres[x]) }

// Shift raises the live land of a terrain in main memory, and accounts for that. Each thread calls newRises once. Its
// result gives the metres that each live cell of a row is to rise.
func (t *Terrain) Shift(newRises func() func(y int) []float32) {
	parts := make([]Shifted, t.Pool.Size())
	t.Pool.Rows(t.Rows, t.Columns, func(part, from, to int) {
		var sum Shifted
		row := shiftedRow{Shifter: t.Shifter()}
		rises := newRises()
		for y := from; y < to; y++ {
			row.metres = rises(y)
			sum = shiftKernel.Merge(sum, shiftRow(&row, 0, t.Columns, y))
		}
		parts[part] = sum
	})
	var all Shifted
	for _, part := range parts {
		all = shiftKernel.Merge(all, part)
	}
	t.AccountShift(all)
}
