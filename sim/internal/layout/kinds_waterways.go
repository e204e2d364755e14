package layout

import "github.com/gully/gully/sim/internal/param"

func depth(usual float64, help string) param.Param {
	return param.Param{Key: "depth", Label: "Depth", Unit: "m", Min: 0.01, Max: 1e4, SliderMin: 0.2, SliderMax: 100,
		Log: true, Default: usual, Help: help}
}

// The waterways guide the erosion, and are then laid into the eroded ground.
var (
	River = &Kind{
		Name: "river", Label: "River", Shape: Line, ShapesGround: true,
		Help: "A river in a valley of its own, which runs downhill from its first point.",
		Params: []param.Param{
			{Key: "width", Label: "Width", Unit: "m", Min: 0.01, Max: 1e4, SliderMin: 2, SliderMax: 300, Log: true,
				Default: 20, Help: "The width of the water."},
			depth(2, "How deep the water is in the middle."),
			{Key: "meander", Label: "Meander", Max: 1, Help: "How far the river winds about its line."},
		},
	}
	Lake = &Kind{
		Name: "lake", Label: "Lake", Shape: Outline, ShapesGround: true,
		Help: "Level water, to which the streams around it fall.",
		Params: []param.Param{
			height("The height of the water's surface.", "that of the low ground along its shore"),
			depth(15, "How deep the water is at most."), rounded(true),
		},
	}
)
