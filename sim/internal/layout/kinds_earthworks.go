package layout

import "github.com/gully/gully/sim/internal/param"

var bankAngle = param.Param{Key: "bank_angle", Label: "Bank angle", Unit: "°", Min: 5, Max: 80, Default: 35,
	Help: "How steep the cuttings and embankments are."}

// The earthworks are graded into the eroded ground.
var (
	Pad = &Kind{
		Name: "pad", Label: "Pad", Shape: Outline,
		Help: "Level ground to build on.",
		Params: []param.Param{
			height("The height of the level ground.", "what balances cut and fill"), bankAngle, rounded(false),
		},
	}
	Road = &Kind{
		Name: "road", Label: "Road", Shape: Line, TakesHeights: true,
		Help: "A road that keeps within a grade, by cut and fill.",
		Params: []param.Param{
			{Key: "width", Label: "Width", Unit: "m", Min: 0.01, Max: 1e4, SliderMin: 2, SliderMax: 100, Log: true,
				Default: 8, Help: "The width of the road's level bed."},
			{Key: "max_grade", Label: "Greatest grade", Unit: "m/m", Max: 2, SliderMin: 0.02, SliderMax: 0.4,
				Default: 0.12, Help: "The most that the road climbs or falls for each metre of its length."},
			bankAngle,
			{Key: "route", Label: "Find a way", Switch: true, Max: 1,
				Help: "Whether the road finds its own way from each of its points to the next, with switchbacks."},
		},
	}
)
