// Package rock breaks bare, steep ground along planes.
//
// Bedding and two sets of joints cut the bedrock into blocks. A block falls if its centre lies less than some random
// depth below the ground, and each cell sinks to the top of the first block under it that stays. That is done with the
// largest blocks, and then with ones of half the size, for as long as the grid can show them. Package runout carries
// what has fallen to the foot of the slope.
package rock

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/runout"
	"github.com/gully/gully/sim/internal/terrain"
)

var Process = process.Process{
	Name: "rock", Label: "Rock", Help: "Bare cliffs lose whole blocks, and break into faces, ledges and buttresses above scree.",
	Length: "depth", Trial: "angle=5 rest_angle=6 reach=3", Dry: true,
	Bytes: runout.Bytes, Fields: runout.Fields,
	Params: slices.Concat([]param.Param{
		{Key: "size", Label: "Block size", Unit: "m", Min: 0.01, Max: 1e5, SliderMin: 2, SliderMax: 1000, Log: true,
			Auto: "an eightieth of the map",
			Help: "How far apart the main joints are. Ever smaller blocks follow, down to five cells, which is the least."},
		{Key: "depth", Label: "Depth", Unit: "blocks", Min: 0.01, Max: 2, SliderMin: 0.05, SliderMax: 1, Default: 0.2,
			Help: "How deep in the ground a block may lie and still fall: more leaves less of the old slope."},
		{Key: "angle", Label: "Least angle", Unit: "°", Min: 0, Max: 85, Default: 40,
			Help: "Only slopes that are steeper than this break."},
		{Key: "bed_dip", Label: "Bedding dip", Unit: "°", Max: 30, Default: 18, Help: "How steeply the ledges lean."},
		{Key: "bed_bearing", Label: "Bedding bearing", Unit: "°", Max: 360, Default: 90,
			Help: "The direction in which they go down, clockwise from north."},
		{Key: "thickness", Label: "Bed thickness", Unit: "× size", Min: 0.25, Max: 4, Default: 1, Log: true,
			Help: "How tall a block is: from thin ledges to pillars."},
		{Key: "joint_dip", Label: "Joint dip", Unit: "°", Min: 60, Max: 90, Default: 68, Help: "How steep the main faces are."},
		{Key: "joint_bearing", Label: "Joint bearing", Unit: "°", Max: 360, Default: 205,
			Help: "The direction in which they face."},
		{Key: "cross_dip", Label: "Cross dip", Unit: "°", Min: 60, Max: 90, Default: 74,
			Help: "How steep the joints are that cross them."},
		{Key: "crossing", Label: "Crossing", Unit: "°", Min: 60, Max: 120, Default: 105,
			Help: "How much further clockwise those face."},
		{Key: "length", Label: "Block length", Unit: "× size", Min: 0.25, Max: 8,
			Default: 1.4, Log: true, Help: "How far apart they are: long blocks give unbroken ledges."},
	}, runout.Params(33)),
	Resolve: func(values param.Values, grid *terrain.Grid, _ int) {
		const blocksAcross = 80
		values.Suggest("size", grid.Side()/blocksAcross)
		runout.Resolve(values, grid)
	},
	Coarsen: runout.NoteLevel,
	Cost: func(values param.Values, grid *terrain.Grid) float64 {
		const breakCost = 25
		breaks := float64(len(blockSizes(values, grid)))
		return (float64(breaks*breakCost) + float64(runout.UsualPasses(values, grid)*runout.PassCost)) * float64(grid.Len())
	},
	Begin: func(in process.Inputs, from process.Saved) process.Turn {
		return runout.Begin(in.Terrain, &source{terrain: in.Terrain, seed: in.Seed}, from)
	},
}

const (
	// leastCells is the size of the smallest block that a grid can show.
	leastCells = 5
	// smoothingPasses end the bevelling. More would round the corners of blocks.
	smoothingPasses = 2
)

// blockSize is one of the sizes, and the number of times that the largest has been halved for it.
type blockSize struct {
	metres   float64
	halvings int32
	// isBroken says that a coarser level has had these blocks. Their scars are then only made sharp again, or each level
	// would take another layer.
	isBroken bool
}

// blockSizes lists those that the grid can show, from the largest down.
func blockSizes(values param.Values, grid *terrain.Grid) (sizes []blockSize) {
	least := leastCells * grid.CellSize
	metres, n := values["size"], int32(0)
	level, isLevel := runout.Level(values)
	for ; metres < least && !isLevel; n-- { // no finer level will show them
		metres *= 2
	}
	for ; metres >= least; metres, n = metres/2, n+1 {
		if metres < grid.Side() {
			sizes = append(sizes, blockSize{metres, n, level > 0 && metres >= 2*least})
		}
	}
	return sizes
}

// source breaks each size in a step, and then bevels the walls.
type source struct {
	terrain *terrain.Terrain
	seed    uint32
	values  param.Values
	sizes   []blockSize
	steps   int
}

func (s *source) Tune(values param.Values) (steps int) {
	s.values, s.sizes = values, blockSizes(values, &s.terrain.Grid)
	tallest := slices.IndexFunc(s.sizes, func(size blockSize) bool { return !size.isBroken })
	s.steps = len(s.sizes)
	if tallest >= 0 {
		const spare = 2 // as a pass takes off less than all the excess
		wall := s.sizes[tallest].metres * values["thickness"] / s.terrain.CellSize
		s.steps += int(math.Ceil(spare*wall/wallSlope(values))) + smoothingPasses
	}
	return s.steps
}

func (s *source) Break(f *runout.Flow, step int) (planned bool) {
	const rockKey = 0xb10c
	g := s.terrain
	if step >= len(s.sizes) {
		steepest := float32(wallSlope(s.values) * g.CellSize / g.Quantum)
		perSoil := float32(g.Quantum / (soilCover * s.sizes[0].metres))
		terrain.Run(g, bevelKernel, &bevelling{f, steepest, perSoil, step >= s.steps-smoothingPasses}, g.Live())
		return false
	}
	size := s.sizes[step]
	b := newBreaking(f, &g.Grid, s.values, size, portable.Key(s.seed, rockKey, uint32(size.halvings)))
	terrain.Run(g, findCutKernel, b, g.Live())
	terrain.WrapScratch(g, f.Spare())
	terrain.Run(g, takeCutKernel, b, g.Live())
	return false
}
