package sim_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// openDevice opens a device for the rest of the test.
func openDevice(t *testing.T, limits gpu.Limits) gpu.Device {
	testbed.NeedGL(t)
	device := testbed.Must(gpu.OpenWithin(limits))
	t.Cleanup(device.Close)
	return device
}

func engineOn(device gpu.Device) *sim.Engine {
	return sim.NewEngineOn(func() gpu.Device { return sim.Lend(device) })
}

// fleeting has a few steps of each process but water, which has many, on two levels.
var fleeting = testbed.Must(sim.ParseRecipe([]byte(`terrain = {size = 96, aspect = 3}
	scales = {enabled = true, feature_size = 2500}
	stage = [{name = "cycle", repeat = 2, stage = [
		{process = "rivers", years = 3000, step_years = 3000, local_above = 64},
		{process = "thermal", angle = 20, iterations = 3},
		{process = "rainfall", drops = 40, evaporation = 0.1},
		{process = "droplets", drops = 20, lifetime = 4},
		{process = "hillslope", years = 100, step_years = 100, uplift = 0.001, talus = false},
	]}]`)))

// session calls each method that uses the device, and returns what they gave. It calls done after each.
func session(e *sim.Engine, done func()) (seen []outcome) {
	look := func() { seen = append(seen, outcome{}.again(e)) }
	var saved, earlier *sim.Checkpoint
	for _, act := range []func(){
		func() { check(e.Start(fleeting, nil)) },
		func() { takeSteps(e, 4) },
		func() { check(e.Set("thermal.angle", "15")) },
		func() { saved = testbed.Must(e.Checkpoint()) },
		func() { takeSteps(e, 7) },
		func() {
			check(e.Paint(sim.Stroke{Tool: "raise", Radius: 0.1, Strength: 0.5, Dabs: []sim.Dab{{East: 0.5, South: 0.5}}}))
		},
		func() { takeSteps(e, 3) },
		func() { earlier = e.Moment() },
		func() { takeSteps(e, 9) },
		func() { testbed.Must(e.Sketch(32, "flow")) },
		func() { check(e.Restore(forever, earlier, saved)) },
		look,
		func() { check(e.Resize(100)) },
		func() { check(e.Advance(forever, 1)) },
		look,
	} {
		act()
		done()
	}
	return seen
}

func TestTheCPUTakesOverFromADeviceThatIsLostAtAnyCall(t *testing.T) {
	t.Parallel()
	device, fuse := openDevice(t, gpu.Limits{}), &atomic.Int64{}
	sound := engineOn(&testbed.Faulty{Device: device, Fuse: fuse})
	defer sound.Close()
	ends := []int64{0}
	want := session(sound, func() { ends = append(ends, -fuse.Load()) })

	// The first calls of each method, its last, and some between.
	var calls []int64
	for i, last := range ends[1:] {
		first := ends[i] + 1
		for _, call := range []int64{first, first + 1, last, (2*first + last) / 3, (first + 2*last) / 3} {
			if call >= first && call <= last {
				calls = append(calls, call)
			}
		}
	}
	if thorough {
		for call := range ends[len(ends)-1] {
			calls = append(calls, call+1)
		}
	}
	for _, call := range slices.Compact(slices.Sorted(slices.Values(calls))) {
		fuse.Store(call)
		e := engineOn(&testbed.Faulty{Device: device, Fuse: fuse})
		got := session(e, func() {})
		for i := range want {
			sameOutcome(t, fmt.Sprint("lost at call ", call), got[i], want[i])
		}
		if report := got[len(got)-1].report; report.Backend != "cpu" || !strings.Contains(report.Fallback, "unplugged") || !slices.Contains(e.Notes(), report.Fallback) {
			t.Fatalf("lost at call %d, it is on the %s, with the notes %q", call, report.Backend, e.Notes())
		}
		e.Close()
	}
	t.Log(len(calls), "of the calls", ends)
}

// untilFallback ends when an engine has left its device.
type untilFallback struct {
	context.Context
	engine *sim.Engine
}

func (c untilFallback) Err() error {
	if c.engine.Fallback() != "" {
		return context.DeadlineExceeded
	}
	return nil
}

func TestALostRunGoesBackNoFurtherThanItsLatestCheckpoint(t *testing.T) {
	t.Parallel()
	device, fuse := openDevice(t, gpu.Limits{}), &atomic.Int64{}
	for _, c := range []struct {
		name string
		mark func(e *sim.Engine) *sim.Checkpoint
		want float64
	}{
		{"none", func(*sim.Engine) *sim.Checkpoint { return nil }, 0},
		{"the caller's", func(e *sim.Engine) *sim.Checkpoint { return testbed.Must(e.Checkpoint()) }, 0.5},
		{"a short run's own", func(e *sim.Engine) *sim.Checkpoint { e.Age(10 * time.Second); return nil }, 0},
		{"a long run's own", func(e *sim.Engine) *sim.Checkpoint { e.Age(time.Hour); return nil }, 0.5},
	} {
		e := engineOn(&testbed.Faulty{Device: device, Fuse: fuse})
		check(e.Start(with(stages("thermal iterations=16"), "terrain.size", "32"), nil))
		check(e.Advance(forever, 0.5))
		kept := c.mark(e)
		check(e.Advance(forever, 0.75))
		runtime.GC()
		fuse.Store(1)
		if err := e.Advance(untilFallback{forever, e}, 1); err == nil || e.Progress() != c.want {
			t.Errorf("with %s for a checkpoint it went back to %g, want %g", c.name, e.Progress(), c.want)
		}
		runtime.KeepAlive(kept)
		e.Close()
	}
}
