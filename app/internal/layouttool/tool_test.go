package layouttool

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	"github.com/gully/gully/app/internal/dialog"
	"github.com/gully/gully/app/internal/menu"
	"github.com/gully/gully/app/internal/viewport"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

const level = `
terrain = {size = 48, extent = 4000, height_min = 0, height_max = 200}
stage = [{process = "thermal", iterations = 2}]
object = [
  {name = "massif", kind = "peak", points = [[1000, 1000]], height = 900, width = 1600},
  {name = "yard", kind = "pad", points = [[2500, 2500], [3500, 2500], [3500, 3500], [2500, 3500]]},
  {name = "crest", kind = "ridge", points = [[2400, 600, 400], [3600, 900]], height = 500, width = 600},
]
`

// bench is a tool on a real document, in a viewport of 800 × 800 points that draws nothing.
// From above, a point is 5 m. Background work is done when it settles.
type bench struct {
	*Tool
	t        *testing.T
	document *document.Document
	shown    *document.State
	ground   *sim.Snapshot // if set, it is shown in place of the document's
	view     render.View
	at       fyne.Position
	hasBrush bool
	news     string
	jobs     []func()
}

type benchDocument struct {
	*document.Document
	bench *bench
}

func (d benchDocument) Shown() *document.State { return d.bench.shown }

func (b *bench) Projection() (viewport.Projection, bool) {
	scene := viewport.Scene{Snapshot: b.shown.Snapshot, View: b.view, Pixels: image.Pt(800, 800)}
	return viewport.Projection{Scene: scene, Area: fyne.NewSquareSize(800)}, true
}

func (b *bench) Pointer() (fyne.Position, bool) { return b.at, true }
func (b *bench) HasTool() bool                  { return b.hasBrush }
func (*bench) SetPicker(viewport.Picker)        {}
func (*bench) PinCamera()                       {}
func (b *bench) Context() context.Context       { return b.t.Context() }
func (b *bench) Start(job func())               { b.jobs = append(b.jobs, job) }
func (*bench) OnMain(job func())                { job() }

func newBench(t *testing.T, topDown bool) *bench {
	options := document.Options{Engine: sim.Options{Backend: "cpu"}, Recipe: testbed.Must(sim.ParseRecipe([]byte(level)))}
	b := &bench{t: t, document: testbed.Must(document.New(options)), view: render.DefaultView()}
	t.Cleanup(b.document.Close)
	b.shown = b.document.State()
	b.view.TopDown = topDown
	b.view.Low, b.view.High = 0, 900
	dialogs := dialog.NewStack(test.NewTempApp(t).NewWindow(""))
	b.Tool = New(benchDocument{b.document, b}, dialogs, b, b, Hooks{
		Say: func(news string) { b.news = news }, ShowPanel: func() {}, PutBrushDown: func() { b.hasBrush = false },
	})
	b.SetActive(true)
	b.settle()
	return b
}

// settle lets the terrain follow, as it does while the pointer rests.
func (b *bench) settle() {
	b.Tick()
	for ; len(b.jobs) > 0; b.jobs = b.jobs[1:] {
		b.jobs[0]()
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		if state, settled := b.document.Settled(); settled && !state.Running {
			b.shown = new(*state)
			b.shown.Snapshot = cmp.Or(b.ground, state.Snapshot)
			break
		} else if time.Now().After(deadline) {
			b.t.Fatal("the document does not come to rest")
		}
	}
	b.ShowState(b.shown, true)
	b.Tick()
}

// showGround takes the height at a place.
func (b *bench) showGround(heightAt func(p sim.Point) float64) {
	const cells, cell = 200, 20
	m := sim.Heightmap{Width: cells, Height: cells, CellSize: cell}
	for i := range cells * cells {
		at := sim.Point{East: (float64(i%cells) + 0.5) * cell, South: (float64(i/cells) + 0.5) * cell}
		m.Values = append(m.Values, float32(heightAt(at)))
	}
	ground, _, err := sim.Prepare(recipes.Bare(), &m)
	b.ground = testbed.Must(ground, err)
	b.settle()
}

