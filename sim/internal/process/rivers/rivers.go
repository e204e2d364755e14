// Package rivers cuts valleys by stream power (Braun and Willett 2013), with deposition after Yuan and others (2019).
//
//	∂z/∂t = uplift - K·A^m·S + G·Qs/A
//
// A is the area drained and Qs the sediment from upstream. Each step is implicit, so it may be of any length.
// Three sweeps over the drainage order solve it without iteration. The first, downstream, writes each cell's Qs as a
// linear function of its own lowering. The second, upstream, finds the heights. With single routing they are exact;
// with multiple routing, a cell's receivers are taken to fall alike. The third, downstream, carries
// the sediment in whole units, so that nothing is laid down that did not arrive, and fills lakes from the bottom.
//
// Masks weigh each cell's area by its rain, and K by its freedom and by the erodibility of its rock. A spring adds to
// its cell's area. Routing needs the whole map and runs on the CPU; on fine levels, package local can take its place.
package rivers

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// The automatic step lets a knick in the largest river travel about reachPerStep of the map, within these counts.
const (
	reachPerStep = 0.02
	fewestSteps  = 20 // in a stage
	mostSteps    = 400
)

// The choices of routing.
const (
	multiple = iota
	single
)

var Process = process.Process{
	Name:         "rivers",
	Label:        "Rivers",
	Help:         "Rivers cut branching valleys and drain or fill hollows; with uplift they carve mountains from a plain.",
	Length:       "years",
	Bytes:        72,
	Scaling:      func(values param.Values) float64 { return 1 - float64(2*values["area_exponent"]) },
	HostOnly:     "ran on the CPU, as flow is routed there",
	TakesSprings: true,
	Params: []param.Param{
		process.Years(30000, ""),
		{Key: "erodibility", Label: "Erodibility", Unit: "per year",
			Min: 0, Max: 0.1, SliderMin: 1e-7, SliderMax: 1e-3, Log: true,
			Auto: "0.00002 at an area exponent of 0.5, and at others what cuts a middling river as fast",
			Help: "How easily rivers cut the rock: under uplift, less makes higher mountains."},
		process.Uplift,
		{Key: "deposition", Label: "Deposition", Min: 0, Max: 100, SliderMin: 0, SliderMax: 2, Default: 0.5,
			Help: "How readily sediment settles as fans, valley floors and lake beds; at 0 it all leaves."},
		{Key: "area_exponent", Label: "Area exponent", Min: 0, Max: 1, SliderMin: 0.2, SliderMax: 0.8, Default: 0.5,
			Help: "How much more a large river cuts than a brook: high gives flat valleys under steep peaks."},
		{Key: "routing", Label: "Routing", Choices: []string{multiple: "multiple", single: "single"},
			Help: "Multiple spreads water over every way down; single takes the steepest, which is sharper but follows the grid."},
		{Key: "widening", Label: "Valley widening", Min: 0, Max: 2, SliderMin: 0, SliderMax: 1,
			Help: "How far a large river planes down the ground beside it: 0 cuts a V, and more a trough with a floor."},
		{Key: "min_angle", Label: "Least angle", Unit: "°", Min: 0, Max: 30, SliderMin: 0, SliderMax: 10,
			Help: "Gentler ground is not cut, but for the beds of rivers, so that plains and fans stay smooth."},
		{Key: "bed_slope", Label: "River beds", Unit: "m/m", Min: 0, Max: 1, SliderMin: 0, SliderMax: 0.2,
			Help: "Rivers that drain over about 10,000 cells cut as if the ground were this much steeper, which gives them a bed across a plain."},
		{Key: "min_area", Label: "Least catchment", Unit: "cells", Max: 1e6, SliderMin: 0, SliderMax: 200,
			Help: "Water that drains less than this hardly cuts, which leaves plain faces between the gullies."},
		{Key: "patchiness", Label: "Patchiness", Max: 1, Default: 0.5,
			Help: "How much the least catchment differs from place to place, so that one face has gullies and the next has none."},
		{Key: "max_area", Label: "Greatest catchment", Unit: "cells",
			Min: 1, Max: 1e9, SliderMin: 10, SliderMax: 1e5, Log: true, Optional: true, Auto: "no limit",
			Help: "Larger rivers cut no faster than one that drains this much: low cuts gullies and spares the valley floors."},
		{Key: "local_above", Label: "Local flow above", Unit: "cells",
			Min: 16, Max: 16385, SliderMin: 100, SliderMax: 4000, Log: true, Whole: true, Optional: true, Auto: "never",
			Help: "Finer levels than this take their rivers from the level before and route only nearby, which is far faster and suits a GPU."},
		{Key: "sinkhole", Label: "Sinkhole", Switch: true, Max: 1,
			Help: "Whether the lowest point of a wrapping map with no sea swallows what reaches it, which would else bury the valleys."},
		process.Softness(2),
		process.StepYears("20 to 400 steps in all, by how fast rivers cut"),
	},
	Resolve: func(values param.Values, grid *terrain.Grid, turns int) {
		const middling = 0.001 // of the map's area
		side := grid.Side()
		values.Suggest("erodibility", min(2e-5*portable.Pow(middling*side*side, 0.5-values["area_exponent"]), 0.1))
		reach := values["erodibility"] * portable.Pow(side*side, values["area_exponent"]) * values["years"] / side
		steps := min(max(float64(turns)*reach/reachPerStep, fewestSteps), mostSteps)
		values.Suggest("step_years", values["years"]/math.Ceil(steps/float64(turns)))
	},
	Cost: func(values param.Values, grid *terrain.Grid) float64 {
		nanosecondsPerCell := 150.0
		if isLocal(values, grid) {
			nanosecondsPerCell = 90
		}
		return nanosecondsPerCell * process.Steps(values["years"], values["step_years"]) *
			float64(grid.Columns*grid.Rows)
	},
	Coarsen: func(values param.Values, level int) { values[levelKey] = float64(level) },
	ForGrid: func(p process.Process, values param.Values, grid *terrain.Grid) *process.Process {
		if isLocal(values, grid) {
			p.Bytes, p.HostOnly = 0, ""
		}
		return &p
	},
	Begin: begin,
}

// levelKey is a hidden key for the level of the pyramid.
const levelKey = " level"

// isLocal reports whether flow is routed locally for the size of the grid.
func isLocal(values param.Values, grid *terrain.Grid) bool {
	return mayBeLocal(values, grid) && float64(max(grid.Width, grid.Height)) > values["local_above"]
}

// mayBeLocal needs a coarser level, and a way out for the sediment that travels far.
func mayBeLocal(values param.Values, grid *terrain.Grid) bool {
	_, ok := values["local_above"]
	return ok && values[levelKey] > 0 && values["routing"] == multiple && values["widening"] == 0 &&
		(grid.Leaks() || grid.Edges == terrain.Wrap && values["sinkhole"] == 1)
}
