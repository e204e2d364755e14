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

// These tests hold each filter to what it is meant to do on one grid.

func filterNames() (names []string) {
	for _, p := range sim.Processes() {
		if p.Filter {
			names = append(names, p.Name)
		}
	}
	return names
}

// filtered is a source after one stage.
func filtered(line string, source *sim.Heightmap, pairs ...string) []float32 {
	return erode(on("cpu"), with(stages(line), pairs...), source).after
}

func widestApart(a, b []float32) (most float64) {
	for i := range a {
		most = max(most, math.Abs(float64(a[i])-float64(b[i])))
	}
	return most
}

// lumpy has hills and hollows, on heights that float32 holds exactly at any altitude.
func lumpy(side int, base float64) *sim.Heightmap {
	return shape(side, side, func(x, y float64) float64 {
		return base + math.Round(1024*(10+4*math.Sin(x/5)*math.Cos(y/7)+math.Sin(x/2+y/3)+x/12))/1024
	})
}

// sharesOf counts the cells of a square map that fall more gently than one slope, and more steeply than another.
func sharesOf(values []float32, side int, gentle, steep float64) (treads, risers float64) {
	for y := 1; y < side-1; y++ {
		for at := y*side + 1; at < (y+1)*side-1; at++ {
			slope := math.Hypot(float64(values[at+1]-values[at-1]), float64(values[at+side]-values[at-side])) / 2
			treads += whiteIf(slope < gentle)
			risers += whiteIf(slope > steep)
		}
	}
	return treads / float64((side-2)*(side-2)), risers / float64((side-2)*(side-2))
}

// deepestPond is that of a square map whose border is base level.
func deepestPond(values []float32, side int) (deepest float64) {
	levels, _ := drainByTheBook(values, side)
	for i, level := range levels {
		deepest = max(deepest, level-float64(values[i]))
	}
	return deepest
}

// pondSlack is more than drainByTheBook tilts its water by, in metres.
const pondSlack = 1e-3

func TestClampCutsAtItsLimitsAndLeavesTheRest(t *testing.T) {
	source := lumpy(48, 0)
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(-3000, 3000).Draw(t, "low")
		if rapid.Bool().Draw(t, "within the ground") {
			low = 10 + low/500
		}
		high := low + rapid.Float64Range(0.01, 8).Draw(t, "span")
		for i, got := range filtered(fmt.Sprintf("clamp low=%g high=%g", low, high), source) {
			want := min(max(source.Values[i], float32(low)), float32(high))
			if got < float32(low) || got > float32(high) || math.Abs(float64(got-want)) > 1e-3 {
				t.Fatalf("%g m became %g m, want %g m", source.Values[i], got, want)
			}
		}
	})
	// A parabola that meets the slope and the level 2 m from the limit passes half a metre under it.
	ramp := shape(17, 17, func(x, _ float64) float64 { return 10 + x })
	want := []float32{7, 8, 8.875, 9.5, 9.875, 10, 10}
	sameBits(t, "a rounded edge", filtered("clamp high=10 softness=2", ramp)[5:12], want)
	sameBits(t, "a floor alone", filtered("clamp low=1", ramp), ramp.Values)
}

func TestCurvePassesThroughItsPointsAndKeepsTheOrderOfHeights(t *testing.T) {
	ramp := shape(121, 16, func(x, _ float64) float64 { return 160 + x }) // from 100 to 220 m
	rapid.Check(t, func(t *rapid.T) {
		knots := rapid.SliceOfN(rapid.Float64Range(-1, 4), 5, 5).Draw(t, "knots")
		slices.Sort(knots)
		got := filtered(fmt.Sprintf("curve low=120 high=200 bottom=%g lower=%g middle=%g upper=%g top=%g",
			knots[0], knots[1], knots[2], knots[3], knots[4]), ramp)[:121]
		want := map[int]float64{0: 100 + 80*knots[0], 120: 140 + 80*knots[4]}
		for i, knot := range knots {
			want[20+20*i] = 120 + 80*knot
		}
		for x, height := range want {
			if math.Abs(float64(got[x])-height) > 1e-3 || !slices.IsSorted(got) {
				t.Fatalf("cell %d is not at %g m, or the order is lost: %v", x, height, got)
			}
		}
	})
	straight := filtered("curve lower=0.25 middle=0.5 upper=0.75", ramp)
	within(t, "the change by a straight curve", widestApart(straight, ramp.Values), 0, 0)
}

