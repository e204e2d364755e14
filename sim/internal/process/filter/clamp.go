package filter

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
)

// Clamp keeps the land between two heights. Within softness of a limit, a parabola leads from the slope to the level.
var Clamp = declare(process.Process{
	Name:  "clamp",
	Label: "Clamp",
	Help:  "Cuts summits down to a level top, or fills lowlands up to a level floor.",
	Trial: "softness=2",
	Params: []param.Param{
		optional(height("low", "Floor", "there is no floor", "Land below this height is raised to it.")),
		height("high", "Ceiling", "70% of the way up the ground, or none if there is a floor",
			"Land above this height is cut down to it, even if the floor is higher."),
		{Key: "softness", Label: "Rounding", Unit: "m", Max: 1e5, SliderMin: 0, SliderMax: 500,
			Help: "How far above and below a limit the slope bends into the level: 0 leaves a sharp edge."},
	},
	Filter: process.Filter{Apply: clamp, Fit: func(values param.Values, heights grid.Range) {
		if _, hasFloor := values["low"]; !hasFloor {
			values.Suggest("high", mix(heights.Low, heights.High, 0.7))
		}
	}},
}, 12)

func optional(p param.Param) param.Param {
	p.Optional = true
	return p
}

func clamp(in process.FilterInputs) {
	g := newGround(in)
	low, high := -2*float64(grid.MaxMetres), 2*float64(grid.MaxMetres)
	if metres, given := in.Values["high"]; given {
		high = metres - g.Datum
	}
	if metres, given := in.Values["low"]; given {
		low = min(metres-g.Datum, high)
	}
	softness := min(in.Values["softness"], float64((high-low)/2))
	g.dull(func(height float64) float64 {
		return 0.5 + min(height-low, high-height)/max(2*softness, g.Quantum)
	})
	g.reshape(func(int) cellRule {
		// The limits are rounded inwards, so that no height ends beyond one.
		floor := float64(math.Ceil(low/g.Quantum) * g.Quantum)
		ceiling := float64(math.Floor(high/g.Quantum) * g.Quantum)
		return func(_ int, height float64) float64 {
			return softMin(-softMin(-height, -floor, softness), ceiling, softness)
		}
	})
}

// softMin is the lesser of a height and a limit, or a little less where they are within softness of each other.
func softMin(height, limit, softness float64) float64 {
	near := softness - math.Abs(height-limit)
	if near <= 0 {
		return min(height, limit)
	}
	return min(height, limit) - near*near/(4*softness)
}
