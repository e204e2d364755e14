package rainfall

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// Above steadyDeposition a step would overshoot and turn slopes into noise, so bite scales it down.
const steadyDeposition = 0.3

// rules are the ground and the constants of a step, until the turn is tuned again.
type rules struct {
	terrain.Ground

	steepness           float32 // from a Sobel sum to the normal's horizontal part
	density             float32
	keep                float32 // 1 - friction
	deposition          float32
	bite                float32 // how much of the way down or up the drops on a cell may move it in a step
	maxSpeed            float32 // keeps a step shorter than the map
	maxLoad             float32
	maxPile             float32 // how far a deposit may rise above the highest neighbour
	softness, looseness float32
	evaporation         int32
	dryBelow            int32

	spanX, spanY int32 // the live cells, as a position
	// The position that "there" is read at is held within these: the rim if drops can leave, else the live cells.
	minReach, maxReachX, maxReachY int32
	edges                          terrain.Edges

	keyX, keyY uint32
}

func newRules(s process.Inputs, values param.Values) rules {
	grid := &s.Terrain.Grid
	relief := max(s.Relief/s.Terrain.Quantum, 1)
	r := rules{
		Ground:      s.Terrain.Ground(),
		steepness:   float32(0.3 * values["scale"] / 8 * 2 / relief),
		density:     float32(values["density"]),
		keep:        float32(1 - values["friction"]),
		deposition:  float32(values["deposition"]),
		bite:        float32(steadyDeposition / max(values["deposition"], steadyDeposition)),
		maxSpeed:    float32(min(grid.Columns-1, grid.Rows-1, 4096)),
		maxLoad:     float32(relief / 4),
		maxPile:     float32(relief / 4096),
		evaporation: int32(math.Round(values["evaporation"] * fullWater)),
		spanX:       int32(grid.Columns * oneCell),
		spanY:       int32(grid.Rows * oneCell),
		edges:       grid.Edges,
		keyX:        portable.Key(s.Key, 0),
		keyY:        portable.Key(s.Key, 1),
	}
	r.softness, r.looseness = process.Loosening(values, values["deposition"])
	r.dryBelow = r.evaporation / 2
	r.maxReachX, r.maxReachY = r.spanX-1, r.spanY-1
	if grid.Leaks() {
		r.minReach = -1
		r.maxReachX, r.maxReachY = r.spanX, r.spanY
	}
	return r
}
