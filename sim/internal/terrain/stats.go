package terrain

import (
	_ "embed"
	"math"
)

var (
	//go:embed stats.glsl
	censusSource string
	censusKernel = NewKernel("stats", SumsGLSL+censusSource).Weighing(pieceRows)
)

// census describes some cells, in units. The assembly reads it by name.
type census struct {
	volume, land int64 // of the cells that are not held
	fall, rise   int64 // of those, since the last booking
	low, high    int32
}

var nobody = census{low: math.MaxInt32, high: math.MinInt32}

func (c *census) add(other *census) {
	c.volume, c.land, c.fall, c.rise = c.volume+other.volume, c.land+other.land, c.fall+other.fall, c.rise+other.rise
	c.low, c.high = min(c.low, other.low), max(c.high, other.high)
}

// survey is the census of the map, and what matters of the margin.
type survey struct {
	census
	marginVolume, marginLand int64 // the volume with the sea's
	highest                  int32 // in the map or the margin
}

// survey takes a pass over the terrain, and waits for the device.
func (t *Terrain) survey() survey {
	if t.Device != nil {
		outside := max(-t.inset, 0)
		columns, rows := t.Columns+2*outside, t.Rows+2*outside
		sums := t.Sums(censusKernel, columns, Pieces(rows), t.Uniforms(), t.Buffers.Bedrock, t.Buffers.before)
		cells := census{sums[0], sums[1], sums[2], sums[3], ^fromPeak(sums[4]), fromPeak(sums[5])}
		return survey{cells, sums[6], sums[7], fromPeak(sums[8])}
	}
	hidden := max(t.inset, 0)
	parts := make([][2]census, t.Pool.Size())
	for part := range parts {
		parts[part] = [2]census{nobody, nobody}
	}
	t.Pool.Rows(t.Height+2*hidden, t.Width, func(part, from, to int) {
		shown, beyond := nobody, nobody
		for y := from - hidden; y < to-hidden; y++ {
			cell, middle := t.Cell(0, y), &shown
			if y < 0 || y >= t.Height {
				middle = &beyond
			}
			t.count(&beyond, cell-hidden, hidden)
			t.count(middle, cell, t.Width)
			t.count(&beyond, cell+t.Width, hidden)
		}
		parts[part] = [2]census{shown, beyond}
	})
	shown, beyond := nobody, nobody
	for _, part := range parts {
		shown.add(&part[0])
		beyond.add(&part[1])
	}
	return survey{shown, t.marginVolume(), beyond.land, max(shown.high, beyond.high)}
}

// count adds n cells to a census.
func (t *Terrain) count(c *census, first, n int) {
	done := t.Vectors(n)
	if done > 0 {
		var run census
		countAVX2(&run, &t.Heights[first], &t.Bedrock[first], &t.before[first], done, t.risen)
		c.add(&run)
	}
	for cell := first + done; cell < first+n; cell++ {
		height, fall := t.Heights[cell], int64(t.fall(cell))
		c.low, c.high = min(c.low, height), max(c.high, height)
		if t.Bedrock[cell] != Held {
			c.volume, c.land, c.fall, c.rise = c.volume+int64(height), c.land+1, c.fall+max(fall, 0), c.rise+max(-fall, 0)
		}
	}
}

// countLand sets the totals that a new level begins with, and returns its statistics.
func (t *Terrain) countLand() survey {
	now := t.survey()
	t.mapLand, t.marginLand = now.land, now.marginLand
	t.firstMargin = now.marginVolume
	t.ceiling = int64(now.highest)
	return now
}

// Relief is the map's highest point less its lowest, in metres. The sea counts as its surface.
func (t *Terrain) Relief() float64 {
	s := t.survey()
	return float64(s.high-s.low) * t.Quantum
}