// A Gaussian of deviation σ leaves exp(-k²σ²/2) of a wave.
func TestBlurAndSharpenScaleAWaveAsAGaussianDoes(t *testing.T) {
	const side, metres, radius = 96.0, 960.0, 60.0
	k := 2 * math.Pi / (metres / 4)
	left := math.Exp(-2 * k * k * radius * radius / 4 / 2) // the wave runs along both axes
	for _, cells := range []int{side, 3 * side} {
		source := scaled(cells, cells, metres/float64(cells), func(x, y float64) float64 { return 100 + 10*math.Sin(k*(x+y)) })
		for line, gain := range map[string]float64{"blur": left, "sharpen amount=2": 1 + 2*(1-left)} {
			want := slices.Clone(source.Values)
			for i, height := range want {
				want[i] = 100 + float32(gain)*(height-100)
			}
			got := filtered(fmt.Sprint(line, " radius=", radius), source, "terrain.edges", "wrap")
			within(t, fmt.Sprintf("%s on %d cells: the error in metres", line, cells), widestApart(got, want), 0, 0.25)
		}
		both := filtered("blur radius=60", source)
		ridges, valleys := filtered("blur radius=60 forms=ridges", source), filtered("blur radius=60 forms=valleys", source)
		for i, height := range source.Values {
			if math.Abs(float64(ridges[i]-min(height, both[i])))+math.Abs(float64(valleys[i]-max(height, both[i]))) > 1e-4 {
				t.Fatalf("%g m is blurred to %g m, on ridges to %g m and in valleys to %g m", height, both[i], ridges[i], valleys[i])
			}
		}
	}
}

func TestTerraceMakesLevelTreadsAtItsSteps(t *testing.T) {
	const side = 200
	ramp := shape(side, side, func(x, y float64) float64 { return 50 + 0.16*x + 0.12*y })
	got := filtered("terrace step=8 offset=1 sharpness=1 uneven=0 wander=0 scree=0", ramp)
	var onTread float64
	for i, height := range got {
		onTread += whiteIf(math.Abs(math.Remainder(float64(height)-1, 8)) < 1e-4) / (side * side)
		if math.Abs(float64(height-ramp.Values[i])) > 4 {
			t.Fatalf("%g m became %g m", ramp.Values[i], height)
		}
	}
	within(t, "the share that lies on a tread", onTread, 0.92, 0.96) // a riser is 6% of the slope
	treads, risers := sharesOf(filtered("terrace step=8", ramp), side, 0.1, 0.4)
	within(t, "the share that is half as steep by default", treads, 0.4, 0.8)
	within(t, "the share that is twice as steep", risers, 0.1, 0.3)
	sameBits(t, "no sharpness", filtered("terrace sharpness=0", lumpy(32, 0)), lumpy(32, 0).Values)
	within(t, "the change by steps thinner than the cells", widestApart(filtered("terrace step=0.1", ramp)[20*side:][20:180],
		ramp.Values[20*side:][20:180]), 0, 1e-5)
}

func TestTerracesAreNoContourLines(t *testing.T) {
	const side = 200
	ramp := shape(side, side, func(_, y float64) float64 { return 50 + y/5 })
	// spread is how far the heights along a contour line differ at most.
	spread := func(line string) (most float64) {
		for row := range slices.Chunk(filtered(line, ramp), side) {
			most = max(most, float64(slices.Max(row)-slices.Min(row)))
		}
		return most
	}
	within(t, "without wander", spread("terrace step=8 wander=0"), 0, 0)
	within(t, "with wander", spread("terrace step=8"), 2, 12)
}

