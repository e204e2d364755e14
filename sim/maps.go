package sim

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/trunk"
)

const (
	// referenceSide is that of the smallest preview. The first level that has it sets the tones of the finer levels' maps.
	referenceSide = 256
	// A river is traced on the ground as it stands if it drains tracedShare of the map.
	tracedShare = 0.0002
	// Beside the traced rivers, flow is at most brookSides times the side of the map. That is 128 cells of a preview of 512.
	brookSides = 0.25
)

// tones are the spreads of the wear, deposit and flow of the reference level. Each level cuts less deep than the one before, and in
// narrower lines. So that a material which is tuned on a preview covers as much of a build, finer levels say only where the values lie.
type tones struct {
	spreads map[string]*pyramid.Spread // nil until the run has left that level
	cells   int
}

// nextTones returns those for the level after the present one.
func (e *Engine) nextTones() tones {
	g := e.ground
	if e.tones.spreads != nil || max(g.Width, g.Height) < referenceSide {
		return e.tones
	}
	g.Sync()
	next := tones{map[string]*pyramid.Spread{}, g.Width * g.Height}
	for _, name := range []string{"wear", "deposit", flowLayer} {
		values := g.NetLayer(field.Layer(name))
		if name == flowLayer {
			scale(values, float32(1/g.CellSize))
		}
		if spread := pyramid.SpreadOf(values, g.Pool); !spread.IsEmpty() {
			next.spreads[name] = spread
		}
	}
	return next
}

func scale(values []float32, factor float32) {
	for i := range values {
		values[i] *= factor
	}
}

// pyramidLayer returns a layer of a run from coarse to fine, on the present level. The terrain must be in sync.
func (e *Engine) pyramidLayer(name string) []float32 {
	g := e.ground
	values, spread := g.NetLayer(field.Layer(name)), e.tones.spreads[name]
	switch {
	case spread == nil:
	case name == flowLayer:
		// Counted in cells, a crest's flow is the same at any size, and the main river's grows with the map. Between them it goes by a power.
		power := float64(portable.Log2(float32(g.Width*g.Height)) / portable.Log2(float32(e.tones.cells)))
		spread.Match(values, g.Pool, func(_, cells float32) float32 {
			return float32((portable.Pow(1+float64(cells), power) - 1) * g.CellSize)
		})
	default:
		spread.Match(values, g.Pool, func(own, matched float32) float32 { return max(own, matched) })
	}
	if name == flowLayer && e.course.hasRivers(0, e.at.level) {
		e.traceRivers(values)
	}
	return values
}

// traceRivers puts the large rivers into a flow map where they run now, each with all that it drains in one cell.
func (e *Engine) traceRivers(flow []float32) {
	g := e.ground
	brook := float32(brookSides * g.Side())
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
	for _, r := range trunk.Trace(g, e.springs, tracedShare) {
		x, y := g.Position(int(r.Cell))
		at := y*g.Width + x
		flow[at] = max(flow[at], r.Area*float32(g.CellSize))
	}
}
