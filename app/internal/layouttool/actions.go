package layouttool

import (
	"math"
	"slices"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/app/internal/menu"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/sim"
)

// Actions are the Layout menu. Those without Run are the work of the pointer, or of TypedKey.
func (t *Tool) Actions() []menu.Action {
	var add []menu.Action
	for _, kind := range sim.ObjectKinds() {
		add = append(add, menu.Action{Label: kind.Label, Run: func() { t.Draw(kind.Kind) }})
	}
	return []menu.Action{
		{Label: "Add", Submenu: add},
		{Label: "Next Object", Keys: "N", Run: func() { t.selectNext(1) }},
		{Label: "Previous Object", Keys: "Shift+N", Run: func() { t.selectNext(-1) }},
		menu.Divider,
		{Label: "Duplicate", Keys: "Ctrl+D", Run: t.onSelected(t.Duplicate)},
		{Label: "Hide or Show", Keys: "H", Run: t.onSelected(func() { t.ToggleHidden(t.selected) })},
		{Label: "Rename…", Keys: "F2", Run: t.onSelected(t.AskName)},
		{Label: "Delete Object or Point", Keys: "Delete", Run: t.onSelected(t.deletePointOrObject)},
		menu.Divider,
		{Label: "Reverse Line", Run: t.onSelected(t.Reverse)},
		{Label: "Reroute Road", Keys: "R", Run: t.onSelected(t.Reroute)},
		{Label: "End a line or outline", Keys: "Enter", Mouse: "Double-click"},
		{Label: "Take a point back", Keys: "Backspace"},
		{Label: "Cancel, or select nothing", Keys: "Esc"},
		{Label: "Nudge; Shift for more", Keys: "Left Right Up Down"},
		{Label: "Add a point", Mouse: "Ctrl-click"},
		{Label: "Keep to an axis, or to 15°", Mouse: "Shift-drag"},
	}
}

// onSelected keeps a key from changing an object that is not in sight.
func (t *Tool) onSelected(action func()) func() {
	return func() {
		if t.selected == "" || !t.isActive {
			t.hooks.Say("Select an object in the Layout panel first.")
			return
		}
		t.Release()
		action()
	}
}

// arrows are the directions of their keys, in degrees clockwise from the top of the screen.
var arrows = map[fyne.KeyName]float64{fyne.KeyUp: 0, fyne.KeyRight: 90, fyne.KeyDown: 180, fyne.KeyLeft: 270}

// TypedKey takes the keys that have another use while nothing is selected or drawn, and reports whether it has.
func (t *Tool) TypedKey(c menu.Chord) bool {
	direction, isArrow := arrows[c.Key]
	switch {
	case !t.hasPointer():
		return false
	case c.Key == fyne.KeyEscape:
		return t.escape()
	case t.draft != nil && (c.Key == fyne.KeyReturn || c.Key == fyne.KeyEnter):
		t.finishDraft()
	case t.draft != nil && (c.Key == fyne.KeyBackspace || c.Key == fyne.KeyDelete):
		t.TakePointBack()
	case t.selected == "":
		return false
	case c.Key == fyne.KeyBackspace: // which a Mac's keyboard calls Delete
		t.onSelected(t.deletePointOrObject)()
	case isArrow:
		t.nudge(direction, c.With&fyne.KeyModifierShift != 0)
	default:
		return false
	}
	return true
}

// escape takes one step back, and reports whether there was one.
func (t *Tool) escape() bool {
	switch {
	case t.drag != nil:
		t.cancelDrag()
	case t.draft != nil:
		t.stopDrawing()
	case t.search.isBusy:
		t.search.stop()
		t.revision++
	case t.point != NoPoint:
		t.selectPoint(t.selected, NoPoint)
	case t.selected != "":
		t.selectPoint("", NoPoint)
	default:
		return false
	}
	return true
}

