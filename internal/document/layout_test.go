package document

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// composed is a 4 km map with a peak, a road and a mask.
var composed = testbed.Must(sim.ParseRecipe([]byte(`
terrain = {size = 48, extent = 4000, height_min = 0, height_max = 200}
object = [
  {name = "massif", kind = "peak", points = [[1000, 1000]], height = 900, width = 1800},
  {name = "pass", kind = "road", points = [[200, 3000], [3800, 3200]], width = 150, max_grade = 0.01},
]
mask = [{name = "steep", rules = [{of = "slope", above = 20}]}]
stage = [{process = "thermal", angle = 20, iterations = 60}]
`)))

func withValues(pairs ...string) Change {
	return func(r *sim.Recipe) (*sim.Recipe, error) { return recipes.With(r, pairs...) }
}

func geoJSON(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "hills.geojson")
	testbed.Must(0, os.WriteFile(path, []byte(`{"type": "FeatureCollection", "features": [{"type": "Feature",
		"properties": {"kind": "peak", "name": "knoll"}, "geometry": {"type": "Point", "coordinates": [2000, 2000]}}]}`), 0o600))
	return path
}

func eroded(t *testing.T) (harness, *State) {
	d := newHarness(Options{Recipe: composed})
	t.Cleanup(d.Close)
	d.Run()
	return d, d.idle()
}

func wantTerrainOf(t *testing.T, state *State, pairs ...string) {
	t.Helper()
	want := direct(testbed.Must(recipes.With(composed, pairs...)), 1)
	if state.Progress != 1 || !slices.Equal(heights(state), want.Heightmap().Values) {
		t.Errorf("at %g the terrain is not that of a run with %v", state.Progress, pairs)
	}
}

func TestADragIsOneUndoAndTheTerrainFollows(t *testing.T) {
	d, before := eroded(t)
	for _, height := range []string{"1000", "1300", "1600"} {
		d.EditLayout("Move massif", withValues("massif.points", "[[1500, "+height+"]]", "massif.height", height))
		held := d.idle()
		wantTerrainOf(t, held, "massif.points", "[[1500, "+height+"]]", "massif.height", height)
		if held.Low != before.Low || held.High != before.High {
			t.Errorf("the view's heights went from %g to %g during the drag", before.High, held.High)
		}
	}
	d.EndGesture()
	after := d.idle()
	wantTerrainOf(t, after, "massif.points", "[[1500, 1600]]", "massif.height", "1600")
	if after.Undo != "Move massif" || math.Abs(after.High-1600) > 160 {
		t.Errorf("the undo is %q, and the view reaches up to %g m", after.Undo, after.High)
	}
	d.Undo()
	if undone := d.idle(); !same(undone, before) || undone.High != before.High || undone.Undo != "Run" {
		t.Errorf("one undo leads to other work, with %q to undo", undone.Undo)
	}
	d.Redo()
	if redone := d.idle(); !same(redone, after) || redone.High != after.High {
		t.Error("redo leads to other work")
	}
}

func TestALargerMapShowsADraftFirst(t *testing.T) {
	states := make(chan *State, 100)
	var d harness
	large := sized(composed, 200)
	d = newHarness(Options{Recipe: large, Changed: func() { states <- d.State() }})
	defer d.Close()
	d.Run()
	d.idle()
	move := withValues("massif.points", "[[3000, 1000]]")
	d.EditLayout("Move massif", move)
	first := (<-states).Snapshot.Heightmap()
	summit := slices.Index(first.Values, slices.Max(first.Values))
	if east := float64(summit%first.Width) * first.CellSize; first.Width != draftSide || math.Abs(east-3000) > 100 {
		t.Errorf("the first frame has %d columns, and its summit is %g m east", first.Width, east)
	}
	want := direct(testbed.Must(move(large)), 1).Heightmap().Values
	if !slices.Equal(heights(d.idle()), want) {
		t.Error("the terrain is not refined while the pointer rests")
	}
}

func TestEachPartOfADragStartsFromBeforeIt(t *testing.T) {
	d, _ := eroded(t)
	for east := range 3 {
		d.EditLayout("Add knoll", func(r *sim.Recipe) (*sim.Recipe, error) {
			r, _, err := r.AddObject("peak", "knoll", []sim.Point{{East: float64(east)}})
			return r, err
		})
		d.idle()
	}
	if got := d.State().Recipe.Get("knoll.points"); got != "[[2, 0]]" {
		t.Errorf("the new peak is at %s", got)
	}
}

func TestACancelledDragLeavesNoTrace(t *testing.T) {
	d, before := eroded(t)
	d.EditLayout("Move massif", withValues("massif.points", "[[3000, 1000]]"))
	d.idle()
	d.CancelGesture()
	d.CancelGesture() // which has nothing more to take back
	d.EndGesture()
	if after := d.idle(); !same(after, before) || after.Undo != "Run" || after.Redo != "" {
		t.Errorf("the work is another, with %q to undo and %q to redo", after.Undo, after.Redo)
	}
}