// On planes that rise to the east and to the south, the change in height is the offset itself.
func TestWarpMovesTheGroundByAboutItsAmount(t *testing.T) {
	const side, amount = 160, 6
	line := fmt.Sprint("warp size=60 amount=", amount)
	offsets := func(f func(x, y float64) float64) []float64 {
		return erode(on("cpu"), stages(line), shape(side, side, f)).change(0)
	}
	east, south := offsets(func(x, _ float64) float64 { return x }), offsets(func(_, y float64) float64 { return y })
	within(t, "the furthest move over the amount", max(slices.Max(east), -slices.Min(east))/amount, 0.6, 1.4)
	hills := func(x, y float64) float64 { return 10 * math.Sin(x/9) * math.Cos(y/11) }
	got := filtered(line, shape(side, side, hills))
	var worst float64
	for i, height := range got {
		x, y := float64(i%side)-(side-1)/2.0+east[i], float64(i/side)-(side-1)/2.0+south[i]
		worst = max(worst, math.Abs(float64(height)-hills(x, y)))
	}
	within(t, "the error against the hills at the moved places", worst, 0, 0.05)
}

func TestWarpTakesTheLayersAlong(t *testing.T) {
	valley := shape(96, 96, func(x, y float64) float64 { return 40 + math.Abs(x-0.5)/2 - y/5 })
	o := erode(on("cpu"), stages("rivers years=1", "warp amount=8 size=50"), valley)
	var furthest float64
	for y := 30; y < 66; y++ {
		ground, flow := o.after[y*96:][:96], o.last.Layer("flow")[y*96:][:96]
		bed, river := slices.Index(ground, slices.Min(ground)), slices.Index(flow, slices.Max(flow))
		furthest = max(furthest, math.Abs(float64(bed-48)))
		if river < bed-1 || river > bed+1 {
			t.Fatalf("in row %d the valley is at %d, and its river at %d", y, bed, river)
		}
	}
	within(t, "how far the valley has moved", furthest, 3, 11)
}

func TestDrainOpensEveryHollowAndOnlyCuts(t *testing.T) {
	const side = 40
	rapid.Check(t, func(t *rapid.T) {
		recipe := with(stages(fmt.Sprintf("drain bank_angle=%g grade=%g", rapid.Float64Range(1, 89).Draw(t, "angle"),
			rapid.Float64Range(0, 0.01).Draw(t, "grade"))), "terrain.size", fmt.Sprint(side), "noise.frequency", "5",
			"terrain.seed", fmt.Sprint(rapid.IntRange(0, 1000).Draw(t, "seed")))
		o := erode(on("cpu"), recipe, nil)
		if before, after := deepestPond(o.before, side), deepestPond(o.after, side); before < 1 || after > pondSlack {
			t.Fatalf("the deepest pond went from %g to %g m", before, after)
		}
		if rise := slices.Max(o.change(0)); rise > 0 {
			t.Fatalf("the ground rose by %g m", rise)
		}
	})
}

// crater has a floor at 4 m, and a rim of 10 m with a notch of 8 m in the east. Beyond that it falls to 0.
func crater() *sim.Heightmap {
	return shape(81, 81, func(x, y float64) float64 {
		r := math.Hypot(x, y)
		rim := 10 - 2*max(0, 1-math.Hypot(x-15, y)/8)
		return min(4+(rim-4)*r/15, rim-(r-15)/4)
	})
}

