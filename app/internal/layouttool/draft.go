package layouttool

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// freehandSpacing is the distance on the screen between the points that a drag lays, in points.
const freehandSpacing = 28

// draft is an object that is being drawn.
type draft struct {
	kind    string
	points  []sim.Point
	stroke  *stroke // nil unless the button is down
	refusal error   // of the last try to finish it
}

// stroke is one press while a line or an outline is drawn.
type stroke struct {
	aim      *aim
	last     fyne.Position // of the latest point
	at       fyne.Position
	isFirst  bool // whether it began the draft
	isPlain  bool // whether no key was held
	hasMoved bool
}

// Drawing is the kind that has been chosen to draw, or "".
func (t *Tool) Drawing() string {
	if t.draft == nil {
		return ""
	}
	return t.draft.kind
}

// Draw gives the left button to a new object of a kind, until that is finished.
func (t *Tool) Draw(kind string) {
	t.hooks.ShowPanel()
	t.Select("")
	t.draft = &draft{kind: kind}
}

func (t *Tool) stopDrawing() {
	if t.draft != nil {
		t.draft = nil
		t.search.stop()
		t.revision++
	}
}

// pressDraft adds a point. A press on the first or the last ends the draft, and so a double click does.
func (t *Tool) pressDraft(a *aim, at fyne.Position, keys fyne.KeyModifier) {
	d := t.draft
	t.revision++
	if d.endsAt(a, at) {
		t.finishDraft()
		return
	}
	place, hit := a.onGround(at)
	switch {
	case !hit, t.search.isBusy:
	case isSingle(d.kind):
		t.placeSingle(a, d.kind, a.snap(place), at)
	default:
		d.stroke = &stroke{aim: a, last: at, at: at, isFirst: len(d.points) == 0, isPlain: keys == 0}
		d.points = append(d.points, a.snap(place))
		d.refusal = nil
	}
}

func (d *draft) endsAt(a *aim, at fyne.Position) bool {
	isAt := func(p sim.Point) bool {
		spot, inFront := a.spot(p)
		return inFront && gap(spot, at) < handleReach
	}
	count := len(d.points)
	return count > 0 && (isAt(d.points[count-1]) || isOutline(d.kind) && count >= 3 && isAt(d.points[0]))
}

// placeSingle adds a peak or a stamp at once. A drag from there gives it its width.
func (t *Tool) placeSingle(a *aim, kind string, centre sim.Point, at fyne.Position) {
	t.stopDrawing()
	points := []sim.Point{centre}
	_, name, err := t.recipe.AddObject(kind, "", points)
	if t.refuses(err) {
		return
	}
	t.drag = &drag{aim: a, label: "Add " + name, from: at, at: at, isDue: true}
	t.drag.follow = func(to fyne.Position, _ bool) (edit, string, bool) {
		width := usualWidth(a)
		edge, hit := a.onLevel(to, a.heightAt(centre))
		if gap(at, to) > handleReach {
			width = roughly(2 * distance(centre, edge))
		}
		return edit{name, kind, points, t.suitedValues(a, kind, points, width)}, hud.Metres(width) + " wide", hit
	}
	t.viewport.PinCamera()
	t.followPointer()
	t.selected = name
}

// dragDraft draws freehand.
func (t *Tool) dragDraft(to fyne.Position) {
	d := t.draft
	s := d.stroke
	if s == nil {
		return
	}
	s.at = to
	if place, hit := s.aim.onGround(to); hit && gap(s.last, to) >= freehandSpacing {
		s.last = to
		s.hasMoved = true
		d.points = append(d.points, s.aim.snap(place))
		t.revision++
	}
}

