package sim_test

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// brief is a short turn of each process, with its options on. A process that is not here runs with its defaults.
var brief = map[string]string{
	"rainfall":  "drops=12000 evaporation=0.02 softness=2",
	"droplets":  "drops=5000",
	"thermal":   "iterations=40",
	"hillslope": "years=4000 step_years=1000 talus_passes=40",
	"water":     "seconds=200 springs=3 rain=3000 capacity=500 erosion=0.1 cutting_depth=0.4",
	"rivers":    "years=9000 step_years=3000",
	"rock":      "angle=25",
	"debris":    "passes=40",
	"snow":      "share=0.1 depth=12 settling=4 reach=20",
	"glacier":   "depth=0.05 share=0.3 warming=100",
}

func briefly(process string) string { return process + " " + brief[process] }

// together is a repeated group of every process, under uplift.
func together() *sim.Recipe {
	recipe := with(cycle, "cycle.repeat", "2", "rainfall.drops", "3000", "rainfall.evaporation", "0.05")
	for _, p := range sim.Processes() {
		if recipe.Get(p.Name+".enabled") != "" {
			continue
		}
		added, name, err := recipe.AddStage(p.Name)
		recipe = testbed.Must(testbed.Must(added, err).MoveStage(name, "cycle", ""))
		for _, pair := range strings.Fields(brief[p.Name]) {
			key, value, _ := strings.Cut(pair, "=")
			recipe = with(recipe, name+"."+key, value)
		}
	}
	// A warp moves the map of wear, whose sum would then be only near the ledger's.
	recipe = testbed.Must(recipe.MoveStage("warp", "", "cycle"))
	return with(recipe, "hillslope.uplift", "0.001", "rivers.uplift", "0.002", "water.lakes", "true", "water.seconds", "10")
}

// eachCase runs a test for every process alone and for all together, with every kind of edge and with a sea.
// The map is odd, not square, and large enough for several threads.
func eachCase(t *testing.T, test func(t *testing.T, recipe *sim.Recipe)) {
	recipes := map[string]*sim.Recipe{"together": together()}
	for _, p := range sim.Processes() {
		recipes[p.Name] = stages(briefly(p.Name))
	}
	for name, recipe := range recipes {
		for _, bounds := range [][2]string{{"open", "none"}, {"fixed", "none"}, {"closed", "none"}, {"wrap", "none"}, {"open", "500"}} {
			t.Run(name+"/"+bounds[0]+"/"+bounds[1], func(t *testing.T) {
				test(t, with(recipe, "terrain.size", "221", "terrain.aspect", "1.43", "terrain.edges", bounds[0], "terrain.sea", bounds[1]))
			})
		}
	}
}

// lighter is a case on a smaller map, with as many drops on each cell, for a software driver.
func lighter(recipe *sim.Recipe, size int) *sim.Recipe {
	for _, key := range []string{"rainfall.drops", "droplets.drops"} {
		if drops, err := strconv.Atoi(recipe.Get(key)); err == nil {
			recipe = with(recipe, key, fmt.Sprint(drops*size*size/(221*221)))
		}
	}
	return with(recipe, "terrain.size", fmt.Sprint(size))
}

func TestSameBitsAtAnyThreadCountAndInPlainGo(t *testing.T) {
	eachCase(t, func(t *testing.T, recipe *sim.Recipe) {
		want := erodePlainly(1, recipe, nil)
		if want.report.SIMD != "off" || testbed.RMS(want.change(0)) == 0 {
			t.Fatalf("the plain run changed nothing, or was not plain: %+v", want.report)
		}
		sameOutcome(t, "plain on 3 threads", erodePlainly(3, recipe, nil), want)
		for _, threads := range []int{1, 2, 7} {
			sameOutcome(t, fmt.Sprint(threads, " threads"), erode(sim.Options{Backend: "cpu", Threads: threads}, recipe, nil), want)
		}
	})
}

func TestTheEnvironmentSwitchesVectorsOffFromTheNextEngineOn(t *testing.T) {
	t.Cleanup(simd.ReadEnvironment)
	usual := simd.Name()
	for _, c := range [][2]string{{" OFF", "off"}, {os.Getenv("GULLY_SIMD"), usual}} {
		t.Setenv("GULLY_SIMD", c[0])
		e := testbed.Must(sim.NewEngine(on("cpu")))
		if got := e.Report().SIMD; got != c[1] || simd.Name() != c[1] {
			t.Errorf("%q gives %s, not %s", c[0], got, c[1])
		}
		e.Close()
	}
}

func TestGPURepeatsItselfAndAgreesWithTheCPU(t *testing.T) {
	t.Parallel()
	testbed.NeedGL(t)
	eachCase(t, func(t *testing.T, recipe *sim.Recipe) {
		recipe = lighter(recipe, 131)
		cpu, gpu := erode(on("cpu"), recipe, nil), erode(on("gpu"), recipe, nil)
		if gpu.report.Backend != "gpu" {
			t.Fatalf("it ran on the %s", gpu.report.Backend)
		}
		for _, stage := range gpu.report.Stages {
			onHost := stage.Process == "rivers" || stage.Process == "glacier" || sim.ProcessNamed(stage.Process).IsFilter
			if onHost != (stage.Backend == "cpu") || onHost && len(stage.Notes) == 0 {
				t.Errorf("%s ran on the %s, with the notes %q", stage.Name, stage.Backend, stage.Notes)
			}
		}
		sameOutcome(t, "the GPU against the CPU", gpu, cpu)
	})
}

