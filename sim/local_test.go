package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// nearby routes locally on all levels but the first, which has 64 cells.
var nearby = testbed.Must(sim.ParseRecipe([]byte(`
scales = {enabled = true, feature_count = 4}
noise.octaves = 7
[[stage]]
name = "cycle"
repeat = 2
stage = [
	{process = "rivers", years = 9000, step_years = 1e9, max_area = 500, min_angle = 2, bed_slope = 0.03, sinkhole = true, local_above = 64},
	{process = "thermal", angle = 40, iterations = 2},
]`)))

// The CPU's tiles are far smaller than the GPU's, so this also shows that tiles leave no trace.
func TestLocalRiversGiveTheSameBitsEverywhereAndKeepTheirLedger(t *testing.T) {
	testbed.NeedGL(t)
	engines := []*sim.Engine{testbed.Must(sim.NewEngine(sim.Options{Backend: "cpu", Threads: 3})), testbed.Must(sim.NewEngine(on("gpu")))}
	for _, e := range engines {
		defer e.Close()
	}
	for _, c := range []struct {
		values []string
		masks  []sim.Mask
	}{
		{[]string{"terrain.sea", "500", "strata.contrast", "0.3"}, nil},
		{[]string{"terrain.edges", "fixed", "rivers.area_exponent", "0.4", "rivers.deposition", "40"}, nil},
		{[]string{"terrain.edges", "wrap", "terrain.aspect", "0.27", "rivers.uplift", "0.001", "lock_mask.feather", "700"}, allMasks},
	} {
		recipe := with(with(nearby, "terrain.size", "215", "terrain.aspect", "3.7"), c.values...)
		want := erodePlainly(1, recipe, nil, c.masks...)
		for _, e := range engines {
			got := erodeOn(e, recipe, nil, c.masks...)
			sameOutcome(t, fmt.Sprint(got.report.Backend, c.values), got, want)
			if stage := e.Report().Stages[0]; stage.Backend != e.Report().Backend {
				t.Errorf("with %v, the rivers left the %s", c.values, e.Report().Backend)
			}
		}
		v, cell := want.report.Volume, want.last.Heightmap().CellSize
		within(t, "the heights' gain less the ledger's", (total(want.last.Layer("change"))*cell*cell-v.Resampled-v.Uplifted+v.Exported)/v.Eroded, -1e-5, 1e-5)
		within(t, "the ledger's imbalance", (v.Deposited-v.Eroded+v.Exported)/v.Eroded, -1e-12, 1e-12)
	}
}

// The solver over the whole map is held to closed forms, and is the reference here. The landscape has no large lake, which only that would fill.
func TestLocalRiversCutWhatGlobalOnesDo(t *testing.T) {
	t.Parallel()
	recipe := preset("alpine", "terrain.size", "256", "streams.local_above", "128", "streams.min_area", "0",
		"floors.enabled", "false", "aprons.enabled", "false", "crags.enabled", "false")
	idle := erode(on("cpu"), with(recipe, "gullies.to_level", "2"), nil)
	local, global := erode(on("cpu"), recipe, nil), erode(on("cpu"), with(recipe, "streams.local_above", "256"), nil)
	got, want := testbed.Change(idle.after, local.after, 256, 0), testbed.Change(idle.after, global.after, 256, 0)
	within(t, "the correlation of the last level's work", testbed.Correlation(got, want), 0.9, 0.9999)
	within(t, "its depth, over the reference's", testbed.RMS(got)/testbed.RMS(want), 0.9, 1.1)
	within(t, "the flow, over the reference's", total(local.last.Layer("flow"))/total(global.last.Layer("flow")), 0.7, 1.4)
}

// A crater is far wider than a local step can see, and its bed lies under water all the same.
func TestLocalRiversSpareTheBedOfALargeLake(t *testing.T) {
	t.Parallel()
	const size = 256
	crater := shape(size, size, func(x, y float64) float64 { return 40 - 0.4*math.Abs(math.Hypot(x, y)-60) })
	wear := erode(on("cpu"), with(nearby, "rivers.deposition", "0", "thermal.rate", "0", "rivers.years", "2000"), crater).last.Layer("wear")
	var inside, outside float64
	for x := 20; x < 35; x++ {
		inside, outside = inside+float64(wear[size/2*size+size/2+x]), outside+float64(wear[size/2*size+size/2+x+65])
	}
	within(t, "the wear inside the rim, over that outside", inside/outside, 0, 0)
}

// A valley with dams in it must carry its river all the way, as it did on the first level.
func TestALargeRiverGoesOnThroughLakesOnLocalLevels(t *testing.T) {
	t.Parallel()
	const size = 512
	valley := shape(size, size, func(x, y float64) float64 {
		return 0.3*math.Abs(y-20*math.Sin(x/40)) + 0.01*x + 1.5*math.Sin(x/9)
	})
	o := erode(on("cpu"), with(nearby, "rivers.years", "100", "terrain.edges", "fixed"), valley)
	flow := o.last.Layer("flow")
	var shares []float64
	for x := size / 8; x < size/2; x++ {
		var through float64
		for y := range size {
			through += float64(flow[y*size+x])
		}
		shares = append(shares, through/float64((size-x)*size)) // of the area upstream
	}
	within(t, "the least flow across the valley", slices.Min(shares), 0.1, 3)
	within(t, "the mean", testbed.Mean(shares), 0.5, 2)
}

// A local level cannot see the whole map, so the river must have been routed round a new hill before that level begins.
func TestRiversGoRoundWhatIsPaintedJustBeforeALocalLevel(t *testing.T) {
	t.Parallel()
	const size = 128
	valley := shape(size, size, func(x, y float64) float64 { return 0.05*math.Abs(y) + 0.05*x })
	drained := func(stroke bool) float64 {
		e := started(on("cpu"), with(nearby, "terrain.size", "64", "rivers.years", "300", "scales.roughness", "0", "thermal.rate", "0"), valley)
		defer e.Close()
		check(e.Advance(forever, 1))
		if stroke {
			check(e.Paint(sim.Stroke{Tool: "raise", Radius: 0.2, Strength: 1, Falloff: 1, Dabs: []sim.Dab{{East: 0.3, South: 0.5}}}))
		}
		check(e.Resize(size))
		check(e.Advance(forever, 1))
		flow, most := testbed.Must(e.Snapshot("flow")).Layer("flow"), float32(0)
		for y := size/2 - 8; y < size/2+8; y++ {
			most = max(most, flow[y*size+3*size/10])
		}
		return float64(most) / (size * size)
	}
	within(t, "the share of the map that drains through the valley", drained(false), 0.3, 0.8)
	within(t, "and over a hill in it", drained(true), 0, 0.01)
}
