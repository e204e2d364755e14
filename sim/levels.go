package sim

import (
	"runtime/debug"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/mask"
	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/terrain"
)

// keptCells is the largest level that is worth keeping for the next start.
const keptCells = 1 << 19

// sampled is the unpainted ground of the latest start, which the next often shares.
type sampled struct {
	origin *origin
	uneroded
	levels map[int]grid.Map // those between that are small
}

// sampledFor returns what is kept for an origin, which may be nothing.
func (e *Engine) sampledFor(o *origin) sampled {
	if e.sampled.origin == nil || !e.sampled.origin.hasGroundOf(o) {
		return sampled{}
	}
	return e.sampled
}

// sampleLevel returns the unpainted ground of the level that the position has arrived at, which must not be changed.
func (e *Engine) sampleLevel() grid.Map {
	kept := e.sampledFor(e.origin).levels
	m, found := kept[e.at.level]
	if !found {
		m = e.origin.sampleLevel(e.at.level, e.last, e.machine.Pool)
	}
	if kept != nil && len(m.Values) <= keptCells {
		kept[e.at.level] = m
	}
	return m
}

// begin goes to the start of a take, before any of its edits.
func (e *Engine) begin(t take) {
	if e.sampledFor(t.origin).origin == nil {
		e.sampled = sampled{t.origin, t.origin.sample(e.machine.Pool), map[int]grid.Map{}}
	}
	u := e.sampled.uneroded
	o, span := *t.origin, u.present.Range()
	o.relief, t.origin = span.High-span.Low, &o
	e.load(moment{take: t, recipe: o.recipe, at: beginning}, e.newState(&o, u.present, nil), tracked{uneroded: u})
	e.dropAnchor()
}

// newState is a terrain that is still its uneroded ground.
func (e *Engine) newState(o *origin, start grid.Map, strokes []*Stroke) *terrain.State {
	state := terrain.NewState(start.Width, start.Height, start.Values, start.CellSize, o.ground.edges(), o.ground.sea(), e.machine.Pool)
	o.layMasks(state, o.forMasks(start, e.machine.Pool), start.Values, strokes)
	return state
}

func (e *Engine) dropAnchor() {
	if e.origin.scales["enabled"] == 1 {
		e.anchor = pyramid.NewAnchor(e.ground, e.origin.scales, e.at.level)
	}
}

func (e *Engine) roughen() { e.stepTo(e.present).Roughen(e.ground) }

// hold comes between rounds.
func (e *Engine) hold() {
	if e.anchor == nil {
		return
	}
	key := "hold"
	if e.at.level == 0 {
		key = "keep"
	}
	share := e.recipe.sections[scalesSection].values[key]
	if share > 0 {
		e.liftLakes()
	}
	e.anchor.Hold(e.ground, share)
}

func (e *Engine) stepTo(fine grid.Map) *pyramid.Step {
	const pyramidKey = 0x1adde7 // sets its random numbers apart from others of the same seed
	g := e.origin.ground
	return &pyramid.Step{
		Values: e.recipe.sections[scalesSection].values, Key: portable.Key(uint32(g.values["seed"]), pyramidKey, uint32(e.at.level)),
		Level: e.at.level, Coarse: e.present, Fine: fine, Edges: g.edges(), Sea: g.sea(), Pool: e.machine.Pool, Sculpted: e.reshaped,
	}
}

// refine carries the terrain to the level that the position has arrived at, unless it gives up.
func (e *Engine) refine() {
	o, strokes := e.origin, e.strokes()
	if o.maskSources()[mask.Lock].IsOn() || slices.ContainsFunc(strokes, func(s *Stroke) bool { return s.mask() == mask.Lock }) {
		e.ground.MoveTo(nil)
	}
	// Lifting the lakes and routing the rivers again leave a trace, so a step that does either is seen through.
	if e.wasPainted() || e.ground.Water != nil && e.lakes.lifted == nil {
		e.attempt = attempt{}
	}
	e.liftLakes()
	tones, lakes := e.nextTones(), e.surveyDrainage()
	e.paintGround(&e.present, &e.presentCoat)
	fine, fineCoat := e.paintedLevel()
	step := e.stepTo(fine)
	step.Crisp, step.Levelled, step.GiveUp = e.crispness(strokes), e.levelled(strokes), e.attempt.isCancelled
	returnMemory(fine)
	next := step.Refine(e.ground)
	if e.giveUp() {
		next.Close()
		return
	}
	kept, ratio := e.carryLock(step, e.ground.Kept()), e.present.CellSize/fine.CellSize
	edited := fineCoat.added - float64(ratio*ratio*e.presentCoat.added)
	next.Lakes, e.tones = lakes, tones
	next.ReleaseCoarser(e.present)
	e.present, e.presentCoat, e.sheets.present = fine, fineCoat, sheets{}.present
	returnMemory(fine)
	e.ground = next.Complete(edited, func(state *terrain.State) { o.layMasks(state, o.forMasks(fine, e.machine.Pool), kept, strokes) })
	e.dropAnchor()
}

// returnMemory gives what is free back to the system on the way to a large level, whose arrays would not fit the gaps of the smaller one's.
func returnMemory(level grid.Map) {
	const large = 1 << 22
	if len(level.Values) > large {
		debug.FreeOSMemory()
	}
}

// enlarge takes a snapshot of a coarse level to the recipe's size.
func (e *Engine) enlarge(coarse *Snapshot) *Snapshot {
	step, heights := e.stepTo(e.last), e.last
	if e.at != beginning {
		step.Levelled = e.levelled(e.strokes())
		heights.Values = step.Enlarge(coarse.heights.Values)
	}
	s := newSnapshot(heights)
	for name, values := range coarse.layers {
		if name != waterLayer {
			s.layers[name] = step.Resample(values)
		}
	}
	// The sea is laid afresh, along the finer coast.
	if depths := e.landWater(); depths != nil {
		s.layers[waterLayer] = step.EnlargeWater(coarse.heights.Values, depths, heights.Values)
	} else if coarse.layers[waterLayer] != nil {
		s.layers[waterLayer] = make([]float32, len(heights.Values))
	}
	s.flood(e.origin.ground.sea())
	return s
}
