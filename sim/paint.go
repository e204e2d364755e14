package sim

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/brush"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// painting is what the strokes so far have left beside the terrain. They are counted in the order of the log.
// Its arrays are never changed in place.
type painting struct {
	stroked  int // strokes in all
	founding int // those before the first step, which are a part of the uneroded ground
	fresh    int // those before freshAt, which is where the latest was made
	freshAt  position
	reshaped bool // whether any has sculpted the terrain since the first step
	springs  []process.Spring
	roads    roads
	// finishedAt is the first level, counted from 1, that was sculpted after its end, as a finished preview is. It is 0 if there is none.
	finishedAt int

	// What settle has yet to do.
	unsettled, unmasked bool
	shape               []float32 // that the anchor last saw; nil if the heights are the same
}

// apply carries out a stroke that is in the log. What takes a pass over the whole map is left to settle.
func (e *Engine) apply(s *Stroke) {
	if e.freshAt != e.at {
		e.fresh, e.freshAt = e.stroked, e.at
	}
	if e.at == beginning {
		e.founding++
	}
	e.suspend()
	switch {
	case s.Tool == springTool:
		e.springs = e.origin.placeSprings(e.springs, s)
	case e.at == beginning:
	case s.mask() >= 0:
		e.unmasked = true
	default:
		e.reshape(s)
		if e.finishedAt == 0 && e.course.endsLap(e.at) {
			e.finishedAt = e.at.level + 1
		}
	}
	if e.findRoads() && e.at != beginning {
		e.gradeRoads()
	}
	e.stroked, e.unsettled = e.stroked+1, true
}

// reshape changes the live heights.
func (e *Engine) reshape(s *Stroke) {
	weather, eroding := e.origin.weather(), s.Tool == erodeTool
	if eroding {
		e.remask()
		if e.ground.HasLock() {
			weather.Lock = terrain.Locks{State: &e.ground.State}
		}
	}
	canvas, editor := e.origin.brushGrid(e.present, e.machine.Pool), e.edit(eroding)
	for d := range s.dabs {
		patch := s.touch(canvas, editor, d, weather)
		if len(patch.Values) == 0 {
			continue
		}
		// Erosion stays within the heights that there are, but for a little that fits anyway.
		if span := (grid.Map{Values: patch.Values}).Range(); !eroding && !e.ground.Holds(span.Low, span.High) {
			editor.Close()
			e.widen(span)
			editor = e.edit(eroding)
			patch = s.touch(canvas, editor, d, weather)
		}
		canvas.Write(editor, patch)
	}
	editor.Close()
	if !eroding {
		e.noteSculpting()
	}
}

// gradeRoads does the latest stroke's roadworks on the live heights.
func (e *Engine) gradeRoads() {
	grid, span := e.origin.brushGrid(e.present, e.machine.Pool), e.roads.span(e.stroked)
	if !e.ground.Holds(span.Low, span.High) {
		e.widen(span)
	}
	editor := e.edit(false)
	e.roads.lay(e.stroked, editor, grid.Grade)
	editor.Close()
	e.noteSculpting()
}

// widen makes the steps of the heights coarser, so that they reach over a range.
func (e *Engine) widen(span grid.Range) {
	e.noteSculpting()
	e.settle()
	e.restartTurn()
	e.ground.Widen(span.Low, span.High)
}

func (e *Engine) edit(eroding bool) *terrain.Editor {
	e.liftLakes()
	editor := e.ground.Edit(eroding)
	if e.anchor != nil && e.shape == nil {
		e.shape = e.anchor.Shape(e.ground)
	}
	return editor
}

// noteSculpting marks the masks as stale if they follow the heights: by a rule, or as the sea takes no lock.
func (e *Engine) noteSculpting() {
	e.reshaped, e.unsettled = true, true
	e.unmasked = e.unmasked || e.origin.hasMaskRules() || e.ground.HasLock() && e.origin.ground.hasSea()
}

// settle brings the terrain up to date with the strokes. It comes before each step.
func (e *Engine) settle() {
	if !e.unsettled {
		return
	}
	e.unsettled, e.frozen = false, nil
	if e.at == beginning {
		e.refound()
		return
	}
	if e.shape != nil {
		e.anchor.Move(e.ground, e.shape)
		e.shape = nil
	}
	if e.reshaped {
		e.followRelief()
	}
	e.remask()
}

// refound begins the run again, on the ground as it has been painted.
func (e *Engine) refound() {
	e.paintPresent()
	span := e.present.Range()
	e.setRelief(span.High - span.Low)
	e.ground.Close()
	e.ground = terrain.New(e.newState(e.origin, e.present, e.strokes()), e.machine)
	e.dropAnchor()
}

// followRelief lets the processes know of a mountain. The angles of a pyramid's stages, which
// suit the first relief, follow only where that is outgrown: those for a plain would melt it.
func (e *Engine) followRelief() {
	const outgrown = 2
	relief := e.ground.Relief()
	e.relief = max(e.relief, relief)
	if relief <= outgrown*e.origin.relief {
		return
	}
	e.paintPresent()
	if span := e.present.Range(); span.High-span.Low > outgrown*e.origin.relief {
		e.setRelief(span.High - span.Low)
	}
}

func (e *Engine) setRelief(metres float64) {
	o := *e.origin
	o.relief = metres
	e.origin, e.course = &o, newCourse(e.recipe, &o)
}

func (o *origin) weather() brush.Weather {
	return brush.Weather{Sea: o.ground.sea(), Seed: uint32(o.ground.values["seed"])}
}
