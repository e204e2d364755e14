// Package debris has steep ground shed material, which scours chutes on its way down and builds cones below them (after
// McDonald and Cordonnier 2026).
//
// In each pass, a cell whose slope S is above the critical one gives
//
//	(S - critical)·(shedding·dx + scour·max(0, load - yield))
//
// The excess counts up to 0.25, and a cell loses no more than a quarter of it in height. Package runout carries it on.
package debris

import (
	"slices"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/runout"
	"github.com/gully/gully/sim/internal/terrain"
)

var Process = process.Process{
	Name: "debris", Label: "Debris", Help: "Steep slopes shed rubble, which scours chutes and builds a cone below each.",
	Length: "passes", Trial: "angle=10 rest_angle=6 passes=4 reach=3", Dry: true,
	Bytes: runout.Bytes, Fields: runout.Fields,
	Params: slices.Concat([]param.Param{
		{Key: "angle", Label: "Critical angle", Unit: "°", Min: 1, Max: 89, Default: 30,
			Help: "Slopes that are steeper than this shed debris, and are scoured by it."},
		{Key: "shedding", Label: "Shedding", Unit: "per pass", Max: 0.25, SliderMin: 0.0005, SliderMax: 0.1, Log: true,
			Default: 0.01, Help: "How fast all steep ground crumbles."},
		{Key: "scour", Label: "Scour", Unit: "per pass", Max: 4, Default: 0.06,
			Help: "How hard a deep flow cuts its chute: at 0 a face wears evenly."},
		{Key: "yield", Label: "Yield depth", Unit: "cells", Max: 10, SliderMin: 0, SliderMax: 0.2, Default: 0.01,
			Help: "How deep a flow must be before it scours: more gives fewer chutes."},
		{Key: "passes", Label: "Passes", Min: 1, Max: 1e6, SliderMin: 1, SliderMax: 2000, Default: 200, Log: true, Whole: true,
			Help: "How long the slopes shed in each turn."},
	}, runout.Params(22)),
	Resolve: func(values param.Values, grid *terrain.Grid, _ int) { runout.Resolve(values, grid) },
	Coarsen: runout.NoteLevel,
	Cost: func(values param.Values, grid *terrain.Grid) float64 {
		return (values["passes"] + runout.UsualPasses(values, grid)) * runout.PassCost * float64(grid.Len())
	},
	Begin: func(in process.Inputs, from process.Saved) process.Turn {
		return runout.Begin(in.Terrain, &source{terrain: in.Terrain}, from)
	},
}

const (
	// mostTaken is the share of its excess slope that a cell may lose in a pass, which keeps the scheme stable.
	mostTaken = 0.25
	// mostExcess, in m/m, keeps a flow that falls over a cliff from sawing a slot.
	mostExcess = 0.25
)

type source struct {
	terrain *terrain.Terrain
	law     law
}

// law is in units of height, and slopes in those a cell.
type law struct {
	*runout.Flow
	critical, mostExcess, shedding, scour, yield float32
}

func (s *source) Tune(values param.Values) (steps int) {
	cell := s.terrain.CellSize / s.terrain.Quantum
	s.law = law{
		critical: float32(process.Slope(values, "angle") * cell), shedding: float32(values["shedding"]),
		mostExcess: float32(mostExcess * cell),
		scour:      float32(values["scour"] / cell), yield: float32(values["yield"] * cell),
	}
	return int(values["passes"])
}

func (s *source) Break(f *runout.Flow, _ int) (planned bool) {
	s.law.Flow = f
	terrain.Run(s.terrain, shedKernel, &s.law, s.terrain.Live())
	return true
}

//gully:kernel
func shed(l *law, x, y int) {
	cell := l.Index(x, y)
	load, falls := l.Load.At[cell], l.FallsAt(cell)
	slope := falls.Slope()
	// Debris that rests more steeply than the critical slope is not taken up again.
	excess := portable.Clamp(slope-portable.Greatest(l.critical, l.Rest), 0, l.mostExcess)
	l.Idle(cell)
	if kernel.Clustered(excess > 0 || load > 0) {
		share := l.shedding + float32(l.scour*portable.Greatest(float32(load)-l.yield, 0))
		l.Plan(cell, falls, l.Yield(cell, float32(excess*portable.Least(share, mostTaken)), slope))
	}
}