func (b *bench) spot(east, south float64) fyne.Position {
	at, _ := b.Overlay.aim.spot(sim.Point{East: east, South: south})
	return at
}

func (b *bench) handle(p part) fyne.Position {
	b.t.Helper()
	i := slices.IndexFunc(b.Overlay.handles, func(h handle) bool { return h.part == p })
	if i < 0 {
		b.t.Fatalf("there is no handle %d", p)
	}
	return b.Overlay.handles[i].at
}

// hold presses the button, and moves on without letting go.
func (b *bench) hold(from fyne.Position, to ...fyne.Position) (taken bool) {
	b.at = from
	b.pressed = press{}
	taken = b.Grab(from, 0)
	for _, b.at = range to {
		b.Move(b.at)
		b.settle()
	}
	return taken
}

func (b *bench) pull(from fyne.Position, to ...fyne.Position) {
	if b.hold(from, to...) {
		b.Release()
	} else if len(to) == 0 {
		b.Click(from, desktop.MouseButtonPrimary)
	}
	b.settle()
}

func (b *bench) key(names ...fyne.KeyName) {
	for _, name := range names {
		b.TypedKey(menu.Chord{Key: name})
	}
	b.settle()
}

// want takes the label of the undo, and keys with their values in the document.
func (b *bench) want(undo string, pairs ...string) {
	b.t.Helper()
	if b.shown.Undo != undo {
		b.t.Errorf("the undo is %q, want %q", b.shown.Undo, undo)
	}
	for pair := range slices.Chunk(pairs, 2) {
		if got := b.shown.Recipe.Get(pair[0]); got != pair[1] {
			b.t.Errorf("%s is %s, want %s", pair[0], got, pair[1])
		}
	}
}

func (b *bench) undo() {
	b.document.Undo()
	b.settle()
}

func TestMovingTurningScalingAndRaisingAPeak(t *testing.T) {
	b := newBench(t, true)
	if b.hold(fyne.NewPos(100, 700)) || b.hold(fyne.NewPos(250, 250)) {
		t.Error("empty ground, or the flank of a peak that is not selected, does not move the camera")
	}
	b.pull(fyne.NewPos(200, 200), fyne.NewPos(250, 210), fyne.NewPos(300, 200))
	b.want("Move massif", "massif.points", "[[1500, 1000]]")
	b.pull(b.handle(partScale), fyne.NewPos(380, 200))
	b.want("Scale massif", "massif.width", "800")
	b.pull(b.handle(partTurn), fyne.NewPos(100, 200))
	b.want("Turn massif", "massif.rotation", "90")
	b.pull(b.handle(partRaise), b.handle(partRaise).SubtractXY(0, 40))
	b.want("Change the Height of massif", "massif.height", "1000")
	for range 4 {
		b.undo()
	}
	b.want("", "massif.points", "[[1000, 1000]]", "massif.width", "1600", "massif.rotation", "0", "massif.height", "900")
}

