package sim_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// levelSide is the width of the maps here, in metres.
const levelSide = 4000

// withObject takes the points as a recipe has them.
func withObject(r *sim.Recipe, kind, name, points string, pairs ...string) *sim.Recipe {
	object := recipeFrom(fmt.Sprintf("[[stage]]\nprocess = \"thermal\"\n[[object]]\nkind = %q\npoints = %s", kind, points))
	r, _, err := r.AddObject(kind, name, object.Objects()[0].Points, pairs...)
	check(err)
	return r
}

func bareLevel(preset string, size int) *sim.Recipe {
	return with(testbed.Must(sim.Preset(preset)), "terrain.extent", fmt.Sprint(levelSide), "terrain.size", fmt.Sprint(size))
}

// fourLandforms has one in each quarter. Some are lower than the noise of most presets.
func fourLandforms(r *sim.Recipe) *sim.Recipe {
	r = withObject(r, "peak", "massif", "[[1000, 900]]", "height", "900", "width", "1800")
	r = withObject(r, "ridge", "range", "[[600, 3100, 560], [1300, 2800, 380], [1900, 3200, 500]]", "width", "1100")
	r = withObject(r, "plateau", "mesa", "[[2700, 600], [3500, 550], [3550, 1350], [2750, 1400]]", "height", "420")
	return withObject(r, "basin", "vale", "[[2800, 2600], [3600, 2550], [3650, 3400], [2850, 3450]]", "height", "150")
}

// levelMap is a square map of levelSide.
type levelMap []float32

func (g levelMap) side() int { return int(math.Sqrt(float64(len(g)))) }

// around lists the heights within some metres of a place, and at least that of its cell.
func (g levelMap) around(east, south, radius float64) (near []float64) {
	side := g.side()
	cell := levelSide / float64(side)
	near = []float64{g.at(east, south)}
	for y := max(int((south-radius)/cell), 0); y <= min(int((south+radius)/cell), side-1); y++ {
		for x := max(int((east-radius)/cell), 0); x <= min(int((east+radius)/cell), side-1); x++ {
			if math.Hypot((float64(x)+0.5)*cell-east, (float64(y)+0.5)*cell-south) <= radius {
				near = append(near, float64(g[y*side+x]))
			}
		}
	}
	return near
}

func (g levelMap) at(east, south float64) float64 {
	side := float64(g.side())
	return float64(g[int(south/levelSide*side)*g.side()+int(east/levelSide*side)])
}

func uneroded(r *sim.Recipe, source *sim.Heightmap, images ...sim.Mask) levelMap {
	s, _, err := sim.PrepareWith(r, source, images...)
	check(err)
	return s.Heightmap().Values
}

func eroded(r *sim.Recipe) levelMap { return erode(on("cpu"), r, nil).after }

// levelPlain is at 100 m.
func levelPlain(size int) *sim.Heightmap {
	m := shape(size, size, func(_, _ float64) float64 { return 100 })
	m.CellSize = levelSide / float64(size)
	return m
}

func largestGap(a, b []float32, counts func(cell int) bool) (gap float64) {
	for i := range a {
		if counts == nil || counts(i) {
			gap = max(gap, math.Abs(float64(a[i]-b[i])))
		}
	}
	return gap
}

func checkFourLandforms(t *testing.T, what string, g levelMap) {
	t.Helper()
	near := func(part string, got, want float64) {
		t.Helper()
		within(t, what+": "+part+", off by", got/want-1, -0.05, 0.05)
	}
	near("the ground at the summit", g.at(1000, 900), 900)
	near("the highest ground", slices.Max(g.around(1000, 900, 400)), 900)
	for _, k := range [][3]float64{{600, 3100, 560}, {1300, 2800, 380}, {1900, 3200, 500}} {
		near("the crest", slices.Max(g.around(k[0], k[1], 25)), k[2])
	}
	top, floor := g.around(3125, 975, 150), g.around(3225, 3000, 120)
	near("the top's lowest", slices.Min(top), 420)
	near("the top's highest", slices.Max(top), 420)
	near("the floor's lowest", slices.Min(floor), 150)
	near("the floor's highest", slices.Max(floor), 150)
	// A pimple or a needle would stand far above the ground two cells away. A gradient of 2 is 63°.
	reach := 2.5 * levelSide / float64(g.side())
	within(t, what+": the mean gradient below the summit",
		(slices.Max(g.around(1000, 900, reach))-testbed.Mean(g.around(1000, 900, reach)))/(reach*2/3), 0, 2)
}

