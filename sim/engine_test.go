package sim_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

var small = with(together(), "terrain.size", "32", "rainfall.drops", "100", "droplets.drops", "70", "droplets.lifetime", "12",
	"thermal.angle", "20", "thermal.iterations", "6", "hillslope.critical_slope", "0.4", "hillslope.diffusivity", "0.5", "water.seconds", "300",
	"rock.reach", "6", "debris.passes", "6", "debris.reach", "6", "snow.reach", "4", "glacier.depth", "0.02")

var steering = [][]string{
	{"rainfall.drops", "1", "100", "900", "auto"},
	{"rainfall.evaporation", "0.1", "0.03", "auto"},
	{"rainfall.friction", "0.01", "0.5"},
	{"rainfall.enabled", "false", "true"},
	{"thermal.angle", "5", "89"},
	{"thermal.iterations", "1", "20"},
	{"droplets.drops", "1", "200", "auto"},
	{"droplets.lifetime", "1", "70"},
	{"droplets.radius", "1", "8"},
	{"droplets.enabled", "false", "true"},
	{"hillslope.years", "1", "9000"},
	{"hillslope.uplift", "0", "0.05"},
	{"hillslope.talus", "false", "true"},
	{"hillslope.enabled", "false", "true"},
	{"water.seconds", "1", "900"},
	{"water.lakes", "false", "true"},
	{"water.springs", "0", "9"},
	{"water.enabled", "false", "true"},
	{"rivers.years", "1", "300000"},
	{"rivers.step_years", "100000", "auto"},
	{"rivers.uplift", "0", "0.05"},
	{"rivers.enabled", "false", "true"},
	{"cycle.repeat", "1", "2", "5"},
}

// A run with random edits must come out the same if it is also cut into pieces, restored from checkpoints and replayed.
func TestPausesCheckpointsAndReplaysChangeNothing(t *testing.T) {
	t.Parallel()
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		e := testbed.Must(sim.NewEngine(on(backend)))
		defer e.Close()
		rapid.Check(t, func(t *rapid.T) {
			type move struct {
				until      float64
				key, value string
			}
			moves := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) move {
				choice := rapid.SampledFrom(steering).Draw(t, "key")
				return move{float64(rapid.IntRange(0, 140).Draw(t, "until")) / 100, choice[0], rapid.SampledFrom(choice[1:]).Draw(t, "value")}
			}), 1, 5).Draw(t, "moves")
			recipe := with(small, "terrain.edges", rapid.SampledFrom(allEdges).Draw(t, "edges"),
				"terrain.sea", rapid.SampledFrom([]string{"none", "600"}).Draw(t, "sea"), "rivers.step_years", "100000")

			play := func(interrupt func(until float64)) ([]float32, sim.Volumes) {
				check(e.Start(recipe, nil))
				for _, m := range moves {
					interrupt(m.until)
					check(e.Advance(forever, m.until))
					check(e.Set(m.key, m.value))
				}
				interrupt(1.5)
				check(e.Advance(forever, 1.5))
				return heights(e), e.Report().Volume
			}
			want, wantVolume := play(func(float64) {})
			got, gotVolume := play(func(until float64) {
				check(e.Advance(forever, until*rapid.Float64Range(0, 1).Draw(t, "pause")))
				checkpoint, progress := testbed.Must(e.Checkpoint()), e.Progress()
				if rapid.Bool().Draw(t, "thin") {
					checkpoint = checkpoint.Thin()
				}
				check(e.Set("thermal.rate", "1"))
				check(e.Advance(forever, progress+0.1))
				check(e.Restore(forever, checkpoint))
				if e.Progress() != progress {
					t.Fatalf("restored to %g, want %g", e.Progress(), progress)
				}
			})
			sameBits(t, "the interrupted run", got, want)
			if gotVolume != wantVolume {
				t.Fatalf("the ledger is %+v, want %+v", gotVolume, wantVolume)
			}
		})
	})
}

func TestARunCanChangeBackEnds(t *testing.T) {
	testbed.NeedGL(t)
	want := erode(on("cpu"), small, nil)
	e := started(on("cpu"), small, nil)
	for i, backend := range []string{"gpu", "cpu", "gpu"} {
		check(e.Advance(forever, float64(i+1)*0.23))
		checkpoint := testbed.Must(e.Checkpoint())
		e.Close()
		e = testbed.Must(sim.NewEngine(on(backend)))
		check(e.Restore(forever, checkpoint))
	}
	defer e.Close()
	check(e.Advance(forever, 1))
	sameBits(t, "the run that moved", heights(e), want.after)
}