func TestReshapingAnOutline(t *testing.T) {
	const square = "[[2500, 2500], [3500, 2500], [3500, 3500], [2500, 3500]]"
	b := newBench(t, true)
	b.pull(fyne.NewPos(560, 640))
	b.pull(fyne.NewPos(600, 500), fyne.NewPos(600, 460))
	b.want("Add a Point to yard", "yard.points", "[[2500, 2500], [3000, 2300], [3500, 2500], [3500, 3500], [2500, 3500]]")
	b.key(fyne.KeyBackspace)
	b.want("Delete a Point of yard", "yard.points", square)

	b.hold(fyne.NewPos(500, 500), fyne.NewPos(520, 480), fyne.NewPos(750, 600))
	if b.drag.refused == nil || describeRefusal(b.drag.refusal) != "Its outline crosses itself." {
		t.Errorf("a crossing is shown as %v", b.drag.refusal)
	}
	b.Release()
	b.settle()
	b.want("Move a Point of yard", "yard.points", "[[2600, 2400], [3500, 2500], [3500, 3500], [2500, 3500]]")
	if !strings.Contains(b.news, "crosses itself") {
		t.Errorf("the news is %q", b.news)
	}
	b.undo()

	b.hold(fyne.NewPos(560, 640), fyne.NewPos(300, 300))
	b.key(fyne.KeyEscape)
	b.Move(fyne.NewPos(200, 200))
	b.Release()
	b.settle()
	b.want("Delete a Point of yard", "yard.points", square)

	b.Select("yard")
	b.key(fyne.KeyRight, fyne.KeyRight, fyne.KeyUp)
	b.want("Move yard", "yard.points", "[[2520, 2490], [3520, 2490], [3520, 3490], [2520, 3490]]")
	b.undo()
	b.want("Delete a Point of yard", "yard.points", square)
}

func TestARidgeTakesItsWidthAndItsPointsHeightsAlong(t *testing.T) {
	b := newBench(t, true)
	b.Select("crest")
	b.settle()
	b.pull(b.handle(partRaise), b.handle(partRaise).SubtractXY(0, 20))
	b.want("Change the Height of crest", "crest.height", "550", "crest.points", "[[2400, 600, 450], [3600, 900]]")
	corner, middle := b.handle(partScale), fyne.NewPos(600, 150)
	b.pull(corner, stepped(corner, middle, gap(corner, middle)/2))
	b.want("Scale crest", "crest.width", "300", "crest.points", "[[2700, 675, 450], [3300, 825]]")
	b.undo()
	b.want("Change the Height of crest", "crest.width", "600")
}

func TestDrawingEachKind(t *testing.T) {
	b := newBench(t, true)
	b.showGround(func(p sim.Point) float64 { return 200 + p.East/20 })
	for _, kind := range sim.ObjectKinds() {
		b.Draw(kind.Kind)
		want := "[[500, 3000]]"
		b.pull(fyne.NewPos(100, 600))
		if !isSingle(kind.Kind) {
			want = "[[500, 3000], [1500, 3000], [1500, 3750]]"
			b.pull(fyne.NewPos(300, 600))
			b.pull(fyne.NewPos(400, 400))
			b.key(fyne.KeyBackspace)
			b.pull(fyne.NewPos(300, 750))
			b.pull(map[bool]fyne.Position{true: {X: 102, Y: 601}, false: {X: 300, Y: 750}}[isOutline(kind.Kind)])
		}
		b.want("Add "+kind.Kind, kind.Kind+".points", want)
		if b.selected != kind.Kind || b.IsDrawing() {
			t.Errorf("after a %s, %q is selected", kind.Kind, b.selected)
		}
		height, _ := recipes.Number(b.shown.Recipe, kind.Kind+".height")
		rises := slices.Contains([]string{peak, ridge, plateau}, kind.Kind)
		if rises && height < 375 || kind.Kind == basin && height > 225 {
			t.Errorf("a %s at %g m does not stand out of ground from 225 to 275 m", kind.Kind, height)
		}
		b.undo()
		b.want("", kind.Kind+".points", "")
	}
	b.Draw(peak)
	b.pull(fyne.NewPos(200, 600), fyne.NewPos(230, 600), fyne.NewPos(260, 680))
	b.want("Add peak", "peak.width", "1000")
}

func TestAClickFillsAHollow(t *testing.T) {
	b := newBench(t, true)
	// A crater of 500 m, with its floor at 50 m and its rim at 100 m.
	b.showGround(func(p sim.Point) float64 {
		return 100 - math.Abs(distance(p, sim.Point{East: 2000, South: 2000})-500)/10
	})
	b.Draw(lake)
	b.pull(fyne.NewPos(410, 390))
	b.want("Add lake")
	level, _ := recipes.Number(b.shown.Recipe, "lake.height")
	if radius := math.Sqrt(area(b.shown.Recipe.Path(lake)) / math.Pi); math.Abs(level-100) > 3 || math.Abs(radius-500) > 40 {
		t.Errorf("the lake is at %g m, with a radius of %g m", level, radius)
	}
}

