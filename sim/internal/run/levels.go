package run

import (
	"runtime/debug"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/paint"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/stroke"
	"github.com/gully/gully/sim/internal/terrain"
)

// enterLevel refines the terrain to the next level, unless that is given up.
func (r *Run) enterLevel(next schedule.Position) {
	was := r.Moment.At
	preview := r.previewBeforeRefining()
	r.Moment.At = next
	r.timed(r.refine)
	if r.cancel.givenUp {
		r.Moment.At = was
	} else {
		r.state.preview = preview
	}
	r.collectGarbage()
}

// refine carries the terrain to the level whose start the position is.
func (r *Run) refine() {
	s := &r.state
	painter := r.painter()
	paintsLock := func(s *stroke.Stroke) bool { return s.Mask() == mask.Lock }
	if r.origin().MaskSources()[mask.Lock].IsOn() || slices.ContainsFunc(s.marks.Strokes, paintsLock) {
		r.terrain.MoveTo(nil)
	}
	// Lifting the lakes and routing the rivers again leave a trace, so a step that does either is seen through.
	if r.wasReshaped(r.Moment.At.Level-1) || s.lakes.needLifting(r.terrain) {
		r.cancel = cancellation{}
	}
	r.dropLimits()
	s.lakes.lift(r.terrain)
	survey := r.surveyBeforeRefining()
	r.removeFinish()
	tones := s.tones.after(r.terrain)
	lakes := r.findLakes()
	coarse := painter.PaintPending(&s.present)
	fine := r.unerodedLevel()
	step := r.pyramidStep(fine.Map)
	step.Crisp = painter.Crispness(coarse)
	step.Levelled = painter.Levelled(coarse)
	step.Roughness = r.roughness()
	step.UsualSlope = r.usualSlope()
	step.Detail = r.sourceDetail()
	step.HeightsOnly = r.mayDropLayers()
	step.GiveUp = r.cancel.isAsked
	returnMemory(fine.Map)
	next := step.Refine(r.terrain)
	if r.cancel.giveUp() {
		next.Close()
		return
	}

	kept := painter.RefineLock(step, r.terrain)
	ratio := coarse.CellSize / fine.Map.CellSize
	edited := fine.Added - float64(ratio*ratio*s.present.Added)
	next.Lakes = lakes
	next.ReleaseCoarser(coarse)
	s.tones = tones
	s.survey = survey
	s.present = fine
	r.masks.present = paint.Masks{}
	returnMemory(fine.Map)
	r.terrain = next.Complete(edited, func(state *terrain.State) { painter.LayMasks(state, fine.Map, kept) })
	r.beginLevel()
}

// unerodedLevel returns the painted ground of the level whose start the position is.
func (r *Run) unerodedLevel() paint.Uneroded {
	var ground *paint.Uneroded
	if at := r.Moment.At; r.Moment.Schedule.IsLast(at) {
		ground = r.lastGround()
	} else {
		ground = &paint.Uneroded{Map: r.samples.level(r.origin(), at.Level, r.pool())}
	}
	r.painter().PaintPending(ground)
	return *ground
}

// pyramidStep describes the way from the present uneroded ground to a finer one.
func (r *Run) pyramidStep(fine grid.Map) *pyramid.Step {
	const pyramidKey = 0x1adde7 // sets its random numbers apart from others of the same seed
	g := r.origin().Ground
	level := r.Moment.At.Level
	return &pyramid.Step{
		Values: r.Moment.Recipe.Scales().Values, Level: level, Key: portable.Key(g.Seed(), pyramidKey, uint32(level)),
		Coarse: r.state.present.Map, Fine: fine, Edges: g.Edges(), Sea: g.Sea(),
		Seed: g.Seed(), Pool: r.pool(), Sculpted: r.state.marks.Sculpted,
	}
}

// beginLevel notes the shapes that a level is to be held to.
func (r *Run) beginLevel() {
	r.beginBackdrop()
	r.beginLandforms()
	r.beginWaterways()
	if scales := r.origin().Scales; scales["enabled"] == 1 {
		r.state.anchor = pyramid.NewAnchor(r.terrain, scales, r.Moment.At.Level)
	}
}

// endRound comes between the rounds of a group, and between stages.
func (r *Run) endRound(next schedule.Position) {
	r.followBackdrop()
	r.holdLandforms(false) // first, or the large shape would spread what they have lost over the map
	r.holdShape(next)
	r.guideWaterways(false)
}

// endPass comes after the last turn of a pass, but before the filters that trail it.
func (r *Run) endPass() {
	r.dropLimits()
	r.followBackdrop()
	r.holdLandforms(true)
	r.guideWaterways(true)
	if r.Moment.Schedule.DrainsAt(r.Moment.At) {
		r.drainRivers()
	}
}

// holdShape draws the terrain back to its anchor, as far as the region of the latest round asks.
func (r *Run) holdShape(next schedule.Position) {
	if r.state.anchor == nil {
		return
	}
	if r.block().MakesLargeForms() {
		r.state.anchor.Record(r.terrain)
		return
	}
	key := "hold"
	if r.Moment.At.Level == 0 {
		key = "keep"
	}
	if share := r.Moment.Recipe.ScalesIn(r.block().Region)[key]; share > 0 && r.regionGoesOn(next) {
		r.state.lakes.lift(r.terrain)
		r.state.anchor.Hold(r.terrain, share)
	} else if r.Moment.Recipe.Regions() != nil { // or another region's rounds would undo this one's work
		r.state.anchor.Record(r.terrain)
	}
}

// returnMemory gives what is free back to the system on the way to a large level,
// whose arrays would not fit the gaps of the smaller one's.
func returnMemory(level grid.Map) {
	const large = 1 << 22
	if len(level.Values) > large {
		debug.FreeOSMemory()
	}
}
