package layouttool

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// press is one of the left button.
type press struct {
	at   fyne.Position
	when time.Time
}

// The distances on the screen, in points, at which the pointer hits a line or a handle, and begins a drag.
const lineReach, handleReach, dragStart = 6, 9, 4

// Grab takes a press on a handle, on an object's line or name, or inside the selected object.
func (t *Tool) Grab(at fyne.Position, keys fyne.KeyModifier) bool {
	const doubleClick = 400 * time.Millisecond
	t.Release()
	t.EndGesture()
	t.Overlay.Update()
	a := t.Overlay.aim
	if a == nil {
		return false
	}
	isDouble := time.Since(t.pressed.when) < doubleClick && gap(at, t.pressed.at) < dragStart
	t.pressed = press{at, time.Now()}
	if t.draft != nil {
		t.pressDraft(a, at, keys)
		return true
	}
	hit := t.Overlay.hitAt(at)
	o, _, found := t.Selection()
	isOnSelected := hit.part == partLine && hit.name == t.selected
	if found && !isSingle(o.Kind) && (keys&fyne.KeyModifierShortcutDefault != 0 || isDouble && isOnSelected) {
		t.addPointAt(a, at)
		return true
	}
	if hit.part == partInside && (keys&fyne.KeyModifierShift != 0 || !t.Overlay.isInside(t.selected, at)) {
		return false
	}
	if hit.part == partNone {
		return false
	}
	t.beginDrag(a, hit, at)
	return true
}

// Move waits for the next Tick.
func (t *Tool) Move(to fyne.Position) {
	if d := t.drag; d != nil {
		d.at = to
		d.hasMoved = d.hasMoved || gap(d.from, to) >= dragStart
		d.isDue = d.hasMoved
	} else if t.draft != nil {
		t.dragDraft(to)
	}
}

// Release ends a drag, which is one undo.
func (t *Tool) Release() {
	if t.drag != nil {
		t.endDrag()
	} else if t.draft != nil {
		t.releaseDraft()
	}
}

func (t *Tool) IsPressed() bool { return t.drag != nil || t.draft != nil && t.draft.stroke != nil }

func (t *Tool) IsDrawing() bool { return t.draft != nil }

// Click selects what is there, or nothing. The right button also offers a menu, or ends a line.
func (t *Tool) Click(at fyne.Position, button desktop.MouseButton) {
	hit := t.Overlay.hitAt(at)
	switch {
	case button == desktop.MouseButtonTertiary:
	case t.draft != nil:
		if button == desktop.MouseButtonSecondary {
			t.finishDraft()
		}
	case hit.part == partPoint:
		t.selectPoint(hit.name, hit.index)
	default:
		t.selectPoint(hit.name, NoPoint)
	}
	if button == desktop.MouseButtonSecondary && t.draft == nil && hit.name != "" && hit.name == t.selected {
		t.showMenu(at)
	}
}

func (t *Tool) Cursor() desktop.Cursor {
	switch hovered := t.Overlay.hovered.part; {
	case t.draft != nil:
		return desktop.CrosshairCursor
	case hovered == partRaise:
		return desktop.VResizeCursor
	case hovered != partNone && hovered != partInside:
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

// hitAt finds what a press would take: a handle, or else the nearest line or name, or the least object around it.
func (o *Overlay) hitAt(at fyne.Position) (hit handle) {
	nearest := float32(handleReach)
	for _, h := range o.handles {
		if d := gap(at, h.at); d < nearest {
			hit, nearest = h, d
		}
	}
	if hit.part != partNone || o.aim == nil {
		return hit
	}
	nearest = lineReach
	for _, d := range o.drawn {
		if away := d.gapTo(at); away < nearest {
			hit, nearest = handle{part: partLine, name: d.Name}, away
		}
	}
	if hit.part != partNone {
		return hit
	}
	place, isOnGround := o.aim.onGround(at)
	least := math.Inf(1)
	for _, d := range o.drawn {
		if d.name.holds(at) {
			return handle{part: partName, name: d.Name}
		}
		if isOnGround && !isLine(d.Kind) && encloses(d.path, place) && area(d.path) < least {
			hit, least = handle{part: partInside, name: d.Name}, area(d.path)
		}
	}
	return hit
}

func (o *Overlay) isInside(name string, at fyne.Position) bool {
	s := o.tool.shapes[name]
	place, isOnGround := o.aim.onGround(at)
	return s != nil && isOnGround && !isLine(s.Kind) && encloses(s.path, place)
}
