package terrain

import (
	"math"

	"github.com/gully/gully/internal/gpu"
)

// shiftStats is what a shift has done to some cells, in units. The assembly reads it by name.
type shiftStats struct {
	gain    int64
	highest int32
}

// MakeRoomToShift must precede a shift, which may be as large as the initial relief. Call it between turns.
func (t *Terrain) MakeRoomToShift() { t.MakeRoom(math.Ldexp(t.Quantum, reliefBits)) }

// Shift moves the live land of a terrain in main memory, with its sediment, and enters that in the ledger as resampled.
// Each thread calls newRises once. Its result gives the metres that each live cell of a row is to rise.
func (t *Terrain) Shift(newRises func() func(y int) []float32) {
	hidden := max(t.inset, 0)
	parts := make([][2]shiftStats, t.Pool.Size())
	t.Pool.Rows(t.Rows, t.Columns, func(part, from, to int) {
		var inside, outside shiftStats
		rises := newRises()
		for y := from; y < to; y++ {
			cell := t.Index(0, y)
			metres := rises(y)
			middle := &inside
			east := t.Columns - hidden
			if t.inMargin(hidden, y) {
				middle = &outside
			}
			t.shift(&outside, cell, metres[:hidden])
			t.shift(middle, cell+hidden, metres[hidden:east])
			t.shift(&outside, cell+east, metres[east:t.Columns])
		}
		parts[part] = [2]shiftStats{inside, outside}
	})
	var all shiftStats
	var marginGain int64
	for _, part := range parts {
		all.gain += part[0].gain
		marginGain += part[1].gain
		all.highest = max(all.highest, part[0].highest, part[1].highest)
	}
	t.accountShift(all, marginGain)
	t.earlier.Resampled += t.Confine()
}

// shift is shift.glsl on the CPU, for a run of cells.
func (t *Terrain) shift(s *shiftStats, first int, metres []float32) {
	floor := max(t.Sea+1, -maxHeight)
	done := t.VectorCells(len(metres))
	if done > 0 {
		var run shiftStats
		shiftAVX2(&run, &t.Heights[first], &t.Bedrock[first], &t.accounted[first],
			&metres[0], done, math.Float32bits(t.perQuantum), floor)
		s.gain += run.gain
		s.highest = max(s.highest, run.highest)
	}
	for x := done; x < len(metres); x++ {
		cell := first + x
		if height := t.Heights[cell]; t.Bedrock[cell] != Held {
			rise := min(max(height+int32(metres[x]*t.perQuantum), floor), maxHeight) - height
			t.move(cell, rise)
			s.gain += int64(rise)
		}
		s.highest = max(s.highest, t.Heights[cell])
	}
}

// NewShiftKernel returns a kernel for ShiftOnDevice. The source defines `float riseAt(int x, int y)`, in metres, over
// bindings from 4 on.
func NewShiftKernel(name, source string) *Kernel {
	return NewKernel(name, SumsGLSL+source+glsl("shift.glsl")).WithWeight(2 * pieceRows)
}

// ShiftOnDevice is Shift on the device, for a terrain without a lock. The uniforms embed the terrain's.
func (t *Terrain) ShiftOnDevice(kernel *Kernel, uniforms any, buffers ...gpu.Buffer) {
	sums := t.DispatchSums(kernel, t.Columns, Pieces(t.Rows), uniforms,
		append([]gpu.Buffer{t.Buffers.Bedrock, t.Buffers.accounted}, buffers...)...)
	t.accountShift(shiftStats{sums[0], max(decodeMax(sums[2]), 0)}, sums[1])
}

func (t *Terrain) accountShift(s shiftStats, marginGain int64) {
	t.earlier.Resampled += float64(float64(s.gain) * t.Quantum)
	// The ledger counts all that the margin gains as exported.
	t.earlier.Exported -= float64(float64(marginGain) * t.Quantum)
	t.ceiling = max(t.ceiling, int64(s.highest))
	t.RefreshRim()
	t.refreshBedrockRim()
}
