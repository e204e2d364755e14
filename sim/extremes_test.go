package sim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// The maps are tiny, as drops crowd and meet edges most there.
var harsh = map[string]*sim.Heightmap{
	"flat": shape(23, 16, func(_, _ float64) float64 { return 100 }),
	"spiky": shape(23, 16, func(x, y float64) float64 {
		return 500 * math.Floor(math.Mod(math.Abs(4375*math.Sin(x*12.9+y*78.2)), 1)*1.2)
	}),
	"cliff": shape(23, 16, func(x, y float64) float64 { return 300*min(max(x+y/3, 0), 1) + y/10 }),
}

func ends(p sim.Param) [2]string {
	switch {
	case p.Switch:
		return [2]string{p.Key + "=false", p.Key + "=true"}
	case p.Choices != nil:
		return [2]string{p.Key + "=" + p.Choices[0], p.Key + "=" + p.Choices[len(p.Choices)-1]}
	}
	return [2]string{fmt.Sprint(p.Key, "=", p.Min), fmt.Sprint(p.Key, "=", p.Max)}
}

// extremes lists a stage with each end of each parameter, and with that many random corners of them all.
func extremes(process sim.Section, corners int) (lines []string) {
	params, random := slices.DeleteFunc(process.Params, func(p sim.Param) bool { return p.Key == "enabled" }), rand.New(rand.NewPCG(1, 2))
	for _, p := range params {
		for _, end := range ends(p) {
			lines = append(lines, process.Name+" "+end)
		}
	}
	for range corners {
		line := process.Name
		for _, p := range params {
			line += " " + ends(p)[random.IntN(2)]
		}
		lines = append(lines, line)
	}
	return lines
}

// Some of these runs would take years. Each is given a number of steps, and is then switched off and left to finish.
func TestNoSliderPositionMakesSpikes(t *testing.T) {
	t.Parallel()
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		e := testbed.Must(sim.NewEngine(on(backend)))
		defer e.Close()
		steps, corners := 1000, 64
		if backend == "gpu" {
			steps, corners = 40, 8
		}
		runs := 0
		for _, process := range sim.Processes() {
			for _, line := range extremes(process, corners) {
				for _, name := range []string{"flat", "spiky", "cliff"} {
					runs++
					recipe := with(stages(line, "thermal rate=0 iterations=1"), "terrain.edges", allEdges[runs%4], "terrain.sea", []string{"none", "0.5"}[runs%5/4])
					if recipe.Get(process.Name+".in_heights") != "" { // as snow and ice are meant to rise above the ground
						recipe = with(recipe, process.Name+".in_heights", "false")
					}
					check(e.Start(recipe, harsh[name]))
					low, high := testbed.Must(e.Snapshot()).Range()
					for step := 0; step < steps && e.Progress() < 1; step++ {
						check(e.Advance(forever, math.Nextafter(e.Progress(), 1)))
					}
					if backend == "gpu" && process.Name == "rainfall" {
						check(e.Set("rainfall.evaporation", "0.1")) // else its last drops take 20,000 rounds
					}
					check(e.Set(process.Name+".enabled", "false"))
					check(e.Advance(forever, 1))
					low, high = meantRange(process.Name, e.Values(), low, high)
					checkBounds(t, fmt.Sprintf("%s on %s ground with %s edges", line, name, recipe.Get("terrain.edges")), e, low, high)
				}
			}
		}
	})
}

// meantRange widens the range of the ground by what a filter is asked to add to it.
func meantRange(process string, values map[string]float64, low, high float64) (float64, float64) {
	value := func(key string) float64 { return values[process+"."+key] }
	switch process {
	case "clamp":
		if _, ok := values["clamp.low"]; ok {
			high = max(high, value("low")) + value("softness")/4
		}
		if _, ok := values["clamp.high"]; ok {
			low = min(low, value("high")) - value("softness")/4
		}
	case "curve":
		span := max(value("high")-value("low"), 0)
		knots := []float64{value("bottom"), value("lower"), value("middle"), value("upper"), value("top")}
		low = min(low, value("low")+span*slices.Min(knots)-max(value("low")-low, 0))
		high = max(high, value("low")+span*slices.Max(knots)+max(high-value("high"), 0))
	case "sharpen":
		low, high = low-value("amount")*(high-low), high+value("amount")*(high-low)
	case "terrace": // to the tread below or above, which uneven beds put less than two steps away
		low, high = low-2*value("step"), high+2*value("step")
	}
	return low, high
}