func TestARefusedChangeKeepsTheLastGoodOne(t *testing.T) {
	d, before := eroded(t)
	d.ChangeRecipe("Add", func(r *sim.Recipe) (*sim.Recipe, error) {
		r, _, err := r.AddObject("stamp", "", []sim.Point{{}}, "file", filepath.Join(t.TempDir(), "gone.png"))
		return r, err
	})
	if d.hear("gone.png").Err == nil || !same(d.idle(), before) || d.State().Undo != "Run" {
		t.Error("a stamp without its file has changed the work")
	}
	d.EditLayout("Move pass", withValues("pass.points", "[[200, 2500], [3800, 3200]]"))
	d.idle()
	d.EditLayout("Move pass", withValues("pass.points", "[[200, 2500]]"))
	d.EndGesture()
	d.hear("two points or more")
	wantTerrainOf(t, d.idle(), "pass.points", "[[200, 2500], [3800, 3200]]")
}

func TestLettingGoRunsATerrainThatHasNotRun(t *testing.T) {
	d := newHarness(Options{Recipe: composed})
	defer d.Close()
	d.SetValue("massif.height", "700")
	if held := d.idle(); held.Progress != 0 || held.Undo != "massif: Height" {
		t.Errorf("it is at %g, with %q to undo", held.Progress, held.Undo)
	}
	d.EndGesture()
	wantTerrainOf(t, d.idle(), "massif.height", "700")
	d.Undo()
	if undone := d.idle(); undone.Progress != 0 || undone.Undo != "" {
		t.Errorf("one undo leads to %g, with %q to undo", undone.Progress, undone.Undo)
	}
}

func TestMovingARoadShowsWithoutAStep(t *testing.T) {
	states := make(chan *State, 100)
	var d harness
	d = newHarness(Options{Recipe: composed, Changed: func() { states <- d.State() }})
	defer d.Close()
	d.Run()
	d.idle()
	d.AddBookmark("") // whose terrain must not stand in for the new one
	before := d.idle()
	d.EditLayout("Move pass", withValues("pass.points", "[[200, 2000], [3800, 2200]]"))
	if first := <-states; first.Progress != 1 || slices.Equal(heights(first), heights(before)) {
		t.Errorf("the first frame is at %g, or has the old road", first.Progress)
	}
	d.EndGesture()
	wantTerrainOf(t, d.idle(), "pass.points", "[[200, 2000], [3800, 2200]]")
	d.Scrub(1)
	d.EndScrub()
	wantTerrainOf(t, d.idle(), "pass.points", "[[200, 2000], [3800, 2200]]")
	d.GoToBookmark(before.Bookmarks[0].ID)
	wantTerrainOf(t, d.idle())
}

func TestNamesAreSetFromTheStartEvenDuringARun(t *testing.T) {
	d := newHarness(Options{Recipe: composed})
	defer d.Close()
	d.SetPace(time.Hour)
	d.Step()
	d.idle()
	d.Run()
	d.SetValue("thermal.mask", "steep")
	d.EndGesture()
	first := d.until(func(s *State) bool { return !s.Recomputing })
	d.SetValue("steep.1.of", "height")
	d.EndGesture()
	d.SetPace(0)
	last := d.idle()
	if first.Undo != "Thermal: Mask" || last.Undo != "steep: Rule 1" || last.Steered {
		t.Errorf("the undos are %q and %q, and the run is steered: %t", first.Undo, last.Undo, last.Steered)
	}
	wantTerrainOf(t, last, "thermal.mask", "steep", "steep.1.of", "height")
}

func TestPaintOnANamedMaskReachesItsStageWheneverItIsMade(t *testing.T) {
	stroke := dab(sim.MaskTool, 0.8, 0.2)
	stroke.Name = "steep"
	paint := func(d *Document) { d.Paint(stroke) }
	use := func(d *Document) { d.SetValue("thermal.mask", "steep") }
	after := func(steps ...func(*Document)) *State {
		d, _ := eroded(t)
		for _, step := range steps {
			step(d.Document)
			d.EndGesture()
			d.idle()
		}
		return d.idle()
	}
	unpainted, paintedFirst, paintedLast := after(use), after(paint, use), after(use, paint)
	if same(paintedFirst, unpainted) || !same(paintedLast, paintedFirst) || !slices.Equal(heights(paintedLast), replay(paintedLast.Moment)) {
		t.Error("the stage has not seen the paint, or the order matters")
	}
}

