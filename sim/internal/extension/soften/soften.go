// Package soften rounds the ground by linear diffusion. In each pass, every face between two cells moves
//
//	rate·Δh
//
// from the higher to the lower. The scheme is explicit, and makes no new peak or pit at a rate of up to 0.2.
package soften

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

var Process = process.Process{
	Name: "soften", Label: "Soften", Help: "Edges grow round.", Dry: true,
	Length: "passes", Trial: "passes=3", Bytes: 4,
	Params: []param.Param{
		{Key: "rate", Label: "Rate", Unit: "per pass", Max: 0.2, Default: 0.1, Help: "How much of a step moves."},
		{Key: "passes", Label: "Passes", Min: 1, Max: 1e6, Default: 20, Whole: true, Help: "How long a turn lasts."},
	},
	Cost: func(values param.Values, grid *terrain.Grid) float64 { return values["passes"] * float64(grid.Len()) },
	Begin: func(in process.Inputs, from process.Saved) process.Turn {
		done, _ := from.(passes)
		return &turn{terrain: in.Terrain, pass: pass{gains: terrain.NewScratch[int32](in.Terrain)}, done: done}
	},
}

// pass is what the kernels are given.
type pass struct {
	terrain.Ground
	gains kernel.Array[int32]
	rate  float32
}

// face is what moves from one cell to the next. It is rounded once, so one gains just what the other loses.
func (p *pass) face(a, b int) int32 {
	erodibility := portable.Least(p.MaskErodibility(a), p.MaskErodibility(b))
	moved := int32(float32(p.Heights.At[a]-p.Heights.At[b]) * p.rate * erodibility)
	if p.HasLock() {
		return p.Restrain(moved, a, b)
	}
	return moved
}

//gully:kernel
func findGain(p *pass, x, y int) {
	cell := p.Index(x, y)
	p.gains.At[cell] = p.face(cell-1, cell) - p.face(cell, cell+1) +
		p.face(cell-p.Stride, cell) - p.face(cell, cell+p.Stride)
}

// addGain returns what the land loses. In the sum, all cancels but what has reached the sea or an edge.
//
//gully:kernel
func addGain(p *pass, x, y int) kernel.Sum {
	cell := p.Index(x, y)
	if p.Heights.At[cell] <= p.Sea {
		return 0
	}
	gain := p.gains.At[cell]
	p.Heights.At[cell] += gain
	return kernel.Sum(-gain)
}

type turn struct {
	terrain            *terrain.Terrain
	pass               pass
	done, total, taken passes
}

func (t *turn) Step() {
	g := t.terrain
	t.pass.Ground = g.Ground()
	terrain.Run(g, findGainKernel, &t.pass, g.Live())
	terrain.RunLosing(g, addGainKernel, &t.pass, g.Live())
	g.RefreshRim()
	t.done++
	t.taken++
}

func (t *turn) Tune(values param.Values, stop bool) {
	t.pass.rate = float32(values["rate"])
	t.total = passes(values["passes"])
	if stop {
		t.total = t.done
	}
}

func (t *turn) Share() float64      { return process.Share(float64(t.done), float64(t.total)) }
func (t *turn) Save() process.Saved { return t.done }
func (t *turn) Updates() int64      { return int64(t.taken) * int64(t.terrain.Columns*t.terrain.Rows) }
func (t *turn) Close()              { terrain.FreeScratch(t.terrain, t.pass.gains) }

// passes is all that a checkpoint needs of a turn.
type passes int

func (passes) Bytes() int       { return 0 }
func (passes) InTransit() int64 { return 0 }
