package sim

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
)

// Param describes one value of a recipe.
type Param struct {
	Key   string // within its section
	Label string
	Unit  string
	Help  string // one sentence for artists

	Min, Max float64
	Default  float64 // for a choice its index, and for a switch 0 or 1; unused if Auto is set

	// SliderMin and SliderMax are the part of a wide range that a slider should cover. If they are equal, it covers all.
	SliderMin, SliderMax float64

	Log    bool // a slider should be logarithmic
	Whole  bool // only whole numbers are allowed
	Switch bool // the value is "true" or "false"
	// Optional is set if the word for no value is "none" in place of "auto". Auto is then set too.
	Optional bool

	Choices []string // the words that the value can be, if it is no number
	Auto    string   // if set, the default is "auto", and this says what that stands for
}

// DefaultText is the default as [Recipe.With] takes it.
func (p Param) DefaultText() string {
	declared := param.Param(p)
	return param.Defaults([]param.Param{declared}).Text(declared)
}

// Section is a part of a recipe. Its values have keys of the form Name.Key.
type Section struct {
	Name    string
	Label   string
	Help    string
	Stage   bool   // whether it is a stage or a group of them, and so can change during a run
	Process string // of a stage that is no group
	Group   string // the name of the group that the stage is in, if any
	Params  []Param
}

// Processes describes every process, as a stage of its own name would have it.
func Processes() []Section {
	sections := make([]Section, len(registry))
	for i, p := range registry {
		sections[i] = newStage(p).describe()
	}
	return sections
}

// kind is what all sections of one sort have in common.
type kind struct {
	label, help string
	params      []param.Param
	process     *process.Process // nil unless it is a stage that erodes
	optional    bool             // whether a saved recipe leaves the section out while it is at its defaults
	takesFile   bool             // whether it has the key "file", which is text
}

// alternatives are the pairs of terrain's keys that say the same thing, so that only one of each can have a value.
var alternatives = [][2]string{{"extent", "cell"}, {"sea", "flood"}}

// The choices of terrain.fit.
const (
	fitNone = iota
	fitCrop
	fitPad
)

var (
	terrainKind = &kind{label: "Terrain", help: "The size and scale of the ground.", params: []param.Param{
		{Key: "size", Label: "Resolution", Unit: "cells", Min: grid.MinSide, Max: grid.MaxSide, Log: true, Whole: true,
			Auto: "the file's, or 512 for noise",
			Help: "Cells along the longer side, over the same ground: a finer grid takes longer and has finer detail."},
		{Key: "aspect", Label: "Aspect", Min: 1.0 / 1025, Max: 1025, SliderMin: 0.25, SliderMax: 4, Log: true,
			Auto: "the file's, or 1 for noise",
			Help: "The map's width divided by its length."},
		{Key: "fit", Label: "Fit", Choices: []string{fitNone: "none", fitCrop: "crop", fitPad: "pad"},
			Help: "Whether a file is cut down, or mirrored outwards, to take another aspect."},
		{Key: "extent", Label: "Width", Unit: "m", Min: 0.001, Max: 1e8, SliderMin: 100, SliderMax: 200000, Log: true,
			Auto: "10 km, or what gives a file's heights natural slopes",
			Help: "How wide the ground is, from west to east."},
		{Key: "cell", Label: "Source cell size", Unit: "m", Min: 1e-6, Max: 1e6, SliderMin: 0.1, SliderMax: 500, Log: true,
			Auto: "from the width",
			Help: "The width of one cell of the file or noise: another way to give the width."},
		{Key: "height_min", Label: "Low height", Unit: "m", Min: -1e6, Max: 1e6, SliderMin: -2000, SliderMax: 5000,
			Auto: "0, or as the file has it",
			Help: "The height of black in a file, or of the noise's valleys."},
		{Key: "height_max", Label: "High height", Unit: "m", Min: -1e6, Max: 1e6, SliderMin: 0, SliderMax: 9000,
			Auto: "what gives natural slopes, or as the file has it",
			Help: "The height of white in a file, or of the noise's peaks."},
		{Key: "edges", Label: "Edges", Choices: terrain.EdgeNames,
			Help: "Open lets sediment leave, fixed holds the border's height, closed keeps everything in, and wrap is for noise or a file that tiles."},
		{Key: "sea", Label: "Sea level", Unit: "m", Min: -1e6, Max: 1e6, SliderMin: -500, SliderMax: 3000, Optional: true, Auto: "no sea",
			Help: "Ground at or below this is sea: it keeps its height, and takes away all that reaches it."},
		{Key: "flood", Label: "Flooding", Unit: "of the relief", Min: 0, Max: 1, Optional: true, Auto: "as the sea level says",
			Help: "How far up from the lowest ground the sea comes: another way to give its level, which suits any map."},
		{Key: "seed", Label: "Seed", Min: 0, Max: math.MaxUint32, Default: 13, Whole: true,
			Help: "Picks the noise's landscape and where the rain falls."},
	}}

	noiseKind = &kind{label: "Noise", help: "The landscape that is eroded when there is no file.", params: noise.Params}

	scalesKind = &kind{label: "Scales", help: "Erosion from coarse to fine, which makes a preview the final result.", params: pyramid.Params, optional: true}

	enabledParam = param.Param{Key: "enabled", Label: "Enabled", Switch: true, Max: 1, Default: 1, Help: "Whether this stage runs."}

	groupKind = &kind{label: "Cycle", help: "These stages take turns.", params: []param.Param{
		enabledParam,
		{Key: "repeat", Label: "Repeats", Min: 1, Max: maxRepeats, SliderMin: 1, SliderMax: 200, Default: 1, Log: true, Whole: true,
			Help: "How many turns each stage takes: automatic drops are shared among them, but years, seconds and passes count for each turn."},
		{Key: "strength", Label: "Strength", Unit: "×", Min: 0, Max: 100, SliderMin: 0, SliderMax: 3, Default: 1,
			Help: "A factor on the length of every turn in the group."},
		{Key: "from_level", Label: "From level", Min: 1, Max: pyramid.MaxLevels, Default: 1, Whole: true,
			Help: "From coarse to fine, the first level on which the group runs."},
		{Key: "to_level", Label: "To level", Min: 1, Max: pyramid.MaxLevels, Default: pyramid.MaxLevels, Whole: true,
			Help: "From coarse to fine, the last level on which the group runs."},
	}}
)
