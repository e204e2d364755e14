package recipe

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
)

// fixedSections returns those that every recipe has, at their defaults.
func fixedSections() []Section {
	sections := [firstStage]Section{
		terrainSection: {Name: "terrain", Label: "Terrain", Params: terrainParams,
			Help: "The size and scale of the ground."},
		noiseSection: {Name: "noise", Label: "Noise", Params: noise.Params,
			Help: "The landscape that is eroded when there is no file."},
		scalesSection: {Name: "scales", Label: "Scales", Params: pyramid.Params, optional: true,
			Help: "Erosion from coarse to fine, which makes a preview the final result."},
		strataSection: {Name: "strata", Label: "Strata", Params: mask.StrataParams, optional: true,
			TextKeys: []string{MaskKey}, Help: "Hard and soft beds of rock, which erode into ledges and mesas."},
	}
	for i, k := range mask.Kinds {
		sections[firstMask+i] = Section{
			Name: k.Name + MaskSuffix, Label: k.Label, Help: k.Help, Params: k.Params, optional: true,
			TextKeys: []string{FileKey, MaskKey},
		}
	}
	for i, s := range sections {
		sections[i] = s.withDefaults()
	}
	return sections[:]
}

// MaskSuffix follows a mask's name in the names of its section and its layer.
const MaskSuffix = "_mask"

// alternatives are the pairs of terrain's keys that say the same thing, so that only one of each can have a value.
var alternatives = [][2]string{{"extent", "cell"}, {"sea", "flood"}}

// The choices of terrain.fit.
const (
	FitNone = iota
	FitCrop
	FitPad
)

var (
	terrainParams = []param.Param{
		{Key: "size", Label: "Resolution", Unit: "cells", Min: grid.MinSide, Max: grid.MaxSide, Log: true, Whole: true,
			Auto: "the file's, or 512 for noise",
			Help: "Cells along the longer side, over the same ground: a finer grid takes longer and has finer detail."},
		{Key: "aspect", Label: "Aspect", Min: 1.0 / 1025, Max: 1025, SliderMin: 0.25, SliderMax: 4, Log: true,
			Auto: "the file's, or 1 for noise",
			Help: "The map's width divided by its length."},
		{Key: "fit", Label: "Fit", Choices: []string{FitNone: "none", FitCrop: "crop", FitPad: "pad"},
			Help: "Whether a file is cut down, or mirrored outwards, to take another aspect."},
		{Key: "extent", Label: "Width", Unit: "m", Min: 0.001, Max: 1e8, SliderMin: 100, SliderMax: 200000, Log: true,
			Auto: "10 km, or what gives a file's heights natural slopes",
			Help: "How wide the ground is, from west to east."},
		{Key: "cell", Label: "Source cell size", Unit: "m", Min: 1e-6, Max: 1e6, SliderMin: 0.1, SliderMax: 500,
			Log: true, Auto: "from the width",
			Help: "The width of one cell of the file or noise: another way to give the width."},
		{Key: "height_min", Label: "Low height", Unit: "m", Min: -1e6, Max: 1e6, SliderMin: -2000, SliderMax: 5000,
			Auto: "0, or as the file has it",
			Help: "The height of black in a file, or of the noise's valleys."},
		{Key: "height_max", Label: "High height", Unit: "m", Min: -1e6, Max: 1e6, SliderMin: 0, SliderMax: 9000,
			Auto: "what gives natural slopes, or as the file has it",
			Help: "The height of white in a file, or of the noise's peaks."},
		{Key: "edges", Label: "Edges", Choices: terrain.EdgeNames,
			Help: "Open lets sediment leave, fixed holds the border's height, closed keeps everything in, and wrap is for noise or a file that tiles."},
		{Key: "sea", Label: "Sea level", Unit: "m", Min: -1e6, Max: 1e6, SliderMin: -500, SliderMax: 3000,
			Optional: true, Auto: "no sea",
			Help: "Ground at or below this is sea: it keeps its height, and takes away all that reaches it."},
		{Key: "flood", Label: "Flooding", Unit: "of the relief", Min: 0, Max: 1,
			Optional: true, Auto: "as the sea level says",
			Help: "How far up from the lowest ground the sea comes: another way to give its level, which suits any map."},
		{Key: "seed", Label: "Seed", Min: 0, Max: math.MaxUint32, Default: 13, Whole: true,
			Help: "Picks the noise's landscape and where the rain falls."},
	}

	enabledParam = param.Param{Key: "enabled", Label: "Enabled", Switch: true, Max: 1, Default: 1,
		Help: "Whether this stage runs."}

	groupParams = []param.Param{
		enabledParam,
		{Key: "repeat", Label: "Repeats", Min: 1, Max: MaxRepeats, SliderMin: 1, SliderMax: 200, Default: 1,
			Log: true, Whole: true,
			Help: "How many turns each stage takes: automatic drops are shared among them, but years, seconds and passes count for each turn."},
		{Key: "strength", Label: "Strength", Unit: "×", Min: 0, Max: 100, SliderMin: 0, SliderMax: 3, Default: 1,
			Help: "A factor on the length of every turn in the group."},
		{Key: "from_level", Label: "From level", Min: 1, Max: pyramid.MaxLevels, Default: 1, Whole: true,
			Help: "From coarse to fine, the first level on which the group runs."},
		{Key: "to_level", Label: "To level", Min: 1, Max: pyramid.MaxLevels, Default: pyramid.MaxLevels, Whole: true,
			Help: "From coarse to fine, the last level on which the group runs."},
		{Key: "to_size", Label: "To size", Unit: "cells", Min: 16, Max: 16385, SliderMin: 64, SliderMax: 4096, Log: true,
			Whole: true, Optional: true, Auto: "no limit",
			Help: "From coarse to fine, the largest level on which it runs, which keeps slow stages out of a build."},
	}
)
