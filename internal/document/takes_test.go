package document

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/document/history"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func dab(tool string, east, south float64) sim.Stroke {
	return sim.Stroke{Tool: tool, Radius: 0.1, Strength: 0.8, Falloff: 0.5, Dabs: []sim.Dab{{East: east, South: south, Height: 400}}}
}

// steer changes a value a step further on, during a run that it then pauses. It returns where.
func (d harness) steer(key, value string) (at float64) {
	d.Step()
	d.idle()
	d.SetPace(1000 * time.Hour)
	d.KeepEroding()
	d.SetValue(key, value)
	d.EndGesture()
	d.Pause()
	d.SetPace(0)
	if edits := d.idle().Timeline.Edits; len(edits) > 0 {
		at = edits[len(edits)-1].At
	}
	return at
}

func (d harness) scrubTo(progress float64) *State {
	d.Scrub(progress)
	d.EndScrub()
	return d.idle()
}

// replay gives the heights of a moment, from its stored log alone.
func replay(c *sim.Checkpoint) []float32 {
	e := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu", Threads: 1}))
	defer e.Close()
	testbed.Must(0, e.Restore(context.Background(), testbed.Must(sim.ParseLog(c.Log(), c.Source(), c.Masks()...))))
	return testbed.Must(e.Snapshot()).Heightmap().Values
}

var tiny = testbed.Must(sim.ParseRecipe([]byte(`terrain.size = 48
	scales = {enabled = true, feature_count = 2}
	stage = [
		{name = "cycle", repeat = 2, stage = [{process = "rivers", years = 20000, step_years = 10000}, {process = "droplets", drops = 60, lifetime = 8}]},
		{process = "thermal", angle = 20, iterations = 4},
	]`)))

func TestWhateverIsDoneTheLogReplaysToTheSameBits(t *testing.T) {
	file := filepath.Join(t.TempDir(), "work.gully")
	values := [][]string{{"cycle.repeat", "1", "3"}, {"droplets.drops", "10", "200"}, {"droplets.enabled", "false", "true"},
		{"thermal.angle", "10", "30"}, {"rivers.uplift", "0", "0.01"}, {"scales.medium", "0.5", "1"}, {"terrain.seed", "1", "2"}, {"terrain.sea", "none", "500"}}
	rapid.Check(t, func(t *rapid.T) {
		d := newHarness(Options{Recipe: tiny, Budget: rapid.SampledFrom([]int{1, 400_000, history.DefaultBudget}).Draw(t, "budget")})
		defer d.Close()
		share := func(name string) float64 { return float64(rapid.IntRange(0, 10).Draw(t, name)) / 10 }
		value := func(choices [][]string) (key, text string) {
			choice := rapid.SampledFrom(choices).Draw(t, "key")
			return choice[0], rapid.SampledFrom(choice[1:]).Draw(t, "value")
		}
		stroke := func() {
			tool := rapid.SampledFrom(sim.Tools()).Draw(t, "tool")
			d.Paint(dab(tool, share("east"), share("south")))
			d.Paint(dab(tool, share("east"), share("south")))
			d.EndGesture()
		}
		actions := map[string]func(){
			"run": d.Run, "step": d.Step, "undo": d.Undo, "redo": d.Redo, "reset": d.Reset, "stroke": stroke,
			"stroke on the run": func() { d.Run(); stroke() },
			"steer":             func() { d.steer(value(values[:5])) },
			"slide":             func() { d.SetValue(value(values)); d.EndGesture() },
			"scrub":             func() { d.Scrub(share("by")); d.Scrub(share("to")); d.EndScrub() },
			"take":              func() { d.UseTake(rapid.SampledFrom(d.State().Takes).Draw(t, "take").ID) },
			"bookmark":          func() { d.AddBookmark("") },
			"add a stage":       func() { d.AddStage("thermal") },
			"stroke and undo": func() {
				before := d.idle()
				stroke()
				d.Undo()
				if !same(d.idle(), before) {
					t.Fatal("one undo does not take a stroke back")
				}
			},
			"save and load": func() {
				before := d.idle()
				d.Save(file)
				d.hear("Saved work.gully")
				d.Clear()
				d.Open(file)
				if after := d.idle(); !same(after, before) || after.Modified || len(after.Takes) != len(before.Takes) || len(after.Bookmarks) != len(before.Bookmarks) {
					t.Fatal("the project opens as another")
				}
			},
		}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(actions))), 5, 12).Draw(t, "actions") {
			if progress := d.State().Progress; progress <= 1 || name != "run" && name != "stroke on the run" { // which would never end
				actions[name]()
			}
			if s := d.idle(); !slices.Equal(heights(s), replay(s.Moment)) || s.HistoryBytes > s.Budget {
				t.Fatalf("after %q the log gives other bits, or history holds %d bytes", name, s.HistoryBytes)
			}
		}
	})
}

