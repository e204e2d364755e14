package layouttool

import (
	"fmt"
	"math"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/app/internal/widget/look"
	"github.com/gully/gully/sim"
)

// drag is the left button, held on an object.
type drag struct {
	aim      *aim
	shape    *shape // as it was at the press
	grabbed  handle
	label    string
	from, at fyne.Position
	// follow returns the edit for the pointer's position, and a few words on it. It fails beyond the horizon.
	follow func(to fyne.Position, hasShift bool) (_ edit, readout string, ok bool)

	hasMoved bool // far enough to be no click
	isDue    bool // whether the pointer has moved since follow
	readout  string
	refused  []sim.Point // the latest points, if those have been refused
	refusal  error
}

// beginDrag selects what has been hit. Inside the selected object, it is that which moves.
func (t *Tool) beginDrag(a *aim, hit handle, at fyne.Position) {
	switch hit.part {
	case partLine, partName:
		t.selectPoint(hit.name, NoPoint)
	case partPoint:
		t.selectPoint(hit.name, hit.index)
	}
	o, point, found := t.Selection()
	if !found {
		return
	}
	d := &drag{aim: a, shape: t.shapeOf(o), grabbed: hit, from: at, at: at}
	switch hit.part {
	case partPoint:
		d.label = "Move a Point of " + o.Name
		d.followPoint(o.Points, hit.index)
	case partMiddle:
		d.label = "Add a Point to " + o.Name
		d.followPoint(inserted(o.Points, hit.index, a.snap(d.shape.middles()[hit.index-1])), hit.index)
		d.isDue = true
	case partTurn:
		d.label = "Turn " + o.Name
		d.followTurn()
	case partScale:
		d.label = "Scale " + o.Name
		width, _ := valueOf(t.recipe, t.doc.Shown(), o.Name+".width")
		d.followScale(width)
	case partRaise:
		d.label = "Change the Height of " + o.Name
		d.followRaise(point, t.HeightOf(o, point))
	default:
		d.label = "Move " + o.Name
		d.followMove()
	}
	t.drag = d
	t.viewport.PinCamera()
}

// HeightOf is that of an object or of one of its points. If it is automatic and not known, it is the ground's.
func (t *Tool) HeightOf(o sim.Object, point int) float64 {
	place := Centre(o.Points)
	if point != NoPoint {
		place = o.Points[point]
	}
	if place.HasHeight && point != NoPoint {
		return place.Height
	}
	if height, isKnown := valueOf(t.recipe, t.doc.Shown(), o.Name+".height"); isKnown || t.Overlay.aim == nil {
		return height
	}
	return t.Overlay.aim.heightAt(place)
}

// followMove keeps the spot that was grabbed on its level, so the object stays under the pointer whatever it passes.
func (d *drag) followMove() {
	a, s := d.aim, d.shape
	level := s.heightAt(a, d.grabbedPlace())
	start, isOnLevel := a.onLevel(d.from, level)
	d.follow = func(to fyne.Position, hasShift bool) (edit, string, bool) {
		now, hit := a.onLevel(to, level)
		by := a.snap(sim.Point{East: now.East - start.East, South: now.South - start.South})
		if hasShift && math.Abs(by.East) > math.Abs(by.South) {
			by.South = 0
		} else if hasShift {
			by.East = 0
		}
		return edit{name: s.Name, points: shifted(s.Points, by.East, by.South)}, describeMove(by), hit && isOnLevel
	}
}

// grabbedPlace is on the object's own line if that was hit, even behind a hill.
func (d *drag) grabbedPlace() sim.Point {
	place := d.shape.anchor()
	if d.grabbed.part == partInside {
		place, _ = d.aim.onGround(d.from)
	}
	if d.grabbed.part != partLine {
		return place
	}
	nearest := float32(math.Inf(1))
	for _, p := range append(along(d.shape.path, 256), d.shape.Points...) {
		if at, inFront := d.aim.spotAt(p, d.shape.heightAt(d.aim, p)); inFront && gap(at, d.from) < nearest {
			place, nearest = p, gap(at, d.from)
		}
	}
	return place
}

func describeMove(by sim.Point) string {
	way := func(metres float64, ahead, back string) string {
		if metres < 0 {
			ahead = back
		}
		return control.Number(math.Abs(metres)) + " m " + ahead
	}
	return way(by.East, "east", "west") + ", " + way(by.South, "south", "north")
}

