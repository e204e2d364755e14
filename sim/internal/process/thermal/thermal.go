// Package thermal lets ground that is steeper than the talus angle slump.
//
// In each pass, every face between two cells moves
//
//	0.2·rate·Δh·max(0, 1 - T/|G|),   T = tan(angle)
//
// from the higher cell to the lower. G is the full gradient at the face: Δh across it, and along it
// the mean of the two cells' central differences. Testing each neighbour alone would leave faceted pyramids.
// Four faces move at most 0.8 of a difference, so a pass makes no new highest or lowest point.
package thermal

import (
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// Process is the thermal process.
var Process = process.Process{
	Name:  "thermal",
	Label: "Thermal",
	Help:  "Cliffs and sharp ridges crumble into scree slopes.",
	Params: []param.Param{
		{Key: "angle", Label: "Talus angle", Unit: "°", Min: 1, Max: 89, Default: 33,
			Help: "The steepest slope that stands: anything steeper slumps."},
		{Key: "rate", Label: "Rate", Unit: "per pass", Min: 0, Max: 1, Default: 0.5,
			Help: "How much of the loose rock slides in each pass."},
		{Key: "iterations", Label: "Passes", Min: 1, Max: 1e6, SliderMin: 1, SliderMax: 5000, Default: 100, Log: true, Whole: true,
			Help: "How long each turn lasts, unless every slope is stable sooner."},
	},
	Cost: func(values param.Values, grid *terrain.Grid) float64 {
		return values["iterations"] * float64(grid.Columns*grid.Rows)
	},
	Begin: begin,
}

// passer makes passes on one back end.
type passer interface {
	// pass may report late that nothing moves any more: further passes change nothing.
	pass(r *rules) (stable bool)
	close()
}

type turn struct {
	ground      *terrain.Terrain
	passer      passer
	rules       rules
	done, total int64
	made        int64 // passes that were not skipped
	stable      bool
}

// saved is the number of passes done.
type saved int64

func begin(setting process.Setting, from process.Saved) process.Turn {
	done, _ := from.(saved)
	t := &turn{ground: setting.Terrain, done: int64(done)}
	if t.ground.Device != nil {
		t.passer = newDevicePasser(t.ground)
	} else {
		t.passer = newCPUPasser(t.ground)
	}
	return t
}

func (t *turn) Tune(values param.Values, stop bool) {
	sin, cos := portable.SinCos(values["angle"])
	t.rules = rules{
		talus:   float32(sin / cos * t.ground.CellSize / t.ground.Quantum),
		rate:    float32(0.2 * values["rate"]),
		columns: int32(t.ground.Columns),
		rows:    int32(t.ground.Rows),
		stride:  int32(t.ground.Stride),
	}
	t.total, t.stable = int64(values["iterations"]), false
	if stop {
		t.total = t.done
	}
}

func (t *turn) Step() {
	t.done++
	if !t.stable {
		t.stable = t.passer.pass(&t.rules)
		t.ground.RefreshRim()
		t.made++
	}
}

func (t *turn) Share() float64 {
	if t.done >= t.total {
		return 1
	}
	return float64(t.done) / float64(t.total)
}

func (t *turn) Save() process.Saved { return saved(t.done) }
func (t *turn) Updates() int64      { return t.made * int64(t.ground.Columns*t.ground.Rows) }
func (t *turn) Close()              { t.passer.close() }

func (saved) Bytes() int       { return 0 }
func (saved) InTransit() int64 { return 0 }