func TestResumingEarlierStartsATakeAndKeepsTheOld(t *testing.T) {
	d := newHarness(Options{Recipe: tiny})
	defer d.Close()
	d.Run()
	plain := d.idle()
	d.Paint(dab("raise", 0.5, 0.5))
	d.EndGesture()
	d.AddBookmark("Hill")
	painted := d.idle()

	d.Scrub(0.4)
	if s := d.until(func(s *State) bool { return s.Scrubbing }); s.Progress != 1 || s.Snapshot.Heightmap().Width != 32 {
		t.Errorf("a drag has moved the engine to %g, or shows no picture of the first level", s.Progress)
	}
	if s := d.scrubTo(0.4); !slices.Equal(heights(s), direct(tiny, 0.4).Heightmap().Values) || len(s.Takes) != 1 || s.Timeline.End != 1 {
		t.Errorf("letting go at %g is not that moment of the run", s.Progress)
	}
	d.Run()
	second := d.idle()
	if !slices.Equal(heights(second), heights(plain)) || len(second.Takes) != 2 || second.Take == painted.Take || second.Bookmarks[0].OnTake {
		t.Errorf("the takes are %+v, and the bookmarks %+v", second.Takes, second.Bookmarks)
	}
	d.UseTake(painted.Take)
	if !same(d.idle(), painted) {
		t.Error("the first take has changed")
	}

	d.SetValue("thermal.angle", "5")
	d.Compare(painted.Bookmarks[0].ID)
	if s := d.idle(); !slices.Equal(s.Before.Heightmap().Values, heights(painted)) || same(s, painted) {
		t.Error("the wipe does not show the bookmark")
	}
	d.GoToBookmark(painted.Bookmarks[0].ID)
	d.Compare(Source)
	if s := d.idle(); !same(s, painted) || len(s.Takes) != 3 || !slices.Equal(s.Before.Heightmap().Values, direct(tiny, 0).Heightmap().Values) {
		t.Error("the bookmark has not outlasted the change to its take, or the wipe does not show the source")
	}
}

func TestAPausedRecomputeGoesOnWithItsTake(t *testing.T) {
	d := newHarness(Options{})
	defer d.Close()
	d.Run()
	d.idle()
	d.Paint(dab("raise", 0.5, 0.5))
	d.EndGesture()
	d.SetValue("rainfall.drops", "100000")
	d.until(func(s *State) bool { return s.Recomputing })
	d.Pause()
	paused := d.idle()
	d.Run()
	if s := d.idle(); paused.Playhead == 1 || len(s.Takes) != 1 || len(s.Timeline.Edits) != 1 || !slices.Equal(heights(s), replay(s.Moment)) {
		t.Errorf("paused at %g, it ends with %d takes and %d edits", paused.Playhead, len(s.Takes), len(s.Timeline.Edits))
	}
}