func TestDrainCutsOneChannelThroughTheLowestRim(t *testing.T) {
	source := crater()
	o := erode(on("cpu"), stages("drain grade=0"), source)
	got := o.after
	within(t, "the deepest pond", deepestPond(got, 81), 0, pondSlack)
	within(t, "the notch", float64(got[40*81+55]), 4, 5)
	for i, height := range got {
		x, y := i%81-40, i/81-40
		if height != o.before[i] && (x < -1 || height < 4 || y < -20 || y > 20) {
			t.Fatalf("%d,%d went from %g to %g m", x, y, o.before[i], height)
		}
	}
	within(t, "the steepest bank", steepest(got, 81, 1), 0.8, 1.3)
	again := *source
	again.Values = got
	sameBits(t, "ground that drains", filtered("drain", &again), got)
	sameBits(t, "a hollow that is too deep", filtered("drain max_depth=3", source), o.before)
}

func TestDrainLeadsToTheSeaOrTheLowestHollow(t *testing.T) {
	for _, bounds := range [][2]string{{"closed", "none"}, {"wrap", "none"}, {"closed", "500"}, {"fixed", "none"}} {
		const side = 64
		o := erode(on("cpu"), with(stages("drain grade=0"), "terrain.size", fmt.Sprint(side), "noise.frequency", "4",
			"terrain.edges", bounds[0], "terrain.sea", bounds[1]), nil)
		isBorder := func(at int) bool { return min(at%side, at/side) == 0 || max(at%side, at/side) == side-1 }
		lowest := slices.Min(o.after)
		if bounds[1] != "none" {
			lowest = 500
		} else if bounds[0] == "fixed" { // what lies below all the border cannot drain
			lowest = math.MaxFloat32
			for at, height := range o.after {
				if isBorder(at) {
					lowest = min(lowest, height)
				}
			}
		}
		// All that drains is reached from base level without a step down.
		var reached []int
		seen := make([]bool, side*side)
		for at, height := range o.after {
			if seen[at] = height <= lowest || bounds[0] == "fixed" && isBorder(at); seen[at] {
				reached = append(reached, at)
			}
		}
		for n := 0; n < len(reached); n++ {
			for k := range 9 {
				x, y := reached[n]%side+k%3-1, reached[n]/side+k/3-1
				at := (y+side)%side*side + (x+side)%side
				if (bounds[0] == "wrap" || min(x, y) >= 0 && max(x, y) < side) && !seen[at] && o.after[at] >= o.after[reached[n]] {
					seen[at] = true
					reached = append(reached, at)
				}
			}
		}
		within(t, fmt.Sprint(bounds, ": the cells that do not drain"), float64(side*side-len(reached)), 0, 0)
	}
}

func TestDrainLeavesALakeOfTheLayoutItsRim(t *testing.T) {
	recipe := recipeFrom(`terrain = {size = 96, extent = 2000, height_min = 0, height_max = 60}
		stage = [{process = "drain"}]
		object = [{name = "tarn", kind = "lake", depth = 30, points = [[700, 700], [1300, 700], [1300, 1300], [700, 1300]]}]`)
	o := erode(on("cpu"), recipe, nil)
	depth := func(ground []float32) float64 {
		levels, _ := drainByTheBook(ground, 96)
		return levels[48*96+48] - float64(ground[48*96+48])
	}
	within(t, "the water over the lake's middle before", depth(o.before), 20, 60)
	within(t, "what it has lost", depth(o.before)-depth(o.after), -pondSlack, 0.1)
	within(t, "the deepest wear", float64(slices.Max(o.last.Layer("wear"))), 0.01, 10)
}

func TestAFilterGivesEachCellItsShareOfTheChange(t *testing.T) {
	source := lumpy(48, 0)
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	for _, name := range filterNames() {
		recipe := stages(name)
		whole := erodeOn(e, recipe, source).change(0)
		grouped, group, err := recipe.GroupStage(name)
		for what, part := range map[string]*sim.Recipe{
			"its strength":       with(recipe, name+".strength", "0.4"),
			"a group's strength": with(testbed.Must(grouped, err), group+".strength", "0.4"),
			"a grey mask":        withMask(recipe, "grey", `[{of = "image", file = "grey.png"}]`, name+".mask", "grey"),
		} {
			var images []sim.Mask
			for _, image := range part.Images() {
				if strings.HasPrefix(image.Name, "grey") {
					images = append(images, plain(image.Name, 0.4))
				}
			}
			var worst float64
			for i, change := range erodeOn(e, part, source, images...).change(0) {
				worst = max(worst, math.Abs(change-0.4*whole[i]))
			}
			within(t, name+" by "+what+": the error over the change", worst/testbed.RMS(whole), 0, 1e-3)
		}
	}
}

