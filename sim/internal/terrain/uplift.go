package terrain

import (
	"math"
	"slices"
)

// maxHeight leaves room for kernels to add up four differences of height in an int32.
const maxHeight = 1 << 28

// Risen books an uplift that a process has added to the height of all live land. MakeRoom must have allowed for it.
// With masks, Lift does both.
func (s *State) Risen(units int32) {
	s.risen, s.ceiling = s.risen+units, s.ceiling+int64(units)
	s.uplifted, s.firstMargin = s.uplifted+int64(units)*s.mapLand, s.firstMargin+int64(units)*s.marginLand
}

// TakeUnits takes the whole units out of an uplift that is owed, in metres.
func (g *Grid) TakeUnits(owed *float64) int32 {
	units := math.Floor(*owed / g.Quantum)
	*owed -= units * g.Quantum
	return int32(units)
}

// Raise lifts the land of a terrain in main memory by the whole units of what is owed.
func (t *Terrain) Raise(owed *float64) {
	t.MakeRoom(*owed)
	units := t.TakeUnits(owed)
	if units == 0 {
		return
	}
	if t.Masks != nil {
		t.Lift(units)
		return
	}
	t.SumRows(func(row int) int64 {
		for x, height := range t.Heights[row:][:t.Columns] {
			if height > t.Sea {
				t.Heights[row+x] += units
			}
		}
		return 0
	})
	t.Risen(units)
	t.RefreshRim()
	t.Record()
}

// HasRisen reports whether there has been any uplift.
func (s *State) HasRisen() bool { return s.Lifted != 0 || s.uplifted != 0 || s.closed.Uplifted != 0 }

// HasRoom reports whether the land can rise by that many metres as it is.
func (s *State) HasRoom(metres float64) bool { return float64(s.ceiling)+metres/s.Quantum < maxHeight }

// MakeRoom lets the land rise by that many metres, and may make the quantum coarser for it. No material may be in transit.
func (t *Terrain) MakeRoom(metres float64) {
	if t.HasRoom(metres) {
		return
	}
	t.Account(false)
	t.OnHost(func() {
		t.ceiling = int64(slices.Max(t.Heights))
		_, excess := math.Frexp((float64(t.ceiling) + metres/t.Quantum) / (maxHeight / 2))
		t.requantise(max(excess, 0))
	})
}

// requantise drops the lowest bits of each height. It also moves the account, which counts in units, into metres.
func (t *Terrain) requantise(bits int) {
	t.closed, t.Lost, t.eroded, t.deposited, t.uplifted = t.Ledger(), 0, 0, 0, 0
	oldQuantum, oldSea, oldVolume := t.Quantum, t.Sea, t.survey().volume
	t.setQuantum(math.Ldexp(t.Quantum, bits))
	t.placeSea()
	scale := math.Ldexp(1, -bits)
	rounded := func(units int32) int32 { return int32(math.Round(float64(units) * scale)) }
	t.base = slices.Clone(t.base)
	convert := func(layer []int32) {
		for i, height := range layer {
			switch {
			case height > oldSea:
				layer[i] = max(rounded(height), t.Sea+1)
			case height != Held:
				layer[i] = t.Sea
			}
		}
	}
	for _, layer := range [][]int32{t.Heights, t.Bedrock, t.base} {
		convert(layer)
	}
	t.Masks = t.Masks.reanchored(convert)
	t.tilt = [2]int32{rounded(t.tilt[0]), rounded(t.tilt[1])}
	t.refreshRim()
	copy(t.before, t.Heights)
	t.closed.Resampled += float64(float64(t.survey().volume)*t.Quantum) - float64(float64(oldVolume)*oldQuantum)
	t.firstMargin, t.ceiling = t.marginVolume(), int64(slices.Max(t.Heights))
}
