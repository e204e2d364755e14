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

// briefTurns has a short turn of each process.
var briefTurns = []string{
	"rainfall drops=100 evaporation=0.05", "droplets drops=60 lifetime=8", "thermal angle=10 iterations=8",
	"hillslope years=100000 step_years=50000 uplift=0.001 talus=false", "water seconds=100", "rivers step_years=6000 uplift=0.002",
}

// paintedPyramid begins on 32 cells.
var paintedPyramid = testbed.Must(sim.ParseRecipe([]byte(`scales = {enabled = true, feature_count = 2}
	stage = [{name = "cycle", repeat = 3, stage = [{process = "rivers", years = 20000, step_years = 10000}, {process = "thermal", iterations = 4}]}]`)))

func dab(tool string, east, south, radius float64) sim.Stroke {
	return sim.Stroke{Tool: tool, Radius: radius, Strength: 1, Falloff: 0.5, Dabs: []sim.Dab{{East: east, South: south}}}
}

// road runs from west to east at a height, as dabs a quarter of the radius apart.
func road(tool string, south, radius, height float64) sim.Stroke {
	s := sim.Stroke{Tool: tool, Radius: radius, Strength: 1, Falloff: 0.3}
	for east := 0.2; east <= 0.8; east += radius / 4 {
		s.Dabs = append(s.Dabs, sim.Dab{East: east, South: south, Height: height})
	}
	return s
}

func volumeOf(e *sim.Engine) (cubicMetres float64) {
	m := testbed.Must(e.Snapshot()).Heightmap()
	for _, height := range m.Values {
		cubicMetres += float64(height)
	}
	return cubicMetres * m.CellSize * m.CellSize
}

func flatGround(size int, height float64) *sim.Heightmap {
	return shape(size, size, func(_, _ float64) float64 { return height })
}

func anyStroke(t *rapid.T) sim.Stroke {
	share := func(name string, low, high int) float64 { return float64(rapid.IntRange(low, high).Draw(t, name)) / 20 }
	s := sim.Stroke{
		Tool: rapid.SampledFrom(sim.Tools()).Draw(t, "tool"), Erase: rapid.IntRange(0, 3).Draw(t, "erase") == 3,
		Radius: rapid.SampledFrom([]float64{0.2, 0.004, 0.05, 1}).Draw(t, "radius"), Strength: 1 - share("strength", 0, 20), Falloff: share("falloff", 0, 20),
		Rugged: share("rugged", 0, 20),
	}
	for range rapid.IntRange(1, 3).Draw(t, "dabs") {
		height := rapid.SampledFrom([]float64{500, 0, 2000, -20000, 30000}).Draw(t, "height")
		s.Dabs = append(s.Dabs, sim.Dab{East: 0.5 + share("east", -12, 12), South: 0.5 + share("south", -12, 12), Height: height})
	}
	return s
}

func anyRecipe(t *rapid.T) *sim.Recipe {
	pick := func(name string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, name) }
	recipe := with(stages(rapid.Permutation(briefTurns).Draw(t, "stages")[:2]...), "terrain.size", "24", "terrain.extent", "10000", "terrain.edges", pick("edges", allEdges...),
		"terrain.sea", pick("sea", "none", "500"), "strata.contrast", pick("strata", "0", "0.5"), "lock_mask.above", pick("lock", "none", "none", "1100"))
	if rapid.Bool().Draw(t, "pyramid") {
		recipe = with(recipe, "terrain.size", "48", "scales.enabled", "true", "scales.feature_count", "2", "scales.usual_relief", "0.1")
	}
	return recipe
}

