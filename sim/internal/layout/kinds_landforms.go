package layout

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/param"
)

func landformWidth(usual float64, help string) param.Param {
	return param.Param{Key: "width", Label: "Width", Unit: "m", Min: 0.01, Max: 1e8, SliderMin: 50, SliderMax: 20000,
		Log: true, Default: usual, Help: help}
}

var rotation = param.Param{Key: "rotation", Label: "Rotation", Unit: "°", Min: -360, Max: 360,
	SliderMin: -180, SliderMax: 180, Help: "How far it is turned clockwise."}

var landformSeed = param.Param{Key: "seed", Label: "Seed", Max: 1<<32 - 1, SliderMax: 100, Whole: true,
	Help: "Picks the pattern of its spurs and valleys, together with the terrain's seed."}

func ruggedness(help string) param.Param {
	return param.Param{Key: "ruggedness", Label: "Ruggedness", Max: 1, Default: 0.5, Help: help}
}

// The landforms are blended into the ground before it erodes.
var (
	Peak = &Kind{
		Name: "peak", Label: "Peak", Shape: Single, ShapesGround: true,
		Help: "A mountain with spurs around one summit.",
		Params: []param.Param{
			height("The height of the summit.", "what suits its width"),
			landformWidth(2000, "The width of the mountain at its foot."),
			rotation, ruggedness("From a plain mountain to one of deep valleys and lesser summits."), landformSeed,
		},
	}
	Ridge = &Kind{
		Name: "ridge", Label: "Ridge", Shape: Line, ShapesGround: true, TakesHeights: true,
		Help: "A range along a line, with spurs to both sides.",
		Params: []param.Param{
			height("The height of the crest, where a point has none of its own.", "what suits its width"),
			landformWidth(1200, "The width of the range from foot to foot."),
			ruggedness("From an even bank to a range of deep valleys, saddles and summits."), landformSeed,
		},
	}
	Plateau = &Kind{
		Name: "plateau", Label: "Plateau", Shape: Outline, ShapesGround: true,
		Help: "A mesa: a level top above cliffs.",
		Params: []param.Param{
			height("The height of the top.", "what suits its size"),
			{Key: "cliffs", Label: "Cliffs", Max: 0.9, Default: 0.5,
				Help: "The share of its rise that is cliff. The rest is the scree below."},
			ruggedness("How far alcoves and promontories take the rim from the outline."), landformSeed, rounded(true),
		},
	}
	Basin = &Kind{
		Name: "basin", Label: "Basin", Shape: Outline, ShapesGround: true,
		Help: "Low ground with a wide floor, which is a bay if it lies below the sea.",
		Params: []param.Param{
			height("The height of the floor.", "what suits its size"),
			{Key: "bank_angle", Label: "Bank angle", Unit: "°", Min: 2, Max: 60, Default: 15,
				Help: "How steeply the ground around it falls to the floor, on average."},
			ruggedness("How far inlets and headlands take the floor's edge from the outline."), landformSeed,
			rounded(true),
		},
	}
	Stamp = &Kind{
		Name: "stamp", Label: "Stamp", Shape: Single, ShapesGround: true,
		Help: "A heightmap, or the landscape of a preset, set into the ground.",
		Params: []param.Param{
			landformWidth(2000, "How wide the stamp is on the ground."),
			{Key: "height", Label: "Height", Unit: "m", Max: grid.MaxMetres, SliderMax: 3000,
				Auto: "its own, scaled with its width, or what gives natural slopes",
				Help: "How far the stamp's highest point lies above its lowest."},
			rotation,
			{Key: "blend", Label: "Blend", Choices: []string{"add", "max", "min", "replace"},
				Help: "Whether the stamp is added to the ground, only raises it, only lowers it, or takes its place."},
			{Key: "base", Label: "Base", Unit: "m", Min: -grid.MaxMetres, Max: grid.MaxMetres, SliderMax: 3000,
				Auto: "what makes its edge meet the ground",
				Help: "The height of the stamp's lowest point, or what that point adds if the blend is add."},
			{Key: "feather", Label: "Feather", Unit: "m", Max: 1e6, SliderMax: 2000, Auto: "a fifth of its width",
				Help: "The width of the band inside its edge in which the stamp fades out."},
			landformSeed,
		},
	}
)
