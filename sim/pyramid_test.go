package sim_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// pyramid is a brief recipe from coarse to fine, whose levels are 64, 128, 256… cells.
var pyramid = testbed.Must(sim.ParseRecipe([]byte(`
scales = {enabled = true, feature_count = 4}
strata.contrast = 0.2
noise.octaves = 7
[[stage]]
name = "cycle"
repeat = 2
stage = [
	{process = "rivers", years = 9000, step_years = 1e9, widening = 0.4, max_area = 500, min_angle = 2, bed_slope = 0.03},
	{process = "thermal", angle = 40, easing = 0.4, iterations = 3},
	{process = "thermal", name = "fans", angle = 5, loose = true, iterations = 3},
	{process = "droplets", drops = 100, lifetime = 5},
]
[[stage]]
name = "lakes"
to_level = 1
stage = [{process = "water", seconds = 20, lakes = true}]`)))

var allBounds = [][2]string{{"open", "none"}, {"fixed", "none"}, {"closed", "none"}, {"wrap", "none"}, {"open", "500"}}

func TestLevelsDoubleAndTheLastLandsOnTheSize(t *testing.T) {
	usual := with(pyramid, "scales.feature_count", "8")
	for _, c := range []struct {
		recipe *sim.Recipe
		size   string
		want   []int
	}{
		{usual, "2048", []int{128, 256, 512, 1024, 2048}},
		{usual, "2017", []int{128, 256, 512, 1024, 2017}},
		{usual, "513", []int{128, 256, 513}},
		{usual, "725", []int{128, 256, 512, 725}},
		{usual, "100", []int{100}},
		{with(usual, "scales.feature_size", "625"), "1025", []int{256, 512, 1025}},
		{with(usual, "scales.feature_size", "1"), "1025", []int{512, 1025}},
		{with(usual, "terrain.aspect", "20"), "1025", []int{512, 1025}},
		{cycle, "2048", []int{2048}},
	} {
		if got := testbed.Must(sim.Foresee(with(c.recipe, "terrain.size", c.size), nil)).Levels; !slices.Equal(got, c.want) {
			t.Errorf("the levels for %s are %v, want %v", c.size, got, c.want)
		}
	}
}

func TestAPyramidGivesTheSameBitsEverywhereAndKeepsItsLedger(t *testing.T) {
	t.Parallel()
	testbed.NeedGL(t)
	for _, bounds := range allBounds {
		recipe := with(pyramid, "terrain.size", "190", "terrain.aspect", "0.7", "terrain.edges", bounds[0], "terrain.sea", bounds[1])
		want := erode(sim.Options{Backend: "cpu", Threads: 1}, recipe, nil)
		sameOutcome(t, "5 threads", erode(sim.Options{Backend: "cpu", Threads: 5}, recipe, nil), want)
		gpu := erode(on("gpu"), recipe, nil)
		sameOutcome(t, "the GPU", gpu, want)

		start, _, err := sim.Prepare(recipe, nil)
		source := testbed.Must(start, err).Heightmap()
		sameBits(t, "the first snapshot", want.before, source.Values)
		v, area := want.report.Volume, source.CellSize*source.CellSize
		within(t, "the heights' gain less the ledger's", (total(want.last.Layer("change"))*area-v.Resampled+v.Exported)/v.Eroded, -1e-6, 1e-6)
		within(t, "the ledger's imbalance", (v.Deposited-v.Eroded+v.Exported)/v.Eroded, -1e-12, 1e-12)
		for i, height := range want.after {
			x, y := i%source.Width, i/source.Width
			border, wet := x == 0 || y == 0 || x == source.Width-1 || y == source.Height-1, bounds[1] == "500" && source.Values[i] < 500
			if (bounds[0] == "fixed" && border || wet) && height != source.Values[i] || bounds[1] == "500" && !wet && height < 500 {
				t.Fatalf("with %v, the cell %d,%d went from %g to %g m", bounds, x, y, source.Values[i], height)
			}
		}
	}
}