func TestBackEndsAgreeOnARealElevationModel(t *testing.T) {
	t.Parallel()
	testbed.NeedGL(t)
	source := load(t, "heightmaps/mackay_gray16_interlaced.png")
	recipe := with(cycle, "terrain.cell", "30", "terrain.height_min", "1732", "terrain.height_max", "3646", "terrain.size", "128")
	cpu, gpu := erode(on("cpu"), recipe, source), erode(on("gpu"), recipe, source)
	sameOutcome(t, "the GPU against the CPU", gpu, cpu)
}

func TestRestoringAndGoingOnEqualsAnUnbrokenRun(t *testing.T) {
	t.Parallel()
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		eachCase(t, func(t *testing.T, recipe *sim.Recipe) {
			recipe = lighter(recipe, 45)
			e := started(on(backend), recipe, nil)
			defer e.Close()
			check(e.Advance(forever, 1))
			want := outcome{}.again(e)
			check(e.Start(recipe, nil))
			for _, until := range []float64{0.01, 0.23, 0.5, 0.81, 0.999} {
				check(e.Advance(forever, until))
				checkpoint := testbed.Must(e.Checkpoint())
				check(e.Advance(forever, until+0.1))
				check(e.Restore(forever, checkpoint))
			}
			check(e.Advance(forever, 1))
			sameOutcome(t, "the broken run", want.again(e), want)
		})
	})
}

func total(values []float32) (sum float64) {
	for _, value := range values {
		sum += float64(value)
	}
	return sum
}

func TestMaterialIsAccountedFor(t *testing.T) {
	t.Parallel()
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		eachCase(t, func(t *testing.T, recipe *sim.Recipe) {
			if backend == "gpu" {
				recipe = lighter(recipe, 77)
			}
			if edges := recipe.Get("terrain.edges"); recipe.Get("cycle.repeat") != "" && (edges == "closed" || edges == "wrap") {
				recipe = with(recipe, "drain.enabled", "false") // whose spoil leaves even a sealed map
			}
			e := started(on(backend), recipe, nil)
			defer e.Close()
			first, edges := testbed.Must(e.Snapshot()).Heightmap(), recipe.Get("terrain.edges")
			area := first.CellSize * first.CellSize
			only := sim.ProcessNamed(e.Report().Stages[0].Process)
			isFilter := only.IsFilter && len(e.Report().Stages) == 1
			for _, until := range []float64{0.37, 1} {
				check(e.Advance(forever, until))
				v, now := e.Report().Volume, testbed.Must(e.Snapshot(sim.Layers()...))
				// Snapshots are float32; the ledger itself is exact.
				gained := (total(now.Heightmap().Values) - total(first.Values)) * area
				if only.Name == "snow" && len(e.Report().Stages) == 1 { // which wears nothing
					within(t, "the heights' gain over the ledger's", gained/v.Edited, 1-1e-6, 1+1e-6)
					if v != (sim.Volumes{Edited: v.Edited}) {
						t.Errorf("snow entered %+v", v)
					}
					continue
				}
				if isFilter {
					checkFilterLedger(t, only.Name, v, first, now)
					continue
				}
				within(t, "the heights' gain less the ledger's", (gained-v.Uplifted-v.Edited-v.Resampled+v.Exported+v.InTransit)/v.Eroded, -1e-6, 1e-6)
				within(t, "the ledger's imbalance", (v.Deposited-v.Eroded+v.Exported+v.InTransit)/v.Eroded, -1e-14, 1e-14)
				within(t, "the wear map over the ledger", total(now.Layer("wear"))*area/v.Eroded, 1-1e-6, 1+1e-6)
				isCarving := only.Name == "glacier" && until < 1 // and so still has all its rubble
				if !isCarving {
					within(t, "the deposit map over the ledger", total(now.Layer("deposit"))*area/v.Deposited, 1-1e-6, 1+1e-6)
					within(t, "the sediment over what was deposited", total(now.Layer("sediment"))*area/v.Deposited, 0.01, 3)
				}
				if sealed := edges == "closed" || edges == "wrap"; !isCarving && sealed != (v.Exported == 0) || until == 1 && v.InTransit != 0 {
					t.Errorf("at %g with %s edges: %+v", until, edges, v)
				}
			}
			sea, flooded := e.Values()["terrain.sea"]
			for i, height := range heights(e) {
				x, y := i%first.Width, i/first.Width
				border, wet := x == 0 || y == 0 || x == first.Width-1 || y == first.Height-1, flooded && float64(first.Values[i]) < sea
				if (edges == "fixed" && border || wet) && height != first.Values[i] {
					t.Fatalf("the held cell %d,%d moved", x, y)
				} else if flooded && !wet && float64(height) < sea {
					t.Fatalf("the land at %d,%d was cut to %g m, below the sea", x, y, height)
				}
			}
		})
	})
}

