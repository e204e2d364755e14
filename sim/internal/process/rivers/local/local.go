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
	"github.com/gully/gully/sim/internal/terrain"
)

// How many passes there are of each kind. Each needs one more ring of cells around a tile, as does findReceivers.
const (
	raisePasses = 2 // hollows up to twice this across are filled
	lowerPasses = 7
	reach       = 10 // of gather, and of cut
	halo        = raisePasses + lowerPasses + 1 + 2*reach
)

// brookSides is the most inherited flow that is routed anew, in m² for each metre of width, over the map's side.
const brookSides = 1.5

// Law holds the constants of a step. Heights are in the terrain's units, and distances in cells.
type Law struct {
	Power, Exponent, MaxArea float64 // Power is K·A^m·dt/dx for one cell's area
	Deposition, Softness     float64
	LeastSlope, BedSlope     float64 // the slopes of min_angle and bed_slope
}

// rules are a law as the kernels read it.
type rules struct {
	onePower, exponent, logMaxArea float32
	deposition, softness           float32
	leastSlope, bedSlope           float32
	brook                          float32 // cells
	cellSize, perCell              float32
	shore                          int32 // the lowest height of land
	recording                      int32 // 1 to add to the flow
}

// Erode takes a step, on the CPU or on the device. Nothing may have changed since the last Account. With recordFlow it
// adds to the terrain's flow.
func Erode(g *terrain.Terrain, law Law, recordFlow bool) {
	r := &rules{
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
	}
	if recordFlow {
		r.recording = 1
		g.BeginFlowTurn()
	}
	if g.Device != nil {
		erodeOnDevice(g, r)
	} else {
		erodeOnHost(g, r)
	}
}

// kind names a kernel, in the order of kernel.glsl.
type kind int32

const (
	sharpenPass kind = iota
	raisePass
	lowerPass
	receiversPass
	gatherPass
	preparePass
	cutPass
	hardenPass // which reads the terrain too, and so is not among the kernels
)

// pass runs a kernel on a window, less some rings of cells at its edge.
type pass struct {
	kind  kind
	inset int32
	side  int32 // which half of a double buffer it writes
}

var passes = func() []pass {
	routing := []pass{{sharpenPass, 1, 0}}
	eroding := []pass{{hardenPass, halo - reach, 0}, {preparePass, halo - reach, 0}}
	for n := range int32(raisePasses + lowerPasses) {
		routing = append(routing, pass{raisePass + kind(min(n/raisePasses, 1)), n + 1, (n + 1) % 2})
	}
	routing = append(routing, pass{receiversPass, raisePasses + lowerPasses + 1, 0})
	for n := range int32(reach) {
		routing = append(routing, pass{gatherPass, halo - 2*reach + n + 1, (n + 1) % 2})
		eroding = append(eroding, pass{cutPass, halo - reach + n + 1, (n + 1) % 2})
	}
	return append(routing, eroding...)
}()

// The sides that the last lowerWater and the last cut write.
const levelSide, cutSide = (raisePasses + lowerPasses) % 2, reach % 2

// tile is a rectangle of live cells.
type tile struct{ west, north, across, down int32 }

// tiles divides the live cells evenly into tiles of at most that side.
func tiles(g *terrain.Grid, side int) (all []tile) {
	across, down := (g.Columns+side-1)/side, (g.Rows+side-1)/side
	for j := range down {
		for i := range across {
			x, y := g.Columns*i/across, g.Rows*j/down
			all = append(all, tile{int32(x), int32(y), int32(g.Columns*(i+1)/across - x), int32(g.Rows*(j+1)/down - y)})
		}
	}
	return all
}