func TestLandformsHoldTheirHeights(t *testing.T) {
	sizes, presets := []int{256}, []string{"alpine", "canyon", "hills", "island"}
	if thorough {
		sizes, presets = []int{512}, sim.Presets()
		checkFourLandforms(t, "alpine at 2017", eroded(fourLandforms(bareLevel("alpine", 2017))))
	}
	for _, preset := range presets {
		checkFourLandforms(t, preset, eroded(fourLandforms(bareLevel(preset, sizes[0]))))
	}
	checkFourLandforms(t, "uneroded", uneroded(fourLandforms(bareLevel("alpine", 512)), nil))
	flat := with(stages("droplets drops=60000", "thermal angle=25 iterations=60"),
		"terrain.extent", fmt.Sprint(levelSide), "terrain.size", "256")
	checkFourLandforms(t, "without a pyramid", eroded(fourLandforms(flat)))
}

func TestAPeakStandsOutOfHigherGround(t *testing.T) {
	high := with(bareLevel("alpine", 256), "terrain.height_min", "300", "terrain.height_max", "1500")
	g := eroded(withObject(high, "peak", "low", "[[2000, 2000]]", "height", "700", "width", "1600"))
	within(t, "the summit", g.at(2000, 2000), 665, 735)
	within(t, "the highest ground on it", slices.Max(g.around(2000, 2000, 450)), 665, 735)
	within(t, "its mean height", testbed.Mean(g.around(2000, 2000, 450)), 0, 650)
}

func TestOverlappingLandformsKeepTheirHeights(t *testing.T) {
	r := withObject(cycle, "peak", "first", "[[1400, 1500]]", "height", "800", "width", "2000")
	r = withObject(r, "peak", "higher", "[[2200, 1500]]", "height", "1000", "width", "1700", "seed", "3")
	r = withObject(r, "ridge", "lower", "[[1400, 1500], [1000, 2600]]", "height", "500", "width", "900")
	r = withObject(r, "basin", "beside", "[[200, 900], [800, 900], [800, 1600], [200, 1600]]", "height", "20")
	r = withObject(r, "plateau", "table", "[[2400, 2700], [3700, 2700], [3700, 3800], [2400, 3800]]", "height", "300")
	r = withObject(r, "peak", "upon", "[[3200, 3250]]", "width", "400")
	g := uneroded(r, levelPlain(800))
	for _, want := range [][3]float64{
		{1400, 1500, 800}, {2200, 1500, 1000}, {1000, 2600, 500}, {2750, 3250, 300}, {3200, 3250, 300 + 0.3*400},
	} {
		within(t, fmt.Sprint("the height at ", want[:2]), g.at(want[0], want[1]), 0.98*want[2], 1.01*want[2])
	}
}

func TestAPeakIsNoConeAndHasNoStepAtItsFoot(t *testing.T) {
	for seed := range 4 {
		r := withObject(cycle, "peak", "p", "[[2000, 2000]]", "height", "700", "width", "2000", "seed", fmt.Sprint(seed))
		g := uneroded(r, levelPlain(256))
		var ring []float64
		for degrees := range 360 {
			sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
			ring = append(ring, g.at(2000+500*cos, 2000+500*sin))
		}
		within(t, "spurs over valleys, halfway out, in m", slices.Max(ring)-slices.Min(ring), 150, 550)
		var step float64
		for i := 1; i < len(g); i++ {
			if min(g[i-1], g[i]) == 100 {
				step = max(step, math.Abs(float64(g[i]-g[i-1])))
			}
		}
		within(t, "the gradient at the foot", step/(levelSide/256.0), 0, 0.05)
	}
}

