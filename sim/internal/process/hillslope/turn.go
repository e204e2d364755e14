package hillslope

import (
	"math"

	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/slide"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// Talus nears its angle ever more slowly, so the safety net stops at nearEnough times the critical slope.
	nearEnough = 1.01
	// It checks the slope after each talusBatch passes. Between steps it makes no more passes than the creep did.
	talusBatch = 32
	// talusShare is the part of a turn's progress that is kept for the last of them.
	talusShare = 0.25
	// checkPasses is the fewest passes between searches for the steepest ground, each of which waits for a device.
	checkPasses = 32
)

type progress struct {
	settings
	elapsed   float64 // years before the present step
	owed      float64 // metres of uplift that were less than a unit
	passes    int64
	steepest  float64 // m/m, at the last check, plus the most that uplift can have added since
	nextCheck int64   // the passes at which that is out of date
	lowest    float64 // the lowest cap that the budget has forced, or 1

	// The present step has not been planned while count is 0.
	span, stepLimit        float64 // its years, and its cap
	count, done, talusDone float64 // its sub-steps, and its passes of talus so far
	last                   bool
}

type turn struct {
	progress
	// wanted takes effect at the next step, so that a value that is changed and changed back has no effect.
	wanted        settings
	terrain       *terrain.Terrain
	solver        *slide.Solver
	passesAtBegin int64 // the passes before Begin
}

func begin(in process.Inputs, from process.Saved) process.Turn {
	s, resumed := from.(progress)
	if !resumed {
		s.lowest = 1
	}
	return &turn{progress: s, terrain: in.Terrain, solver: slide.New(in.Terrain), passesAtBegin: s.passes}
}

func (t *turn) Tune(values param.Values, stop bool) {
	t.wanted = newSettings(values)
	if stop {
		t.wanted.years = 0
	}
}

// withSettings returns the progress under some settings. New ones end the present step where it is, but let the last
// talus finish.
func (s progress) withSettings(wanted settings) progress {
	finishing := s.last && s.done == s.count && wanted.years == s.years && wanted.talus > s.talusDone
	if wanted != s.settings && s.count > 0 && !finishing {
		s.elapsed += s.span * s.done / s.count
		s.count, s.nextCheck = 0, 0
	}
	s.settings = wanted
	return s
}

func (t *turn) Step() {
	t.progress = t.withSettings(t.wanted)
	if t.count == 0 {
		t.plan()
	}
	if t.done < t.count {
		t.creep()
		t.done++
	} else {
		t.solver.Pass(slide.Talus(&t.terrain.Grid, slide.MaxRate, t.critical), 0)
		t.talusDone++
	}
	t.passes++
	if t.passes%slide.RecordPasses == 0 {
		t.terrain.Record()
	}
	if t.done == t.count && (math.Mod(t.talusDone, talusBatch) == 0 || t.talusDone == t.talusLimit()) {
		t.maybeEndStep()
	}
}

func (t *turn) plan() {
	steps := process.Steps(t.years-t.elapsed, t.step)
	t.span = (t.years - t.elapsed) / steps
	t.last = steps == 1
	t.done, t.talusDone = 0, 0
	var u float64
	if t.critical > 0 {
		t.updateSteepest()
		u = t.steepest / t.critical
	}
	t.count, t.stepLimit = t.subSteps(t.courant(&t.terrain.Grid, t.span), u)
	if t.count >= t.budget && t.stepLimit < min(u, t.limit) {
		t.lowest = min(t.lowest, t.stepLimit)
	}
}

func (t *turn) updateSteepest() {
	if t.passes >= t.nextCheck {
		t.steepest = t.solver.Steepest()
		t.nextCheck = t.passes + checkPasses
	}
}

func (t *turn) creep() {
	g := t.terrain
	years := t.span / t.count
	t.steepest += t.uplift * years / g.CellSize
	t.owed += float64(t.uplift * years)
	if !g.HasRoom(t.owed) {
		t.solver.Close()
		g.MakeRoom(t.owed)
		t.solver = slide.New(g)
	}
	t.solver.Pass(slide.Creep(&g.Grid, t.courant(&g.Grid, years), t.critical, t.stepLimit), g.TakeUnits(&t.owed))
}

func (t *turn) talusLimit() float64 {
	if t.last {
		return t.talus
	}
	return t.count
}

// maybeEndStep ends the step, unless the safety net has more to do.
func (t *turn) maybeEndStep() {
	if t.talus > 0 && t.talusDone < t.talusLimit() {
		if t.last {
			t.nextCheck = 0
		}
		t.updateSteepest()
		if t.steepest > nearEnough*t.critical {
			return
		}
	}
	t.elapsed += t.span
	t.count = 0
	if t.last {
		t.elapsed = t.years
	}
}

func (t *turn) Share() float64 { return t.withSettings(t.wanted).share() }

func (s progress) share() float64 {
	creeping := 1 - float64(talusShare*min(s.talus, 1))
	switch {
	case s.count == 0 && s.elapsed >= s.years:
		return 1
	case s.count == 0:
		return creeping * s.elapsed / s.years
	case s.last && s.done == s.count:
		return creeping + talusShare*s.talusDone/s.talus
	}
	// Between steps, all the talus counts as one more sub-step.
	within := (s.done + s.talusDone/s.count) / (s.count + 1)
	return creeping * (s.elapsed + float64(s.span*within)) / s.years
}

func (t *turn) Used() param.Values {
	if t.critical == 0 {
		return param.Values{}
	}
	return param.Values{"slope_cap": min(t.lowest, t.limit)}
}

func (t *turn) Save() process.Saved { return t.progress }
func (t *turn) Updates() int64 {
	return (t.passes - t.passesAtBegin) * int64(t.terrain.Columns*t.terrain.Rows)
}
func (t *turn) Close() { t.solver.Close() }

func (progress) Bytes() int       { return 0 }
func (progress) InTransit() int64 { return 0 }