func TestARoadFindsItsWayUnlessThatIsCancelled(t *testing.T) {
	b := newBench(t, true)
	b.showGround(func(p sim.Point) float64 { return p.East / 4 })
	b.SetFindsWays(true)
	b.Draw(road)
	b.pull(fyne.NewPos(300, 400))
	b.pull(fyne.NewPos(400, 400))
	b.want("Add road")
	// It climbs 125 m at 12% at most, over 500 m as the crow flies.
	if got := length(b.shown.Recipe.Path(road)); got < 0.9*125/0.12 {
		t.Errorf("the way is %g m long: %s", got, b.news)
	}
	testbed.Must(0, b.Place(0, sim.Point{East: 1400, South: 2000}))
	b.EndGesture()
	b.Reroute()
	b.key(fyne.KeyEscape)
	b.want("Move a Point of road")
	b.Reroute()
	b.settle()
	b.want("Reroute road")

	testbed.Must(0, b.Place(0, sim.Point{East: 1400, South: -300}))
	b.EndGesture()
	b.settle()
	b.Reroute()
	b.settle()
	b.want("Reroute road")
	if got := b.shown.Recipe.Path(road)[0]; got.East != 1400 || got.South != 0 {
		t.Errorf("a road from beyond the map now begins at %v, want its edge: %s", got, b.news)
	}
}

func TestAFreehandOutlineMayOvershootItsStart(t *testing.T) {
	b := newBench(t, true)
	b.Draw(region)
	var path []fyne.Position
	for degrees := 0.0; degrees <= 420; degrees += 15 { // it comes round outside its start, and then cuts in
		p := around(sim.Point{East: 200, South: 600}, 120+degrees/36-max(degrees-375, 0), degrees)
		path = append(path, fyne.NewPos(float32(p.East), float32(p.South)))
	}
	b.pull(path[0], path[1:]...)
	if got := math.Sqrt(area(b.shown.Recipe.Path(region)) / math.Pi); math.Abs(got-625) > 30 {
		t.Errorf("a circle of about 625 m has a radius of %g m: %s", got, b.news)
	}
}

func TestACrossingDraftStaysToBeMended(t *testing.T) {
	b := newBench(t, true)
	b.Draw(plateau)
	for _, at := range []fyne.Position{{X: 100, Y: 500}, {X: 300, Y: 700}, {X: 300, Y: 500}, {X: 100, Y: 700}} {
		b.pull(at)
	}
	b.key(fyne.KeyReturn)
	b.want("")
	if !strings.Contains(b.news, "crosses itself") {
		t.Errorf("the news is %q", b.news)
	}
	b.key(fyne.KeyBackspace, fyne.KeyReturn)
	b.want("Add plateau", "plateau.points", "[[500, 2500], [1500, 3500], [1500, 2500]]")

	b.Draw(river)
	b.pull(fyne.NewPos(100, 100))
	b.hasBrush = true
	if b.settle(); b.IsDrawing() || b.TypedKey(menu.Chord{Key: fyne.KeyEscape}) {
		t.Error("the tool goes on beside a brush")
	}
}

func TestTheSelectionThroughUndo(t *testing.T) {
	b := newBench(t, true)
	step := func(action func(), want string) {
		t.Helper()
		action()
		if b.settle(); b.selected != want {
			t.Errorf("%q is selected, want %q", b.selected, want)
		}
	}
	step(func() { b.Select("yard") }, "yard")
	step(b.Duplicate, "yard2")
	step(func() { b.rename("yard2", words.AsName(" Old  Town")) }, "old-town")
	step(func() { b.Reorder(1) }, "old-town")
	if got := b.shown.Recipe.Objects()[3].Name; got != "old-town" {
		t.Errorf("the last object is %s", got)
	}
	step(func() { b.ToggleHidden("massif") }, "old-town")
	b.want("Hide massif", "massif.enabled", "false")
	step(b.Delete, "")
	for _, want := range []string{"old-town", "old-town", "old-town", "yard2", ""} {
		step(b.document.Undo, want)
	}
	step(b.document.Redo, "yard2")
}

