package sim_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// counted returns what a job has asked of a device.
func counted(device gpu.Device, job func()) gpu.Counts {
	before := device.Counts()
	job()
	c := device.Counts()
	c.Dispatches, c.Submissions, c.Waits = c.Dispatches-before.Dispatches, c.Submissions-before.Submissions, c.Waits-before.Waits
	c.Written, c.Read = c.Written-before.Written, c.Read-before.Read
	return c
}

// stepByStep goes to the end as a paced editor may, and returns the number of steps.
func stepByStep(e *sim.Engine) (steps int64) {
	for ; e.Progress() < 1; steps++ {
		takeSteps(e, 1)
	}
	return steps
}

func takeSteps(e *sim.Engine, count int) {
	for range count {
		check(e.Advance(forever, math.Nextafter(e.Progress(), 2)))
	}
}

// fewWords is the most bytes that a look at the counters or the sums of a kernel reads.
const fewWords = 128

func TestNoProcessDispatchesForEachDropOrStallsInEachStep(t *testing.T) {
	t.Parallel()
	const size = 64 // so 200 drops are in flight
	e, device := onMesa(t)
	for _, c := range []struct {
		stage      string
		dispatches float64 // in a step
		look       int64   // the most bytes for each wait
	}{
		{"rainfall drops=800 evaporation=0.02", 2.2, size * size / 4},
		{"droplets drops=500 lifetime=70", 4.2, size * size},
		{"thermal angle=5 iterations=300", 2.2, fewWords},
		{"hillslope years=3000 step_years=10", 2.2, fewWords},
		{"water seconds=20 springs=2", 4.2, fewWords},
	} {
		check(e.Start(with(stages(c.stage), "terrain.size", fmt.Sprint(size), "terrain.sea", "400"), nil))
		var steps int64
		got := counted(device, func() { steps = stepByStep(e) })
		t.Logf("%s: %d steps: %+v", c.stage, steps, got)
		if float64(got.Dispatches) > c.dispatches*float64(steps) || got.Waits > steps/10 ||
			got.Read > c.look*got.Waits || got.Written > size*size || got.Dispatches < steps {
			t.Errorf("%s asks too much in %d steps: %+v", c.stage, steps, got)
		}
	}
}

func onMesa(t *testing.T) (*sim.Engine, gpu.Device) {
	device := openDevice(t, gpu.Limits{})
	e := engineOn(device)
	t.Cleanup(e.Close)
	return e, device
}

// fineAlpine is the default preset on levels of 64, 128 and 182 cells, of which only the first is coarse.
func fineAlpine() *sim.Recipe {
	recipe := with(sim.DefaultRecipe(), "terrain.size", "182", "terrain.aspect", "3", "floors.enabled", "false", "ice-age.to_level", "1")
	for _, s := range recipe.Sections() {
		if s.Process == "rivers" {
			recipe = with(recipe, s.Name+".local_above", "64")
		}
	}
	return recipe
}

func TestFineLevelsOfTheDefaultPresetStayOnTheDevice(t *testing.T) {
	t.Parallel()
	e, device := onMesa(t)
	check(e.Start(fineAlpine(), nil))
	var arrival gpu.Counts
	for testbed.Must(e.Sketch(1000)).Heightmap().Width == 64 {
		arrival = counted(device, func() { takeSteps(e, 1) })
	}
	var steps int64
	run := counted(device, func() {
		steps = stepByStep(e)
		e.Report() // as the editor asks for one each second
	})
	// What is written is each level's uneroded ground and strata, and the taps of the hold's filters.
	// The heights come back when a level has ended, to find its lakes, and go both ways to clear its rivers. The finished run's report reads them too, and the snow.
	const cells, heights64, heights128, heights182 = 182 * 61, 4 * 112 * 39, 4 * 176 * 61, 4 * 208 * 79 // with their margins
	const rims = 4 * 2000
	t.Logf("%d steps: %+v", steps, run)
	if arrival.Read > fewWords*arrival.Waits+heights64+rims || run.Read > fewWords*run.Waits+2*heights128+3*heights182+rims ||
		run.Waits > steps/8+4 || run.Dispatches > 5*steps || run.Written > 28*cells+heights128+heights182 {
		t.Errorf("the first arrival took %+v, and %d more steps %+v", arrival, steps, run)
	}
	// The heights have the snow on them.
	if result := counted(device, func() { heights(e) }); result.Read > 2*6*cells || result.Waits > 2 || e.Fallback() != "" {
		t.Errorf("the result took %+v, with the notes %q", result, e.Notes())
	}
}

