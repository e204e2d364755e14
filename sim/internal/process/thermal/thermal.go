// Package thermal lets ground that is steeper than the talus angle slump.
//
// In each pass, every face between two cells moves
//
//	0.2·rate·Δh·max(0, 1 - T/|G|),   T = tan(angle)
//
// from the higher cell to the lower. G is the full gradient at the face, as package slide forms it. The scheme is
// explicit, and stable at any rate up to 1. Material moves one cell a pass, so a tall cliff needs many.
package thermal

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/slide"
	"github.com/gully/gully/sim/internal/terrain"
)

var Process = process.Process{
	Name:        "thermal",
	Label:       "Thermal",
	Help:        "Cliffs and sharp ridges crumble into scree slopes.",
	Length:      "iterations",
	Trial:       "angle=15 iterations=8",
	DeviceBytes: slide.DeviceBytes,
	Dry:         true,
	Params: []param.Param{
		{Key: "angle", Label: "Talus angle", Unit: "°", Min: 1, Max: 89, Default: 33,
			Help: "The steepest slope that stands: anything steeper slumps."},
		{Key: "rate", Label: "Rate", Unit: "per pass", Min: 0, Max: 1, Default: 0.5,
			Help: "How much of the loose rock slides in each pass."},
		{Key: "iterations", Label: "Passes",
			Min: 1, Max: 1e6, SliderMin: 1, SliderMax: 5000, Default: 100, Log: true, Whole: true,
			Help: "How long each turn lasts, unless every slope is stable sooner."},
		{Key: "loose", Label: "Sediment only", Switch: true, Max: 1,
			Help: "Whether rock stands at any angle: at a few degrees, sediment then spreads from each valley's mouth as an alluvial fan."},
		{Key: "easing", Label: "Coarse easing", Min: 0, Max: 0.9,
			Help: "From coarse to fine, the share by which the angle is gentler on the first level: a slope at the full angle has no room for gullies."},
	},
	Coarsen: func(values param.Values, level int) {
		const fading = 0.6 // from each level to the next
		values["angle"] *= 1 - float64(values["easing"]*portable.Pow(fading, float64(level)))
	},
	Cost: func(values param.Values, grid *terrain.Grid) float64 {
		return values["iterations"] * slide.Cost(grid)
	},
	Begin: begin,
}

type turn struct {
	terrain     *terrain.Terrain
	solver      *slide.Solver
	law         slide.Law
	done, total int64
	passes      int64 // passes that were not skipped
	stable      bool
	recorded    bool // whether the bedrock has been recorded since the last pass
}

// saved is the number of passes done.
type saved int64

func begin(in process.Inputs, from process.Saved) process.Turn {
	done, _ := from.(saved)
	return &turn{terrain: in.Terrain, solver: slide.New(in.Terrain), done: int64(done)}
}

func (t *turn) Tune(values param.Values, stop bool) {
	t.law = slide.Talus(&t.terrain.Grid, slide.MaxRate*values["rate"], process.Slope(values, "angle"))
	if values["loose"] == 1 {
		t.law = t.law.Loose()
	}
	t.total = int64(values["iterations"])
	t.stable = false
	if stop {
		t.total = t.done
	}
}

func (t *turn) Step() {
	t.done++
	if !t.stable {
		t.stable = t.solver.Pass(t.law, 0)
		t.recorded = false
		t.passes++
	}
	if !t.recorded && t.done%slide.RecordPasses == 0 {
		t.terrain.Record()
		t.recorded = true
	}
}

func (t *turn) Share() float64      { return process.Share(float64(t.done), float64(t.total)) }
func (t *turn) Save() process.Saved { return saved(t.done) }
func (t *turn) Updates() int64      { return t.passes * int64(t.terrain.Columns*t.terrain.Rows) }
func (t *turn) Close()              { t.solver.Close() }

func (saved) Bytes() int       { return 0 }
func (saved) InTransit() int64 { return 0 }