func TestPaintedRunsReplayResumeAndBalance(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		recipe, source := anyRecipe(t), rapid.SampledFrom([]*sim.Heightmap{nil, nil, flatGround(16, 500)}).Draw(t, "source")
		// One engine is looked at and restored all the time, and the other never.
		watched, quiet := started(sim.Options{Backend: "cpu", Threads: 2}, recipe, source), started(sim.Options{Backend: "cpu", Threads: 1}, recipe, source)
		defer watched.Close()
		defer quiet.Close()
		var first float64
		var checkpoints []*sim.Checkpoint
		advance := func(until float64) {
			if watched.Progress() == 0 {
				first = volumeOf(watched)
			}
			check(watched.Advance(forever, until))
			check(quiet.Advance(forever, until))
		}
		for range rapid.IntRange(1, 8).Draw(t, "strokes") {
			advance(min(watched.Progress()+rapid.SampledFrom([]float64{0.1, 0, 0, 0.02, 0.3}).Draw(t, "run"), 1))
			s := anyStroke(t)
			check(watched.Paint(s))
			check(quiet.Paint(s))
			testbed.Must(watched.Snapshot("change", "lock_mask", "rain_mask"))
			checkpoints = append(checkpoints, testbed.Must(watched.Checkpoint()))
			if rapid.Bool().Draw(t, "restore") {
				check(watched.Restore(forever, checkpoints[len(checkpoints)-1]))
			}
		}
		advance(1)
		want := outcome{}.again(quiet)
		sameBits(t, "the watched run", heights(watched), want.after)
		head := quiet.Moment()
		check(watched.Restore(forever, head.At(0)))
		check(watched.Restore(forever, head, rapid.SampledFrom(checkpoints).Draw(t, "shortcut")))
		sameBits(t, "the replay", heights(watched), want.after)
		sameBits(t, "the change", outcome{}.again(watched).last.Layer("change"), want.last.Layer("change"))

		v := want.report.Volume
		low, high := want.last.Range()
		rounding := 1e-6 * max(high, -low, 1000) * 1e8 // of float32 heights over 10 km by 10
		if gap := volumeOf(quiet) - first - (v.Uplifted + v.Edited + v.Resampled - v.Exported); !(math.Abs(gap) < rounding) {
			t.Errorf("the volume is off the ledger %+v by %g m³", v, gap)
		}
		if gap := v.Eroded - v.Deposited - v.Exported; !(math.Abs(gap) <= 1e-9*(v.Eroded+v.Deposited)) {
			t.Errorf("the ledger %+v is off by %g m³", v, gap)
		}
	})
}

func TestStrokesWithinATurnGiveTheSameBitsOnBothBackends(t *testing.T) {
	testbed.NeedGL(t)
	t.Parallel()
	cpu, gpu := testbed.Must(sim.NewEngine(on("cpu"))), testbed.Must(sim.NewEngine(on("gpu")))
	defer cpu.Close()
	defer gpu.Close()
	for i, stage := range briefTurns {
		for _, e := range []*sim.Engine{cpu, gpu} {
			check(e.Start(with(stages(stage), "terrain.size", "24", "terrain.sea", "500", "terrain.edges", allEdges[i%len(allEdges)]), nil))
			for n, tool := range sim.Tools() {
				check(e.Advance(forever, 0.08*float64(n+1)))
				check(e.Paint(dab(tool, 0.1*float64(n), 0.3+0.04*float64(n), 0.3)))
			}
			check(e.Advance(forever, 1))
		}
		sameOutcome(t, stage, outcome{}.again(gpu), outcome{}.again(cpu))
	}
}

func TestADabRaisesItsVolumeAndNothingElse(t *testing.T) {
	const size = 64
	for _, progress := range []float64{0, 0.5} {
		for _, cells := range []float64{0.1, 0.9, 3, 20} {
			for _, falloff := range []float64{0, 1} {
				e := started(on("cpu"), stages("thermal iterations=2"), flatGround(size, 0))
				check(e.Advance(forever, progress))
				s := dab("raise", 0.503, 0.49, cells/size)
				s.Falloff = falloff
				check(e.Paint(s))
				// A tenth of the radius over a disc, of which a smooth step from the centre leaves 0.3.
				want, name := 0.1*cells*math.Pi*cells*cells*(1-0.7*falloff), fmt.Sprintf("%g cells with a falloff of %g at %g", cells, falloff, progress)
				within(t, "the volume of "+name, volumeOf(e)/want, 0.998, 1.002)
				if progress > 0 {
					within(t, "the ledger", e.Report().Volume.Edited/volumeOf(e), 1-1e-6, 1+1e-6)
				}
				for i, height := range heights(e) {
					if math.Hypot(float64(i%size)+0.5-0.503*size, float64(i/size)+0.5-0.49*size) > max(cells+0.5, 1.25) && height != 0 {
						t.Fatalf("%s raised cell %d, which is outside it", name, i)
					}
				}
				e.Close()
			}
		}
	}
}

