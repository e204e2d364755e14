package glacier

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/cover"
	"github.com/gully/gully/sim/internal/terrain"
)

// lastStand is the share of the warming at which the ice has stood once more on its way back.
const lastStand = 0.85

type progress struct {
	carved int   // steps
	load   int64 // units that have been carved, and not yet laid down
	isOver bool
	passes int // on a fine level
}

type turn struct {
	process.Inputs
	progress
	values  param.Values
	carver  *carver // nil until the whole map is needed
	surface cover.Surface
	steps   int // of carving
	taken   int64
	stop    bool
}

func begin(in process.Inputs, from process.Saved) process.Turn {
	s, _ := from.(progress)
	t := &turn{Inputs: in, progress: s}
	t.surface.Top = terrain.NewScratch[int32](in.Terrain)
	return t
}

func (t *turn) isLocal() bool { return t.carved == 0 && isLocal(t.values, &t.Terrain.Grid) }

func (t *turn) Tune(values param.Values, stop bool) {
	t.values, t.stop = values, stop
	t.steps = max(carvingSteps(values, &t.Terrain.Grid), t.carved)
	if stop {
		t.steps = t.carved
	}
}

func (t *turn) Step() {
	g := t.Terrain
	t.taken++
	if t.values["ice"] == 1 { // which may have been switched on since the turn began
		g.Need(field.Ice)
	}
	switch {
	case t.stop && t.carved == 0, t.isLocal() && !g.Has(field.Ice):
		t.isOver = true
	case t.isLocal() && t.values["ice"] == 0:
		g.OnHost(func() { t.setIce(make([]float32, g.Len())) })
		t.isOver = true
	case t.isLocal() && t.passes < localPasses:
		t.smooth(0.1 * g.CellSize * process.Steepness(t.values))
		t.passes++
	case t.isLocal():
		t.surface.Bind(g, field.Ice)
		t.surface.Measure(g, false)
		c := newCracking(&t.surface, &g.Grid, t.Seed, t.values["width"], process.Steepness(t.values), t.values["crevasses"])
		terrain.Run(g, crackKernel, c, g.Live())
		t.isOver = true
	default:
		g.OnHost(t.stepWhole)
	}
}

// smooth takes a pass, in which bare ground that would gain fewer metres gets none.
func (t *turn) smooth(leastGain float64) {
	g := t.Terrain
	t.surface.Bind(g, field.Ice)
	t.surface.Measure(g, false)
	terrain.Run(g, smoothKernel, &smoothing{&t.surface, float32(leastGain)}, g.Live())
}

// stepWhole carves, or at the end lays the rubble and the ice.
func (t *turn) stepWhole() {
	g := t.Terrain
	if t.carver == nil {
		t.carver = newCarver(newIcefield(g), t.Seed)
	}
	c, giveUp := t.carver, t.GiveUp
	if c.values = t.values; giveUp == nil {
		giveUp = flow.Never
	}
	if !c.route(giveUp) {
		return
	}
	c.gather(t.values["snowline"])
	if t.carved < t.steps {
		t.load += c.carve(carvingDepth(t.values, &g.Grid) / float64(carvingSteps(t.values, &g.Grid)))
		t.carved++
		g.Account(false)
		return
	}
	if t.values["moraines"] > 0 && hasMoraines(t.values, &g.Grid) {
		g.Need(field.Debris)
		warming := t.values[cover.WarmingKey]
		t.load = c.layMoraines(t.load, t.values["snowline"]+float64(lastStand*warming), t.Seed, true)
		if warming > 0 {
			t.load = c.layMoraines(t.load, t.values["snowline"], t.Seed, false)
		}
	}
	if isSealed := !g.Leaks() && !g.HasCoast() && (g.Edges != terrain.Wrap || t.values["sinkhole"] == 0); isSealed {
		t.load = c.layTill(t.load)
	}
	g.Lost += t.load
	t.load, t.isOver = 0, true
	g.Account(true) // now, or the new ice would make way for the moraines
	c.route(flow.Never)
	if t.values["tarns"] == 1 && g.Water != nil {
		c.fillTarns()
	}
	if g.Has(field.Ice) {
		t.layIce()
	}
}

func (t *turn) layIce() {
	g, c := t.Terrain, t.carver
	depths := make([]float32, g.Len())
	if t.values["ice"] == 1 {
		c.gather(t.values["snowline"] + t.values[cover.WarmingKey])
		depths = c.depths()
	}
	t.setIce(depths)
	for range wholePasses {
		t.smooth(0.1 * g.CellSize)
	}
}

// setIce takes the metres for each cell of a terrain in main memory.
func (t *turn) setIce(depths []float32) {
	g := t.Terrain
	t.surface.Bind(g, field.Ice)
	for y := range g.Rows {
		for cell := g.Index(0, y); cell < g.Index(g.Columns, y); cell++ {
			t.surface.Set(cell, depths[cell])
		}
	}
}

func (t *turn) Share() float64 {
	switch {
	case t.isOver:
		return 1
	case t.isLocal():
		return float64(t.passes) / (localPasses + 1)
	}
	return float64(t.carved) / float64(t.steps+1)
}

func (t *turn) Save() process.Saved { return t.progress }
func (t *turn) Updates() int64      { return t.taken * int64(t.Terrain.Columns*t.Terrain.Rows) }
func (t *turn) Close()              { terrain.FreeScratch(t.Terrain, t.surface.Top) }

func (progress) Bytes() int         { return 0 }
func (p progress) InTransit() int64 { return p.load }
