package run

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
	"github.com/gully/gully/sim/internal/trunk"
)

const (
	// referenceSide is that of the smallest preview. The first level that has it sets the tones of finer levels' maps.
	referenceSide = 256
	// A river is traced on the ground as it stands if it drains tracedShare of the map.
	tracedShare = 0.0002
	// Beside the traced rivers, flow is at most brookSides times the side of the map: 128 cells of a preview of 512.
	brookSides = 0.25
)

// tones are the distributions of some layers' values on the reference level.
//
// Each level cuts less deep than the one before, and in narrower lines. A material that is tuned on a preview should
// cover as much of a build, so finer levels say only where the values lie.
type tones struct {
	histograms map[*field.Field]*pyramid.Histogram // nil until the run has left that level
	cells      int
}

// after returns the tones for the level after a terrain's.
func (n tones) after(t *terrain.Terrain) tones {
	if n.histograms != nil || max(t.Width, t.Height) < referenceSide {
		return n
	}
	t.Sync()
	next := tones{map[*field.Field]*pyramid.Histogram{}, t.Width * t.Height}
	for _, f := range field.Where(func(f *field.Field) bool { return f.MatchesPreview }) {
		values := t.NetLayer(f)
		if f == field.Flow {
			perCell := float32(1 / t.CellSize)
			for i := range values {
				values[i] *= perCell
			}
		}
		if histogram := pyramid.NewHistogram(values, t.Pool); !histogram.IsEmpty() {
			next.histograms[f] = histogram
		}
	}
	return next
}

// layer returns a layer of a run from coarse to fine. The terrain must be in sync.
func (n tones) layer(t *terrain.Terrain, f *field.Field) []float32 {
	values := t.NetLayer(f)
	switch histogram := n.histograms[f]; {
	case histogram == nil:
	case f == field.Flow:
		// Counted in cells, a crest's flow is the same at any size, and the main river's grows with the map.
		// Between them it goes by a power.
		power := float64(portable.Log2(float32(t.Width*t.Height)) / portable.Log2(float32(n.cells)))
		histogram.Match(values, t.Pool, func(_, cells float32) float32 {
			return float32((portable.Pow(1+float64(cells), power) - 1) * t.CellSize)
		})
	default:
		histogram.Match(values, t.Pool, func(own, matched float32) float32 { return max(own, matched) })
	}
	return values
}

// traceRivers puts the large rivers into a flow map where they run now, each with all that it drains in one cell.
func traceRivers(t *terrain.Terrain, springs []process.Spring, flow []float32) {
	brook := float32(brookSides * t.Side())
	var anyFlow bool
	for i, value := range flow {
		anyFlow = anyFlow || value > 0
		if value > brook {
			flow[i] = brook
		}
	}
	if !anyFlow {
		return
	}
	for _, river := range trunk.Trace(t, springs, tracedShare) {
		x, y := t.Position(int(river.Cell))
		at := y*t.Width + x
		flow[at] = max(flow[at], river.Area*float32(t.CellSize))
	}
}
