package terrain

import "math"

var statsKernel = NewKernel("stats", SumsGLSL+glsl("stats.glsl")).WithWeight(pieceRows)

// cellStats describes some cells, in units of height. The assembly reads it by name.
type cellStats struct {
	volume, land int64 // of the cells that are not held
	fall, rise   int64 // of those, since the last Account
	low, high    int32
}

var emptyStats = cellStats{low: math.MaxInt32, high: math.MinInt32}

func (c *cellStats) add(other *cellStats) {
	c.volume += other.volume
	c.land += other.land
	c.fall += other.fall
	c.rise += other.rise
	c.low, c.high = min(c.low, other.low), max(c.high, other.high)
}

// mapStats is the statistics of the map, and what the ledger needs of the margin.
type mapStats struct {
	cellStats
	marginVolume, marginLand int64 // the volume includes the sea's cells
	highest                  int32 // in the map or the margin
}

// measure takes a pass over the terrain, and waits for the device.
func (t *Terrain) measure() mapStats {
	if t.Device != nil {
		outside := max(-t.inset, 0)
		columns, rows := t.Columns+2*outside, t.Rows+2*outside
		sums := t.DispatchSums(statsKernel, columns, Pieces(rows), t.Uniforms(), t.Buffers.Bedrock, t.Buffers.accounted)
		cells := cellStats{sums[0], sums[1], sums[2], sums[3], ^decodeMax(sums[4]), decodeMax(sums[5])}
		return mapStats{cells, sums[6], sums[7], decodeMax(sums[8])}
	}
	hidden := max(t.inset, 0)
	parts := make([][2]cellStats, t.Pool.Size())
	for part := range parts {
		parts[part] = [2]cellStats{emptyStats, emptyStats}
	}
	t.Pool.Rows(t.Height+2*hidden, t.Width, func(part, from, to int) {
		inside, outside := emptyStats, emptyStats
		for y := from - hidden; y < to-hidden; y++ {
			cell := t.Cell(0, y)
			middle := &inside
			if y < 0 || y >= t.Height {
				middle = &outside
			}
			t.measureRun(&outside, cell-hidden, hidden)
			t.measureRun(middle, cell, t.Width)
			t.measureRun(&outside, cell+t.Width, hidden)
		}
		parts[part] = [2]cellStats{inside, outside}
	})
	inside, outside := emptyStats, emptyStats
	for _, part := range parts {
		inside.add(&part[0])
		outside.add(&part[1])
	}
	return mapStats{inside, t.marginVolume(), outside.land, max(inside.high, outside.high)}
}

// measureRun adds n cells to the statistics.
func (t *Terrain) measureRun(c *cellStats, first, n int) {
	done := t.VectorCells(n)
	if done > 0 {
		var run cellStats
		measureAVX2(&run, &t.Heights[first], &t.Bedrock[first], &t.accounted[first], done, t.risen)
		c.add(&run)
	}
	for cell := first + done; cell < first+n; cell++ {
		height := t.Heights[cell]
		fall := int64(t.fall(cell))
		c.low, c.high = min(c.low, height), max(c.high, height)
		if t.Bedrock[cell] != Held {
			c.volume += int64(height)
			c.land++
			c.fall += max(fall, 0)
			c.rise += max(-fall, 0)
		}
	}
}

// countLand sets the totals that a new level begins with, and returns its statistics.
func (t *Terrain) countLand() mapStats {
	now := t.measure()
	t.mapLand, t.marginLand = now.land, now.marginLand
	t.marginBaseline = now.marginVolume
	t.ceiling = int64(now.highest)
	return now
}

// Relief is the map's highest point less its lowest, in metres. The sea counts as its surface.
func (t *Terrain) Relief() float64 {
	s := t.measure()
	return float64(s.high-s.low) * t.Quantum
}
