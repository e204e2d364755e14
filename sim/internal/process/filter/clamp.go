package filter

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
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
	g.dull(func(height float32) float32 {
		return float32(0.5 + min(float64(height)-low, high-float64(height))/max(2*softness, g.Quantum))
	})
	g.Reshape(g.byShare(func(s *shaping) func(y int) {
		c := &clamping{shaping: s, softness: float32(softness / g.Quantum)}
		// The limits are rounded inwards, so that no height ends beyond one.
		c.floor.units, c.floor.rise = g.SplitHeight(low, math.Ceil)
		c.ceiling.units, c.ceiling.rise = g.SplitHeight(high, math.Floor)
		return func(int) { clampCellRow(c, 0, g.Columns) }
	}))
}

// clamping is all in units.
type clamping struct {
	*shaping
	floor, ceiling goal
	softness       float32
}

// goal is a height as [terrain.Goals] has it.
type goal struct {
	units int32
	rise  float32
}

//gully:kernel
func clampCell(c *clamping, x int) {
	to := c.keepWithin(c.keepWithin(goal{units: c.Units[x]}, c.floor, 1), c.ceiling, -1)
	c.Units[x], c.Rises[x] = to.units, to.rise
}

// keepWithin brings a height to a limit that it has passed, and a little further in if it is within softness of that.
// inwards is 1 for a floor, and -1 for a ceiling.
func (c *clamping) keepWithin(height, limit goal, inwards float32) goal {
	room := float32(inwards * (float32(height.units-limit.units) + (height.rise - limit.rise)))
	if room < 0 {
		height = limit
	}
	near := portable.Greatest(c.softness-portable.Abs(room), 0)
	height.rise += inwards * near * near / portable.Greatest(4*c.softness, 1)
	return height
}