func checkBounds(t *testing.T, what string, e *sim.Engine, low, high float64) {
	t.Helper()
	now, slack := testbed.Must(e.Snapshot(sim.Layers()...)), (high-low)/4+1e-3
	risen := e.Report().Volume.Uplifted / (23 * 16) * 30 // there may be little land to share it
	if lowest, highest := now.Range(); !(lowest >= low-slack-risen*1e-6 && highest <= high+slack+risen) {
		t.Errorf("%s: %g to %g m became %g to %g m", what, low, high, lowest, highest)
	}
	for _, layer := range sim.Layers() {
		least := float32(0)
		if layer == "change" {
			least = -math.MaxFloat32
		}
		if i := slices.IndexFunc(now.Layer(layer), func(value float32) bool { return !(value >= least && value < math.MaxFloat32) }); i >= 0 {
			t.Errorf("%s: its %s has %g", what, layer, now.Layer(layer)[i])
		}
	}
}

func TestARunOfHoursSaysSoAtItsStart(t *testing.T) {
	e := testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu", Threads: 2}))
	defer e.Close()
	long := map[string]string{
		"rainfall": "drops=1e9 evaporation=0.0001", "droplets": "drops=1e9 lifetime=500", "thermal": "iterations=1e6",
		"hillslope": "diffusivity=100 years=1e9", "water": "seconds=1e8", "rivers": "step_years=0.01",
	}
	for _, p := range sim.Processes() {
		if notes := notesOn(e, stages(p.Name), nil); len(notes) > 0 {
			t.Errorf("%s with its defaults says %q", p.Name, notes)
		}
		for _, extent := range []string{"50", "200000"} {
			if notes := notesOn(e, with(stages(p.Name), "terrain.extent", extent, "noise.octaves", "1"), nil); len(notes) > 0 {
				t.Errorf("%s with its defaults on %s m says %q", p.Name, extent, notes)
			}
		}
		if p.Filter || slices.Contains([]string{"rock", "snow", "glacier"}, p.Name) { // whose turn depends on the map, and hardly on its values
			var longest string
			for _, q := range p.Params {
				longest += " " + ends(q)[1]
			}
			if notes := notesOn(e, with(stages(p.Name+longest), "terrain.size", "600", "noise.octaves", "1"), nil); len(notes) > 0 {
				t.Errorf("%s%s says %q", p.Name, longest, notes)
			}
			continue
		}
		if length := sim.ProcessNamed(p.Name).Length; long[p.Name] == "" {
			long[p.Name] = ends(p.Params[slices.IndexFunc(p.Params, func(q sim.Param) bool { return q.Key == length })])[1]
		}
		notes := notesOn(e, with(stages(p.Name+" "+long[p.Name]), "terrain.size", "1200", "noise.octaves", "1"), nil)
		if len(notes) != 1 || !strings.Contains(notes[0], "may take about") || !strings.Contains(notes[0], p.Name+".") {
			t.Errorf("%s %s says %q", p.Name, long[p.Name], notes)
		}
	}
}

func TestANegligibleValueIsZero(t *testing.T) {
	recipe := with(stages("water rain=1e-300 seconds=10"), "terrain.size", "16")
	if got := erode(on("cpu"), recipe, nil); recipe.Get("water.rain") != "0" || total(got.last.Layer("flow")) > 1 {
		t.Errorf("a rain of %s gives a flow of %g", recipe.Get("water.rain"), total(got.last.Layer("flow")))
	}
}

func TestGroundThatHasRisenBeyondAnySourceCanBeStored(t *testing.T) {
	got := erode(on("cpu"), with(stages("rivers years=1e9 step_years=1e9 uplift=0.05 erodibility=0"), "terrain.size", "16"), nil).last
	_, high := testbed.Must(sim.NewSnapshot(got.Heightmap(), nil)).Range()
	within(t, "the highest ground", high, 4.9e7, 5.1e7)
	damaged := got.Heightmap()
	damaged.Values = slices.Repeat([]float32{float32(math.NaN())}, len(damaged.Values))
	if _, err := sim.NewSnapshot(damaged, nil); err == nil {
		t.Error("a snapshot holds NaN")
	}
}