// releaseDraft ends an object that has been drawn in one go.
func (t *Tool) releaseDraft() {
	d := t.draft
	s := d.stroke
	if s == nil {
		return
	}
	d.stroke = nil
	t.revision++
	if place, hit := s.aim.onGround(s.at); hit && s.hasMoved {
		if gap(s.last, s.at) < freehandSpacing/2 {
			d.points = d.points[:len(d.points)-1]
		}
		d.points = append(d.points, s.aim.snap(place))
	}
	switch {
	case s.isFirst && s.hasMoved && len(d.points) >= fewestPoints(d.kind):
		d.points = withoutOverlap(d.kind, d.points)
		t.finishDraft()
	case s.isFirst && s.isPlain && !s.hasMoved && d.kind == lake:
		t.fillHollow(d)
	case d.kind == road && t.search.findsWays && len(d.points) == 2:
		t.finishDraft()
	}
}

// withoutOverlap drops the last points of an outline if they cross its start, as a hand seldom stops just there.
func withoutOverlap(kind string, points []sim.Point) []sim.Point {
	for count := len(points); count >= max(fewestPoints(kind), len(points)*3/4); count-- {
		if _, err := pathOf(kind, points[:count]); err == nil {
			return points[:count]
		}
	}
	return points
}

var scratch = recipes.Bare()

// pathOf returns the line or the outline that an object would have. If there can be no such object, it returns the
// reason too, and straight sides.
func pathOf(kind string, points []sim.Point) ([]sim.Point, error) {
	recipe, name, err := scratch.AddObject(kind, "", points)
	if err == nil {
		return recipe.Path(name), nil
	}
	if isOutline(kind) && len(points) > 2 {
		return append(slices.Clone(points), points[0]), err
	}
	return points, err
}

// finishDraft adds the object, unless it has too few points yet. One that is refused stays a draft, to be mended.
func (t *Tool) finishDraft() {
	d, a := t.draft, t.Overlay.aim
	if len(d.points) < fewestPoints(d.kind) || a == nil || t.search.isBusy {
		return
	}
	d.stroke = nil
	pairs := t.suitedValues(a, d.kind, d.points, 0)
	if d.kind == road && t.search.findsWays {
		t.drawWay(d, pairs)
		return
	}
	t.add(d.points, pairs)
}

// add ends the draft with an object, and selects that.
func (t *Tool) add(points []sim.Point, pairs []string) {
	d := t.draft
	t.revision++
	var name string
	if _, name, d.refusal = t.recipe.AddObject(d.kind, "", points, pairs...); d.refusal != nil {
		t.hooks.Say("Not added: " + d.refusal.Error() + ".")
		return
	}
	t.stopDrawing()
	if t.once("Add "+name, name, edit{name, d.kind, points, pairs}.apply) {
		t.selectPoint(name, NoPoint)
	}
}

// TakePointBack reports whether a draft has had one to lose.
func (t *Tool) TakePointBack() bool {
	d := t.draft
	if d == nil || len(d.points) == 0 {
		return false
	}
	t.search.stop()
	*d = draft{kind: d.kind, points: d.points[:len(d.points)-1]}
	t.revision++
	return true
}

// hint says how to go on.
func (t *Tool) hint() string {
	const toEnd = "\nBackspace takes a point back, and Esc cancels."
	d := t.draft
	switch {
	case t.search.isBusy:
		return "Finding a way…\nEsc cancels."
	case d == nil:
		return ""
	case isSingle(d.kind):
		return "Click to place a " + d.kind + ", or drag from its middle to its edge.\nEsc cancels."
	case d.kind == road && t.search.findsWays && len(d.points) == 0:
		return "Click where the road begins.\nIt finds its own way, with switchbacks."
	case d.kind == road && t.search.findsWays:
		return "Click where the road ends." + toEnd
	case len(d.points) > 0 && isLine(d.kind):
		return "Click the next point. Double-click or Enter ends the line." + toEnd
	case len(d.points) > 0:
		return "Click the next corner. Click the first, or press Enter, to close it." + toEnd
	case d.kind == lake:
		return "Click a hollow to fill it, or click around a shore.\nCtrl-click begins a shore in a hollow too."
	case d.kind == river:
		return "Click along the river from its source, or drag.\nThe right button moves the camera."
	case isLine(d.kind):
		return "Click along the " + d.kind + ", or drag.\nThe right button moves the camera."
	}
	return "Click around the " + d.kind + ", or drag.\nThe right button moves the camera."
}