func TestStrokesAgreeAcrossSizes(t *testing.T) {
	painted := func(size int) []float32 {
		e := started(on("cpu"), with(stages("thermal"), "terrain.extent", "1000"), flatGround(size, 0))
		defer e.Close()
		for _, s := range []sim.Stroke{road("raise", 0.4, 0.2, 0), dab("lower", 0.5, 0.5, 0.15), road("flatten", 0.6, 0.1, 50), road("smooth", 0.5, 0.3, 0)} {
			check(e.Paint(s))
		}
		return heights(e)
	}
	small, large := painted(48), painted(144)
	centres := make([]float32, len(small))
	for i := range centres {
		centres[i] = large[(i/48*3+1)*144+i%48*3+1]
	}
	within(t, "the gap over the relief", testbed.RMS(testbed.Change(small, centres, 48, 0))/float64(slices.Max(small)), 0, 0.005)
}

func TestSmoothingDampsAWaveAsAGaussianDoes(t *testing.T) {
	for _, size := range []int{64, 256} {
		wavelength := float64(size) / 2
		e := started(on("cpu"), with(stages("thermal"), "terrain.edges", "wrap"), shape(size, size, func(x, _ float64) float64 { return math.Cos(2 * math.Pi * (x - 0.5) / wavelength) }))
		check(e.Paint(dab("smooth", 0.5, 0.5, 0.3)))
		k := 2 * math.Pi * 0.25 * 0.3 * float64(size) / wavelength
		within(t, "the crest", float64(heights(e)[size/2*(size+1)])/math.Exp(-k*k/2), 0.98, 1.02)
		e.Close()
	}
}

func TestStrokesCrossTheSeamOfAWrappingMap(t *testing.T) {
	const size = 32
	painted := func(tool string, place float64) []float32 {
		e := started(on("cpu"), with(stages("thermal angle=89 iterations=2"), "terrain.edges", "wrap"), flatGround(size, 1))
		defer e.Close()
		check(e.Advance(forever, 0.5))
		check(e.Paint(dab(tool, place, place, 0.25)))
		check(e.Paint(dab("smooth", place, place, 0.25)))
		if mask := testbed.Must(e.Snapshot("lock_mask")).Layer("lock_mask"); mask != nil {
			return mask
		}
		return heights(e)
	}
	for _, tool := range []string{"raise", "flatten", "lock"} {
		middle, shifted := painted(tool, 0.5), make([]float32, size*size)
		for i, value := range painted(tool, 0) {
			shifted[(i/size+size/2)%size*size+(i+size/2)%size] = value
		}
		sameBits(t, tool, shifted, middle)
	}
}

func TestDabsBesideTheMapDoNothing(t *testing.T) {
	e := started(on("cpu"), with(stages("thermal"), "terrain.size", "16"), nil)
	defer e.Close()
	check(e.Advance(forever, 0.5))
	before := heights(e)
	for _, tool := range sim.Tools() {
		for _, place := range [][2]float64{{-2, 0.5}, {3, 0.5}, {0.5, -0.3}, {1.3, 1.3}} {
			check(e.Paint(dab(tool, place[0], place[1], 0.2)))
		}
	}
	sameBits(t, "the heights", heights(e), before)
	if len(testbed.Must(e.Snapshot()).Springs()) > 0 {
		t.Error("there is a spring")
	}
}

