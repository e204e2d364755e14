// Package layouttool draws a layout's objects over the viewport, and lets the artist place, select and reshape them.
//
// The tool tries each change on a recipe of its own before it sends it to the document. So lines and handles follow the
// pointer at once, the terrain follows when it can, and a shape that is refused is never sent.
package layouttool

import (
	"cmp"
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/viewport"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

type Document interface {
	Shown() *document.State
	EditLayout(label string, change document.Change)
	EndGesture()
	CancelGesture()
	Rename(name, other string)
	Remove(name string)
}

// Viewport is the part of it that the tool uses.
type Viewport interface {
	Projection() (_ viewport.Projection, ok bool)
	Pointer() (at fyne.Position, hovers bool)
	SetPicker(picker viewport.Picker)
	HasTool() bool
	PinCamera()
}

// Tasks is the part of a task.Runner that the tool uses.
type Tasks interface {
	Context() context.Context
	Start(job func())
	OnMain(job func())
}

type Hooks struct {
	Say          func(news string)
	ShowPanel    func() // which makes the tool active
	PutBrushDown func()
}

// NoPoint stands for a whole object, where one of its points could be selected.
const NoPoint = -1

// Tool is the viewport.Picker of objects. It belongs to Fyne's thread.
type Tool struct {
	Overlay *Overlay

	doc      Document
	dialogs  *dialog.Stack
	tasks    Tasks
	viewport Viewport
	hooks    Hooks
	isActive bool

	recipe  *sim.Recipe
	isAhead bool // whether the recipe has changes that the document has yet to show
	objects []sim.Object
	shapes  map[string]*shape // by name, of those that have been asked for
	base    *sim.Recipe       // from before the gesture that is under way, or nil

	selected string
	point    int
	revision int // rises with all that the overlay or the panel shows

	drag    *drag     // nil unless the button is down on an object
	draft   *draft    // nil unless a kind has been chosen to draw
	nudged  time.Time // when an arrow was last pressed, while that gesture lasts
	pressed press     // the latest
	search  search
}

func New(doc Document, dialogs *dialog.Stack, tasks Tasks, v Viewport, hooks Hooks) *Tool {
	t := &Tool{doc: doc, dialogs: dialogs, tasks: tasks, viewport: v, hooks: hooks, point: NoPoint}
	t.Overlay = newOverlay(t)
	t.take(doc.Shown().Recipe, "")
	return t
}

// SetActive shows the objects and offers them the pointer, or leaves the viewport as it is without a layout.
func (t *Tool) SetActive(active bool) {
	if active == t.isActive {
		return
	}
	t.isActive = active
	t.revision++
	if active {
		t.hooks.PutBrushDown()
		t.viewport.SetPicker(t)
		return
	}
	t.Release()
	t.stopDrawing()
	t.viewport.SetPicker(nil)
}

// hasPointer reports whether the tool is active, and no brush is in the way.
func (t *Tool) hasPointer() bool { return t.isActive && !t.viewport.HasTool() }

// Revision changes whenever there may be something new to show.
func (t *Tool) Revision() int { return t.revision }

// Recipe may be a little ahead of the document's.
func (t *Tool) Recipe() *sim.Recipe { return t.recipe }

// Objects are those of Recipe, and must not be changed.
func (t *Tool) Objects() []sim.Object { return t.objects }

func (t *Tool) indexOf(name string) int {
	return slices.IndexFunc(t.objects, func(o sim.Object) bool { return o.Name == name })
}

// Selection returns the selected object, and one of its points or NoPoint.
func (t *Tool) Selection() (_ sim.Object, point int, found bool) {
	switch i := t.indexOf(t.selected); {
	case i < 0:
		return sim.Object{}, NoPoint, false
	case t.point >= len(t.objects[i].Points): // a point that falls on its neighbour is dropped
		return t.objects[i], NoPoint, true
	default:
		return t.objects[i], t.point, true
	}
}

// Select takes "" for nothing. It puts down a brush, or a kind that is being drawn.
func (t *Tool) Select(name string) {
	t.Release()
	t.stopDrawing()
	t.hooks.PutBrushDown()
	t.selectPoint(name, NoPoint)
}

func (t *Tool) selectPoint(name string, point int) {
	if name != t.selected || point != t.point {
		t.EndGesture()
	}
	t.selected = name
	t.point = point
	t.revision++
}

// ShowState is for each new state. settled is whether every command so far has had its effect on it.
func (t *Tool) ShowState(state *document.State, settled bool) {
	if t.isAhead && !settled {
		return
	}
	t.isAhead = false
	if state.Recipe == t.recipe {
		return
	}
	if state.Recipe.HasLayoutOf(t.recipe) {
		t.recipe = state.Recipe
		t.revision++
		for _, m := range state.Moment.Masks() { // a stamp's footprint follows its file
			delete(t.shapes, m.Name)
		}
		return
	}
	// Something else has changed the layout, such as an undo, so a drag has lost its footing.
	t.drag = nil
	t.EndGesture()
	old := t.objects
	t.take(state.Recipe, "")
	if name, found := onlyChanged(old, t.objects); found && name != t.selected && t.draft == nil {
		t.selectPoint(name, NoPoint)
	}
}

// onlyChanged finds the one object that is new or has other points, which is what an undo has brought back.
func onlyChanged(old, objects []sim.Object) (name string, found bool) {
	before := map[string][]sim.Point{}
	for _, o := range old {
		before[o.Name] = o.Points
	}
	count := 0
	for _, o := range objects {
		if !slices.Equal(before[o.Name], o.Points) {
			name = o.Name
			count++
		}
	}
	return name, count == 1
}

// take makes a recipe the tool's. If changed is not "", that is the only object whose shape differs.
func (t *Tool) take(recipe *sim.Recipe, changed string) {
	before, _, _ := t.Selection()
	t.recipe = recipe
	t.objects = recipe.Objects()
	t.revision++
	if delete(t.shapes, changed); changed == "" {
		t.shapes = map[string]*shape{}
	}
	switch o, _, found := t.Selection(); {
	case !found:
		t.selected = ""
		t.point = NoPoint
	case len(o.Points) != len(before.Points):
		t.point = NoPoint
	}
}

func (t *Tool) shapeOf(o sim.Object) *shape {
	s := t.shapes[o.Name]
	if s == nil {
		s = newShape(o, t.recipe, t.doc.Shown())
		t.shapes[o.Name] = s
	}
	return s
}

// edit is a change to one object.
type edit struct {
	name   string
	kind   string      // if the object is new
	points []sim.Point // nil if they stay
	pairs  []string    // keys within the object, each followed by its value
}

func (e edit) apply(recipe *sim.Recipe) (_ *sim.Recipe, err error) {
	if e.kind != "" {
		recipe, _, err = recipe.AddObject(e.kind, e.name, e.points, e.pairs...)
		return recipe, err
	}
	pairs := slices.Clone(e.pairs)
	if e.points != nil {
		pairs = append(pairs, "points", sim.FormatPoints(e.points))
	}
	for i := 0; i < len(pairs); i += 2 {
		pairs[i] = e.name + "." + pairs[i]
	}
	return recipes.With(recipe, pairs...)
}

// send makes a change to one object a part of the gesture, in place of any earlier part, unless it is refused.
func (t *Tool) send(label, name string, change document.Change) error {
	base := cmp.Or(t.base, t.recipe)
	recipe, err := change(base)
	if err != nil {
		return err
	}
	t.base = base
	t.isAhead = true
	t.take(recipe, name)
	t.doc.EditLayout(label, change)
	return nil
}

// EndGesture makes one undo of all that has been sent since the last.
func (t *Tool) EndGesture() {
	t.nudged = time.Time{}
	if t.base != nil {
		t.base = nil
		t.doc.EndGesture()
	}
}

// once is send for a gesture of its own. It says why a change is refused, and reports whether it has been made.
func (t *Tool) once(label, name string, change document.Change) bool {
	t.Release()
	t.EndGesture()
	err := t.send(label, name, change)
	t.EndGesture()
	return !t.refuses(err)
}

func (t *Tool) refuses(err error) bool {
	if err != nil {
		t.hooks.Say("Not changed: " + err.Error() + ".")
	}
	return err != nil
}

// Tick sends the latest move of the pointer, however many events have brought it, and keeps the overlay up to date.
func (t *Tool) Tick() {
	const nudgePause = 600 * time.Millisecond           // which ends a run of arrow keys
	if t.dialogs.HasOverlay() || t.viewport.HasTool() { // which would take the button's release
		t.Release()
	}
	if t.viewport.HasTool() {
		t.stopDrawing()
	}
	if !t.nudged.IsZero() && time.Since(t.nudged) > nudgePause {
		t.EndGesture()
	}
	t.followPointer()
	t.startSearch()
	t.Overlay.Update()
}
