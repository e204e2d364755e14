package snow

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/cover"
	"github.com/gully/gully/sim/internal/process/runout"
	"github.com/gully/gully/sim/internal/terrain"
)

// turn lets the snow fall, with or without avalanches, and then settle.
type turn struct {
	progress
	terrain    *terrain.Terrain
	surface    cover.Surface
	avalanches process.Turn // nil unless they are running
	values     param.Values
	passes     int
	rate       float64
	isStopped  bool
	steps      int64
}

type progress struct {
	hasFallen bool // and has come to rest
	settled   int  // passes
}

type saved struct {
	progress
	avalanches process.Saved
	top        []int32 // which they run over
}

func begin(in process.Inputs, from process.Saved) process.Turn {
	s, _ := from.(saved)
	t := &turn{progress: s.progress, terrain: in.Terrain}
	t.surface.Top = terrain.NewScratch[int32](in.Terrain)
	if s.avalanches != nil {
		terrain.FillScratch(in.Terrain, t.surface.Top, s.top)
		t.avalanches = runout.BeginOn(in.Terrain, (*slope)(t), s.avalanches)
	}
	return t
}

func (t *turn) Tune(values param.Values, stop bool) {
	t.values, t.isStopped = values, stop
	t.passes, t.rate = settlingPasses(values, &t.terrain.Grid)
	if t.avalanches != nil {
		t.avalanches.Tune(values, stop)
	}
}

func (t *turn) Step() {
	g, s := t.terrain, &t.surface
	s.Bind(g, field.Snow)
	t.steps++
	switch {
	case t.isStopped:
	case t.hasFallen:
		s.Measure(g, false)
		perTwoCells := float32(g.Quantum / g.CellSize / 2)
		terrain.Run(g, settleKernel, &settling{s, float32(t.rate), float32(deepestDrift * t.values["depth"]), perTwoCells}, g.Live())
		t.settled++
	case t.avalanches == nil && !hasAvalanches(t.values):
		s.Measure(g, true)
		terrain.Run(g, fallKernel, newFalling(s, &g.Grid, t.values), g.Live())
		t.hasFallen = true
	default:
		t.slide()
	}
}

// slide takes a step of the avalanches, of which the first is the snowfall.
func (t *turn) slide() {
	if t.avalanches == nil {
		t.avalanches = runout.BeginOn(t.terrain, (*slope)(t), nil)
		t.avalanches.Tune(t.values, false)
	}
	t.avalanches.Step()
	if t.avalanches.Share() == 1 {
		terrain.Run(t.terrain, thawKernel, newFalling(&t.surface, &t.terrain.Grid, t.values), t.terrain.Live())
		t.avalanches.Close()
		t.avalanches, t.hasFallen = nil, true
	}
}

func (t *turn) Share() float64 {
	fallSteps := 1 + runout.UsualPasses(t.values, &t.terrain.Grid)
	switch {
	case t.isStopped:
		return 1
	case t.hasFallen:
		return process.Share(fallSteps+float64(t.settled), fallSteps+float64(t.passes))
	case t.avalanches != nil:
		return t.avalanches.Share() * fallSteps / (fallSteps + float64(t.passes))
	}
	return 0
}

func (t *turn) Save() process.Saved {
	if t.avalanches == nil {
		return saved{progress: t.progress}
	}
	return saved{t.progress, t.avalanches.Save(), terrain.CopyScratch(t.terrain, t.surface.Top)}
}

func (t *turn) Updates() int64 { return t.steps * int64(t.terrain.Columns*t.terrain.Rows) }

func (t *turn) Close() {
	if t.avalanches != nil {
		t.avalanches.Close()
	}
	terrain.FreeScratch(t.terrain, t.surface.Top)
}

func (s saved) Bytes() int {
	if s.avalanches == nil {
		return 0
	}
	return s.avalanches.Bytes() + 4*len(s.top)
}

func (saved) InTransit() int64 { return 0 }

// slope is a turn as package runout sees it.
type slope turn

func (s *slope) Tune(param.Values) (steps int) { return 1 }

func (s *slope) Break(f *runout.Flow, _ int) (planned bool) {
	g := s.terrain
	falling := newFalling(&s.surface, &g.Grid, s.values)
	falling.excess = f.Waiting
	s.surface.Measure(g, true)
	terrain.Run(g, fallKernel, falling, g.Live())
	s.surface.Measure(g, false)
	return false
}

func (s *slope) Bind(f *runout.Flow) { f.Heights, f.Layer = s.surface.Top, s.surface.Depth }
func (s *slope) RefreshRim()         { terrain.FoldScratch(s.terrain, s.surface.Top) }