// The terrain changes under each move, and must not act back on the drag.
func TestADragIn3DStaysUnderThePointerAlsoBeyondTheMap(t *testing.T) {
	b := newBench(t, false)
	first, summit := b.Overlay.aim, sim.Point{East: 1000, South: 1000}
	b.hold(b.spot(1000, 1000))
	rapid.Check(t, func(t *rapid.T) {
		to := sim.Point{
			East:  float64(rapid.IntRange(-1500, 5500).Draw(t, "east")),
			South: float64(rapid.IntRange(2000, 5000).Draw(t, "south")),
		}
		b.at, _ = first.spotAt(to, first.heightAt(summit))
		b.Move(b.at)
		b.settle()
		if got := b.shown.Recipe.Objects()[0].Points[0]; distance(got, to) > first.step() {
			t.Fatalf("the peak is at %v, want %v", got, to)
		}
	})
	b.Move(fyne.NewPos(400, -5000)) // the sky
	b.Release()
	b.undo()
	b.want("", "massif.points", "[[1000, 1000]]")

	b.showGround(func(p sim.Point) float64 { return p.East / 10 })
	for _, place := range places(3000, 3800, 5000, 3000, 2000, 4600) {
		if got, hit := b.Overlay.aim.onGround(b.spot(place.East, place.South)); !hit || distance(got, place) > 1 {
			t.Errorf("%v is picked as %v", place, got)
		}
	}
}

// A wall of 900 m runs across the map from west to east, and the camera looks at it from the south.
func TestALineBehindAHillIsFaint(t *testing.T) {
	b := newBench(t, false)
	b.view.Bearing, b.view.Pitch = 0, 30
	b.showGround(func(p sim.Point) float64 { return max(900-3*math.Abs(p.South-1500), 0) })
	covered := func(name string) (share float64) {
		d := b.Overlay.drawn[slices.IndexFunc(b.Overlay.drawn, func(d *drawn) bool { return d.Name == name })]
		count := 0.0
		for _, line := range d.lines(2) {
			count++
			if line.Width < 2 {
				share++
			}
		}
		return share / count
	}
	if behind, before := covered("crest"), covered("yard"); behind != 1 || before != 0 {
		t.Errorf("%g of the line behind the wall is faint, and %g of that before it; want 1 and 0", behind, before)
	}
	b.view.TopDown = true
	b.settle()
	if share := covered("crest"); share != 0 {
		t.Errorf("from above, %g of a line is faint", share)
	}
}

func TestTheMostObjectsStayWithinTheOverlaysLimits(t *testing.T) {
	b := newBench(t, true)
	var text strings.Builder
	text.WriteString(`stage = [{process = "thermal"}]`)
	for i := range 2000 {
		fmt.Fprintf(&text, "\n[[object]]\nname = 'r%d'\nkind = 'road'\npoints = [[0, %d], [4000, %[2]d]]", i, 2*i)
	}
	b.take(testbed.Must(sim.ParseRecipe([]byte(text.String()))), "")
	b.Tick()
	pieces, names := 0, 0
	for _, d := range b.Overlay.drawn {
		pieces += len(d.pieces)
		if d.name != (box{}) {
			names++
		}
	}
	if pieces > mostPieces+800 || names > mostNames || b.Overlay.hitAt(fyne.NewPos(400, 799.6)).name != "r1999" {
		t.Errorf("there are %d pieces and %d names, or the last road cannot be clicked", pieces, names)
	}
}