// checkFilterLedger holds a filter alone to its entry: a drain's channels are worn away, and all else is edited.
func checkFilterLedger(t *testing.T, name string, v sim.Volumes, before sim.Heightmap, now *sim.Snapshot) {
	t.Helper()
	area := before.CellSize * before.CellSize
	var gained, moved, rounding float64
	for i, height := range now.Heightmap().Values {
		if rise := float64(height) - float64(before.Values[i]); rise != 0 {
			gained += rise * area
			moved += math.Abs(rise) * area
			rounding += math.Abs(float64(height)) / (1 << 24) * area // snapshots are float32
		}
	}
	want := sim.Volumes{Edited: v.Edited, Resampled: v.Resampled}
	if name == "drain" {
		want = sim.Volumes{Eroded: v.Eroded, Exported: v.Eroded}
	}
	if v != want || moved == 0 || total(now.Layer("deposit")) != 0 || total(now.Layer("sediment")) != 0 {
		t.Errorf("%s moved %g m³, and entered %+v", name, moved, v)
	}
	within(t, "the heights' gain less the ledger's, in roundings", (gained-v.Edited-v.Resampled+v.Exported)/rounding, -1, 1)
	within(t, "the wear map less the ledger", (total(now.Layer("wear"))*area-v.Eroded)/moved, -1e-6, 1e-6)
}

func TestOnlyRunningWaterRecordsFlow(t *testing.T) {
	valley := shape(41, 64, func(x, y float64) float64 { return math.Abs(x)/2 - y/5 })
	for _, p := range sim.Processes() {
		flow := erode(on("cpu"), stages(p.Name+quick[p.Name]), valley).last.Layer("flow")[48*41:]
		if sim.ProcessNamed(p.Name).Dry || p.Name == "snow" || p.Name == "glacier" {
			within(t, p.Name+": flow", total(flow), 0, 0)
		} else {
			within(t, p.Name+": the valley's flow over its side's", total(flow[19:22])/total(flow[4:7]), 3, 1000)
		}
	}
}

// quick suits the processes to the cells of 1 m that shape makes.
var quick = map[string]string{"hillslope": " years=300", "droplets": " drops=4000", "glacier": " share=0 width=8 melting=1"}

// Sediment laid by thermal is cut by each process with the same rain, once as hard as rock and once softer.
func TestSedimentIsSofterThanRock(t *testing.T) {
	cliff := shape(48, 48, func(_, y float64) float64 { return min(max(-100*y, 0), 20) })
	cone := shape(48, 48, func(x, y float64) float64 { return 30 - math.Hypot(x, y)/2 })
	for _, line := range []string{"rainfall drops=200 deposition=0.05", "droplets drops=200 erosion=0.05", "water seconds=100 erosion=0.002 capacity=20 banks=0 cutting_depth=1", "rivers years=1000"} {
		wear := func(source *sim.Heightmap, softness string) (sum float64) {
			e := started(on("cpu"), stages("thermal iterations=3000 rate=1", line+" softness="+softness), source)
			defer e.Close()
			check(e.Advance(forever, 1))
			return total(testbed.Must(e.Snapshot("wear")).Layer("wear")[26*48 : 32*48])
		}
		within(t, line+": scree, soft over hard", wear(cliff, "4")/wear(cliff, "1"), 1.5, 10)
		if !strings.HasPrefix(line, "rainfall") && !strings.HasPrefix(line, "droplets") { // drops lay sediment of their own
			within(t, line+": bare rock, soft over hard", wear(cone, "4")/wear(cone, "1"), 0.98, 1.1)
		}
	}
}

func TestSlowErosionSurvivesOnAPlateau(t *testing.T) {
	t.Parallel()
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		for _, p := range sim.Processes() {
			hill := func(base float64) sim.Volumes {
				source := shape(32, 32, func(x, y float64) float64 { return base + math.Round(4096*5*math.Exp(-(x*x+y*y)/30))/4096 })
				return erode(on(backend), with(stages(p.Name+quick[p.Name]), "terrain.edges", "closed"), source).report.Volume
			}
			if p.Filter || p.Name == "snow" { // which wear nothing: TestFiltersDoTheSameAtAnyAltitude has a filter's case
				continue
			}
			low, high := hill(0), hill(3000)
			// Rock's blocks lie at fixed heights, so others fall on the plateau.
			if low != high && p.Name != "rock" || low.Eroded == 0 || high.Eroded == 0 {
				t.Errorf("%s moves %+v at sea level and %+v at 3,000 m", p.Name, low, high)
			}
			within(t, p.Name+": the volume lost over that moved", (high.Eroded-high.Deposited)/high.Eroded, -1e-6, 1e-6)
		}
	})
}

func TestWrappedSeamsAreAsSmoothAsTheInterior(t *testing.T) {
	const side = 192
	o := erode(on("cpu"), with(cycle, "terrain.size", fmt.Sprint(side), "terrain.edges", "wrap"), nil)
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