func TestSculptingMovesTheCoast(t *testing.T) {
	const size, island, bay = 64, 32*64 + 12, 32*64 + 51
	source := shape(size, size, func(x, _ float64) float64 { return x / 20 })
	recipe := with(stages("rivers years=100 uplift=0.001", "water seconds=1"), "terrain.sea", "0", "scales.enabled", "true", "scales.feature_count", "2")
	for _, progress := range []float64{0, 0.1, 0.9} {
		e := started(on("cpu"), recipe, source)
		check(e.Advance(forever, progress))
		for range 3 {
			check(e.Paint(dab("raise", 0.2, 0.5, 0.15)))
			check(e.Paint(dab("lower", 0.8, 0.5, 0.15)))
		}
		check(e.Advance(forever, 1))
		s := testbed.Must(e.Snapshot())
		within(t, "the island", float64(s.Heightmap().Values[island]), 1.5, 2.1) // -0.975 + 3 × 0.96
		within(t, "the bay's floor", float64(s.Heightmap().Values[bay]), -2.1, -1.7)
		within(t, "the bay's surface", float64(s.Heightmap().Values[bay]+s.Layer("water")[bay]), -1e-6, 1e-6)
		e.Close()
	}
}

func TestAMountainOnAPlainOutlastsThePyramid(t *testing.T) {
	recipe := with(paintedPyramid, "terrain.size", "64", "terrain.extent", "10000", "scales.keep", "1", "scales.usual_relief", "0.15")
	for _, progress := range []float64{0, 0.1, 0.8} {
		e := started(on("cpu"), recipe, flatGround(64, 0))
		check(e.Advance(forever, progress))
		s := dab("raise", 0.5, 0.5, 0.4)
		for s.Falloff = 1; volumeOf(e) < 1e10; {
			check(e.Paint(s))
		}
		before := heights(e)
		check(e.Advance(forever, 1))
		change := testbed.Change(before, heights(e), 64, 0)
		within(t, "the summit", float64(heights(e)[32*65]/before[32*65]), 0.9, 1.2) // holding the mean raises it
		within(t, "the erosion", testbed.RMS(change), 1, 60)
		e.Close()
	}
}

func TestAFlattenedAndLockedRoadIsLevelInALargerBuild(t *testing.T) {
	const preview, size, south, radius, level = 64, 192, 0.503, 0.012, 700
	for _, progress := range []float64{0, 0.2, 1} {
		for _, tools := range [][]string{{"flatten", "lock"}, {"lock", "flatten"}} {
			e := started(on("cpu"), with(paintedPyramid, "terrain.size", fmt.Sprint(preview), "cycle.repeat", "1"), nil)
			check(e.Advance(forever, progress))
			for _, tool := range tools {
				check(e.Paint(road(tool, south, radius, level)))
			}
			check(e.Resize(size))
			check(e.Advance(forever, 1))
			built := heights(e)
			for y := 95; y <= 97; y++ { // within 0.7 of the radius
				for x := size / 4; x < 3*size/4; x++ {
					if built[y*size+x] != level {
						t.Fatalf("%v at %g: cell %d,%d of the road is at %g m", tools, progress, x, y, built[y*size+x])
					}
				}
			}
			e.Close()
		}
	}
}

func TestALateRoadHasNoDitchesInALargerBuild(t *testing.T) {
	const preview, size, radius = 64, 128, 0.06
	recipe := testbed.Must(sim.ParseRecipe([]byte(`scales = {enabled = true, feature_count = 2, keep = 0, hold = 0}
		terrain = {size = 64, extent = 10000, edges = "wrap"}
		stage = [{name = "rise", to_level = 1, stage = [{process = "hillslope", years = 100000, uplift = 0.001}]}]`)))
	e := started(on("cpu"), recipe, flatGround(size, 0))
	defer e.Close()
	check(e.Advance(forever, 1))
	level := float64(heights(e)[preview*preview/2])
	within(t, "the risen plain", level, 50, 150)
	flatten := road("flatten", 0.5, radius, level)
	flatten.Falloff = 0.6
	check(e.Paint(flatten))
	check(e.Paint(road("lock", 0.5, radius, 0)))
	check(e.Resize(size))
	check(e.Advance(forever, 1))
	// A road at the height of a plain leaves it a plain, but for what the finer grid rounds off.
	built := heights(e)
	for y := range size {
		within(t, "the ground across the road, over the plain's height", float64(built[y*size+size/2])/level, 0.9, 1.1)
	}
}