func TestAChangeActsAtTheNextStep(t *testing.T) {
	after := func(deposition string) []float32 {
		e := started(on("cpu"), with(stages("rainfall"), "terrain.size", "64"), nil)
		defer e.Close()
		check(e.Advance(forever, 0.5))
		check(e.Set("rainfall.deposition", deposition))
		check(e.Advance(forever, math.Nextafter(e.Progress(), 1)))
		return heights(e)
	}
	if slices.Equal(after("0.3"), after("0.9")) {
		t.Error("one step after the change, nothing differs")
	}
}

func TestProgressRisesToExactlyOneAndGoesOn(t *testing.T) {
	e := started(on("cpu"), small, nil)
	defer e.Close()
	for last := 0.0; last < 1; last = e.Progress() {
		check(e.Advance(forever, math.Nextafter(last, 2)))
		if e.Progress() <= last || e.Progress() > 1 {
			t.Fatalf("a step led from %g to %g", last, e.Progress())
		}
	}
	finished := heights(e)
	check(e.Advance(forever, 2))
	if e.Progress() != 2 || slices.Equal(heights(e), finished) {
		t.Errorf("the extended run stands at %g", e.Progress())
	}
}

func TestEngineRefusals(t *testing.T) {
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	refuses := func(err error, words string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	refuses(e.Advance(forever, 1), "call Start")
	check(e.Start(small, nil))
	before := heights(e)
	start := func(recipe *sim.Recipe, source *sim.Heightmap) error { return e.Start(recipe, source) }
	refuses(start(small, shape(15, 99, math.Hypot)), "at least 16")
	refuses(start(small, shape(16, 16, func(x, _ float64) float64 { return math.Sqrt(x) })), "holds NaN")
	refuses(start(small, &sim.Heightmap{Width: 16, Height: 16}), "need 256 values")
	refuses(start(with(small, "terrain.aspect", "2"), shape(32, 32, math.Hypot)), "--fit")
	refuses(start(with(small, "terrain.height_min", "9", "terrain.height_max", "8"), nil), "not above")
	refuses(start(&sim.Recipe{}, nil), "no recipe")
	refuses(e.Set("terrain.seed", "2"), "start again")

	stopped, stop := context.WithCancel(forever)
	stop()
	if err := e.Advance(stopped, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gave %v", err)
	}
	check(e.Set("cycle.enabled", "false"))
	check(e.Set("warp.enabled", "false"))
	refuses(e.Advance(forever, 1), "switched off")
	refuses(e.Restore(forever, nil), "no checkpoint")
	refuses(e.Restore(forever, &sim.Checkpoint{}), "no checkpoint")
	_, err := new(sim.Recipe).WithStages("thermal")
	refuses(err, "no recipe")
	_, _, err = new(sim.Recipe).AddStage("thermal")
	refuses(err, "no recipe")
	sameBits(t, "after the refusals", heights(e), before)

	moment := e.Moment()
	check(e.Restore(forever, moment, nil))
	if moment.Find(nil) != nil {
		t.Error("a take passes a checkpoint that is nil")
	}
	e.Close()
	for _, unusable := range []*sim.Engine{e, {}} {
		refuses(unusable.Start(small, nil), "NewEngine")
		refuses(unusable.Restore(forever, moment), "NewEngine")
		refuses(unusable.Advance(forever, 1), "call Start")
		unusable.Report()
		unusable.Estimate()
		unusable.Close()
	}
}

func TestFlatGroundStaysFlatAndSaysSo(t *testing.T) {
	flat := shape(16, 16, func(_, _ float64) float64 { return 12.5 })
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	notes := notesOn(e, cycle, flat)
	check(e.Advance(forever, 1))
	sameBits(t, "flat ground", heights(e), flat.Values)
	if !strings.Contains(fmt.Sprint(notes), "flat") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestAChangeThatIsTakenBackBeforeAStepChangesNothing(t *testing.T) {
	want, e := erode(on("cpu"), small, nil), started(on("cpu"), small, nil)
	defer e.Close()
	for e.Progress() < 1 {
		for _, key := range []string{"rainfall.friction", "droplets.inertia", "thermal.rate", "hillslope.diffusivity", "water.roughness", "rivers.deposition"} {
			check(e.Set(key, "0.9"))
			check(e.Set(key, small.Get(key)))
		}
		check(e.Advance(forever, math.Nextafter(e.Progress(), 1)))
	}
	sameOutcome(t, "the run that was fiddled with", want.again(e), want)
}
