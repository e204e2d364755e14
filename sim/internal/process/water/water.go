// Package water runs shallow water over the grid, after Mei, Decaudin and Hu (2007).
//
// Cells hold depth d and suspended load s, and faces hold discharge q = speed × depth. With h the depth over a face's
// higher bed,
//
//	∂q/∂t = -g·h·∇(z + d) - g·n²·|q|·q / h^(7/3)
//	∂d/∂t = rain + springs - evaporation - ∇·q
//	C     = capacity·speed·depth·slope·min(1, depth/cutting_depth);   E = 1 / (1 + (depth/cutting_depth)⁴)
//	the bed gives E·erosion·(C - s) a second below C, and gains deposition·(s - C) above it
//	the bed also slides across each face at E·banks·C
//
// Friction is implicit, and uses the full discharge at the face. A face passes less than a quarter of the water behind
// it in a step, so no cell gives more than it holds, and that water takes its share of the load along, in whole units.
// The slope is the lesser of the bed's and the surface's, so a lake erodes nothing and a river digs no pit. C grows
// faster than the discharge, or the slopes would shed more than a gentle river can carry, and bury it. Without the
// sliding, a current would cut a slot one cell wide along an axis of the grid.
//
// The time step follows the fastest wave or current, which is measured every few steps. In between, the kernel limits
// both to what the step allows, so a surge is slowed and cannot make the scheme unstable.
package water

import (
	"math"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const mmPerHour = 0.001 / 3600 // in m/s

// FillKey is the switch that fills every hollow.
const FillKey = "lakes"

var Process = process.Process{
	Name:         "water",
	Label:        "Water",
	Help:         "Rain and springs run as real water, which pools in lakes, spills, cuts river beds and stays on the map.",
	Length:       "seconds",
	Trial:        "seconds=600 springs=1",
	Bytes:        26, // 10 of them only while lakes are filled
	DeviceBytes:  48,
	Scaling:      func(param.Values) float64 { return 1 },
	Fields:       []*field.Field{field.Water},
	TakesSprings: true,
	Params: []param.Param{
		{Key: "seconds", Label: "Time", Unit: "s", Min: 0.1, Max: 1e8, SliderMin: 10, SliderMax: 100000, Log: true,
			Auto: "1800 on a map of 10 km, by the square root of its size",
			Help: "How long each turn lasts: longer fills larger lakes and cuts deeper."},
		{Key: "rain", Label: "Rain", Unit: "mm/h",
			Min: 0, Max: 10000, SliderMin: 1, SliderMax: 2000, Default: 300, Log: true,
			Help: "How hard it rains: the default is a cloudburst, which fills the rivers soon."},
		{Key: "evaporation", Label: "Evaporation", Unit: "mm/h",
			Min: 0, Max: 10000, SliderMin: 1, SliderMax: 2000, Default: 0, Log: true,
			Help: "How fast water dries or soaks away: give it to a later turn without rain, to leave only the deeper lakes."},
		{Key: FillKey, Label: "Fill lakes", Switch: true, Max: 1,
			Help: "Whether each turn starts with every hollow that can spill full to its brim, which rain would take days to do."},
		{Key: "capacity", Label: "Capacity", Unit: "s/m", Min: 0, Max: 1000, SliderMin: 0.1, SliderMax: 1000, Log: true,
			Auto: "60 on a map of 10 km, by the square root of its size",
			Help: "How much sediment fast, deep water on a slope carries; at 0 the ground is left alone."},
		{Key: "erosion", Label: "Erosion", Unit: "per second",
			Min: 0, Max: 1, SliderMin: 0.0001, SliderMax: 1, Default: 0.003, Log: true,
			Help: "How quickly water picks up what it can carry."},
		{Key: "deposition", Label: "Deposition", Unit: "per second",
			Min: 0, Max: 1, SliderMin: 0.0001, SliderMax: 1, Default: 0.005, Log: true,
			Help: "How quickly it drops what it cannot: high builds steep fans, and low wide flats."},
		{Key: "banks", Label: "Bank erosion", Min: 0, Max: 1, SliderMin: 0.002, SliderMax: 1, Default: 0.04, Log: true,
			Help: "How much a current wears its banks beside its bed: with too little, channels are slots that follow the grid."},
		{Key: "cutting_depth", Label: "Cutting depth", Unit: "m",
			Min: 0.001, Max: 10000, SliderMin: 0.01, SliderMax: 100, Log: true,
			Auto: "1 on a map of 10 km, by the square root of its size",
			Help: "Rivers of about this depth cut best: low wears the slopes too, and high lets a spilling lake tear its dam down."},
		{Key: "roughness", Label: "Roughness", Unit: "Manning's n",
			Min: 0, Max: 1, SliderMin: 0.01, SliderMax: 1, Default: 0.1, Log: true,
			Help: "How much the bed holds water back: a rough one makes slow, deep, wide rivers."},
		process.Softness(2),
		{Key: "springs", Label: "Springs", Min: 0, Max: maxSprings, Whole: true,
			Help: "How many springs there are: the first is where you put it, and the seed scatters the others over the map."},
		{Key: "spring_flow", Label: "Spring flow", Unit: "m³/s",
			Min: 0, Max: 1e5, SliderMin: 0.01, SliderMax: 5000, Default: 100, Log: true,
			Help: "What each spring gives."},
		{Key: "spring_east", Label: "Spring east", Min: 0, Max: 1, Default: 0.5,
			Help: "Where the first spring is, as a share of the map from its west edge."},
		{Key: "spring_south", Label: "Spring south", Min: 0, Max: 1, Default: 0.5,
			Help: "Where the first spring is, as a share of the map from its north edge."},
	},
	Resolve: func(values param.Values, grid *terrain.Grid, _ int) {
		scale := math.Sqrt(grid.Side() / process.UsualSide)
		values.Suggest("seconds", max(1800*scale, 0.1))
		values.Suggest("capacity", min(60*scale, 1000))
		values.Suggest("cutting_depth", max(scale, 0.001))
	},
	Cost: func(values param.Values, grid *terrain.Grid) float64 {
		// The time step is not known beforehand, so the deepest water is guessed.
		const nanosecondsPerCell, gathering, deepest, lake = 8, 100, 100, 0.01
		side := grid.Side()
		rained := gathering * values["rain"] * mmPerHour * values["seconds"]
		sprung := math.Sqrt(values["springs"] * values["spring_flow"] / grid.CellSize)
		depth := max(min(rained, deepest, lake*side), sprung, values[FillKey]*lake*side)
		steps := values["seconds"] * math.Sqrt(gravity*depth) / (waveCourant * grid.CellSize)
		return nanosecondsPerCell * max(steps, fewestSteps) * float64(grid.Columns*grid.Rows)
	},
	Begin: begin,
}