// nudge moves the selection along the map's axis that is nearest to a direction on the screen.
// Keys in quick succession are one undo.
func (t *Tool) nudge(direction float64, isFar bool) {
	o, point, found := t.Selection()
	a := t.Overlay.aim
	if !found || a == nil || t.drag != nil {
		return
	}
	if view := a.Scene.View; !view.TopDown {
		direction += 90 * math.Round(view.Bearing/90)
	}
	step := roundStep(3 * a.perPoint)
	if isFar {
		step *= 10
	}
	to := Centre(o.Points)
	if point != NoPoint {
		to = o.Points[point]
	}
	by := around(sim.Point{}, step, direction)
	if !t.refuses(t.Place(point, shifted([]sim.Point{to}, by.East, by.South)[0])) {
		t.nudged = time.Now()
	}
}

// Place moves one point of the selected object, or for NoPoint its Centre, as a part of a gesture.
func (t *Tool) Place(point int, to sim.Point) error {
	o, _, found := t.Selection()
	if !found || point >= len(o.Points) {
		return nil
	}
	if point == NoPoint {
		from := Centre(o.Points)
		e := edit{name: o.Name, points: shifted(o.Points, to.East-from.East, to.South-from.South)}
		return t.send("Move "+o.Name, o.Name, e.apply)
	}
	e := edit{name: o.Name, points: slices.Clone(o.Points)}
	e.points[point] = to
	return t.send("Move a Point of "+o.Name, o.Name, e.apply)
}

func (t *Tool) selectNext(step int) {
	t.hooks.ShowPanel()
	if count := len(t.objects); count > 0 {
		t.Select(t.objects[(max(t.indexOf(t.selected), min(-step, 0))+step+count)%count].Name)
	}
}

// Duplicate puts a copy of the selected object a little to the south-east, where it can be told from the first.
func (t *Tool) Duplicate() {
	o, _, found := t.Selection()
	if !found {
		return
	}
	_, name, err := t.recipe.Duplicate(o.Name)
	if t.refuses(err) {
		return
	}
	offset := roughly(t.doc.Shown().Side() / 20)
	if a := t.Overlay.aim; a != nil {
		offset = roughly(30 * a.perPoint)
	}
	move := edit{name: name, points: shifted(o.Points, offset, offset)}
	change := func(recipe *sim.Recipe) (*sim.Recipe, error) {
		recipe, _, err := recipe.Duplicate(o.Name)
		if err != nil {
			return nil, err
		}
		return move.apply(recipe)
	}
	if t.once("Duplicate "+o.Name, name, change) {
		t.selectPoint(name, NoPoint)
	}
}

// ToggleHidden takes any object.
func (t *Tool) ToggleHidden(name string) {
	if i := t.indexOf(name); i >= 0 {
		isHidden := t.objects[i].Hidden
		verb := map[bool]string{false: "Hide ", true: "Show "}[isHidden]
		t.once(verb+name, name, edit{name: name, pairs: []string{"enabled", strconv.FormatBool(isHidden)}}.apply)
	}
}

// Reorder moves the selected object one place up the list for -1, or down for 1. A later one lies over an earlier one.
func (t *Tool) Reorder(step int) {
	name, from := t.selected, t.indexOf(t.selected)
	if from < 0 || from+step < 0 || from+step >= len(t.objects) {
		return
	}
	// Moving the later of two neighbours ahead of the other serves both ways.
	later, earlier := t.objects[max(from, from+step)].Name, t.objects[min(from, from+step)].Name
	t.once("Reorder "+name, name, func(r *sim.Recipe) (*sim.Recipe, error) { return r.MoveObject(later, earlier) })
}

// Reverse makes a river flow the other way.
func (t *Tool) Reverse() {
	o, _, found := t.Selection()
	if !found || !isLine(o.Kind) {
		t.hooks.Say("Only a river, a road or a ridge can be reversed.")
		return
	}
	points := slices.Clone(o.Points)
	slices.Reverse(points)
	t.selectPoint(o.Name, NoPoint)
	t.once("Reverse "+o.Name, o.Name, edit{name: o.Name, points: points}.apply)
}