func TestReloadingKeepsTheStrokesAndSettings(t *testing.T) {
	d, source, other := newHarness(Options{}), sampleFile(t, "in.png"), filepath.Join(t.TempDir(), "other.png")
	defer d.Close()
	d.SetValue("terrain.seed", "7")
	d.Export(export.Request{Path: other})
	d.hear("Exported")
	work := func() *State {
		d.Open(source)
		d.SetValue("terrain.extent", "5000")
		d.SetValue("terrain.height_min", "10")
		d.SetValue("terrain.height_max", "900")
		d.Paint(dab("lock", 0.5, 0.5))
		d.Run()
		return d.idle()
	}
	old := work()
	testbed.Must(0, os.Rename(other, source))
	d.Reload("")
	if reloaded := d.idle(); slices.Equal(heights(reloaded), heights(old)) || !same(reloaded, work()) {
		t.Error("it is not the same work on the new file")
	}
}

func TestModifiedFollowsSavesAndUndo(t *testing.T) {
	d, file := newHarness(Options{}), filepath.Join(t.TempDir(), "a.gully")
	defer d.Close()
	for i, c := range []struct {
		do       func()
		modified bool
	}{
		{func() {}, false}, {d.Step, true}, {func() { d.Save(file); d.hear("Saved") }, false}, {func() { d.scrubTo(0) }, false},
		{func() { d.AddBookmark("") }, true}, {d.Undo, false}, {d.Undo, true}, {d.Redo, false},
	} {
		c.do()
		if d.idle().Modified != c.modified || i >= 2 && d.State().Path != file {
			t.Errorf("after action %d, Modified is %v and the path is %q", i, !c.modified, d.State().Path)
		}
	}
}

func TestAProjectFromAnotherDeviceOpensAsItWasSaved(t *testing.T) {
	d, file := newHarness(Options{}), filepath.Join(t.TempDir(), "a.gully")
	defer d.Close()
	d.Run()
	ours, p := d.idle(), d.idle().project()
	p.Terrain = direct(testbed.Must(small.With("thermal.angle", "20")), 1)
	testbed.Must(0, project.Write(file, p))
	d.Open(file)
	d.hear("another device")
	if !slices.Equal(heights(d.idle()), p.Terrain.Heightmap().Values) {
		t.Error("the replay has taken the stored terrain's place")
	}
	d.Paint(dab("rain", 0.5, 0.5))
	if !slices.Equal(heights(d.idle()), heights(ours)) {
		t.Error("an edit does not go on from the replay")
	}
}

// The heap is measured, and not only history's own count. GULLY_TEST_THOROUGH has the full size and budget.
func TestAThousandEditsStayWithinTheBudget(t *testing.T) {
	size, budget := 128, 4<<20
	if os.Getenv("GULLY_TEST_THOROUGH") != "" {
		size, budget = 2048, history.DefaultBudget
	}
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	d := newHarness(Options{Recipe: testbed.Must(sized(small, size).WithStages("thermal angle=25 iterations=200")), Budget: budget})
	defer d.Close()
	d.SetPreview(job.FullPreview)
	d.Step()
	d.idle()
	most := 0
	for i := range 1000 {
		switch tools := sim.Tools(); i % 50 {
		case 0:
			d.steer("thermal.rate", fmt.Sprint(0.5+float64(i)/4000))
		case 25:
			d.Undo()
		default:
			stroke := dab(tools[i%len(tools)], float64(i%37)/37, float64(i%41)/41)
			stroke.Radius = 0.02
			d.Paint(stroke)
			d.EndGesture()
		}
		most = max(most, d.idle().HistoryBytes)
	}
	full, head := heap(), d.idle()
	d.SetBudget(0)
	d.idle()
	held := full - heap()
	t.Logf("history counted at most %d MiB, and really held %d MiB of a heap of %d", most>>20, held>>20, full>>20)
	if most > budget || held > budget || most < budget/2 {
		t.Errorf("history counted %d bytes and held %d, with a budget of %d", most, held, budget)
	}
	d.Undo()
	d.Redo()
	if !same(d.idle(), head) {
		t.Error("without its cache, the work is another")
	}
}
