package sim_test

import (
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func TestARunForItsHeightsAloneGivesTheSameHeightsAndLedger(t *testing.T) {
	t.Parallel()
	local := with(testbed.Must(sim.Preset("alpine")), "terrain.size", "100", "streams.local_above", "64")
	worn, name, err := local.AddMask("", `[{ of = "wear", above = 5 }]`)
	check(err)
	for what, recipe := range map[string]*sim.Recipe{
		"local flow":             local,
		"a stage on worn ground": with(worn, "scree.mask", name),
		"one level":              with(cycle, "terrain.size", "40"),
	} {
		want := erode(on("cpu"), recipe, nil)
		e := started(on("cpu"), recipe, nil)
		defer e.Close()
		e.ExpectOnly("water")
		check(e.Advance(forever, 1))
		sameBits(t, what, heights(e), want.after)
		if got := e.Report().Volume; got != want.report.Volume {
			t.Errorf("%s: the ledger is %+v, want %+v", what, got, want.report.Volume)
		}

		_, snapshotErr := e.Snapshot("wear")
		_, sketchErr := e.Sketch(16, "flow")
		if snapshotErr == nil || sketchErr == nil || e.Resize(256) == nil {
			t.Errorf("%s: a run without its layers did not refuse what needs them", what)
		}
		check(e.Restore(forever, testbed.Must(e.Checkpoint())))
		sameOutcome(t, what+", restored", outcome{}.again(e), want)
	}
}

func TestAnExpectedLayerIsRecorded(t *testing.T) {
	t.Parallel()
	recipe, name, err := with(cycle, "terrain.size", "40").AddMask("", `[{ of = "wear", above = 0.01 }]`)
	check(err)
	want := erode(on("cpu"), recipe, nil)
	for _, expected := range []string{"flow", name} {
		e := started(on("cpu"), recipe, nil)
		defer e.Close()
		e.ExpectOnly(expected)
		check(e.Advance(forever, 1))
		sameOutcome(t, expected, outcome{}.again(e), want)
	}
}
