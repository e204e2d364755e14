// Package mask turns images, rules and strata into the masks of a terrain.
//
// Masks are defined by position on the map, not by cells, so that grids of different sizes agree.
package mask

import (
	"slices"

	"github.com/gully/gully/sim/internal/param"
)

type Kind struct {
	Name, Label, Help string
	Params            []param.Param
}

// The places of the masks in Kinds.
const (
	Lock = iota
	Rain
	Hardness
	Uplift
	Count
)

var Kinds = [Count]Kind{
	Lock: {
		"lock", "Lock mask",
		"White ground keeps its height, and the ground around it stays near enough to leave no wall.", shared,
	},
	Rain: {"rain", "Rain mask", "White ground gets all the rain, and black gets none.", shared},
	Hardness: {"hardness", "Hardness mask", "White bedrock wears more slowly and stands more steeply.",
		slices.Concat(shared, []param.Param{strength})},
	Uplift: {"uplift", "Uplift mask", "White ground rises at a stage's full uplift, and black does not rise.", shared},
}

var strength = param.Param{Key: "strength", Label: "Strength", Unit: "× black",
	Min: 1, Max: 100, SliderMin: 1, SliderMax: 20, Default: 5, Log: true,
	Help: "How many times harder white is than black."}

var shared = []param.Param{
	{Key: "invert", Label: "Invert", Switch: true, Max: 1,
		Help: "Whether black and white change places, after the image and the limits are combined."},
	{Key: "above", Label: "Above", Unit: "m",
		Min: -1e6, Max: 1e6, SliderMin: -500, SliderMax: 5000, Optional: true, Auto: "no limit",
		Help: "Only ground that starts above this height is white."},
	{Key: "below", Label: "Below", Unit: "m",
		Min: -1e6, Max: 1e6, SliderMin: -500, SliderMax: 5000, Optional: true, Auto: "no limit",
		Help: "Only ground that starts below this height is white."},
	{Key: "steeper", Label: "Steeper than", Unit: "°", Min: 0, Max: 89, Optional: true, Auto: "no limit",
		Help: "Only ground that starts steeper than this is white."},
	{Key: "gentler", Label: "Gentler than", Unit: "°", Min: 0, Max: 89, Optional: true, Auto: "no limit",
		Help: "Only ground that starts gentler than this is white."},
	{Key: "feather", Label: "Feather", Unit: "m", Min: 0, Max: 1e6, SliderMin: 0, SliderMax: 2000,
		Help: "The width over which a sharp edge of the mask fades."},
}

var StrataParams = []param.Param{
	{Key: "contrast", Label: "Contrast", Min: 0, Max: 1,
		Help: "How much harder the caps are than the soft beds: 0 is no strata, 0.5 gives cliffs, and at 1 they are up to 10 times as hard."},
	{Key: "thickness", Label: "Thickness", Unit: "m", Min: 0.001, Max: 1e5, SliderMin: 5, SliderMax: 1000, Log: true,
		Auto: "the relief over the ledges",
		Help: "The mean height from one ledge to the next: a soft bed with its cap."},
	{Key: "ledges", Label: "Ledges", Min: 1, Max: 100, SliderMin: 2, SliderMax: 40, Default: 12, Log: true,
		Help: "How many hard beds there are from the lowest ground to the highest, while the thickness is automatic."},
	{Key: "tilt", Label: "Tilt", Unit: "°", Min: 0, Max: 80, SliderMin: 0, SliderMax: 45,
		Help: "How steeply the beds dip: level ones give mesas, and tilted ones give ridges with one steep side."},
	{Key: "bearing", Label: "Bearing", Unit: "°", Min: 0, Max: 360, Default: 90,
		Help: "The direction in which the beds go down, clockwise from north."},
	{Key: "warp", Label: "Warp", Min: 0, Max: 1, Default: 0.2,
		Help: "How far the beds are bent into swells and basins."},
}

// Names lists the masks in the order of Kinds.
func Names() (names []string) {
	for _, k := range Kinds {
		names = append(names, k.Name)
	}
	return names
}
