package terrain

import (
	"math"
	"slices"
)

// maxHeight leaves room for kernels to add up four differences of height in an int32.
const maxHeight = 1 << 28

// Holds reports whether the quantum allows heights in a range of metres.
func (s *State) Holds(low, high float64) bool {
	return (max(low, s.seaLevel)-s.Datum)/s.Quantum > minEditHeight && (high-s.Datum)/s.Quantum < maxHeight
}

// Widen makes the quantum coarser, so that it holds a range of metres and more. No material may be in transit.
func (t *Terrain) Widen(low, high float64) {
	t.MoveTo(nil)
	t.Account(false)
	_, excess := math.Frexp(max(high-t.Datum, t.Datum-max(low, t.seaLevel)) / t.Quantum / (maxHeight / 8))
	t.requantise(max(excess, 0))
}

// FitDepth makes the quantum coarser if it has to, so that a depth of that many metres is a small part of what the heights
// hold. Only nearly flat ground needs that. No material may be in transit.
func (t *Terrain) FitDepth(metres float64) {
	if metres/t.Quantum > maxHeight/4 {
		t.Widen(t.Datum, t.Datum+metres)
	}
}

// HasRoom reports whether the land can rise by that many metres as it is.
func (s *State) HasRoom(metres float64) bool { return float64(s.ceiling)+metres/s.Quantum < maxHeight }

// MakeRoom lets the land rise by that many metres, and may make the quantum coarser for it. No material may be in
// transit.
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

// requantise drops the lowest bits of each height. It first moves the totals, which count in units, into metres.
func (t *Terrain) requantise(bits int) {
	t.earlier = t.Ledger()
	t.Lost, t.eroded, t.deposited, t.uplifted = 0, 0, 0, 0
	oldQuantum, oldSea, oldVolume := t.Quantum, t.Sea, t.measure(theLand).land.volume
	t.setQuantum(math.Ldexp(t.Quantum, bits))
	t.placeSea()
	scale := math.Ldexp(1, -bits)
	rounded := func(units int32) int32 { return int32(math.Round(float64(units) * scale)) }
	t.initialRim = slices.Clone(t.initialRim)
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
	for _, layer := range [][]int32{t.Heights, t.Bedrock, t.initialRim} {
		convert(layer)
	}
	t.Masks = t.Masks.requantised(convert)
	if t.IsRestricted() {
		t.unrestricted = &struct{ *Masks }{t.unrestricted.requantised(convert)}
	}
	t.tilt = tilt{rounded(t.tilt[0]), rounded(t.tilt[1])}
	t.refreshRim()
	copy(t.accounted, t.Heights)
	now := t.measure(theLand)
	t.earlier.Resampled += float64(float64(now.land.volume)*t.Quantum) - float64(float64(oldVolume)*oldQuantum)
	t.marginBaseline = int64(now.margin.volume)
	t.ceiling = int64(slices.Max(t.Heights))
}
