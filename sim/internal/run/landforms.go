package run

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/layout/landform"
	"github.com/gully/gully/sim/internal/pyramid"
	"github.com/gully/gully/sim/internal/schedule"
)

// heldOften is the longer side of the finest later level whose landforms are held after every round. On finer ones a
// round changes little, and the end of the pass is enough.
const heldOften = 362

// heldWhole is that of the finest later level on which all of them are held. Finer ones cut only rills.
const heldWhole = 1448

// landforms is what holds them on the present level. Nothing in it is changed in place.
type landforms struct {
	grip *landform.Grip // nil if there are none
	// reshaped is what brushes and filters have done to the terrain and not to the uneroded ground, in metres.
	// The landforms are held to the sum of the two. Its Values are nil if there is nothing.
	reshaped grid.Map
	eroded   []float32 // the terrain less the uneroded ground, at beforeReshaping; nil outside that
}

func (l *landforms) bytes() int { return l.grip.Bytes() + 4*(len(l.reshaped.Values)+len(l.eroded)) }

// beginLandforms gives a new level the shape of the landforms that the one before was too coarse for.
func (r *Run) beginLandforms() {
	set, l := r.origin().Ground.Landforms(), &r.state.landforms
	if set.IsEmpty() {
		return
	}
	g := r.levelGrid()
	l.grip = set.Grip(g, r.holdsOften() && g.Width*g.Height <= keptCells)
	if r.Moment.At.Level == 0 {
		return
	}
	if old := l.reshaped; old.Values != nil {
		border := grid.Mirror
		if g.Wrap {
			border = grid.Repeat
		}
		values := old.Resample(g.Width, g.Height, float64(old.Width), float64(old.Height), border, r.pool())
		l.reshaped = grid.Map{Width: g.Width, Height: g.Height, Values: values}
	}
	if r.holdsOften() {
		r.shiftToLandforms(l.grip)
	} else if max(g.Width, g.Height) <= heldWhole {
		r.shiftToLandforms(l.grip.Small(g))
	}
}

func (r *Run) holdsOften() bool {
	return r.Moment.At.Level == 0 || max(r.terrain.Width, r.terrain.Height) <= heldOften
}

// holdLandforms comes after a round. It comes before a filter and not after one, which then has the last word.
func (r *Run) holdLandforms(endsPass bool) {
	if r.state.landforms.grip == nil || isFilter(r.block()) {
		return
	}
	at, s := r.Moment.At, r.Moment.Schedule
	next, more := s.Next(at)
	leavesBlock := !endsPass && more && next.Level == at.Level && !next.InBlockOf(at)
	if leavesBlock {
		r.dropLimits()
	}
	isLast := endsPass || leavesBlock && isFilter(&s[at.Level].Blocks[next.Block])
	switch grip, g := r.state.landforms.grip, r.levelGrid(); {
	case r.holdsOften(), isLast && (max(g.Width, g.Height) <= heldWhole || at.Pass > 0 || s.Uplifts()):
		r.shiftToLandforms(grip)
	case isLast:
		r.shiftToLandforms(grip.Sharp(g))
	}
}

func isFilter(b *schedule.Block) bool {
	return !slices.ContainsFunc(b.Members, func(s schedule.Stage) bool { return s.Cost > 0 && !s.Process.IsFilter })
}

// shiftToLandforms does nothing if grip is nil.
func (r *Run) shiftToLandforms(grip *landform.Grip) {
	if grip == nil {
		return
	}
	l := &r.state.landforms
	goal := r.paintedPresent().Values
	if l.reshaped.Values != nil {
		goal = slices.Clone(goal)
		for i, metres := range l.reshaped.Values {
			goal[i] += metres
		}
	}
	r.state.lakes.lift(r.terrain)
	rises := r.terrain.Metres()
	grip.Hold(r.levelGrid(), rises, goal)
	pyramid.Shift(r.terrain, rises)
}

// beforeReshaping comes before a brush or a filter changes the heights, perhaps many times before one afterReshaping.
func (r *Run) beforeReshaping() {
	if l := &r.state.landforms; l.grip != nil && l.eroded == nil {
		l.eroded = r.erodedSoFar()
	}
}

// afterReshaping comes after that, and also after strokes that have changed no heights.
func (r *Run) afterReshaping() {
	l := &r.state.landforms
	if l.eroded == nil {
		return
	}
	change := r.erodedSoFar()
	for i, before := range l.eroded {
		change[i] -= before
	}
	for i, earlier := range l.reshaped.Values {
		change[i] += earlier
	}
	l.reshaped = grid.Map{Width: r.terrain.Width, Height: r.terrain.Height, Values: change}
	l.eroded = nil
}

func (r *Run) erodedSoFar() []float32 {
	change := r.terrain.Metres()
	for i, uneroded := range r.paintedPresent().Values {
		change[i] -= uneroded
	}
	return change
}