func TestStrokesAndTheShownMaskThroughRenameAndRemove(t *testing.T) {
	d, _ := eroded(t)
	d.ShowLayers([]string{"steep"})
	stroke := dab(sim.MaskTool, 0.8, 0.2)
	stroke.Name = "steep"
	d.Paint(stroke)
	d.Paint(dab("raise", 0.7, 0.7))
	d.EndGesture()
	painted := d.idle()

	d.Rename("steep", "Crags")
	d.idle() // with a layer that is no more
	d.ShowLayers([]string{"crags"})
	renamed := d.idle()
	if got := renamed.Snapshot.Layer("crags"); got == nil || !slices.Equal(got, painted.Snapshot.Layer("steep")) {
		t.Error("the mask is another under its new name")
	}
	d.DuplicateMask("crags")
	d.ShowLayers([]string{"crags", "crags2"})
	if !slices.Equal(d.idle().Snapshot.Layer("crags2"), renamed.Snapshot.Layer("crags")) {
		t.Error("the copy is another mask")
	}
	d.Remove("crags2")
	d.SetValue("crags.1.above", "5")
	if slices.Equal(d.idle().Snapshot.Layer("crags"), renamed.Snapshot.Layer("crags")) {
		t.Error("the mask does not follow its rule")
	}

	d.Remove("crags")
	d.Remove("pass")
	removed := d.idle()
	if edits := removed.Timeline.Edits; len(edits) != 1 || edits[0].Stroke.Tool != "raise" || removed.Undo != "Delete pass" {
		t.Errorf("the edits are %+v, with %q to undo", edits, removed.Undo)
	}
	if removed.Snapshot.Layer("crags") != nil || !slices.Equal(heights(removed), replay(removed.Moment)) {
		t.Error("the snapshot is not that of the take")
	}
}

func TestARenamedStampNeedsNoFile(t *testing.T) {
	d, _ := eroded(t)
	file := sampleFile(t, "in.png")
	d.ChangeRecipe("Add", func(r *sim.Recipe) (*sim.Recipe, error) {
		r, _, err := r.AddObject("stamp", "a", []sim.Point{{East: 3000, South: 1000}}, "file", file, "seed", "1")
		return r, err
	})
	before := d.idle()
	testbed.Must(0, os.Remove(file))
	d.Rename("a", "b")
	if after := d.idle(); after.Recipe.Get("b.file") != file || !slices.Equal(heights(after), heights(before)) {
		t.Error("the stamp is lost, or has changed")
	}
}

func TestImportingALayout(t *testing.T) {
	d, before := eroded(t)
	d.ImportLayout(geoJSON(t))
	d.hear("Added knoll from hills.geojson")
	if after := d.idle(); len(after.Recipe.Objects()) != 3 || after.Undo != "Import Layout" || same(after, before) {
		t.Errorf("there are %d objects, with %q to undo", len(after.Recipe.Objects()), after.Undo)
	}
}

// BenchmarkDrag is the time from a drag's command to the first state that shows the object in its new place.
func BenchmarkDrag(b *testing.B) {
	level := testbed.Must(sim.ParseRecipe(testbed.Must(os.ReadFile("testdata/level.toml"))))
	crowded := level
	for i := len(level.Objects()); i < 200; i++ {
		east, south := float64(200+i%14*270), float64(200+i/14*260)
		points := []sim.Point{{East: east, South: south}, {East: east + 150, South: south + 20}, {East: east + 60, South: south + 140}}
		kind := []string{"peak", "ridge", "plateau", "basin", "pad", "road", "river", "lake"}[i%8]
		count := map[string]int{"peak": 1, "ridge": 2, "road": 2, "river": 2}[kind]
		var pairs []string
		if kind == "peak" || kind == "ridge" {
			pairs = []string{"width", "400"}
		}
		if count > 0 {
			points = points[:count]
		}
		added, _, err := crowded.AddObject(kind, fmt.Sprint(kind, i), points, pairs...)
		crowded = testbed.Must(added, err)
	}
	for _, c := range []struct {
		name, object string
		recipe       *sim.Recipe
	}{{"peak", "massif", level}, {"road", "pass", level}, {"peak of 200", "massif", crowded}, {"road of 200", "pass", crowded}} {
		b.Run(c.name, func(b *testing.B) { benchmarkDrag(b, sized(c.recipe, 512), c.object) })
	}
}

func benchmarkDrag(b *testing.B, recipe *sim.Recipe, name string) {
	d := newHarness(Options{Recipe: recipe})
	defer d.Close()
	d.Run()
	for state, settled := d.Settled(); !settled || state.Running; state, settled = d.Settled() {
		time.Sleep(10 * time.Millisecond)
	}
	objects := recipe.Objects()
	points := objects[slices.IndexFunc(objects, func(o sim.Object) bool { return o.Name == name })].Points
	var slowest time.Duration
	for b.Loop() {
		for i := range points {
			points[i].East += 5
		}
		text := sim.FormatPoints(points)
		before := d.State()
		start := time.Now()
		d.EditLayout("Move", withValues(name+".points", text))
		d.until(func(s *State) bool { return s.EditsShown > before.EditsShown })
		slowest = max(slowest, time.Since(start))
		for len(d.messages) > 0 {
			<-d.messages
		}
	}
	b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
}
