// Package rainfall erodes with drops that have momentum, after the model of Vehxx/Rainfall.
//
// Heights count as -1 to 1 over the relief, and distances are cells. A drop starts at rest with
// volume V = 1 and no load s. In each step
//
//	n        = normalise(-0.3·scale·∇h, 1.166)          ∇h by Sobel
//	velocity += n.xy / (V·density);  position += velocity;  velocity *= 1 - friction
//	C        = max(0, V·speed·(h here - h there))
//	the cell left behind gives V·deposition·(C - s) to the load;  V -= evaporation
//
// All drops in flight take one step in each round: first all read the ground, then all change it. The changes are
// integers, so their order does not matter, and any number of threads or a GPU gives the same bits. The drops on one
// cell share what it can give or take, so that together they neither dig below where they are heading nor build above
// the highest neighbour. No drop holds more than V times the relief. Every recordRounds rounds, and at the end, each
// cell that stands above all its neighbours crumbles onto them.
package rainfall

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	autoDropsPerCell = 2
	maxEvaporation   = 0.1
)

var Process = process.Process{
	Name:        "rainfall",
	Label:       "Rainfall",
	Help:        "Drops gather speed downhill, cut gullies and spread what they carry as fans and valley floors.",
	Length:      "drops",
	Trial:       "drops=250 evaporation=0.1",
	Bytes:       6,
	DeviceBytes: 14,
	Scaling:     func(param.Values) float64 { return -2 },
	Fields:      []*field.Field{field.Runoff},
	Params: []param.Param{
		process.Drops("2 a cell"),
		{Key: "scale", Label: "Steepness", Min: 1, Max: 1000, Default: 100, Log: true,
			Help: "How steep the land feels to a drop: higher runs faster and cuts deeper."},
		{Key: "density", Label: "Density", Min: 0.1, Max: 10, Default: 1, Log: true,
			Help: "Heavy drops are slow to speed up and slow to turn."},
		{Key: "friction", Label: "Friction", Unit: "per step", Min: 0.01, Max: 1, Default: 0.1, Log: true,
			Help: "The share of speed lost: low sweeps wide, high follows each crease."},
		{Key: "evaporation", Label: "Evaporation", Unit: "per step",
			Min: 0.00005, Max: maxEvaporation, SliderMin: 0.0002, SliderMax: maxEvaporation,
			Log: true, Auto: "1 ÷ the width in cells",
			Help: "How fast a drop dries: high keeps sediment near its source."},
		{Key: "deposition", Label: "Deposition", Unit: "per step", Min: 0, Max: 1, Default: 0.3,
			Help: "How readily soil is picked up and laid down: low cuts long, deep gullies."},
		process.Softness(1),
	},
	Resolve: func(values param.Values, grid *terrain.Grid, turns int) {
		values.Suggest("drops", float64(max(1, autoDropsPerCell*grid.Width*grid.Height/turns)))
		values.Suggest("evaporation", 1/float64(grid.Width))
	},
	Cost: func(values param.Values, grid *terrain.Grid) float64 {
		const nanosecondsPerStep = 7
		return nanosecondsPerStep * float64(process.DropCount(values, grid)) / values["evaporation"]
	},
	Begin: begin,
}
