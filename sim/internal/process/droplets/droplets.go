// Package droplets erodes with short-lived drops that have a carrying capacity.
//
// A drop reads the ground by bilinear interpolation, and moves one cell in each step:
//
//	direction = normalise(inertia·direction - (1 - inertia)·∇h)        ∇h in m/m
//	C         = capacity·max(slope, min_slope)·speed·water             in cell widths of height
//	under C it takes erosion·(C - load), never more than its fall, from a disc
//	over C it lays deposition·(load - C) on the four corners, and uphill C is 0
//	speed²   += gravity·slope;  water *= 1 - evaporation;  a drop that turns right round loses half of speed²
//
// Drops fall in showers, so all those in flight have the same age and the same water. In each round all read the
// ground and then all change it by whole units, so any number of threads or a GPU gives the same bits. The drops on one
// cell share what it can give or take. A drop that ends lays its load on the widest disc, as a narrow heap would
// choke its gully. Where many end in one pit, what would pile up as a spike goes back to where each began.
//
// On a large map a shower falls on a quarter of its tiles at a time: see tiling. A drop digs from a disc of at most
// maxRadius cells, and process.Jammed drops on one cell stop changing it.
package droplets

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const maxRadius = 8

var Process = process.Process{
	Name:        "droplets",
	Label:       "Droplets",
	Help:        "Short-lived drops comb slopes into gullies and leave the soil at their feet.",
	Length:      "drops",
	Trial:       "drops=70 lifetime=10",
	Bytes:       3, // the drops and a saved copy of them
	DeviceBytes: 10,
	Scaling:     func(param.Values) float64 { return -2 },
	Fields:      []*field.Field{field.Runoff},
	Params: []param.Param{
		process.Drops("1 a cell"),
		{Key: "capacity", Label: "Capacity", Min: 0, Max: 32, SliderMin: 0.1, SliderMax: 32, Default: 1.25, Log: true,
			Help: "How much soil a drop can carry: more cuts deeper, and leaves rougher aprons."},
		{Key: "radius", Label: "Radius", Unit: "cells", Min: 1, Max: maxRadius, Default: 3,
			Help: "How wide a drop digs: small cuts thin rills, and large smooth valleys."},
		{Key: "lifetime", Label: "Lifetime", Unit: "steps",
			Min: 1, Max: 20000, SliderMin: 4, SliderMax: 500, Default: 30, Log: true, Whole: true,
			Help: "How many cells a drop travels at most."},
		{Key: "inertia", Label: "Inertia", Min: 0, Max: 0.99, Default: 0.05,
			Help: "How much a drop keeps its course: more makes straighter, longer gullies."},
		{Key: "erosion", Label: "Erosion", Unit: "per step", Min: 0, Max: 1, Default: 0.3,
			Help: "The share of its spare capacity that a drop picks up."},
		{Key: "deposition", Label: "Deposition", Unit: "per step", Min: 0, Max: 1, Default: 0.3,
			Help: "The share of its excess load that a drop lays down."},
		{Key: "evaporation", Label: "Evaporation", Unit: "per step",
			Min: 0, Max: 0.5, SliderMin: 0.001, SliderMax: 0.5, Default: 0.01, Log: true,
			Help: "The share of its water that a drop loses: high keeps sediment near its source."},
		// By default speed grows about as fast as water shrinks. A load that kept growing would cut a groove a lifetime
		// below each ridge.
		{Key: "gravity", Label: "Gravity", Min: 0, Max: 20, SliderMin: 0.01, SliderMax: 20, Default: 0.05, Log: true,
			Help: "How quickly a drop gathers speed downhill, and loses it uphill."},
		{Key: "min_slope", Label: "Least slope", Unit: "m/m",
			Min: 0, Max: 1, SliderMin: 0.001, SliderMax: 1, Default: 0.02, Log: true,
			Help: "Gentler ground carries as much as this slope: more takes sediment further over plains."},
		{Key: "min_speed", Label: "Least speed", Unit: "of the first", Min: 0, Max: 1, Default: 0.1,
			Help: "A drop that climbs, or swings in a pit, until it is slower than this stops."},
		process.Softness(2),
	},
	Resolve: func(values param.Values, grid *terrain.Grid, turns int) {
		values.Suggest("drops", float64(max(1, grid.Width*grid.Height/turns)))
	},
	Cost: func(values param.Values, grid *terrain.Grid) float64 {
		const nanosecondsPerStep = 20
		// Most drops have left the map or stopped after crossing it twice.
		steps := min(lifetime(values), int64(2*max(grid.Columns, grid.Rows)))
		return nanosecondsPerStep * float64(process.DropCount(values, grid)*steps)
	},
	Begin: begin,
}

// dryBelow is the share of its water at which a drop has dried up.
const dryBelow = 0.01

// lifetime is the steps until a drop is old or dry.
func lifetime(values param.Values) (steps int64) {
	for water := 1.0; water >= dryBelow && steps < int64(values["lifetime"]); water *= 1 - values["evaporation"] {
		steps++
	}
	return steps
}
