package sim_test

import (
	"fmt"
	"math"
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
		ratio, fourfold, eightfold := aroundTheCone(erode(on(backend), recipe, cone).last.Layer("flow"))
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
			for range steps {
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