func TestALockHoldsTheGroundAsItIsThen(t *testing.T) {
	e := started(on("cpu"), with(paintedPyramid, "terrain.size", "64", "scales.keep", "0", "scales.hold", "0"), nil)
	defer e.Close()
	check(e.Paint(dab("flatten", 0.5, 0.5, 0.15)))
	source := heights(e)
	check(e.Advance(forever, 0.25))
	check(e.Paint(dab("lock", 0.5, 0.5, 0.4)))
	locked := heights(e)
	check(e.Paint(dab("erode", 0.5, 0.5, 0.1)))
	check(e.Advance(forever, 1))
	const border = 24 // leaves what is within the brush's core
	within(t, "the erosion before the lock", testbed.RMS(testbed.Change(source, locked, 64, border)), 10, 1000)
	within(t, "the change since", testbed.RMS(testbed.Change(locked, heights(e), 64, border)), 0, 1e-3)
	within(t, "the change all over", testbed.RMS(testbed.Change(locked, heights(e), 64, 0)), 10, 1000)
}

func TestAPaintedMaskActsAsItsImageDoes(t *testing.T) {
	recipe := with(stages("rivers step_years=10000 uplift=0.002"), "terrain.size", "32")
	for _, name := range sim.MaskNames() {
		for _, erase := range []bool{false, true} {
			e := started(on("cpu"), recipe, nil)
			if testbed.Must(e.Snapshot(name+"_mask")).Layer(name+"_mask") != nil {
				t.Errorf("the %s mask is there before it is painted", name)
			}
			s := dab(name, 0.5, 0.5, 0.3)
			s.Erase = erase
			check(e.Paint(s))
			image := &sim.Heightmap{Width: 32, Height: 32, Values: testbed.Must(e.Snapshot(name + "_mask")).Layer(name + "_mask")}
			want := map[bool][2]float32{false: {0, 1}, true: {0, 0}}[erase]
			if erase && (name == "rain" || name == "uplift") {
				want[0] = 1
			}
			if got := [2]float32{image.Values[0], image.Values[16*33]}; got != want {
				t.Errorf("%+v leaves the corner and the centre %v, want %v", s, got, want)
			}
			check(e.Advance(forever, 1))
			painted := heights(e)
			check(e.Start(recipe, nil, sim.Mask{Name: name, Image: image}))
			check(e.Advance(forever, 1))
			sameBits(t, name, painted, heights(e))
			e.Close()
		}
	}
}

func TestErodingCutsUnderTheBrushAlone(t *testing.T) {
	const size = 64
	source := shape(size, size, func(x, y float64) float64 { return 30 - math.Hypot(x, y)/2 })
	for _, progress := range []float64{0, 0.5} {
		e := started(on("cpu"), stages("thermal angle=89 iterations=2"), source)
		check(e.Advance(forever, progress))
		check(e.Paint(dab("erode", 0.7, 0.5, 0.2)))
		shown := heights(e)
		check(e.Advance(forever, 1))
		var deepest float64
		for i, change := range testbed.Change(source.Values, heights(e), size, 0) {
			deepest = max(deepest, -change)
			if math.Hypot(float64(i%size)-44.3, float64(i/size)-31.5) > 0.2*size && math.Abs(change) > 1e-5 {
				t.Fatalf("cell %d, outside the brush, changed by %g m", i, change)
			}
		}
		within(t, "the deepest cut", deepest, 0.05, 1)
		within(t, "the change from what was shown", testbed.RMS(testbed.Change(shown, heights(e), size, 0)), 0, 1e-5)
		e.Close()
	}
}

