package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

const coneSide = 129

var cone = shape(coneSide, coneSide, func(x, y float64) float64 { return 50 - math.Hypot(x, y)/2 })

// aroundTheCone returns the flow over r/2 in a ring on the cone, and its 4- and 8-fold harmonics.
func aroundTheCone(flow []float32) (ratio, fourfold, eightfold float64) {
	var sum, want float64
	var harmonics [2]complex128
	for i, value := range flow {
		x, y := float64(i%coneSide-coneSide/2), float64(i/coneSide-coneSide/2)
		if r := math.Hypot(x, y); r >= 20 && r < 60 {
			sum, want = sum+float64(value), want+r/2
			for k := range harmonics {
				sin, cos := math.Sincos(float64(4*(k+1)) * math.Atan2(y, x))
				harmonics[k] += complex(float64(value)*cos, float64(value)*sin)
			}
		}
	}
	amplitude := func(c complex128) float64 { return 2 * math.Hypot(real(c), imag(c)) / sum }
	return sum / want, amplitude(harmonics[0]), amplitude(harmonics[1])
}

func TestDropletsSpreadEvenlyOverACone(t *testing.T) {
	t.Parallel()
	recipe := stages(fmt.Sprint("droplets erosion=0 evaporation=0 lifetime=20000 drops=", 16*coneSide*coneSide))
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		ratio, fourfold, eightfold := aroundTheCone(erodeAtLength(t, backend, recipe, cone).last.Layer("flow"))
		within(t, "flux over r/2", ratio, 0.98, 1.02)
		within(t, "the 4-fold harmonic", fourfold, 0, 0.03)
		within(t, "the 8-fold harmonic", eightfold, 0, 0.03)
	})
}

// On a plane the load nears its capacity as a geometric series. One drop barely changes the plane.
func TestADropletTakesWhatItsCapacitySays(t *testing.T) {
	const slope, capacity, erosion, steps = 0.25, 0.05, 0.1, 10
	ramp := shape(16, 400, func(_, y float64) float64 { return -slope * y })
	for name, c := range map[string]struct{ gravity, evaporation, minSlope float64 }{
		"plain": {}, "gathering speed": {gravity: 2}, "drying": {evaporation: 0.02}, "on too gentle a slope": {minSlope: 0.5},
	} {
		var load float64
		for step := range steps {
			speed, water := math.Sqrt(1+c.gravity*slope*float64(step)), math.Pow(1-c.evaporation, float64(step))
			load += erosion * (capacity*max(slope, c.minSlope)*speed*water - load)
		}
		line := fmt.Sprintf("droplets drops=1 radius=1 softness=1 lifetime=%d capacity=%g erosion=%g gravity=%g evaporation=%g min_slope=%g",
			steps, capacity, erosion, c.gravity, c.evaporation, c.minSlope)
		testbed.OnBothBackends(t, func(t *testing.T, backend string) {
			e := started(on(backend), with(stages(line), "terrain.edges", "closed"), ramp)
			defer e.Close()
			for e.Report().Stages[0].Updates < steps {
				check(e.Advance(forever, math.Nextafter(e.Progress(), 1)))
			}
			within(t, name+": the load over the series", e.Report().Volume.InTransit/load, 0.98, 1.02)
		})
	}
}

func TestEveryWayForADropletToEnd(t *testing.T) {
	const drops = 2000
	ramp := shape(16, 2000, func(_, y float64) float64 { return -y / 4 })
	valley := func(_, y float64) float64 { return math.Abs(y) }
	for name, c := range map[string]struct {
		line, edges, sea string
		source           *sim.Heightmap
		fewest, most     float64 // steps for each drop
	}{
		"old":         {"lifetime=7", "closed", "none", ramp, 6.9, 7},
		"dry":         {"lifetime=500 evaporation=0.5", "closed", "none", ramp, 6.9, 7}, // 0.5^7 is below 1%
		"too slow":    {"lifetime=200 evaporation=0 inertia=0.99 min_speed=0.9 gravity=1", "closed", "none", shape(128, 41, valley), 5, 70},
		"in a pit":    {"lifetime=200 evaporation=0", "closed", "none", shape(128, 41, valley), 10, 30},
		"on a flat":   {"lifetime=500", "closed", "none", harsh["flat"], 0, 0},
		"off the map": {"lifetime=100 evaporation=0", "fixed", "none", shape(400, 42, func(_, y float64) float64 { return -y / 4 }), 18, 21},
		"in the sea":  {"lifetime=60 evaporation=0", "closed", "0", shape(400, 80, func(_, y float64) float64 { return -y / 4 }), 9, 11.5},
	} {
		recipe := with(stages(fmt.Sprint("droplets capacity=0.001 drops=", drops, " ", c.line)), "terrain.edges", c.edges, "terrain.sea", c.sea)
		testbed.OnBothBackends(t, func(t *testing.T, backend string) {
			r := erode(on(backend), recipe, c.source).report
			within(t, name+": steps", float64(r.Stages[0].Updates)/drops, c.fewest, c.most)
			if v, leaves := r.Volume, c.edges != "closed" || c.sea != "none"; v.Eroded != v.Deposited+v.Exported || leaves != (v.Exported > 0) {
				t.Errorf("%s: %+v", name, v)
			}
		})
	}
}

