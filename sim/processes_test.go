package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// eachCase runs a test for every process alone and for the default recipe, with every kind of edge.
// The map is odd, not square, and large enough for several threads.
func eachCase(t *testing.T, test func(t *testing.T, recipe *sim.Recipe)) {
	recipes := map[string]*sim.Recipe{"default": with(sim.DefaultRecipe(), "cycle.repeat", "2")}
	for _, p := range sim.Processes() {
		recipes[p.Name] = stages(p.Name)
	}
	for name, recipe := range recipes {
		if recipe.Get("rainfall.drops") != "" {
			recipe = with(recipe, "rainfall.drops", "12000", "rainfall.evaporation", "0.02")
		}
		for _, edges := range allEdges {
			t.Run(name+"/"+edges, func(t *testing.T) {
				test(t, with(recipe, "terrain.size", "301", "terrain.aspect", "1.43", "terrain.edges", edges))
			})
		}
	}
}

func TestSameBitsAtAnyThreadCountAndWithoutAVX2(t *testing.T) {
	eachCase(t, func(t *testing.T, recipe *sim.Recipe) {
		t.Setenv("GULLY_SIMD", "off")
		want := erode(sim.Options{Backend: "cpu", Threads: 1}, recipe, nil)
		if want.report.SIMD != "off" || testbed.RMS(want.change(0)) == 0 {
			t.Fatalf("the plain run changed nothing, or was not plain: %+v", want.report)
		}
		sameBits(t, "plain on 3 threads", erode(sim.Options{Backend: "cpu", Threads: 3}, recipe, nil).after, want.after)
		t.Setenv("GULLY_SIMD", "")
		for _, threads := range []int{1, 2, 7} {
			got := erode(sim.Options{Backend: "cpu", Threads: threads}, recipe, nil)
			if sameBits(t, fmt.Sprint(threads, " threads"), got.after, want.after); got.report.Volume != want.report.Volume {
				t.Errorf("the ledger is %+v, want %+v", got.report.Volume, want.report.Volume)
			}
		}
	})
}

func TestGPURepeatsItselfAndAgreesWithTheCPU(t *testing.T) {
	testbed.NeedGL(t)
	eachCase(t, func(t *testing.T, recipe *sim.Recipe) {
		cpu, gpu := erode(on("cpu"), recipe, nil), erode(on("gpu"), recipe, nil)
		if gpu.report.Backend != "gpu" {
			t.Fatalf("it ran on the %s", gpu.report.Backend)
		}
		sameBits(t, "a second run", erode(on("gpu"), recipe, nil).after, gpu.after)
		within(t, "correlation", testbed.Correlation(gpu.change(0), cpu.change(0)), 0.95, 1.000001)
		if isMesa(gpu.report) {
			sameBits(t, "Mesa against the CPU", gpu.after, cpu.after)
		}
	})
}

func TestBackEndsAgreeOnARealElevationModel(t *testing.T) {
	testbed.NeedGL(t)
	source := load(t, "heightmaps/mackay_gray16_interlaced.png")
	recipe := with(sim.DefaultRecipe(), "terrain.cell", "30", "terrain.height_min", "1732", "terrain.height_max", "3646")
	cpu, gpu := erode(on("cpu"), recipe, source), erode(on("gpu"), recipe, source)
	within(t, "correlation", testbed.Correlation(gpu.change(0), cpu.change(0)), 0.95, 1.000001)
}