func TestSpringsGiveTheirWater(t *testing.T) {
	const area = 32 * 32
	spring := dab("spring", 0.51, 0.51, 0.1)
	spring.Strength = 0.5

	// An eighth of the map's rain at 30 mm/h, for a minute, stays in a closed basin.
	e := started(on("cpu"), with(stages("water seconds=60 rain=0 capacity=0"), "terrain.edges", "closed"), flatGround(32, 0))
	defer e.Close()
	check(e.Paint(spring))
	check(e.Paint(spring))
	check(e.Advance(forever, 1))
	var water float64
	for _, depth := range testbed.Must(e.Snapshot()).Layer("water") {
		water += float64(depth)
	}
	within(t, "the water", water/(area/8*0.03/60), 0.999, 1.001)

	// Down a plane, a cell drains those above it and the spring's share.
	check(e.Start(with(stages("rivers erodibility=0 routing=single"), "terrain.edges", "fixed"), shape(32, 32, func(_, y float64) float64 { return -y })))
	check(e.Paint(spring))
	check(e.Advance(forever, 1))
	s := testbed.Must(e.Snapshot("flow"))
	within(t, "the spring's catchment", float64(s.Layer("flow")[25*32+16]-s.Layer("flow")[25*32+10]), area/8, area/8)

	spring.Erase, spring.Dabs[0].East = true, 0.58
	check(e.Paint(spring))
	if was, is := s.Springs(), testbed.Must(e.Snapshot()).Springs(); len(was) != 1 || was[0].East != 0.51 || len(is) != 0 {
		t.Errorf("the springs were %v, and are %v after the eraser", was, is)
	}
}

func TestStrokesThatCannotActAreExplained(t *testing.T) {
	e := started(on("cpu"), stages("thermal"), flatGround(16, 0))
	defer e.Close()
	for tool, want := range map[string]string{"uplift": "no stage has any uplift", "spring": "rivers or water", "rain": "no stage has any rain", "lock": ""} {
		if got := e.WhyIdle(tool); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s is idle as %q, want %q", tool, got, want)
		}
	}
	for want, spoil := range map[string]func(*sim.Stroke){
		"no tool":  func(s *sim.Stroke) { s.Tool = "chisel" },
		"radius":   func(s *sim.Stroke) { s.Radius = 0 },
		"strength": func(s *sim.Stroke) { s.Strength = math.NaN() },
		"falloff":  func(s *sim.Stroke) { s.Falloff = 2 },
		"east":     func(s *sim.Stroke) { s.Dabs[0].East = math.Inf(1) },
		"height":   func(s *sim.Stroke) { s.Dabs[0].Height = 1e30 },
		"split it": func(s *sim.Stroke) { s.Dabs = make([]sim.Dab, 5000) },
	} {
		s := dab("flatten", 0.5, 0.5, 0.1)
		spoil(&s)
		if !strings.Contains(fmt.Sprint(e.Paint(s)), want) {
			t.Errorf("a bad stroke gave %v, want %q", e.Paint(s), want)
		}
	}
}

func TestARuggedDabMakesTheSameRidgesAtAnySizeAndAcrossTheSeam(t *testing.T) {
	raised := func(size int, east, rugged float64) []float32 {
		e := started(on("cpu"), with(stages("thermal"), "terrain.extent", "10000", "terrain.edges", "wrap"), flatGround(size, 0))
		defer e.Close()
		stroke := sim.Stroke{Tool: "raise", Radius: 0.4, Strength: 1, Rugged: rugged, Dabs: []sim.Dab{{East: east, South: 0.5}}}
		check(e.Paint(stroke))
		return heights(e)
	}
	// A full dab rises by a tenth of its radius: 400 m.
	coarse, fine, beyond := raised(65, 0, 1), raised(195, 0, 1), raised(65, 1, 1)
	var core []float32
	for y := 20; y < 45; y++ {
		for x := 65 - 12; x < 65+12; x++ {
			at := y*65 + x%65
			core = append(core, coarse[at])
			within(t, "the finer grid's less the coarser's", float64(fine[(3*y+1)*195+3*(x%65)+1]-coarse[at]), -0.01, 0.01)
			within(t, "a dab on the east edge less one on the west", float64(beyond[at]-coarse[at]), -0.01, 0.01)
		}
	}
	within(t, "the lowest", float64(slices.Min(core)), 0, 320)
	within(t, "the highest", float64(slices.Max(core)), 480, 900)
	within(t, "a smooth dab", float64(raised(65, 0, 0)[32*65]), 399.99, 400.01)
}
