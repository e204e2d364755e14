package terrain

import "github.com/gully/gully/internal/kernel"

// landStats describes the map, in units of height.
type landStats struct {
	volume, cells kernel.Sum // of the cells that are not held
	// These are of MaxOfInt, over all cells. The lowest height is found as the greatest of its complement.
	lowComplement, high kernel.Max
}

// span is the lowest and the highest height.
func (l *landStats) span() (low, high int32) { return ^l.lowComplement.Int(), l.high.Int() }

// marginStats is what the ledger needs of the margin.
type marginStats struct {
	volume, land kernel.Sum // the volume includes the sea's cells
	high         kernel.Max // of MaxOfInt
}

// mapStats is what a measurement has found.
type mapStats struct {
	land    landStats
	pending changes // of the land, since the last Account
	margin  marginStats
}

type measuring struct {
	surfaces
	risen int32
}

//gully:kernel
func measureLand(m *measuring, x, y int) landStats {
	cell := m.grid.Index(x, y)
	height := m.heights.At[cell]
	stats := landStats{lowComplement: kernel.MaxOfInt(^height), high: kernel.MaxOfInt(height)}
	if !m.isHeld(cell) {
		stats.volume, stats.cells = kernel.Sum(height), 1
	}
	return stats
}

//gully:kernel
func measurePending(m *measuring, x, y int) changes {
	cell := m.grid.Index(x, y)
	net := m.accounted.At[cell] + m.risen - m.heights.At[cell]
	if m.isHeld(cell) {
		net = 0
	}
	fall, rise := split(net)
	return changes{kernel.Sum(fall), kernel.Sum(rise)}
}

//gully:kernel
func measureMargin(m *measuring, x, y int) marginStats {
	cell := m.grid.Index(x, y)
	stats := marginStats{volume: kernel.Sum(m.heights.At[cell]), high: kernel.MaxOfInt(m.heights.At[cell])}
	if !m.isHeld(cell) {
		stats.land = 1
	}
	return stats
}

// allStats is mapStats as a kernel can return it.
type allStats struct {
	volume, cells, fall, rise, marginVolume, marginLand kernel.Sum
	lowComplement, high, marginHigh                     kernel.Max
}

// measureAll costs a device one wait. On the CPU, so many totals would not fit the registers.
//
//gully:kernel device
func measureAll(m *measuring, x, y int) allStats {
	if m.grid.inMargin(x, y) {
		margin := measureMargin(m, x, y)
		return allStats{marginVolume: margin.volume, marginLand: margin.land, marginHigh: margin.high}
	}
	land, pending := measureLand(m, x, y), measurePending(m, x, y)
	return allStats{
		volume: land.volume, cells: land.cells, lowComplement: land.lowComplement, high: land.high,
		fall: pending.fall, rise: pending.rise,
	}
}

// subject is what a measurement is to find beside the margin's statistics.
type subject int

const (
	theLand subject = iota
	thePending
)

// measure takes a pass over the terrain, and waits for the device.
func (t *Terrain) measure(wanted subject) mapStats {
	m := &measuring{t.surfaces(), t.risen}
	if t.Device != nil {
		all := Run(t, measureAllKernel, m, t.Live().Union(t.liveMap()))
		return mapStats{
			landStats{all.volume, all.cells, all.lowComplement, all.high}, changes{all.fall, all.rise},
			marginStats{all.marginVolume, all.marginLand, all.marginHigh},
		}
	}
	var stats mapStats
	if t.Edges == Open {
		for _, strip := range around(t.liveMap(), t.Live()) {
			stats.margin = measureMarginKernel.Merge(stats.margin, Run(t, measureMarginKernel, m, strip))
		}
	}
	if wanted == theLand {
		stats.land = Run(t, measureLandKernel, m, t.liveMap())
	} else {
		stats.pending = Run(t, measurePendingKernel, m, t.liveMap())
	}
	return stats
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
	now := t.measure(theLand)
	t.mapLand, t.marginLand = int64(now.land.cells), int64(now.margin.land)
	t.marginBaseline = int64(now.margin.volume)
	t.ceiling = int64(max(now.land.high, now.margin.high).Int())
	return now
}

// Relief is the map's highest point less its lowest, in metres. The sea counts as its surface.
func (t *Terrain) Relief() float64 {
	land := t.measure(theLand).land
	low, high := land.span()
	return float64(high-low) * t.Quantum
}
