package cover

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/param"
)

const (
	// InHeightsKey is the switch that adds a stage's layer to the heights.
	InHeightsKey = "in_heights"
	// WarmingKey is how far a stage leaves the snowline above its own, in metres.
	WarmingKey = "warming"
)

// Snowline declares where it lies, with what its automatic share of the relief is.
func Snowline(auto string) []param.Param {
	return []param.Param{
		{Key: "snowline", Label: "Snowline", Unit: "m", Min: -1e5, Max: 1e5, SliderMin: 0, SliderMax: 4000,
			Auto: "at the snowline's share",
			Help: "The height above which snow gathers, and below which it melts."},
		{Key: "share", Label: "Snowline's share", Unit: "of the relief", Min: -1, Max: 2, SliderMin: 0, SliderMax: 1,
			Auto: auto, Help: "How far up the land the snowline lies, while it is automatic."},
	}
}

// InHeights declares InHeightsKey.
var InHeights = param.Param{Key: InHeightsKey, Label: "In the heights", Switch: true, Max: 1, Default: 1,
	Help: "Whether the heightmap has its surface. If not, it has the ground beneath, and the depth is only a layer."}

// FitSnowline fills in an automatic snowline, given the usual share.
func FitSnowline(values param.Values, land grid.Range, share float64) {
	metres := land.Low + float64(values.Suggest("share", share)*(land.High-land.Low))
	values.Suggest("snowline", min(max(metres, -1e5), 1e5))
}
