// Package glacier carves troughs and cirques, and leaves ice and moraines (after Hergarten 2021).
//
// Snow gathers above the snowline and melts below it, by the balance
//
//	b = min(1, (z - snowline) / melting)
//
// which is summed down the drainage to the flux Q. A glacier ends where that sum is 0. Its width, its thickness and
// how deep it cuts all go with Q^0.3, so a side valley is left hanging. Each step lowers the ground towards a parabola
// around every line of ice, with straight walls above it. Where two such walls meet they leave an arête, and three a
// horn. Ice also digs basins, as it can flow uphill.
//
// All that needs the whole map, and runs on the CPU. A fine level only fits the coarser one's ice to its ground.
package glacier

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/cover"
	"github.com/gully/gully/sim/internal/terrain"
)

var Process = process.Process{
	Name: "glacier", Label: "Glacier",
	Help:   "Ice carves troughs, cirques and sharp ridges, and leaves moraines; it can stay or melt.",
	Length: "depth", Bytes: 110, HostOnly: "ran on the CPU, as ice is routed there",
	Fields: []*field.Field{field.Ice}, MakesLargeForms: true,
	Scaling: func(param.Values) float64 { return 1 },
	Params: slices.Concat(cover.Snowline("0.25"), []param.Param{
		{Key: "melting", Label: "Tongue", Unit: "m", Min: 0.001, Max: 1e5, SliderMin: 20, SliderMax: 3000, Log: true,
			Auto: "a third of the relief",
			Help: "How far below the snowline ice melts as fast as it gathers on the peaks: more lets it reach further down."},
		{Key: "width", Label: "Width", Unit: "m", Min: 0.01, Max: 1e6, SliderMin: 50, SliderMax: 4000, Log: true,
			Auto: "a tenth of the map", Help: "How wide the trough of a middling glacier is."},
		{Key: "depth", Label: "Carving", Unit: "× width", Min: 0.001, Max: 10, SliderMin: 0.01, SliderMax: 0.6, Log: true,
			Default: 0.12, Help: "How deep that glacier cuts."},
		{Key: "angle", Label: "Wall angle", Unit: "°", Min: 10, Max: 80, Default: 52,
			Help: "How steep the walls of troughs and cirques stand."},
		{Key: "cirques", Label: "Cirques", Max: 5, SliderMin: 0, SliderMax: 3, Default: 1,
			Help: "How far the ice eats back into the high slopes, which leaves flat floors between thin ridges."},
		{Key: "cirque_height", Label: "Cirque height", Unit: "m", Max: 1e5, SliderMin: 0, SliderMax: 1500,
			Auto: "a fifth of the relief", Help: "About how far above the snowline their floors lie."},
		{Key: "basins", Label: "Basins", Max: 1, Default: 0.5,
			Help: "How unevenly the ice digs, which leaves steps in the floors, and hollows for tarns."},
		{Key: "moraines", Label: "Moraines", Unit: "× width", Max: 0.5, SliderMin: 0, SliderMax: 0.1, Default: 0.03,
			Help: "How high the ridges of rubble are around the tongues."},
		{Key: "ice", Label: "Ice stays", Switch: true, Max: 1, Default: 1,
			Help: "Whether the glaciers are still there, or have melted and left their valleys bare."},
		{Key: cover.WarmingKey, Label: "Warming", Unit: "m", Min: 0, Max: 1e5, SliderMin: 0, SliderMax: 1500,
			Auto: "two fifths of the relief",
			Help: "How far the snowline has risen since the carving: the ice that stays has drawn back from its moraines."},
		{Key: "crevasses", Label: "Crevasses", Max: 3, Default: 1, Help: "How deeply the ice is cracked on the finer levels."},
		cover.InHeights,
		{Key: "tarns", Label: "Tarns", Switch: true, Max: 1, Default: 1,
			Help: "Whether water stands in the hollows that the ice leaves."},
		{Key: "local_above", Label: "Carve up to", Unit: "cells", Min: 16, Max: 16385, SliderMin: 100, SliderMax: 4000,
			Log: true, Whole: true, Default: 362,
			Help: "Finer levels than this only smooth the ice of the level before, which is far faster and suits a GPU."},
		{Key: "sinkhole", Label: "Sinkhole", Switch: true, Max: 1,
			Help: "Whether the rubble leaves a wrapping map with no sea, which it would else bury."},
	}),
	Fit: func(values param.Values, site process.Site) {
		relief := min(site.Land.High-site.Land.Low, 1e5)
		cover.FitSnowline(values, site.Land, 0.25)
		values.Suggest("cirque_height", relief/5)
		values[baseKey] = site.Land.Low
		values.Suggest("melting", max(relief/3, 0.001))
		values.Suggest(cover.WarmingKey, 0.4*relief)
	},
	Deepest: func(values param.Values) float64 {
		return largest * middlingThickness * values["width"] * process.Steepness(values)
	},
	Coarsen: func(values param.Values, level int) { values[levelKey] = float64(level) },
	Resolve: func(values param.Values, grid *terrain.Grid, _ int) {
		values.Suggest("width", min(max(grid.Side()/10, 0.01), 1e6))
	},
	ForGrid: func(p process.Process, values param.Values, grid *terrain.Grid) *process.Process {
		if values["ice"] == 0 {
			p.Fields = nil
		}
		if isLocal(values, grid) {
			p.Bytes, p.HostOnly, p.MakesLargeForms = 4, "", false
			return &p
		}
		if values["tarns"] == 1 {
			p.Fields = append(slices.Clip(p.Fields), field.Water)
		}
		if values["moraines"] > 0 {
			p.Fields = append(slices.Clip(p.Fields), field.Debris)
		}
		return &p
	},
	Cost: func(values param.Values, grid *terrain.Grid) float64 {
		const carveCost, smoothCost = 400, 2
		if isLocal(values, grid) {
			return smoothCost * localPasses * float64(grid.Len())
		}
		return carveCost * float64(carvingSteps(values, grid)+1) * float64(grid.Len())
	},
	Begin: begin,
}

// Hidden keys: the level of the pyramid, and the height of the lowest land.
const levelKey, baseKey = " level", " base"

func isLocal(values param.Values, grid *terrain.Grid) bool {
	return values[levelKey] > 0 && float64(max(grid.Width, grid.Height)) > values["local_above"]
}

// hasMoraines leaves them to the last level that carves, as each level would heap its own.
func hasMoraines(values param.Values, grid *terrain.Grid) bool {
	_, isLevel := values[levelKey]
	return !isLevel || float64(2*max(grid.Width, grid.Height)) > values["local_above"]
}

// fullStep is the most that a step carves, in widths.
const fullStep = 0.025

// carvingDepth is that of a turn, in widths. The level with the moraines carves little more than their rubble, which
// keeps its finer relief.
func carvingDepth(values param.Values, grid *terrain.Grid) float64 {
	if values[levelKey] > 0 && hasMoraines(values, grid) {
		return values["depth"] / 4
	}
	return values["depth"]
}

func carvingSteps(values param.Values, grid *terrain.Grid) int {
	return int(math.Ceil(carvingDepth(values, grid) / fullStep))
}