func TestLandformsMoveTurnAndScaleAsAWhole(t *testing.T) {
	const size, cell = 200, levelSide / 200.0
	shapes := map[string][][2]float64{
		"peak": {{0, 0}}, "stamp": {{0, 0}}, "ridge": {{-400, 100}, {0, -100}, {350, 50}},
		"plateau": {{-300, -300}, {350, -250}, {300, 300}, {-250, 350}},
		"basin":   {{-300, -300}, {350, -250}, {300, 300}, {-250, 350}},
	}
	for kind, points := range shapes {
		// made puts it on a plain at 0 m, and returns the heights over its scale.
		made := func(name string, east, scale float64, turned bool) levelMap {
			var knots []sim.Point
			for _, p := range points {
				if turned {
					p = [2]float64{-p[1], p[0]}
				}
				knots = append(knots, sim.Point{East: scale * (2000 + east + p[0]), South: scale * (2000 + p[1])})
			}
			pairs := []string{"height", fmt.Sprint(map[bool]float64{false: 300, true: -100}[kind == "basin"] * scale)}
			if len(points) < 4 {
				pairs = append(pairs, "width", fmt.Sprint(1000*scale))
			}
			if turned && len(points) == 1 {
				pairs = append(pairs, "rotation", "90")
			}
			source := shape(size, size, func(_, _ float64) float64 { return 0 })
			source.CellSize = cell * scale
			g := uneroded(withObject(cycle, kind, name, sim.FormatPoints(knots), pairs...), source)
			for i := range g {
				g[i] /= float32(scale)
			}
			return g
		}
		first := made("a", 0, 1, false)
		within(t, kind+": its relief", float64(slices.Max(first)-slices.Min(first)), 95, 320)
		moved, turned := made("other", 10*cell, 1, false), made("a", 0, 1, true)
		back, upright := make(levelMap, len(first)), make(levelMap, len(first))
		for i := range first {
			x, y := i%size, i/size
			back[i], upright[i] = moved[y*size+(x+10)%size], turned[x*size+size-1-y]
		}
		within(t, kind+": the change when moved and renamed", largestGap(first, back, nil), 0, 0.01)
		within(t, kind+": the change when turned", largestGap(first, upright, nil), 0, 0.01)
		within(t, kind+": the change when scaled", largestGap(first, made("a", 0, 2, false), nil), 0, 0.01)
	}
}

func TestLandformsAreTheSameAtAnySize(t *testing.T) {
	small := uneroded(fourLandforms(cycle), levelPlain(400))
	large := uneroded(fourLandforms(cycle), levelPlain(1200))
	var gaps []float64
	for i, height := range small {
		gaps = append(gaps, float64(large[(i/400*3+1)*1200+i%400*3+1]-height))
	}
	within(t, "the RMS difference, in m", testbed.RMS(gaps), 0, 0.003*800)
}

func TestALandformComesInAtTheOtherEdgeOfAMapThatWraps(t *testing.T) {
	r := withObject(with(cycle, "terrain.edges", "wrap"), "peak", "p", "[[2000, 2000]]", "height", "600")
	middle := uneroded(r, levelPlain(100))
	corner := uneroded(with(r, "p.points", "[[0, 4000]]"), levelPlain(100))
	rolled := make(levelMap, len(corner))
	for i := range rolled {
		rolled[i] = corner[(i/100+50)%100*100+(i+50)%100]
	}
	within(t, "the difference", largestGap(middle, rolled, nil), 0, 0.01)
}

func TestALandformOffTheMapChangesNothing(t *testing.T) {
	r := bareLevel("alpine", 64)
	sameBits(t, "the heights", eroded(withObject(r, "peak", "p", "[[-9000, 0]]", "height", "5000")), eroded(r))
}

func TestMovingALandformLeavesTheFarSide(t *testing.T) {
	sizes := []int{256}
	if thorough {
		sizes = []int{512, 2017}
	}
	for _, size := range sizes {
		for seed := range 3 {
			r := with(bareLevel("alpine", size), "terrain.seed", fmt.Sprint(seed+1))
			r = withObject(r, "peak", "massif", "[[1000, 900]]", "height", "1100", "width", "1800")
			if seed == 2 { // a lowland, whose far side has landforms of its own
				r = with(r, "terrain.height_min", "20", "terrain.height_max", "200", "terrain.sea", "0")
				r = withObject(r, "plateau", "mesa", "[[2900, 2900], [3600, 2850], [3650, 3600], [2950, 3600]]")
				r = withObject(r, "basin", "bay", "[[600, 3300], [1900, 3200], [2100, 4400], [500, 4400]]", "height", "-25")
			}
			before, after := eroded(r), eroded(with(r, "massif.points", "[[1500, 900]]"))
			relief := float64(slices.Max(before) - slices.Min(before))
			isFar := func(cell int) bool { return cell/size >= size*3/4 }
			within(t, fmt.Sprintf("seed %d at %d: the largest change in the southern quarter", seed+1, size),
				largestGap(before, after, isFar)/relief, 0, 0.01)
			within(t, "the largest change anywhere", largestGap(before, after, nil)/relief, 0.2, 1)
		}
	}
}