func TestAFilterChangesNothingUnderTheBlackOfItsMask(t *testing.T) {
	for _, name := range filterNames() {
		recipe := with(stages(name), "terrain.size", "96", "terrain.extent", "1000", "noise.frequency", "4")
		o := erode(on("cpu"), with(withEastHalf(recipe, 1000, "feather", "100"), name+".mask", "east"), nil)
		within(t, name+": the change in the west", meanGap(o.after, o.before, 0, 0.45), 0, 0)
		within(t, name+": the change in the east", meanGap(o.after, o.before, 0.55, 1), 0.05, 100)
	}
}

func TestFiltersDoTheSameAtAnyAltitude(t *testing.T) {
	for _, name := range filterNames() {
		line := name
		if name == "terrace" { // whose beds differ with their heights
			line += " step=2 uneven=0 wander=0"
		}
		low, high := erode(on("cpu"), stages(line), lumpy(48, 0)), erode(on("cpu"), stages(line), lumpy(48, 3000))
		want := low.change(0)
		var worst float64
		for i, change := range high.change(0) {
			worst = max(worst, math.Abs(change-want[i]))
		}
		within(t, name+": the difference in metres", worst, 0, 1.0/4096) // one step of float32 up there
		within(t, name+": the change", testbed.RMS(want), 0.005, 10)
	}
}

// A ramp that falls to the south has the same profile along its western edge as further in.
func TestFiltersTreatAnOpenEdgeAsTheyDoTheInterior(t *testing.T) {
	const side = 96
	ramp := shape(side, side, func(_, y float64) float64 { return -0.4 * y })
	for _, line := range []string{"terrace wander=0", "curve", "clamp", "blur radius=30", "sharpen radius=30"} {
		for row := range slices.Chunk(filtered(line, ramp), side) {
			if slices.Max(row)-slices.Min(row) > 1e-4 {
				t.Fatalf("%s gives the row %v", line, row)
			}
		}
	}
	within(t, "a warp's steepest slope", steepest(filtered("warp", ramp), side, 1), 0.4, 0.65)
	// Ground that has been raised or lowered far meets no cliff and no dam beyond the edge.
	for _, line := range []string{"curve bottom=3 lower=3.25 middle=3.5 upper=3.75 top=4", "curve bottom=-1 lower=-0.75 middle=-0.5 upper=-0.25 top=0"} {
		slumped := erode(on("cpu"), stages(line, "thermal angle=30 iterations=400"), ramp).after
		within(t, line+": the slumping", widestApart(slumped, filtered(line, ramp)), 0, 1e-4)
	}
}

func TestFiltersLeaveNoSeamOnAMapThatWraps(t *testing.T) {
	const side = 192
	for _, line := range []string{"terrace", "warp", "blur radius=400", "sharpen radius=400", "drain"} {
		values := filtered(line, nil, "terrain.size", fmt.Sprint(side), "terrain.edges", "wrap", "noise.frequency", "3")
		checkSeams(t, line, values, side)
	}
}

func TestFiltersLeaveNoWallAtTheCoast(t *testing.T) {
	source := flatCoast(96, 0)
	was := steepest(source.Values, 96, 30)
	for line, most := range map[string]float64{"warp amount=150": 2, "blur radius=600": 1.2} {
		within(t, line+": the steepest slope, over that before", steepest(filtered(line, source, "terrain.sea", "0"), 96, 30)/was, 0.1, most)
	}
}
