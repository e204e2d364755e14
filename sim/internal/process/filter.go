package process

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

// LevelKey is the key with which a filter is tied to one level of a pyramid, counted from 1.
const LevelKey = "level"

// Filter is what a process with IsFilter has in place of Begin. Its turn is one step, in main memory.
type Filter struct {
	// Apply reshapes the terrain.
	Apply func(in FilterInputs)
	// Fit, if set, fills in the automatic values that depend on the heights, in metres, where the filter applies.
	Fit func(values param.Values, heights grid.Range)
	// Cells, if set, is how many a map with a side of that many metres needs along it, to show what the filter does.
	Cells func(values param.Values, side float64) float64
	// MovesLayers is set if it moves the ground sideways with its layers. It then stays in the ground where it can, so
	// that finer levels add detail which it has not stretched.
	MovesLayers bool
	// CutsHollows is set if it needs the lakes among its inputs.
	CutsHollows bool
}

// FilterInputs are what a filter works on. Each map has a value from 0 to 1 for each cell of the terrain's map, or is
// nil.
type FilterInputs struct {
	Terrain *terrain.Terrain
	Values  param.Values // with no automatic one left open
	Seed    uint32       // the same for all turns of a run
	Spared  []float32    // where the filter is to do less than the terrain's masks allow
	Lakes   []float32    // where the layout has its lakes
	// Detail is the share of the source's finer relief that later levels put back. The filter lowers it where it has
	// smoothed the ground.
	Detail []float32
}
