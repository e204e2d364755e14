package sim_test

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// twoLevels has a group, and then a stage that runs on its own.
var twoLevels = testbed.Must(sim.ParseRecipe([]byte(`terrain.size = 48
	scales = {enabled = true, feature_count = 2}
	stage = [
		{name = "cycle", repeat = 3, stage = [{process = "rivers", years = 20000, step_years = 10000}, {process = "droplets", drops = 60, lifetime = 8}]},
		{process = "thermal", angle = 20, iterations = 6},
	]`)))

var takeValues = [][]string{
	{"cycle.repeat", "1", "3", "4"}, {"cycle.enabled", "false", "true"}, {"cycle.from_level", "1", "2"},
	{"droplets.drops", "5", "60", "200"}, {"droplets.enabled", "false", "true"}, {"rivers.years", "10000", "50000"},
	{"thermal.angle", "10", "20"}, {"thermal.iterations", "1", "6", "20"}, {"scales.medium", "0.5", "1"}, {"scales.hold", "0", "1"},
}

// replayed goes to a checkpoint with nothing but its stored log.
func replayed(c *sim.Checkpoint) *sim.Engine {
	e := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu", Threads: 1}))
	check(e.Restore(forever, testbed.Must(sim.ParseLog(c.Log(), c.Source(), c.Masks()...))))
	return e
}

func TestShortcutsLeadToTheBitsOfAWholeReplay(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		e := started(on("cpu"), twoLevels, nil)
		defer e.Close()
		var shortcuts []*sim.Checkpoint
		value := func() (key, text string) {
			choice := rapid.SampledFrom(takeValues).Draw(t, "key")
			return choice[0], rapid.SampledFrom(choice[1:]).Draw(t, "value")
		}
		share := func(name string) float64 { return float64(rapid.IntRange(0, 20).Draw(t, name)) / 20 }
		goTo := func(c *sim.Checkpoint) { check(e.Restore(forever, c, shortcuts...)) }
		actions := map[string]func(*rapid.T){
			"run":    func(*rapid.T) { check(e.Advance(forever, min(e.Progress()+share("run"), 1))) },
			"extend": func(*rapid.T) { check(e.Advance(forever, min(e.Progress()+0.3, 2))) },
			"steer":  func(*rapid.T) { check(e.Set(value())) },
			"scrub":  func(*rapid.T) { goTo(e.Moment().At(1.25 * share("to"))) },
			"branch": func(*rapid.T) { e.Branch() },
			"paint": func(*rapid.T) {
				check(e.Paint(sim.Stroke{Tool: rapid.SampledFrom(sim.Tools()).Draw(t, "tool"), Radius: 0.2, Strength: 0.7, Falloff: 0.5,
					Dabs: []sim.Dab{{East: share("east"), South: share("south"), Height: 500}}}))
			},
			"revise": func(*rapid.T) { goTo(testbed.Must(e.Moment().Revised(testbed.Must(e.Recipe().With(value())), nil))) },
			"resize": func(*rapid.T) { check(e.Resize(rapid.SampledFrom([]int{32, 48, 64}).Draw(t, "size"))) },
		}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(actions))), 6, 14).Draw(t, "actions") {
			actions[name](t)
			shortcuts = append(shortcuts, testbed.Must(e.Checkpoint()))
		}
		other := replayed(e.Moment())
		defer other.Close()
		sameBits(t, "the replay", heights(other), heights(e))
		if other.Progress() != e.Progress() {
			t.Fatalf("the replay stands at %g, want %g", other.Progress(), e.Progress())
		}
	})
}

func TestARevisedTakeEqualsARunOfItsRecipeAndKeepsEarlierStages(t *testing.T) {
	recipe := with(stages("rainfall drops=300", "thermal angle=20 iterations=8"), "terrain.size", "32")
	e := started(on("cpu"), recipe, nil)
	defer e.Close()
	check(e.Advance(forever, e.Moment().Timeline().Spans[0].To-1e-9))
	rained := testbed.Must(e.Checkpoint())
	check(e.Advance(forever, 1))

	longer := with(recipe, "thermal.iterations", "30")
	check(e.Restore(forever, testbed.Must(e.Moment().Revised(longer, nil)), rained))
	sameBits(t, "the revised run", heights(e), erode(on("cpu"), longer, nil).after)
	if report := e.Report(); e.Progress() != 1 || report.Stages[0].Updates != 0 || report.Stages[1].Updates == 0 {
		t.Errorf("it stands at %g after %+v; want only the talus run again", e.Progress(), report.Stages)
	}
}

func TestAnInterruptedReplayGoesOn(t *testing.T) {
	e := started(on("cpu"), twoLevels, nil)
	defer e.Close()
	check(e.Advance(forever, 0.4))
	check(e.Set("droplets.drops", "200"))
	check(e.Advance(forever, 1))
	want, head := heights(e), e.Moment()
	stopped, stop := context.WithCancel(forever)
	stop()
	check(e.Restore(forever, head.At(0.2)))
	at := e.Progress()
	if err := e.Restore(stopped, head); err == nil || e.Progress() != at {
		t.Fatalf("a stopped replay gave %v and moved from %g to %g", err, at, e.Progress())
	}
	check(e.Restore(forever, head))
	sameBits(t, "the head", heights(e), want)
}