// erodeWithin holds an engine on a device with low limits to the result of the CPU.
func erodeWithin(t *testing.T, limits gpu.Limits, recipe *sim.Recipe) sim.Report {
	testbed.NeedGL(t)
	var device gpu.Device
	e := sim.NewEngineOn(func() gpu.Device {
		device = testbed.Must(gpu.OpenWithin(limits))
		return device
	})
	defer e.Close()
	got := erodeOn(e, recipe, nil)
	sameOutcome(t, "against the CPU", got, erodeMasked(on("cpu"), recipe, nil))
	if heaviest := device.Counts().HeaviestBatch; heaviest > device.Limits().Batch {
		t.Errorf("a submission weighs %d", heaviest)
	}
	return got.report
}

func TestSplitBuffersAndNarrowBandsGiveTheSameBits(t *testing.T) {
	t.Parallel()
	const layer = 4 * 144 * 50 // bytes, on the last level of fleeting
	water := with(stages("water seconds=1"), "terrain.size", "96", "terrain.aspect", "3")
	for name, c := range map[string]struct {
		block  int64
		recipe *sim.Recipe
		onCPU  string
	}{
		"halves of each layer": {layer * 3 / 5, fleeting, "rivers"}, // whose window is larger than so small a map
		"masks after a layer":  {layer * 3 / 2, with(stages("thermal angle=15 iterations=3"), "terrain.size", "96", "terrain.aspect", "3", "strata.contrast", "0.6"), ""},
		"the planes of water":  {layer * 5 / 4, water, ""},
		"too many pieces":      {layer * 3 / 5, water, "water"},
	} {
		if c.onCPU == "" && c.recipe == water && !thorough {
			continue // slow to compile
		}
		t.Run(name, func(t *testing.T) {
			report := erodeWithin(t, gpu.Limits{BlockBytes: c.block, Batch: 4096}, c.recipe)
			for _, stage := range report.Stages {
				refused := slices.ContainsFunc(stage.Notes, func(note string) bool { return strings.Contains(note, "storage blocks") })
				if refused != (stage.Name == c.onCPU) || refused != (stage.Backend == "cpu") {
					t.Errorf("%s ran on the %s, with the notes %q and %q", stage.Name, stage.Backend, stage.Notes, report.Fallback)
				}
			}
		})
	}
}

func TestADeviceThatIsTooSmallIsNoticedAtTheStart(t *testing.T) {
	t.Parallel()
	for lack, limits := range map[string]gpu.Limits{"graphics memory": {Bytes: 1 << 20}, "storage blocks": {BlockBytes: 64 << 10}} {
		t.Run(lack, func(t *testing.T) {
			device := openDevice(t, limits)
			e := engineOn(device)
			defer e.Close()
			notes := notesOn(e, with(fleeting, "terrain.size", "512"), nil)
			if !strings.Contains(e.Fallback(), lack) || !slices.Contains(notes, e.Fallback()) || e.Report().Backend != "cpu" || device.Counts().MostBytes > 0 {
				t.Errorf("the notes are %q, after %+v", notes, device.Counts())
			}
			check(e.Start(fleeting, nil))
			if e.Fallback() != "" || device.Counts().MostBytes == 0 {
				t.Errorf("a small terrain is not on the device: %s", e.Fallback())
			}
			check(e.Resize(512))
			if !strings.Contains(e.Fallback(), lack) || e.Report().Backend != "cpu" {
				t.Error("a build that is too large stays on the device")
			}
		})
	}
}
