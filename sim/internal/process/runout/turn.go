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
	checkPasses = 32
	// recordPasses is those between two records of the bedrock.
	recordPasses = 16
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

// Cover is a source whose load is no part of the ground, and runs over a surface of its own. Its Break fills
// Flow.Waiting.
type Cover interface {
	Source
	// Bind points a flow's Heights and Layer at that surface.
	Bind(f *Flow)
	RefreshRim()
}

type progress struct {
	breaks, passes int // the steps of the source, and those since
	isOver         bool
}

type turn struct {
	progress
	terrain *terrain.Terrain
	source  Source
	cover   Cover // the source, if it is one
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
	return begin(g, source, from)
}

func begin(g *terrain.Terrain, source Source, from process.Saved) *turn {
	s, resumed := from.(saved)
	t := &turn{progress: s.progress, terrain: g, source: source, flow: Flow{
		Load: terrain.NewScratch[int32](g), gains: terrain.NewScratch[int32](g),
		east: terrain.NewScratch[int32](g), south: terrain.NewScratch[int32](g), Waiting: terrain.NewScratch[int32](g),
	}}
	if resumed {
		terrain.FillScratch(g, t.flow.Load, s.load)
		terrain.FillScratch(g, t.flow.Waiting, s.waiting)
	}
	return t
}

// BeginOn is Begin for a cover.
func BeginOn(g *terrain.Terrain, cover Cover, from process.Saved) process.Turn {
	t := begin(g, cover, from)
	t.cover = cover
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
	if t.cover != nil {
		t.cover.Bind(f)
	} else {
		f.Layer = g.Array(field.Debris)
	}
	t.steps++
	switch {
	case t.breaks < t.allBreaks && t.cover != nil:
		t.cover.Break(f, t.breaks)
		t.breaks++
	case t.passes >= t.mostPasses && t.cover != nil:
		t.isOver = true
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
		} else if t.breaks%recordPasses == 0 {
			g.Record()
		}
	case t.passes >= t.mostPasses: // laid where it is, the load would make spikes
		terrain.RunLosing(g, exportLoadKernel, f, g.Live())
		t.isOver = true
	case t.allBreaks == 0, t.mayRest() && t.inTransit() == 0:
		t.isOver = true
	default:
		f.release = 0
		if left := t.passesToRelease(); left > 0 || t.passes%checkPasses == 0 {
			f.release = float32(1 / max(left, 1)) // a shorter reach may have been set since
		}
		terrain.Run(g, planCellKernel, f, g.Live())
		t.move()
		t.passes++
	}
}

// passesToRelease is how many more let go of what is waiting.
func (t *turn) passesToRelease() float64 {
	return math.Ceil(float64(releaseShare*t.usualPasses)) - float64(t.passes)
}

// mayRest reports whether it is time to look. The first look spares a long run if nothing has broken.
func (t *turn) mayRest() bool {
	return t.passes == 0 && t.mostPasses > checkPasses || t.passes%checkPasses == 0 && t.passesToRelease() <= 0
}

// move carries out a pass that has been planned.
func (t *turn) move() {
	g, f := t.terrain, &t.flow
	terrain.WrapScratch(g, f.east, f.south)
	if t.cover != nil {
		terrain.RunUncounted(g, moveLoadKernel, f, g.Live())
		t.cover.RefreshRim()
		return
	}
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
	return saved{t.progress, terrain.CopyScratch(g, f.Load), terrain.CopyScratch(g, f.Waiting)}
}

func (t *turn) Updates() int64 { return t.steps * int64(t.terrain.Columns*t.terrain.Rows) }

func (t *turn) Close() {
	f := &t.flow
	for _, scratch := range [...]*kernel.Array[int32]{&f.Load, &f.Waiting, &f.gains, &f.east, &f.south} {
		terrain.FreeScratch(t.terrain, *scratch)
	}
}

func (s saved) Bytes() int       { return 4 * (len(s.load) + len(s.waiting)) }
func (s saved) InTransit() int64 { return terrain.Sum(s.load) + terrain.Sum(s.waiting) }