func TestLandformsHaveTheSameBitsEverywhereAndAnExactLedger(t *testing.T) {
	for _, edges := range allEdges {
		r := with(bareLevel("alpine", 96), "terrain.edges", edges, "terrain.sea", "60", "valleys.repeat", "4")
		r = withObject(r, "peak", "massif", "[[600, 700]]", "height", "900", "width", "1500")
		r = withObject(r, "plateau", "mesa", "[[1900, -100], [2500, -100], [2500, 600], [1900, 600]]")
		want := erode(sim.Options{Backend: "cpu", Threads: 1}, r, nil)
		sameOutcome(t, edges+" on three threads", erode(sim.Options{Backend: "cpu", Threads: 3}, r, nil), want)
		v := want.report.Volume
		gained := (total(want.after) - total(want.before)) * levelSide * levelSide / 96 / 96
		within(t, edges+": what the ledger misses", math.Abs(gained+v.Exported-v.Edited-v.Resampled)/v.Eroded, 0, 1e-5)
		if edges == "open" || edges == "fixed" {
			t.Run(edges+" on the GPU", func(t *testing.T) {
				testbed.NeedGL(t)
				sameOutcome(t, "the terrain", erode(on("gpu"), r, nil), want)
			})
		}
	}
}

func TestARunWithLandformsCanBeRestoredAndBuilt(t *testing.T) {
	r := withObject(with(bareLevel("alpine", 128), "valleys.repeat", "6"), "peak", "p", "[[900, 900]]", "width", "1500")
	e := started(on("cpu"), r, nil)
	defer e.Close()
	check(e.Advance(forever, 0.1))
	check(e.Paint(dab("raise", 0.8, 0.8, 0.1)))
	check(e.Set("trunks.years", "6000"))
	check(e.Advance(forever, 0.3))
	saved := testbed.Must(e.Checkpoint())
	check(e.Paint(dab("lower", 0.25, 0.25, 0.1)))
	check(e.Advance(forever, 1))
	end, want := e.Moment(), heights(e)
	for name, shortcuts := range map[string][]*sim.Checkpoint{"replayed": nil, "restored": {saved}} {
		other := testbed.Must(sim.NewEngine(on("cpu")))
		check(other.Restore(forever, end, shortcuts...))
		sameBits(t, name, heights(other), want)
		other.Close()
	}
	check(e.Resize(200))
	check(e.Advance(forever, 1))
	fresh := testbed.Must(sim.NewEngine(on("cpu")))
	defer fresh.Close()
	check(fresh.Restore(forever, e.Moment()))
	sameBits(t, "built", heights(fresh), heights(e))
}

func TestTheHoldKeepsStrokesFiltersAndTheLock(t *testing.T) {
	r := withObject(bareLevel("alpine", 200), "plateau", "mesa", "[[1200, 1200], [2800, 1200], [2800, 2800], [1200, 2800]]",
		"height", "800")
	e := started(on("cpu"), r, nil)
	defer e.Close()
	check(e.Advance(forever, 0.2))
	was := levelMap(heights(e)).at(2000, 2000)
	for range 3 {
		check(e.Paint(dab("raise", 0.5, 0.5, 0.15)))
	}
	raised := levelMap(heights(e)).at(2000, 2000) - was
	within(t, "what the brush has raised, in m", raised, 30, 2000)
	check(e.Advance(forever, 1))
	within(t, "the share of it that is left", (levelMap(heights(e)).at(2000, 2000)-800)/raised, 0.85, 1.15)

	peak := func(r *sim.Recipe) *sim.Recipe { return withObject(r, "peak", "p", "[[2000, 2000]]", "height", "900") }
	clamped := erode(on("cpu"), peak(stages("clamp high=500", "thermal angle=30 iterations=20")), levelPlain(100))
	within(t, "the summit after a clamp", float64(slices.Max(clamped.after)), 475, 525)

	check(e.Start(peak(stages("thermal angle=15 iterations=100")), levelPlain(100)))
	before := levelMap(heights(e))
	check(e.Paint(sim.Stroke{Tool: "lock", Radius: 0.04, Strength: 1, Dabs: []sim.Dab{{East: 0.56, South: 0.5}}}))
	check(e.Advance(forever, 1))
	if got, want := levelMap(heights(e)).around(2240, 2000, 90), before.around(2240, 2000, 90); !slices.Equal(got, want) {
		t.Errorf("the locked ground is %v, want %v", got, want)
	}
	within(t, "the summit beside it", levelMap(heights(e)).at(2000, 2000)/before.at(2000, 2000), 0.97, 1.03)
}