// dryPyramid has no lakes, so a device carries it from level to level. Its last level is the least that can follow another.
var dryPyramid = with(pyramid, "lakes.enabled", "false", "terrain.size", "182", "terrain.aspect", "0.4", "hardness_mask.above", "700", "cycle.repeat", "3")

func TestLevelsArriveAlikeOnADeviceAndWithoutSIMD(t *testing.T) {
	testbed.NeedGL(t)
	device := testbed.Must(sim.NewEngine(on("gpu")))
	defer device.Close()
	for i, bounds := range append(allBounds, [2]string{"fixed", "500"}) {
		recipe := with(dryPyramid, "terrain.edges", bounds[0], "terrain.sea", bounds[1])
		want := erodePlainly(1, recipe, nil)
		sameOutcome(t, fmt.Sprint(bounds, " with SIMD"), erode(sim.Options{Backend: "cpu", Threads: []int{2, 3, 7, 16}[i%4]}, recipe, nil), want)
		check(device.Start(recipe, nil))
		check(device.Advance(forever, 1))
		shown := heights(device) // while main memory has no other layer
		got := (outcome{}).again(device)
		sameBits(t, fmt.Sprint(bounds, " on the GPU"), shown, want.after)
		sameOutcome(t, fmt.Sprint(bounds, " on the GPU"), got, want)
	}
}

func TestABuildHasTheBitsOfARunAtItsSize(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		recipe  *sim.Recipe
		size    int
		carries bool
	}{{with(pyramid, "terrain.aspect", "0.61"), 190, true}, {pyramid, 140, false}, {pyramid, 40, false}, {stages("thermal iterations=9"), 150, false}} {
		for _, until := range []float64{0.3, 1} {
			e := started(on("cpu"), with(c.recipe, "terrain.size", "128"), nil)
			defer e.Close()
			check(e.Advance(forever, until))
			check(e.Resize(c.size))
			if carried := e.Progress() > 0; until == 1 && carried != c.carries || e.Progress() >= 1 {
				t.Errorf("a build of %d cells from %g goes on at %g", c.size, until, e.Progress())
			}
			check(e.Advance(forever, 1))
			sameOutcome(t, fmt.Sprint(c.size, " cells from ", until), outcome{}.again(e), erode(on("cpu"), with(c.recipe, "terrain.size", fmt.Sprint(c.size)), nil))
		}
	}
}

// Going by way of a size that has no level in common makes a build replay the preview's edits and laps.
func TestABuildHasThePreviewsEditsHoweverItIsReached(t *testing.T) {
	t.Parallel()
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	small := with(pyramid, "terrain.size", "128", "terrain.aspect", "3.5")
	rapid.Check(t, func(r *rapid.T) {
		check(e.Start(small, nil))
		for range rapid.IntRange(1, 3).Draw(r, "edits") {
			until := e.Progress() + rapid.Float64Range(0, 0.9).Draw(r, "wait")
			if e.Recipe().Get("scales.medium") == "0" { // the last level is idle, and cannot be extended
				until = min(until, 1)
			}
			check(e.Advance(forever, until))
			change := rapid.SampledFrom([][2]string{{"thermal.angle", "25"}, {"cycle.repeat", "3"}, {"scales.roughness", "1"}, {"scales.medium", "0"}, {"droplets.enabled", "false"}}).Draw(r, "edit")
			check(e.Set(change[0], change[1]))
		}
		preview := testbed.Must(e.Checkpoint())
		check(e.Resize(190))
		check(e.Advance(forever, 1))
		want := heights(e)

		check(e.Restore(forever, preview))
		check(e.Resize(100))
		check(e.Resize(190))
		check(e.Advance(forever, rapid.Float64Range(0, 1).Draw(r, "pause")))
		moment := testbed.Must(e.Checkpoint())
		if rapid.Bool().Draw(r, "thin") {
			moment = moment.Thin()
		}
		check(e.Restore(forever, moment))
		check(e.Advance(forever, 1))
		sameBits(r, "the replayed build", heights(e), want)
	})
}

