// Package local takes a step of stream power in which each cell looks only a few cells around it.
//
// It serves the fine levels of a pyramid. The coarser level's flow says how much water comes from afar, and passes over
// the eight neighbours take the place of the sweeps in drainage order:
//
//  1. sharpen keeps the large rivers where they were, and as wide. Routed here, they would end at each shallow lake.
//  2. raiseWater and lowerWater find the water's level in small hollows, so that it has a way through them.
//     Larger lakes are those of the last level that was routed whole, and their beds are not cut.
//  3. gather moves the rest of the inherited flow downhill with the rain, which draws it into the new gullies.
//  4. cut iterates on the implicit equation of package rivers, and carries the sediment.
//     What is still on its way at the end is exported.
//
// The map is worked in tiles, each in a window that holds all that it depends on. So the result does not depend on the
// tiles.
package local

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/process/rivers/heads"
	"github.com/gully/gully/sim/internal/terrain"
)

// brookSides is the most inherited flow that is routed anew, in m² for each metre of width, over the map's side.
const brookSides = 1.5

// Law holds the constants of a step. Heights are in the terrain's units, and distances in cells.
type Law struct {
	Power, Exponent, MaxArea float64 // Power is K·A^m·dt/dx for one cell's area
	Deposition, Softness     float64
	LeastSlope, BedSlope     float64 // the slopes of min_angle and bed_slope
	Heads                    heads.Threshold
}

// rules are a law as the kernels read it.
type rules struct {
	onePower, exponent, logMaxArea float32
	deposition, softness           float32
	leastSlope, bedSlope           float32
	brook                          float32 // cells
	cellSize, perCell              float32
	shore                          int32 // the lowest height of land
	heads                          heads.Threshold
}

// Erode takes a step, on the CPU or on the device. Nothing may have changed since the last Account. With recordFlow it
// adds to the terrain's flow.
func Erode(g *terrain.Terrain, law Law, recordFlow bool) {
	r := rules{
		onePower:   float32(min(law.Power, maxPower)),
		exponent:   float32(law.Exponent),
		logMaxArea: portable.Log2(float32(law.MaxArea)),
		deposition: float32(law.Deposition),
		softness:   float32(law.Softness),
		leastSlope: float32(law.LeastSlope),
		bedSlope:   float32(law.BedSlope),
		brook:      brookSides * float32(max(g.Width, g.Height)),
		cellSize:   float32(g.CellSize),
		perCell:    float32(1 / g.CellSize),
		shore:      g.Sea + 1,
		heads:      law.Heads,
	}
	old, oldOnDevice := g.CopyHeights()
	w := &window{
		rules: r, ground: g.Ground(), old: terrain.ArrayOf(g, old, oldOnDevice),
		inherited: g.CoarseFlow(), dryness: g.CoarseLakes(),
		wraps: g.Edges == terrain.Wrap, hasRainMask: g.HasRainMask(),
	}
	if recordFlow {
		g.BeginFlowTurn()
	}
	if recordFlow && !g.HeightsOnly {
		w.flow = terrain.ArrayOf(g, g.Flow, g.Buffers.Flow)
	}
	if g.Device != nil {
		erodeOnDevice(g, w, passesFor(g.IsHard()))
	} else {
		erodeOnHost(g, w, passesFor(g.IsHard()))
	}
}