// followPoint slides a point over the ground as it was at the press. One that takes its ground along, or that a hill
// hides, stays on its level.
func (d *drag) followPoint(points []sim.Point, index int) {
	a, start := d.aim, points[index]
	level := d.shape.heightAt(a, start)
	spot, _ := a.spotAt(start, level)
	seen, isSeen := a.onGround(spot)
	slides := !isLandform(d.shape.Kind) && isSeen && distance(seen, start) < handleReach*a.perPoint
	d.follow = func(to fyne.Position, _ bool) (edit, string, bool) {
		to = spot.Add(to.Subtract(d.from))
		place, hit := a.onLevel(to, level)
		if slides {
			place, hit = a.onGround(to)
		}
		moved := slices.Clone(points)
		if d.hasMoved {
			place = a.snap(place)
			moved[index].East, moved[index].South = place.East, place.South
		}
		return edit{name: d.shape.Name, points: moved}, describeMove(moved[index]), hit
	}
}

// followTurn goes by steps of 15° with Shift.
func (d *drag) followTurn() {
	a, s := d.aim, d.shape
	centre := Centre(s.Points)
	level := groundAround(a, along(s.path, 12), 0).mean
	start, isOnLevel := a.onLevel(d.from, level)
	d.follow = func(to fyne.Position, hasShift bool) (edit, string, bool) {
		now, hit := a.onLevel(to, level)
		step := 1.0
		if hasShift {
			step = 15
		}
		degrees := snapped(math.Remainder(s.rotation+bearing(centre, now)-bearing(centre, start), 360), step)
		e := edit{name: s.Name, pairs: []string{"rotation", text(degrees)}}
		if !isSingle(s.Kind) {
			e = edit{name: s.Name, points: turned(s.Points, centre, degrees, 1)}
		}
		return e, text(degrees) + "°", hit && isOnLevel
	}
}

// followScale takes the object's width, which a ridge's points take along.
func (d *drag) followScale(width float64) {
	s, pivot := d.shape, d.grabbed.pivot
	reach := d.from.Subtract(pivot)
	d.follow = func(to fyne.Position, _ bool) (edit, string, bool) {
		now := to.Subtract(pivot)
		ahead := float64(now.X*reach.X+now.Y*reach.Y) / float64(max(reach.X*reach.X+reach.Y*reach.Y, 1))
		factor := max(snapped(ahead, 0.01), 0.05)
		e := edit{name: s.Name}
		if isLandform(s.Kind) && hasKey(s.Kind, "width") {
			e.pairs = []string{"width", text(roughly(factor * width))}
		}
		if isSingle(s.Kind) {
			return e, hud.Metres(roughly(factor*width)) + " wide", true
		}
		e.points = turned(s.Points, Centre(s.Points), 0, factor)
		return e, fmt.Sprintf("%.0f%%", 100*factor), true
	}
}

// followRaise changes the height of a point, or of the object with all its points. Shift makes it ten times as fine.
func (d *drag) followRaise(point int, height float64) {
	s := d.shape
	last := d.from
	rise := 0.0
	d.follow = func(to fyne.Position, hasShift bool) (edit, string, bool) {
		perPoint := d.aim.heightPerPoint()
		if hasShift {
			perPoint /= 10
		}
		rise += float64(last.Y-to.Y) * perPoint
		last = to
		now := snapped(height+rise, roundStep(perPoint))
		e := edit{name: s.Name, points: slices.Clone(s.Points)}
		for i, p := range e.points {
			if i == point {
				e.points[i].Height, e.points[i].HasHeight = now, true
			} else if point == NoPoint && p.HasHeight {
				e.points[i].Height = tidy(p.Height + now - height)
			}
		}
		if point == NoPoint {
			e.pairs = []string{"height", text(now)}
		}
		return e, "Height " + control.Number(now) + " m", true
	}
}

// followPointer sends the drag's edit. If that is refused, the last good one stays.
func (t *Tool) followPointer() {
	d := t.drag
	if d == nil || !d.isDue {
		return
	}
	d.isDue = false
	e, readout, ok := d.follow(d.at, look.HeldKeys()&fyne.KeyModifierShift != 0)
	if !ok {
		return
	}
	t.revision++
	d.readout = readout
	d.refused = nil
	switch d.refusal = t.send(d.label, e.name, e.apply); {
	case d.refusal != nil:
		d.refused = e.points
	case d.grabbed.part == partMiddle:
		t.point = d.grabbed.index
	}
}

func (t *Tool) endDrag() {
	t.followPointer()
	d := t.drag
	t.drag = nil
	t.revision++
	t.EndGesture()
	if d.refusal != nil {
		t.hooks.Say("The last good shape stays, as " + d.refusal.Error() + ".")
	}
	if d.grabbed.part == partInside && !d.hasMoved { // a lesser object may lie there
		t.selectPoint(d.grabbed.name, NoPoint)
	}
}

// cancelDrag puts the object back, and leaves no undo.
func (t *Tool) cancelDrag() {
	t.drag = nil
	t.revision++
	if base := t.base; base != nil {
		t.base = nil
		t.isAhead = true
		t.take(base, t.selected)
		t.doc.CancelGesture()
	}
}
