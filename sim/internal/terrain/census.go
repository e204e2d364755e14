package terrain

import (
	_ "embed"
	"math"

	"github.com/gully/gully/internal/gpu"
)

// pieceRows is how many cells of a column one invocation takes, in shaders that add up. It spares them most atomic sums.
const pieceRows = 32

// SumsGLSL defines PIECE_ROWS, and `plus`, which adds an int to a sum for count64. It needs Uniforms.
//
//go:embed sums.glsl
var SumsGLSL string

var (
	//go:embed census.glsl
	censusSource string
	censusKernel = NewKernel("census", SumsGLSL+censusSource).Weighing(pieceRows)
)

// Pieces is the rows of a dispatch whose invocations each take PIECE_ROWS cells of a column.
func Pieces(rows int) int { return (rows + pieceRows - 1) / pieceRows }

// Sums runs a kernel with counters of its own, which begin at 0, waits, and returns them.
func (t *Terrain) Sums(kernel *Kernel, columns, rows int, uniforms any, buffers ...gpu.Buffer) [sumCount]int64 {
	var sums [sumCount]int64
	t.Device.Write(t.Buffers.gauge, Words(sums[:]))
	t.Device.Dispatch(t.formOf(kernel), columns, rows, uniforms, append([]gpu.Buffer{t.Buffers.Heights, t.Buffers.gauge}, buffers...)...)
	t.Device.Read(t.Buffers.gauge, Words(sums[:]))
	return sums
}

// sumCount is the most sums that a kernel can have.
const sumCount = 9

// fromPeak decodes what a shader gave to `peak`.
func fromPeak(sum int64) int32 { return int32(sum) ^ math.MinInt32 }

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
		sums := t.Sums(censusKernel, t.Columns+2*outside, Pieces(t.Rows+2*outside), t.Uniforms(), t.Buffers.Bedrock, t.Buffers.before)
		return survey{census{sums[0], sums[1], sums[2], sums[3], ^fromPeak(sums[4]), fromPeak(sums[5])}, sums[6], sums[7], fromPeak(sums[8])}
	}
	hidden := max(t.inset, 0)
	parts := make([][2]census, t.Pool.Size())
	for part := range parts {
		parts[part] = [2]census{nobody, nobody}
	}
	t.Pool.Rows(t.Height+2*hidden, t.Width, func(part, from, to int) {
		shown, beyond := nobody, nobody
		for y := from - hidden; y < to-hidden; y++ {
			cell, middle := t.Index(t.inset, t.inset+y), &shown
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

// Relief is the map's highest point less its lowest, in metres. The sea counts as its surface.
func (t *Terrain) Relief() float64 {
	s := t.survey()
	return float64(s.high-s.low) * t.Quantum
}