// AskName renames the selected object.
func (t *Tool) AskName() {
	name := t.selected
	entry := t.dialogs.NewEntry()
	entry.Text = name
	entry.Validator = func(other string) error {
		_, err := t.recipe.Rename(name, words.AsName(other))
		return err
	}
	about := "Stages, masks and exports can use an object by its name."
	t.dialogs.AskName("Rename "+name, about, "Rename", entry, func(other string) {
		t.rename(name, words.AsName(other))
	})
}

func (t *Tool) rename(name, other string) {
	t.EndGesture()
	if recipe, err := t.recipe.Rename(name, other); !t.refuses(err) {
		t.isAhead = true
		t.take(recipe, name)
		t.selectPoint(other, NoPoint)
		t.doc.Rename(name, other)
	}
}

// Delete removes the selected object, unless a stage or a mask uses it.
func (t *Tool) Delete() {
	t.Release()
	t.EndGesture()
	name := t.selected
	if recipe, err := t.recipe.Remove(name); !t.refuses(err) {
		t.isAhead = true
		t.take(recipe, name)
		t.doc.Remove(name)
	}
}

func (t *Tool) deletePointOrObject() {
	if t.point == NoPoint {
		t.Delete()
	} else {
		t.DeletePoint()
	}
}

// DeletePoint removes the selected one, and selects its neighbour, so that a second key does not delete the object.
func (t *Tool) DeletePoint() {
	o, point, _ := t.Selection()
	if point == NoPoint {
		return
	}
	if fewest := fewestPoints(o.Kind); len(o.Points) <= fewest {
		t.hooks.Say("A " + o.Kind + " needs " + strconv.Itoa(fewest) + " points. To delete it all, press Esc first.")
		return
	}
	points := slices.Delete(slices.Clone(o.Points), point, point+1)
	if t.once("Delete a Point of "+o.Name, o.Name, edit{name: o.Name, points: points}.apply) {
		t.selectPoint(o.Name, max(point-1, 0))
	}
}

// addPointAt gives the selected line or outline one more.
func (t *Tool) addPointAt(a *aim, at fyne.Position) {
	o, _, found := t.Selection()
	place, hit := a.onGround(at)
	if !found || !hit {
		return
	}
	points, index := withPoint(o.Points, a.snap(place), isOutline(o.Kind))
	if t.once("Add a Point to "+o.Name, o.Name, edit{name: o.Name, points: points}.apply) {
		if now, _, _ := t.Selection(); len(now.Points) == len(points) { // or it fell on another
			t.selectPoint(o.Name, index)
		}
	}
}

// showMenu offers what can be done to the selection, at a position in the viewport.
func (t *Tool) showMenu(at fyne.Position) {
	o, point, _ := t.Selection()
	a := t.Overlay.aim
	var items []*fyne.MenuItem
	add := func(applies bool, label string, action func()) {
		if applies {
			items = append(items, fyne.NewMenuItem(label, action))
		}
	}
	add(point != NoPoint, "Delete Point", t.DeletePoint)
	add(point == NoPoint && !isSingle(o.Kind), "Add Point Here", func() { t.addPointAt(a, at) })
	add(o.Kind == road, "Reroute", t.Reroute)
	add(o.Kind == river, "Reverse", t.Reverse)
	add(true, "Duplicate", t.Duplicate)
	add(true, map[bool]string{false: "Hide", true: "Show"}[o.Hidden], func() { t.ToggleHidden(o.Name) })
	add(true, "Rename…", t.AskName)
	items = append(items, fyne.NewMenuItemSeparator())
	add(true, "Delete "+o.Name, t.Delete)
	widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), t.dialogs.Canvas(), at, t.Overlay.Container)
}

// SetFile gives a stamp a heightmap, in place of its preset.
func (t *Tool) SetFile(name, path string) {
	t.once("Choose a Heightmap for "+name, name, edit{name: name, pairs: []string{"preset", "", "file", path}}.apply)
}
