package hillslope

import (
	"math"

	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/slide"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// Talus nears its angle ever more slowly, so the safety net is content with this much of the critical slope.
	nearEnough = 1.01
	// It looks again after each talusBatch passes. Between steps it makes no more than the creep did.
	talusBatch = 32
	// talusShare is the part of a turn's progress that is kept for the last of them.
	talusShare = 0.25
)

// schedule is how far a turn has come.
type schedule struct {
	settings
	elapsed  float64 // years before the present step
	owed     float64 // metres of uplift that were less than a unit
	passes   int64
	steepest float64 // m/m, at the end of the last step; 0 if it is not known
	lowest   float64 // the lowest cap that the budget has forced, or 1

	// The present step has not been planned while count is 0.
	span, paid           float64 // its years, and its cap
	count, done, slumped float64 // its sub-steps, and its passes of talus so far
	last                 bool
}

type turn struct {
	schedule
	ground *terrain.Terrain
	slider *slide.Slider
	first  int64 // the passes before Begin
}

func begin(setting process.Setting, from process.Saved) process.Turn {
	s, resumed := from.(schedule)
	if !resumed {
		s.lowest = 1
	}
	return &turn{schedule: s, ground: setting.Terrain, slider: slide.New(setting.Terrain), first: s.passes}
}

func (t *turn) Tune(values param.Values, stop bool) {
	wanted := newSettings(values)
	if wanted == t.settings && !stop {
		return
	}
	if t.count > 0 {
		t.elapsed, t.count, t.steepest = t.elapsed+t.span*t.done/t.count, 0, 0
	}
	if t.settings = wanted; stop {
		t.years = t.elapsed
	}
}

func (t *turn) Step() {
	if t.count == 0 {
		t.plan()
	}
	if t.done < t.count {
		t.creep()
		t.done++
	} else {
		t.slider.Pass(slide.Talus(&t.ground.Grid, slide.MaxRate, t.critical), 0)
		t.slumped++
	}
	if t.passes++; t.passes%slide.RecordPasses == 0 {
		t.ground.Record()
	}
	if t.done == t.count && (math.Mod(t.slumped, talusBatch) == 0 || t.slumped == t.allowance()) {
		t.review()
	}
}

func (t *turn) plan() {
	steps := process.Steps(t.years-t.elapsed, t.step)
	t.span, t.last, t.done, t.slumped = (t.years-t.elapsed)/steps, steps == 1, 0, 0
	var u float64
	if t.critical > 0 {
		if t.steepest == 0 {
			t.steepest = t.slider.Steepest()
		}
		u = t.steepest / t.critical
	}
	t.count, t.paid = t.subSteps(t.courant(&t.ground.Grid, t.span), u)
	if t.count >= t.budget && t.paid < min(u, t.limit) {
		t.lowest = min(t.lowest, t.paid)
	}
}

func (t *turn) creep() {
	g, years := t.ground, t.span/t.count
	if t.owed += float64(t.uplift * years); !g.HasRoom(t.owed) {
		t.slider.Close()
		g.MakeRoom(t.owed)
		t.slider = slide.New(g)
	}
	t.slider.Pass(slide.Creep(&g.Grid, t.courant(&g.Grid, years), t.critical, t.paid), g.TakeUnits(&t.owed))
}

func (t *turn) allowance() float64 {
	if t.last {
		return t.talus
	}
	return t.count
}

// review ends the step, unless the safety net has more to do.
func (t *turn) review() {
	if t.steepest = 0; t.talus > 0 {
		if t.steepest = t.slider.Steepest(); t.steepest > nearEnough*t.critical && t.slumped < t.allowance() {
			return
		}
	}
	if t.elapsed, t.count = t.elapsed+t.span, 0; t.last {
		t.elapsed = t.years
	}
}

func (t *turn) Share() float64 {
	creeping := 1 - float64(talusShare*min(t.talus, 1))
	switch {
	case t.count == 0 && t.elapsed >= t.years:
		return 1
	case t.count == 0:
		return creeping * t.elapsed / t.years
	case t.last && t.done == t.count:
		return creeping + talusShare*t.slumped/t.talus
	}
	// Between steps, all the talus counts as one more sub-step.
	within := (t.done + t.slumped/t.count) / (t.count + 1)
	return creeping * (t.elapsed + float64(t.span*within)) / t.years
}

func (t *turn) Used() param.Values {
	if t.critical == 0 {
		return param.Values{}
	}
	return param.Values{"slope_cap": min(t.lowest, t.limit)}
}

func (t *turn) Save() process.Saved { return t.schedule }
func (t *turn) Updates() int64      { return (t.passes - t.first) * int64(t.ground.Columns*t.ground.Rows) }
func (t *turn) Close()              { t.slider.Close() }

func (schedule) Bytes() int       { return 0 }
func (schedule) InTransit() int64 { return 0 }
