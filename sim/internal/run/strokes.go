package run

import (
	"maps"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/paint"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/stroke"
	"github.com/gully/gully/sim/internal/terrain"
)

// pending is the work that strokes leave for finishStrokes, as it takes a pass over the whole map.
type pending struct {
	any   bool
	masks bool      // whether the terrain's are out of date
	shape []float32 // that the anchor last saw; nil if the heights are the same
}

// paintStroke carries out the stroke of the latest edit.
func (r *Run) paintStroke(s *stroke.Stroke) {
	m, marks := &r.Moment, &r.state.marks
	isBase := m.At == schedule.Start
	if isBase {
		marks.Base++
	}
	if s.Tool == stroke.NamedMask && !r.origin().LaysMask(s.Name) {
		r.paintStageMask(s)
		return
	}
	if !isBase {
		marks.PaintedAt = m.At.Level + 1
	}
	r.suspendTurn()
	r.dropLimits()
	switch {
	case s.Tool == stroke.Spring:
		marks.Springs = paint.PlaceSprings(r.origin().Ground, marks.Springs, s)
	case isBase: // Painter.PaintPending puts it on the uneroded ground, when that is next needed
	case !s.MovesGround():
		r.state.pending.masks = true
	default:
		r.paintHeights(s)
		if marks.FinishedAt == 0 && m.Schedule.EndsPass(m.At) {
			marks.FinishedAt = m.At.Level + 1
		}
	}
	if marks.Roads.Find(r.origin().Ground, m.MadeEdits(), len(marks.Strokes)) && !isBase {
		r.gradeRoads(len(marks.Strokes))
	}
	marks.Strokes = append(marks.Strokes, s)
	r.state.pending.any = true
}

// paintStageMask carries out a stroke on a named mask that only stages use, if anything does.
// Unless it is in force, the run goes on to the very bits that it would have had without the stroke.
func (r *Run) paintStageMask(s *stroke.Stroke) {
	r.state.marks.Strokes = append(r.state.marks.Strokes, s)
	if mask.NeedsOf(r.origin(), slices.Collect(maps.Keys(r.state.limits))...).Has(s.Name) {
		r.suspendTurn()
		r.dropLimits()
	}
}

// paintHeights puts each dab on the terrain.
func (r *Run) paintHeights(s *stroke.Stroke) {
	conditions := r.painter().Conditions()
	eroding := s.Tool == stroke.Erode
	if eroding {
		r.updateMasks()
		if r.terrain.HasLock() {
			conditions.Lock = terrain.Locks{State: &r.terrain.State}
		}
	}
	canvas := r.painter().Canvas(r.state.present.Map)
	editor := r.openEditor(eroding)
	for d := range s.BrushDabs {
		patch := s.Touch(canvas, editor, d, conditions)
		if len(patch.Values) == 0 {
			continue
		}
		// Erosion stays within the heights that there are, but for a little that fits anyway.
		if span := (grid.Map{Values: patch.Values}).Range(); !eroding && !r.terrain.Holds(span.Low, span.High) {
			editor.Close()
			r.widen(span)
			editor = r.openEditor(eroding)
			patch = s.Touch(canvas, editor, d, conditions)
		}
		canvas.Write(editor, patch)
	}
	editor.Close()
	if !eroding {
		r.noteSculpting()
	}
}

// gradeRoads does the roadworks of the stroke with that number on the terrain.
func (r *Run) gradeRoads(number int) {
	roads := &r.state.marks.Roads
	if span := roads.Span(number); !r.terrain.Holds(span.Low, span.High) {
		r.widen(span)
	}
	editor := r.openEditor(false)
	roads.Lay(number, editor, r.painter().Canvas(r.state.present.Map).Grade)
	editor.Close()
	r.noteSculpting()
}

// widen makes the steps of the heights coarser, so that they reach over a range.
func (r *Run) widen(span grid.Range) {
	r.noteSculpting()
	r.finishStrokes()
	r.restartTurn()
	r.dropLimits()
	r.terrain.Widen(span.Low, span.High)
}

func (r *Run) openEditor(eroding bool) *terrain.Editor {
	r.state.lakes.lift(r.terrain)
	editor := r.terrain.Edit(eroding)
	r.beforeReshaping()
	if r.state.anchor != nil && r.state.pending.shape == nil {
		r.state.pending.shape = r.state.anchor.Shape(r.terrain)
	}
	return editor
}

// noteSculpting also marks the masks as stale if they follow the heights: by a rule, or as the sea takes no lock.
func (r *Run) noteSculpting() {
	r.state.marks.Sculpted = true
	r.state.pending.any = true
	if r.origin().HasMaskRules() || r.terrain.HasLock() && r.origin().Ground.HasSea() {
		r.state.pending.masks = true
	}
}

// finishStrokes does what is pending. It comes before each step.
func (r *Run) finishStrokes() {
	p := &r.state.pending
	if !p.any {
		return
	}
	p.any = false
	if r.Moment.At == schedule.Start {
		r.terrain.Close()
		r.startTerrain()
		return
	}
	if p.shape != nil {
		r.state.anchor.Move(r.terrain, p.shape)
		p.shape = nil
	}
	r.afterReshaping()
	if r.state.marks.Sculpted {
		r.followRelief()
	}
	r.updateMasks()
}

// followRelief lets the processes know of a new mountain. A pyramid's angles suit the first relief,
// and those for a plain would melt it. They follow only where that relief is outgrown.
func (r *Run) followRelief() {
	const outgrown = 2
	relief := r.terrain.Relief()
	r.state.relief = max(r.state.relief, relief)
	limit := outgrown * r.origin().Relief
	if relief <= limit {
		return
	}
	if span := r.paintedPresent().Range(); span.High-span.Low > limit {
		r.Moment.SetRelief(span.High - span.Low)
	}
}

// updateMasks gives the terrain the masks as they have been painted.
func (r *Run) updateMasks() {
	if !r.state.pending.masks {
		return
	}
	r.state.pending.masks = false
	r.suspendTurn()
	r.terrain.MoveTo(nil)
	r.painter().Remask(r.terrain, &r.masks.present, &r.state.present)
}
