package process

import (
	"cmp"
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
)

// UsualSide is the size of map, in metres, that fixed defaults suit. Automatic ones follow the size from there.
const UsualSide = 10000

// Uplift is the parameter of the processes that run for years.
var Uplift = param.Param{Key: "uplift", Label: "Uplift", Unit: "m/yr",
	Min: 0, Max: 0.05, SliderMin: 1e-5, SliderMax: 0.01, Log: true,
	Help: "How fast the land rises against the edges and the sea: a young mountain belt does 0.002."}

// Years declares the length of a turn in years, with a default or with what its automatic value is.
func Years(usual float64, auto string) param.Param {
	return param.Param{Key: "years", Label: "Time", Unit: "years",
		Min: 0.01, Max: 1e9, SliderMin: 10, SliderMax: 2e7, Default: usual, Auto: auto, Log: true,
		Help: "How long each turn lasts."}
}

// StepYears declares the time step, with what its automatic value is.
func StepYears(auto string) param.Param {
	return param.Param{Key: "step_years", Label: "Time step", Unit: "years",
		Min: 0.01, Max: 1e9, SliderMin: 1, SliderMax: 1e6, Log: true, Auto: auto,
		Help: "The time between two looks at the ground: shorter is more exact and slower."}
}

// Steps divides the years that are left evenly, into steps no longer than step.
func Steps(years, step float64) float64 {
	const slack = 1e-9 // keeps rounding from adding a step
	return max(math.Ceil(float64(years/step*(1-slack))), 1)
}

// Softness declares how much sooner sediment erodes than bedrock.
func Softness(usual float64) param.Param {
	return param.Param{Key: "softness", Label: "Sediment softness", Unit: "× rock",
		Min: 1, Max: 20, Default: usual, Log: true,
		Help: "How much faster loose sediment wears away than the rock beneath it."}
}

// Loosening returns the arguments of terrain.Loosen, for a process that takes the share rate
// of its spare capacity from rock. Sediment gives no more than all of it.
func Loosening(values param.Values, rate float64) (softness, looseness float32) {
	soft := max(min(values["softness"], 1/rate), 1)
	return float32(soft), float32(1 - 1/soft)
}

// steepnessKey is a hidden key for the factor that Steepen has put on a stage's slopes.
const steepnessKey = " steepness"

// Steepen scales the slopes that a stage is given.
func Steepen(values param.Values, factor float64) { values[steepnessKey] = factor }

// Steepness is 1, unless Steepen has changed it.
func Steepness(values param.Values) float64 { return cmp.Or(values[steepnessKey], 1) }

// Slope returns an angle as m/m.
func Slope(values param.Values, key string) float64 {
	sin, cos := portable.SinCos(values[key])
	return sin / cos * Steepness(values)
}

// Share is done over total, and 1 once that is reached, even if it is 0.
func Share(done, total float64) float64 {
	if done >= total {
		return 1
	}
	return done / total
}