func TestProgressRisesThroughTheLevelsAtOneSize(t *testing.T) {
	e := started(on("cpu"), with(pyramid, "terrain.size", "200", "terrain.sea", "400"), nil)
	defer e.Close()
	for last := 0.0; last < 1; {
		check(e.Advance(forever, math.Nextafter(last, 2)+0.01*min(1, 100*(0.99-min(last, 0.99)))))
		now := testbed.Must(e.Snapshot(sim.Layers()...))
		if e.Progress() <= last || e.Progress() > 1 || now.Heightmap().Width != 200 {
			t.Fatalf("after %g comes %g, with %d columns", last, e.Progress(), now.Heightmap().Width)
		}
		for _, name := range sim.Layers() {
			if sum := total(now.Layer(name)); len(now.Layer(name)) != 200*200 || math.IsNaN(sum) {
				t.Fatalf("at %g, %s has %d cells that add up to %g", e.Progress(), name, len(now.Layer(name)), sum)
			}
		}
		last = e.Progress()
	}
}

func TestAnIdlePyramidGivesBackItsSource(t *testing.T) {
	recipe := with(pyramid, "terrain.size", "300", "cycle.strength", "0", "lakes.strength", "0", "scales.source_detail", "1", "scales.roughness", "0", "scales.meander", "0")
	within(t, "the change in metres", testbed.RMS(erode(on("cpu"), recipe, nil).change(0)), 0, 0.001)
}

// averaged is a square map's mean in each of count × count boxes, by area.
func averaged(values []float32, count int) []float64 {
	side := int(math.Sqrt(float64(len(values))))
	means, scale := make([]float64, count*count), float64(count)/float64(side)
	for i, value := range values {
		x, y := float64(i%side)*scale, float64(i/side)*scale
		for _, row := range []int{int(y), int(y) + 1} {
			for _, column := range []int{int(x), int(x) + 1} {
				overlap := func(from float64, box int) float64 {
					return max(min(from+scale, float64(box+1))-max(from, float64(box)), 0)
				}
				if row < count && column < count {
					means[row*count+column] += float64(value) * overlap(x, column) * overlap(y, row)
				}
			}
		}
	}
	return means
}

// Linear creep takes a wave of wavenumber k down by exp(-D·k²·t) in each round, and all rounds but the last are partly undone.
func TestKeepUndoesItsShareOfTheLargeShapesChange(t *testing.T) {
	const side, rounds, years = 64, 10, 5
	k := 2 * math.Pi / side
	wave := shape(side, side, func(x, _ float64) float64 { return math.Cos(k * x) })
	recipe := testbed.Must(sim.ParseRecipe(fmt.Appendf(nil, `terrain.edges = "wrap"
		scales = {enabled = true, feature_size = 2, roughness = 0}
		stage = [{repeat = %d, stage = [{process = "hillslope", diffusivity = 1, critical_slope = 0, years = %d}]}]`, rounds, years)))
	for _, keep := range []float64{0, 0.5, 1} {
		left := math.Exp(-k * k * years)
		want := math.Pow(left+keep*(1-left), rounds-1) * left
		o := erode(on("cpu"), with(recipe, "scales.keep", fmt.Sprint(keep)), wave)
		within(t, "the wave's height over the closed form's", float64(slices.Max(o.after)/slices.Max(o.before))/want, 0.995, 1.005)
	}
}

func TestLevelsKeepTheirRatioOfWork(t *testing.T) {
	updates := func(pairs ...string) float64 {
		recipe := with(pyramid, append([]string{"terrain.size", "256", "terrain.edges", "wrap", "thermal.angle", "1", "thermal.iterations", "4"}, pairs...)...)
		return float64(erode(on("cpu"), recipe, nil).report.Stages[1].Updates) / (2 * 4 * 64 * 64)
	}
	within(t, "every level", updates(), 1+4+16, 1+4+16)
	within(t, "by the strengths", updates("scales.large", "2", "scales.medium", "0", "scales.small", "0.5"), 2+8, 2+8)
	within(t, "by the group's levels", updates("cycle.from_level", "2", "cycle.to_level", "2", "cycle.strength", "3"), 12, 12)
}

