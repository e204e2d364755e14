package layout

import "github.com/gully/gully/sim/internal/param"

func landformWidth(usual float64, help string) param.Param {
	return param.Param{Key: "width", Label: "Width", Unit: "m", Min: 0.01, Max: 1e8, SliderMin: 50, SliderMax: 20000,
		Log: true, Default: usual, Help: help}
}

var rotation = param.Param{Key: "rotation", Label: "Rotation", Unit: "°", Min: -360, Max: 360,
	SliderMin: -180, SliderMax: 180, Help: "How far it is turned clockwise."}

// The landforms are blended into the ground before it erodes.
var (
	Peak = &Kind{
		Name: "peak", Label: "Peak", Shape: Single, ShapesGround: true,
		Help: "A mountain with spurs around one summit.",
		Params: []param.Param{
			height("The height of the summit.", "what suits its width"),
			landformWidth(2000, "The width of the mountain at its foot."),
			rotation,
		},
	}
	Ridge = &Kind{
		Name: "ridge", Label: "Ridge", Shape: Line, ShapesGround: true, TakesHeights: true,
		Help: "A range along a line, with spurs to both sides.",
		Params: []param.Param{
			height("The height of the crest, where a point has none of its own.", "what suits its width"),
			landformWidth(1200, "The width of the range from foot to foot."),
		},
	}
	Plateau = &Kind{
		Name: "plateau", Label: "Plateau", Shape: Outline, ShapesGround: true,
		Help:   "A mesa: a level top above cliffs.",
		Params: []param.Param{height("The height of the top.", "what suits its size"), rounded(true)},
	}
	Basin = &Kind{
		Name: "basin", Label: "Basin", Shape: Outline, ShapesGround: true,
		Help:   "Low ground with a wide floor, which is a bay if it lies below the sea.",
		Params: []param.Param{height("The height of the floor.", "what suits its size"), rounded(true)},
	}
	Stamp = &Kind{
		Name: "stamp", Label: "Stamp", Shape: Single, ShapesGround: true,
		Help: "A heightmap, or the landscape of a preset, set into the ground.",
		Params: []param.Param{
			landformWidth(2000, "How wide the stamp is on the ground."),
			rotation,
			{Key: "blend", Label: "Blend", Choices: []string{"add", "max", "min", "replace"},
				Help: "Whether the stamp is added to the ground, only raises it, only lowers it, or takes its place."},
			{Key: "feather", Label: "Feather", Unit: "m", Max: 1e6, SliderMax: 2000, Auto: "a fifth of its width",
				Help: "The width of the band inside its edge in which the stamp fades out."},
		},
	}
)