func TestTheTimelinePlacesStagesAndEdits(t *testing.T) {
	e := started(on("cpu"), twoLevels, nil)
	defer e.Close()
	check(e.Advance(forever, 0.3))
	at := e.Progress()
	check(e.Set("thermal.angle", "30"))
	check(e.Advance(forever, 0.8))
	line := e.Moment().At(0).Timeline()
	if line.End != e.Progress() || len(line.Edits) != 1 || line.Edits[0] != (sim.Edit{At: at, Key: "thermal.angle", Value: "30"}) {
		t.Errorf("the timeline is %+v, want one edit at %g", line, at)
	}
	var order []string
	var last float64
	for _, span := range line.Spans {
		order = append(order, span.Stage)
		if span.From < last || span.To <= span.From {
			t.Errorf("%+v is out of order", span)
		}
		last = span.To
	}
	if strings.Join(order, " ") != "cycle thermal cycle thermal" || line.Spans[0].Cells != 32 || line.Spans[3].Cells != 48 || math.Abs(last-1) > 1e-12 {
		t.Errorf("the spans are %+v", line.Spans)
	}
	if got := e.Moment().At(at / 2).Recipe().Get("thermal.angle"); got != "20" {
		t.Errorf("before the edit the angle is %s", got)
	}
	for _, goal := range []float64{0.01, 0.2, 0.7} {
		within(t, "a moment's progress", e.Moment().At(goal).Progress(), goal-1e-9, goal+1e-9)
	}
}

func TestAValueIsLoggedAsTheRecipeSpellsIt(t *testing.T) {
	e := started(on("cpu"), twoLevels, nil)
	defer e.Close()
	check(e.Advance(forever, 0.5))
	check(e.Set("thermal.angle", "30"))
	check(e.Restore(forever, e.Moment().At(0)))
	check(e.Set("Thermal . Angle", " 2,5 "))
	if edits := e.Moment().Timeline().Edits; len(edits) != 1 || edits[0].Key != "thermal.angle" || edits[0].Value != "2.5" {
		t.Errorf("the edits are %+v", edits)
	}
}

func TestProgressNeverFallsWhenATurnGrows(t *testing.T) {
	e := started(on("cpu"), with(stages("thermal iterations=10"), "terrain.size", "16"), nil)
	defer e.Close()
	check(e.Advance(forever, 0.5))
	check(e.Set("thermal.iterations", "105"))
	within(t, "progress after the change", e.Progress(), 0.5, 0.5)
	check(e.Advance(forever, math.Nextafter(0.5, 1)))
	within(t, "one of the 100 passes that are left", e.Progress(), 0.505-1e-12, 0.505+1e-12)
}

func TestDamagedLogsAreRefused(t *testing.T) {
	e := started(on("cpu"), twoLevels, nil)
	defer e.Close()
	check(e.Advance(forever, 0.1))
	check(e.Set("thermal.angle", "30"))
	log := string(e.Moment().Log())
	for _, c := range [][3]string{
		{`"version":2`, `"version":3`, "update Gully"},
		{`"version":2,`, ``, "no version"},
		{`"playhead":{`, `"playhead":{"stage":7,`, "no such point"},
		{`"end":{`, `"end":{"level":-1,`, "no such point"},
		{`"key":"thermal.angle"`, `"key":"terrain.seed"`, "cannot change during a run"},
		{`"value":"30"`, `"value":"300"`, "thermal.angle"},
		{`"key":"thermal.angle","value":"30"`, `"stroke":{"tool":"dig"}`, "dig"},
		{`"edits"`, `"more_laps":[-1],"edits"`, "laps"},
		{`]}`, ``, "cannot be used"},
		{`]}`, `]}{}`, "follows its end"},
		{`"key":"thermal.angle",`, `"key":"thermal.angle","stroke":{"tool":"raise","radius":1},`, "either a stroke or"},
		{`"playhead":{`, `"playhead":{"lap_end":true,"stage":1,`, "no such point"},
		{`"value":"30"`, `"value":"30","colour":1`, "colour"},
	} {
		if _, err := sim.ParseLog([]byte(strings.Replace(log, c[0], c[1], 1)), nil); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %q", c[1], err, c[2])
		}
	}
}

// impatient is cancelled once it has been asked that many times.
type impatient struct {
	context.Context
	left *atomic.Int32
}

func cancelledAfter(questions int32) context.Context {
	c := impatient{forever, new(atomic.Int32)}
	c.left.Store(questions)
	return c
}

func (c impatient) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestAStepThatIsGivenUpLeavesNoTrace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := started(on("cpu"), with(twoLevels, "rivers.uplift", rapid.SampledFrom([]string{"0", "0", "0.01"}).Draw(t, "uplift")), nil)
		defer e.Close()
		for range 20 {
			_ = e.Advance(cancelledAfter(rapid.Int32Range(1, 12).Draw(t, "questions")), 1)
			switch rapid.IntRange(0, 3).Draw(t, "edit") {
			case 0:
				check(e.Paint(anyStroke(t)))
			case 1:
				check(e.Set("rivers.years", rapid.SampledFrom([]string{"10000", "30000"}).Draw(t, "years")))
			}
		}
		other := replayed(e.Moment())
		defer other.Close()
		check(cmp.Or(e.Advance(forever, 1), other.Advance(forever, 1)))
		sameBits(t, "the replay", heights(other), heights(e))
	})

	e := started(on("cpu"), with(stages("rivers step_years=1e9"), "terrain.size", "16"), nil)
	defer e.Close()
	before := heights(e)
	if err := e.Advance(cancelledAfter(3), 1); err == nil || !slices.Equal(heights(e), before) {
		t.Errorf("the only step was not given up: %v", err)
	}
}