func TestLooseSedimentSettlesToAConeAroundRock(t *testing.T) {
	t.Parallel()
	const side, angle = 65, 20
	// The tower sheds scree at 60°, which is then spread at 20°. What is left of the tower stands.
	tower := shape(side, side, func(x, y float64) float64 { return 30 * whiteIf(math.Hypot(x, y) <= 5) })
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		shed := erode(on(backend), with(stages("thermal angle=60 rate=1 iterations=500"), "terrain.edges", "closed"), tower)
		o := erode(on(backend), with(stages("thermal angle=60 rate=1 iterations=500", fmt.Sprint("thermal loose=true rate=1 iterations=4000 angle=", angle)), "terrain.edges", "closed"), tower)
		for i, height := range o.after {
			within := height - o.last.Layer("sediment")[i] - (shed.after[i] - shed.last.Layer("sediment")[i])
			if math.Abs(float64(within)) > 1e-4 {
				t.Fatalf("the rock at cell %d moved by %g m", i, within)
			}
		}
		for bearing := 0.0; bearing < 46; bearing += 22.5 {
			sin, cos := math.Sincos(bearing * degree)
			fall := sampleAt(o.after, side, 8*cos, 8*sin) - sampleAt(o.after, side, 14*cos, 14*sin)
			within(t, "the fan's angle", math.Atan(fall/6)/degree, angle-0.5, angle+0.5)
		}
	})
}

func TestProgressLingersOnCoarseLevelsAndEffortDoesNot(t *testing.T) {
	e := started(on("cpu"), with(pyramid, "terrain.size", "256", "lakes.enabled", "false", "terrain.edges", "wrap"), nil)
	defer e.Close()
	// The first of three like levels has a twenty-first of the cells.
	check(e.Advance(forever, 0.2))
	within(t, "effort over progress", e.Effort()/e.Progress(), 0.1, 3.0/21)
	check(e.Advance(forever, 1))
	within(t, "effort at the end", e.Effort(), 1, 1)
}

func TestANewEditReplacesAnOldOneThatABuildHasYetToMake(t *testing.T) {
	e := started(on("cpu"), with(stages("thermal iterations=10"), "terrain.size", "32"), nil)
	defer e.Close()
	check(e.Advance(forever, 0.5))
	check(e.Set("thermal.angle", "10"))
	check(e.Set("thermal.rate", "1"))
	check(e.Resize(40))
	check(e.Set("thermal.angle", "20"))
	check(e.Advance(forever, 1))
	if angle, rate := e.Recipe().Get("thermal.angle"), e.Recipe().Get("thermal.rate"); angle != "20" || rate != "1" {
		t.Errorf("the run ends with the angle %s and the rate %s", angle, rate)
	}
}

// Every law of the pyramid but the angles is linear in the heights, so with those scaled too, flatter ground erodes to a flatter copy.
func TestAnglesFollowTheGroundsRelief(t *testing.T) {
	change := func(relief string) []float64 {
		return erode(on("cpu"), with(pyramid, "terrain.size", "128", "terrain.height_max", relief, "scales.usual_relief", "0.2", "strata.contrast", "0",
			"droplets.enabled", "false", "lakes.enabled", "false", "scales.roughness", "0"), nil).change(0)
	}
	tall, flat := change("800"), change("100")
	within(t, "correlation", testbed.Correlation(tall, flat), 0.999, 1.000001)
	within(t, "the ratio of the changes", testbed.RMS(tall)/testbed.RMS(flat), 8*0.99, 8*1.01)
}

func TestARunSaysWhatWillNotWork(t *testing.T) {
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	for want, pairs := range map[string][]string{"give rivers an uplift": {"uplift_mask.above", "500"}, "closed edges": {"terrain.edges", "closed"}} {
		if notes := notesOn(e, with(with(pyramid, "terrain.size", "128"), pairs...), nil); len(notes) != 1 || !strings.Contains(notes[0], want) {
			t.Errorf("with %v the notes are %q", pairs, notes)
		}
	}
}