// All the drops of a shower reach the bottom of a funnel together.
func TestDropletsBuildNoSpikeInAFunnel(t *testing.T) {
	funnel := shape(129, 129, math.Hypot)
	o := erode(on("cpu"), with(stages("droplets lifetime=100 capacity=32 drops=2000 radius=1"), "terrain.edges", "closed"), funnel)
	for i, height := range o.after {
		if x, y := i%129, i/129; math.Hypot(float64(x-64), float64(y-64)) < 5 {
			within(t, "a cell over its neighbours", float64(height-max(o.after[i-1], o.after[i+1], o.after[i-129], o.after[i+129])), -5, 1)
		}
	}
}

// The map has strips for 16 threads, and the drops carry more than they may lay down at their end.
func TestDropletsGiveTheSameBitsAtEveryRadius(t *testing.T) {
	threads := []int{1, 2, 3, 7, 16}
	for i := range 16 {
		line := fmt.Sprint("droplets drops=4500 lifetime=8 capacity=16 radius=", 1+i/2)
		recipe := with(stages(line), "terrain.size", "540", "terrain.aspect", "0.5", "noise.octaves", "3", "terrain.edges", allEdges[i/2%4])
		var masks []sim.Mask
		if i%2 == 1 {
			recipe, masks = with(recipe, "terrain.sea", "400", "strata.contrast", "0.8"), allMasks[i/2%2:]
		}
		options := sim.Options{Backend: "cpu", Threads: threads[i%len(threads)]}
		sameOutcome(t, fmt.Sprint(line, ", case ", i), erodeMasked(options, recipe, nil, masks...), erodePlainly(1, recipe, nil, masks...))
	}
}

// The CPU counts the drops on a cell by their runoff, and a device by itself. These drops get too dry to add any.
func TestDropletsWithNextToNoWaterStillShareTheirCells(t *testing.T) {
	testbed.NeedGL(t)
	recipe := with(stages("droplets drops=120 evaporation=0.5 capacity=32"), "terrain.edges", "closed")
	var outcomes []outcome
	for _, backend := range []string{"cpu", "gpu"} {
		e := started(on(backend), recipe, shape(64, 64, math.Hypot))
		for range 6 {
			check(e.Advance(forever, math.Nextafter(e.Progress(), 1)))
		}
		check(e.Set("droplets.evaporation", "0.15")) // which leaves them 23 more steps
		check(e.Advance(forever, 1))
		outcomes = append(outcomes, outcome{}.again(e))
		e.Close()
	}
	within(t, "steps for each drop", float64(outcomes[0].report.Stages[0].Updates)/120, 16, 29)
	sameOutcome(t, "the GPU", outcomes[1], outcomes[0])
}

// tiled is a recipe for the least map on which droplets fall a tile at a time.
func tiled(values string, pairs ...string) *sim.Recipe {
	return with(with(stages("droplets "+values), "terrain.size", "770", "noise.octaves", "3"), pairs...)
}

// Threads see each tile's drops to their end, in any order, and a device moves all together.
func TestTilesOfDropletsDoNotTouch(t *testing.T) {
	for name, c := range map[string]struct {
		recipe *sim.Recipe
		masks  []sim.Mask
	}{
		"the furthest reach": {tiled("drops=3000 lifetime=36 radius=8 capacity=32"), nil},
		"held, across seams": {tiled("drops=19000 lifetime=3 radius=5", "terrain.edges", "wrap", "terrain.sea", "400"), allMasks[:2]},
	} {
		t.Run(name, func(t *testing.T) {
			want := erodePlainly(1, c.recipe, nil, c.masks...)
			sameOutcome(t, "7 threads", erodeMasked(sim.Options{Backend: "cpu", Threads: 7}, c.recipe, nil, c.masks...), want)
			testbed.NeedGL(t)
			gpu := erodeMasked(on("gpu"), c.recipe, nil, c.masks...)
			sameOutcome(t, "the GPU", gpu, want)
		})
	}
}

func TestDropletsFallEvenlyOnTiles(t *testing.T) {
	const side, block = 770, 70
	ramp := shape(side, side, func(x, y float64) float64 { return (x + y) / 4 })
	o := erode(on("cpu"), with(stages("droplets erosion=0 lifetime=1"), "terrain.edges", "closed"), ramp)
	sums, flow := make([]float64, side*side/(block*block)), o.last.Layer("flow")
	for i, value := range flow {
		sums[i/side/block*(side/block)+i%side/block] += float64(value)
	}
	mean := total(flow) / float64(len(sums))
	within(t, "the driest block", slices.Min(sums)/mean, 0.95, 1)
	within(t, "the wettest block", slices.Max(sums)/mean, 1, 1.05)
	within(t, "steps for each drop", float64(o.report.Stages[0].Updates)/(side*side), 0.995, 1)
}

func TestTiledDropletsCanBeTunedAndRestoredBetweenColours(t *testing.T) {
	e := started(on("cpu"), tiled("drops=30000 lifetime=10 capacity=20", "terrain.edges", "closed"), nil)
	defer e.Close()
	check(e.Advance(forever, 0.2))
	check(e.Set("droplets.lifetime", "200")) // too long for these tiles
	check(e.Advance(forever, 0.4))
	checkpoint := testbed.Must(e.Checkpoint())
	check(e.Advance(forever, 1))
	want := outcome{}.again(e)
	if v := want.report.Volume; v.Eroded == 0 || v.Eroded != v.Deposited {
		t.Errorf("the ledger is %+v", v)
	}
	check(e.Restore(forever, checkpoint))
	check(e.Advance(forever, 1))
	sameOutcome(t, "the restored run", want.again(e), want)
}
