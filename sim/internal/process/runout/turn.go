package runout

import (
	"math"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// Bytes is what a turn needs for each cell.
	Bytes = 20
	// PassCost is roughly the nanoseconds of a pass on a cell.
	PassCost = 2
	// checkPasses is the passes between two looks at whether all has come to rest, each of which waits for a device.
	checkPasses = 16
	// usualRun is about how many passes it takes for all to come to rest, for each cell of the map's side.
	usualRun = 1
	// releaseShare of the passes let go of what was taken at once.
	releaseShare = 0.6
)

// Source is what breaks the ground in a turn's first steps.
type Source interface {
	// Tune returns the number of those steps.
	Tune(values param.Values) (steps int)
	// Break takes one. It calls Take on each live cell, or else Plan or Idle, and then says so.
	Break(f *Flow, step int) (planned bool)
}

type progress struct {
	breaks, passes int // the steps of the source, and those since
	isOver         bool
}

type turn struct {
	progress
	terrain *terrain.Terrain
	source  Source
	flow    Flow

	allBreaks, mostPasses int
	usualPasses           float64
	washesOff             bool
	steps                 int64
}

type saved struct {
	progress
	load, waiting []int32
}

// Begin starts or resumes a turn.
func Begin(g *terrain.Terrain, source Source, from process.Saved) process.Turn {
	s, resumed := from.(saved)
	t := &turn{progress: s.progress, terrain: g, source: source, flow: Flow{
		Load: terrain.NewScratch[int32](g), gains: terrain.NewScratch[int32](g),
		east: terrain.NewScratch[int32](g), south: terrain.NewScratch[int32](g), waiting: terrain.NewScratch[int32](g),
	}}
	if resumed {
		terrain.FillScratch(g, t.flow.Load, s.load)
		terrain.FillScratch(g, t.flow.waiting, s.waiting)
	}
	return t
}

func (t *turn) Tune(values param.Values, stop bool) {
	g := t.terrain
	t.flow.Rest = float32(process.Slope(values, "rest_angle") * g.CellSize / g.Quantum)
	t.allBreaks = max(t.source.Tune(values), t.breaks)
	t.usualPasses = UsualPasses(values, &g.Grid)
	// A load that runs for this long is caught where it cannot settle, and is exported too.
	t.mostPasses = 16 * max(g.Columns, g.Rows, 128)
	reach, isLimited := values["reach"]
	if t.washesOff = isLimited; isLimited {
		t.mostPasses = int(reach)
	}
	if stop {
		t.allBreaks, t.usualPasses = t.breaks, 1
	}
}

func (t *turn) Step() {
	g, f := t.terrain, &t.flow
	f.Ground, f.quantum = g.Ground(), float32(g.Quantum)
	f.debris = terrain.ArrayOf(g, g.Floats(field.Debris), *g.Buffers.Of(field.Debris))
	t.steps++
	switch {
	case t.breaks < t.allBreaks:
		if t.source.Break(f, t.breaks) {
			t.move()
		} else {
			terrain.Run(g, addGainKernel, f, g.Live())
			g.RefreshRim()
		}
		t.breaks++
		if t.breaks == t.allBreaks { // or rubble that fills a scar would count as neither wear nor deposit
			g.Account(false)
		} else if t.breaks%checkPasses == 0 {
			g.Record()
		}
	case t.passes >= t.mostPasses: // laid where it is, the load would make spikes
		terrain.RunLosing(g, exportLoadKernel, f, g.Live())
		t.isOver = true
	case t.passes%checkPasses == 0 && t.inTransit() == 0:
		t.isOver = true
	default:
		f.release = 0
		if left := math.Ceil(float64(releaseShare*t.usualPasses)) - float64(t.passes); left > 0 || t.passes%checkPasses == 0 {
			f.release = float32(1 / max(left, 1)) // a shorter reach may have been set since
		}
		terrain.Run(g, planCellKernel, f, g.Live())
		t.move()
		t.passes++
	}
}

// move carries out a pass that has been planned.
func (t *turn) move() {
	g, f := t.terrain, &t.flow
	terrain.WrapScratch(g, f.east, f.south)
	terrain.RunLosing(g, moveLoadKernel, f, g.Live())
	g.RefreshRim()
}

// inTransit waits for a device.
func (t *turn) inTransit() int64 {
	return int64(terrain.Run(t.terrain, sumLoadKernel, &t.flow, t.terrain.Live()))
}

// Share cannot know when the last load will settle, so without a reach it only comes near 1.
func (t *turn) Share() float64 {
	if t.isOver {
		return 1
	}
	passes := float64(t.passes)
	if !t.washesOff {
		passes = t.usualPasses * passes / (passes + t.usualPasses)
	}
	return (float64(t.breaks) + passes) / (float64(t.allBreaks) + max(t.usualPasses, passes+1))
}

func (t *turn) Save() process.Saved {
	g, f := t.terrain, &t.flow
	return saved{t.progress, terrain.CopyScratch(g, f.Load), terrain.CopyScratch(g, f.waiting)}
}

func (t *turn) Updates() int64 { return t.steps * int64(t.terrain.Columns*t.terrain.Rows) }

func (t *turn) Close() {
	f := &t.flow
	for _, scratch := range [...]*kernel.Array[int32]{&f.Load, &f.waiting, &f.gains, &f.east, &f.south} {
		terrain.FreeScratch(t.terrain, *scratch)
	}
}

func (s saved) Bytes() int       { return 4 * (len(s.load) + len(s.waiting)) }
func (s saved) InTransit() int64 { return terrain.Sum(s.load) + terrain.Sum(s.waiting) }