func TestMaterialIsAccountedFor(t *testing.T) {
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		eachCase(t, func(t *testing.T, recipe *sim.Recipe) {
			e := started(on(backend), recipe, nil)
			defer e.Close()
			first, edges := testbed.Must(e.Snapshot()).Heightmap(), recipe.Get("terrain.edges")
			for _, until := range []float64{0.37, 1} {
				check(e.Advance(forever, until))
				v, change := e.Report().Volume, testbed.Change(first.Values, heights(e), first.Width, 0)
				gained := testbed.Mean(change) * float64(len(change)) * first.CellSize * first.CellSize
				// Snapshots are float32; the ledger itself is exact.
				within(t, "the heights' gain less the ledger's", (gained+v.Exported+v.InTransit)/v.Eroded, -1e-6, 1e-6)
				within(t, "the ledger's imbalance", (v.Deposited-v.Eroded+v.Exported+v.InTransit)/v.Eroded, -1e-14, 1e-14)
				if sealed := edges == "closed" || edges == "wrap"; sealed != (v.Exported == 0) || until == 1 && v.InTransit != 0 {
					t.Errorf("at %g with %s edges: %+v", until, edges, v)
				}
			}
			for i, height := range heights(e) {
				x, y := i%first.Width, i/first.Width
				if border := x == 0 || y == 0 || x == first.Width-1 || y == first.Height-1; edges == "fixed" && border && height != first.Values[i] {
					t.Fatalf("the fixed cell %d,%d moved", x, y)
				}
			}
		})
	})
}

func TestSlowErosionSurvivesOnAPlateau(t *testing.T) {
	for _, p := range sim.Processes() {
		hill := func(base float64) outcome {
			source := shape(64, 64, func(x, y float64) float64 { return base + math.Round(4096*5*math.Exp(-(x*x+y*y)/30))/4096 })
			return erode(on("cpu"), with(stages(p.Name), "terrain.edges", "closed"), source)
		}
		if low, high := hill(0).report.Volume, hill(3000).report.Volume; low != high || low.Eroded == 0 {
			t.Errorf("%s moves %+v at sea level and %+v at 3,000 m", p.Name, low, high)
		}
	}
}

func TestWrappedSeamsAreAsSmoothAsTheInterior(t *testing.T) {
	const side = 192
	o := erode(on("cpu"), with(sim.DefaultRecipe(), "terrain.size", fmt.Sprint(side), "terrain.edges", "wrap"), nil)
	for name, values := range map[string][]float32{"noise": o.before, "eroded": o.after} {
		for _, steps := range [][2]int{{1, side}, {side, 1}} {
			jump := func(from, to int) (sum float64) {
				for i := range side {
					sum += math.Abs(float64(values[from*steps[0]+i*steps[1]] - values[to*steps[0]+i*steps[1]]))
				}
				return sum
			}
			within(t, name+": the seam over its neighbours", 2*jump(side-1, 0)/(jump(0, 1)+jump(side-2, side-1)), 0.75, 1.25)
		}
	}
}

// Every corner of the sliders' ranges is run on the smallest map, where drops crowd and meet edges most.
func TestNoSliderPositionMakesSpikes(t *testing.T) {
	lengths := map[string]string{"drops": "600", "iterations": "40"} // their maxima only take long
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		e := testbed.Must(sim.NewEngine(on(backend)))
		defer e.Close()
		for _, process := range sim.Processes() {
			params := slices.DeleteFunc(process.Params, func(p sim.Param) bool { return p.Switch })
			for corner := range 1 << len(params) {
				line := process.Name
				for i, p := range params {
					value := fmt.Sprint([]float64{p.Min, p.Max}[corner>>i&1])
					if long, ok := lengths[p.Key]; ok && corner>>i&1 == 1 {
						value = long
					}
					line += " " + p.Key + "=" + value
				}
				recipe := with(stages(line), "terrain.size", "23", "terrain.aspect", "1.44", "terrain.edges", allEdges[(corner+corner/4+corner/16)%4])
				if backend == "gpu" && recipe.Get("rainfall.evaporation") == "0.00005" {
					recipe = with(recipe, "rainfall.evaporation", "0.01") // else a million rounds on Mesa
				}
				testbed.Must(e.Start(recipe, nil))
				low, high := testbed.Must(e.Snapshot()).Range()
				check(e.Advance(forever, 1))
				if lowest, highest := testbed.Must(e.Snapshot()).Range(); !(lowest >= low-(high-low)/2 && highest <= high+(high-low)/2) {
					t.Errorf("%s, %s edges: %g to %g m became %g to %g m", line, recipe.Get("terrain.edges"), low, high, lowest, highest)
				}
			}
		}
	})
}
