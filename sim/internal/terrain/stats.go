package terrain

import "github.com/gully/gully/internal/kernel"

// mapStats is the statistics of the map, and what the ledger needs of the margin, in units of height.
type mapStats struct {
	volume, land             kernel.Sum // of the map's cells that are not held
	fall, rise               kernel.Sum // of those, since the last Account
	marginVolume, marginLand kernel.Sum // the volume includes the sea's cells
	// These are of MaxOfInt. The lowest height is found as the greatest of its complement.
	lowComplement, high, marginHigh kernel.Max
}

// span is the lowest and the highest height of the map.
func (m *mapStats) span() (low, high int32) { return ^m.lowComplement.Int(), m.high.Int() }

type measuring struct {
	surfaces
	risen int32
}

//gully:kernel
func measure(m *measuring, x, y int) (stats mapStats) {
	cell := m.grid.Index(x, y)
	height := m.heights.At[cell]
	isLand := !m.isHeld(cell)
	if m.grid.inMargin(x, y) {
		stats.marginVolume, stats.marginHigh = kernel.Sum(height), kernel.MaxOfInt(height)
		if isLand {
			stats.marginLand = 1
		}
		return stats
	}
	stats.lowComplement, stats.high = kernel.MaxOfInt(^height), kernel.MaxOfInt(height)
	if isLand {
		fall := m.accounted.At[cell] + m.risen - height
		stats.volume, stats.land = kernel.Sum(height), 1
		stats.fall, stats.rise = kernel.Sum(max(fall, 0)), kernel.Sum(max(-fall, 0))
	}
	return stats
}

// measure takes a pass over the terrain, and waits for the device.
func (t *Terrain) measure() mapStats {
	return Run(t, measureKernel, &measuring{t.surfaces(), t.risen}, t.Live().Union(t.liveMap()))
}

// beginAccounts takes the present heights as accounted for, sets the totals that a level begins with, and returns its
// statistics.
func (t *Terrain) beginAccounts() mapStats {
	if t.Device != nil {
		t.Device.Copy(t.Buffers.accounted, t.Buffers.Heights, t.Len())
	} else {
		t.Pool.Rows(t.Rows+2, t.Stride, func(_, from, to int) {
			copy(t.accounted[from*t.Stride:to*t.Stride], t.Heights[from*t.Stride:])
		})
	}
	if !t.HeightsOnly {
		t.prepareToAdd(t.wear, t.deposit)
	}
	now := t.measure()
	t.mapLand, t.marginLand = int64(now.land), int64(now.marginLand)
	t.marginBaseline = int64(now.marginVolume)
	t.ceiling = int64(max(now.high, now.marginHigh).Int())
	return now
}

// Relief is the map's highest point less its lowest, in metres. The sea counts as its surface.
func (t *Terrain) Relief() float64 {
	stats := t.measure()
	low, high := stats.span()
	return float64(high-low) * t.Quantum
}