func TestAutomaticHeightsAreAmongTheValues(t *testing.T) {
	r := withObject(cycle, "peak", "p", "[[1002, 1002]]", "width", "1000")
	r = withObject(r, "basin", "b", "[[2400, 2400], [3600, 2400], [3600, 3600], [2400, 3600]]")
	e := started(on("cpu"), r, levelPlain(1000))
	defer e.Close()
	values, g := e.Values(), levelMap(heights(e))
	within(t, "the peak's", values["p.height"], 398, 400)
	within(t, "its summit", g.at(1002, 1002)-values["p.height"], -0.5, 0.5)
	within(t, "the basin's", values["b.height"], 0, 60)
	within(t, "its floor", g.at(3000, 3000)-values["b.height"], -0.5, 0.5)
}

func TestAnyLandformGivesFiniteGround(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := with(bareLevel("alpine", 48), "valleys.repeat", "2", "gullies.repeat", "1",
			"terrain.edges", rapid.SampledFrom(allEdges).Draw(t, "edges"),
			"terrain.aspect", rapid.SampledFrom([]string{"1", "0.5", "3"}).Draw(t, "aspect"))
		for n := range rapid.IntRange(1, 3).Draw(t, "count") {
			kind := rapid.SampledFrom(landformKinds).Draw(t, "kind")
			size := rapid.SampledFrom([]float64{0.01, 30, 1500, 1e5, 4e7}).Draw(t, "size")
			east := rapid.Float64Range(-2000, 6000).Draw(t, "east")
			points := []sim.Point{{East: east, South: 900}, {East: east + size, South: 900}, {East: east, South: 900 + size}}
			if kind == "peak" || kind == "stamp" {
				points = points[:1]
			}
			name := "o" + strconv.Itoa(n)
			r = withObject(r, kind, name, sim.FormatPoints(points))
			section, _ := r.Section(name)
			for _, p := range section.Params {
				if end := rapid.IntRange(0, 3).Draw(t, p.Key); end < 2 && !p.Switch && p.Choices == nil &&
					!strings.Contains(p.Key, ".") {
					r = with(r, name+"."+p.Key, fmt.Sprint([]float64{p.Min, p.Max}[end]))
				}
			}
		}
		for i, height := range eroded(r) {
			if !(math.Abs(float64(height)) < 1e7) {
				t.Fatalf("cell %d is at %g m", i, height)
			}
		}
	})
}

func TestAnEngineThatHasSeenOtherLandformsMakesTheSameGround(t *testing.T) {
	r := withScattered(with(sim.DefaultRecipe(), "terrain.size", "300"), 15, landformKinds...)
	e := started(on("cpu"), r, nil)
	defer e.Close()
	for _, change := range [][]string{
		{"peak.points", "[[5000, 5000]]"}, {"plateau.height", "2000"}, {"ridge2.enabled", "false"},
		{"stamp.rotation", "30"}, {"stamp2.enabled", "false"}, {"terrain.seed", "5"}, {"basin.seed", "2"},
	} {
		r = with(r, change...)
		check(e.Start(r, nil))
		fresh := started(on("cpu"), r, nil)
		sameBits(t, change[0], heights(e), heights(fresh))
		fresh.Close()
	}
}

func TestAPeaksHeightLeavesTheFarCornerAlone(t *testing.T) {
	t.Parallel()
	r := withObject(with(sim.DefaultRecipe(), "terrain.extent", "4000", "terrain.size", "256"), "peak", "massif", "[[1000, 900]]", "height", "1400", "width", "1800")
	before, after := erode(on("cpu"), r, nil).after, erode(on("cpu"), with(r, "massif.height", "1500"), nil).after
	var most float64
	for i := range before {
		if i%256 >= 192 && i/256 >= 192 {
			most = max(most, math.Abs(float64(after[i]-before[i])))
		}
	}
	within(t, "the change as a share of the relief", most/1400, 0, 0.01)
}

func TestABasinLeavesNoWallAroundIt(t *testing.T) {
	t.Parallel()
	plain := with(sim.DefaultRecipe(), "terrain.extent", "4000", "terrain.size", "256")
	steepest := func(r *sim.Recipe) (most float64) {
		h := erode(on("cpu"), r, nil).after
		for i := range len(h) - 256 {
			if i%256 < 255 {
				most = max(most, math.Hypot(float64(h[i+1]-h[i]), float64(h[i+256]-h[i])))
			}
		}
		return most
	}
	basin := withObject(plain, "basin", "b", "[[3000, 3000], [3500, 3000], [3500, 3500], [3000, 3500]]")
	within(t, "the steepest step over that without it", steepest(basin)/steepest(plain), 0, 1.5)
}
