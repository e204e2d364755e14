package sim_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/simd"
	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// firstLayer starts a run, and returns one layer of its first snapshot.
func firstLayer(name string, recipe *sim.Recipe, source *sim.Heightmap, images ...sim.Mask) []float32 {
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	check(e.Start(recipe, source, images...))
	return testbed.Must(e.Snapshot(name)).Layer(name)
}

// picks returns the mask of some rules, which are given without the list's brackets.
func picks(rules string, source *sim.Heightmap, pairs ...string) []float32 {
	return firstLayer("m", withMask(stages("thermal"), "m", "["+rules+"]", pairs...), source)
}

// fadeAt is a smooth step that is half white at a limit.
func fadeAt(value, limit, fade float64) float64 {
	t := min(max((value-limit)/fade+0.5, 0), 1)
	return t * t * (3 - 2*t)
}

// hasShades compares a square mask with a function of the metres from its centre. Where that gives NaN, any shade will do.
func hasShades(t testing.TB, what string, white []float32, tolerance float64, want func(x, y float64) float64) {
	t.Helper()
	side := int(math.Sqrt(float64(len(white))))
	for i, shade := range shape(side, side, want).Values {
		if gap := math.Abs(float64(white[i] - shade)); gap > tolerance || white[i] != white[i] {
			t.Fatalf("%s: cell %d,%d is %g, want %g", what, i%side, i/side, white[i], shade)
		}
	}
}

func whiteShare(white []float32) float64 { return total(white) / float64(len(white)) }

var eastwardRamp = shape(65, 65, func(x, _ float64) float64 { return 100 + x })

func TestARuleIsHalfWhiteAtItsLimit(t *testing.T) {
	for rules, want := range map[string]func(height float64) float64{
		`{of = "height", above = 110, fade = 8}`:                func(h float64) float64 { return fadeAt(h, 110, 8) },
		`{of = "height", below = 110, fade = 8}`:                func(h float64) float64 { return 1 - fadeAt(h, 110, 8) },
		`{of = "height", above = 110, fade = 8, invert = true}`: func(h float64) float64 { return 1 - fadeAt(h, 110, 8) },
		`{of = "height", above = 110, fade = 0}`:                func(h float64) float64 { return fadeAt(math.Round(h), 110, 1e-9) },
		`{of = "height", above = 110}`:                          func(h float64) float64 { return fadeAt(h, 110, 0.02*64) },
		`{of = "height"}`:                                       func(h float64) float64 { return (h - 68) / 64 },
		`{of = "height", above = 98, below = 102, fade = 20}`: func(h float64) float64 {
			return min(fadeAt(h, 98, 20), 1-fadeAt(h, 102, 20))
		},
	} {
		hasShades(t, rules, picks(rules, eastwardRamp), 1e-5, func(x, _ float64) float64 { return want(100 + x) })
	}
}

func TestSlopeAndAspectAreThoseOfAnyPlaneUpToItsEdges(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		slope, aspect := rapid.Float64Range(2, 80).Draw(r, "slope"), rapid.Float64Range(0, 360).Draw(r, "aspect")
		radius := rapid.SampledFrom([]float64{0.1, 3, 500}).Draw(r, "radius")
		east, north := math.Sincos(aspect * math.Pi / 180)
		plane := shape(24, 24, func(x, y float64) float64 { return (y*north - x*east) * math.Tan(slope*math.Pi/180) })
		from, to := math.Mod(aspect+355, 360), math.Mod(aspect+90, 360)
		for rules, want := range map[string]float64{
			`of = "slope"`: slope / 90,
			fmt.Sprintf(`of = "slope", above = %g, fade = 4`, slope-1):                fadeAt(1, 0, 4),
			fmt.Sprintf(`of = "aspect", above = %g, below = %g, fade = 20`, from, to): fadeAt(5, 0, 20),
			fmt.Sprintf(`of = "aspect", above = %g, below = %g, fade = 20`, to, from): fadeAt(-5, 0, 20),
			`of = "aspect", above = 0, below = 360`:                                   1,
		} {
			white := picks(fmt.Sprintf("{%s, radius = %g}", rules, radius), plane)
			if low, high := slices.Min(white), slices.Max(white); !(want-float64(low) < 1e-3 && float64(high)-want < 1e-3) {
				r.Fatalf("%s gives %g to %g, want %g", rules, low, high, want)
			}
		}
	})
}

func TestLevelAndDryGroundIsNeverLeftGrey(t *testing.T) {
	level := shape(16, 16, func(_, _ float64) float64 { return 7 })
	for rules, want := range map[string]float64{
		`{of = "aspect"}`: 0, `{of = "aspect", above = 0, below = 360}`: 0, `{of = "aspect", above = 300, below = 60}`: 0,
		`{of = "slope", above = 0, below = 10}`: 1, `{of = "slope", below = 1}`: 1, `{of = "slope", below = 0}`: 1,
		`{of = "slope", above = 1}`: 0,
		`{of = "water", above = 0}`: 0, `{of = "water", above = 0, fade = 2}`: 0, `{of = "water", below = 0}`: 1,
		`{of = "wear"}`: 0, `{of = "flow"}`: 0, `{of = "occlusion"}`: 0, `{of = "height"}`: 0, `{of = "image"}`: 0, ``: 0,
	} {
		hasShades(t, rules, picks(rules, level), 0, func(_, _ float64) float64 { return want })
	}
}

// The larger map is measured on a reduced grid.
func TestCurvatureIsTheHeightAboveARing(t *testing.T) {
	for _, side := range []int{48, 400} {
		radius := float64(side) / 8
		dome := shape(side, side, func(x, y float64) float64 { return x/2 - 3*(x*x+y*y)/(radius*radius) })
		rules := fmt.Sprintf(`{of = "curvature", radius = %g, above = 2, fade = 8}`, radius)
		hasShades(t, rules, picks(rules, dome), 0.005, func(x, y float64) float64 {
			if side > 256 && max(math.Abs(x), math.Abs(y)) > float64(side)/2-2*radius {
				return math.NaN()
			}
			return fadeAt(3, 2, 8)
		})
		tilted := shape(side, side, func(x, y float64) float64 { return x/2 - y/4 })
		rules = fmt.Sprintf(`{of = "curvature", radius = %g}`, radius)
		hasShades(t, "a plane", picks(rules, tilted), 0.005, func(_, _ float64) float64 { return 0.5 })
	}
}

func TestOcclusionIsTheShareOfTheSkyThatIsHidden(t *testing.T) {
	for name, c := range map[string]struct {
		ground func(x, y float64) float64
		want   float64
	}{
		"a funnel": {math.Hypot, math.Sqrt2 / 2}, // sin 45°
		"a peak":   {func(x, y float64) float64 { return -math.Hypot(x, y) }, 0},
		"a valley": {func(x, _ float64) float64 { return math.Abs(x) }, 0.5}, // two wedges of 45° in 180°
	} {
		white := picks(`{of = "occlusion", radius = 30}`, shape(65, 65, c.ground))
		within(t, name, float64(white[len(white)/2]), c.want-0.02, c.want+0.02)
	}
}

func TestNoiseIsEvenGoesByPositionAndTiles(t *testing.T) {
	noise := func(rule, size, edges string) []float32 {
		return picks(`{of = "noise", `+rule+`}`, nil, "terrain.size", size, "terrain.edges", edges, "noise.octaves", "1")
	}
	for _, limit := range []float64{0.1, 0.3, 0.5, 0.8} {
		share := whiteShare(noise(fmt.Sprint("size = 200, above = ", limit), "200", "open"))
		within(t, fmt.Sprint("the share above ", limit), share, 1-limit-0.025, 1-limit+0.025)
	}
	for _, edges := range []string{"open", "wrap"} {
		small, large := noise("size = 3000", "50", edges), noise("size = 3000", "150", edges)
		var seam, inside float64
		for i, shade := range small {
			if other := large[(i/50*3+1)*150+i%50*3+1]; math.Abs(float64(other-shade)) > 1e-3 {
				t.Fatalf("%s: cell %d is %g, and %g on a larger grid", edges, i, shade, other)
			}
		}
		for n := range 150 {
			seam += math.Abs(float64(large[n*150]-large[n*150+149])) + math.Abs(float64(large[n]-large[149*150+n]))
			inside += math.Abs(float64(large[n*150]-large[n*150+1])) + math.Abs(float64(large[n]-large[150+n]))
		}
		if tiles := seam < 1.5*inside; tiles != (edges == "wrap") {
			t.Errorf("%s: the steps across the edges add up to %g, and those beside them to %g", edges, seam, inside)
		}
	}
	if slices.Equal(noise("seed = 1", "16", "open"), noise("seed = 2", "16", "open")) {
		t.Error("the seed makes no difference")
	}
}

func TestRulesCombineInOrder(t *testing.T) {
	ways := map[string]func(white, shade float64) float64{
		"multiply": func(a, b float64) float64 { return a * b },
		"add":      func(a, b float64) float64 { return min(a+b, 1) },
		"subtract": func(a, b float64) float64 { return max(a-b, 0) },
		"max":      math.Max, "min": math.Min,
	}
	rapid.Check(t, func(r *rapid.T) {
		recipe, shades, images := stages("thermal"), map[string]float64{}, []sim.Mask{}
		var names []string
		for m := range rapid.IntRange(1, 6).Draw(r, "masks") {
			name, rules, white := fmt.Sprint("m", m), []string{}, 0.0
			for i := range rapid.IntRange(0, 4).Draw(r, "rules") {
				of := rapid.SampledFrom(append([]string{"image", "slope"}, names...)).Draw(r, "of")
				way := rapid.SampledFrom([]string{"multiply", "add", "subtract", "max", "min"}).Draw(r, "combine")
				inverted, shade := rapid.Bool().Draw(r, "invert"), shades[of]
				switch of {
				case "slope":
					shade = 0.5
				case "image":
					shade = rapid.Float64Range(0, 1).Draw(r, "shade")
					images = append(images, plain(fmt.Sprint(name, ".", i+1), shade))
				}
				if inverted {
					shade = 1 - shade
				}
				if i == 0 { // which starts from whatever leaves it some effect
					white = whiteIf(way != "add" && way != "max")
				}
				white = ways[way](white, shade)
				rules = append(rules, fmt.Sprintf(`{of = %q, combine = %q, invert = %t}`, of, way, inverted))
			}
			recipe = withMask(recipe, name, "["+strings.Join(rules, ", ")+"]")
			if rapid.Bool().Draw(r, "invert all") {
				recipe, white = with(recipe, name+".invert", "true"), 1-white
			}
			shades[name], names = white, append(names, name)
		}
		e := testbed.Must(sim.NewEngine(on("cpu")))
		defer e.Close()
		check(e.Start(recipe, eastwardRamp, images...))
		asked := rapid.SliceOfN(rapid.SampledFrom(names), 1, 6).Draw(r, "asked")
		s := testbed.Must(e.Snapshot(asked...))
		for _, name := range asked {
			if got := whiteShare(s.Layer(name)); !(math.Abs(got-shades[name]) < 1e-3) {
				r.Fatalf("%s is %g, want %g", name, got, shades[name])
			}
		}
	})
}

// Worked out afresh for each rule, this would take 16²⁵⁵ steps.
func TestTheLongestChainOfMasksIsWorkedOutOnce(t *testing.T) {
	text := "[[stage]]\nprocess = 'thermal'\n[[mask]]\nname = 'm0'\nrules = [{of = 'height'}]\n"
	for n := 1; n < 256; n++ {
		rule := fmt.Sprintf("{of = 'm%d', combine = 'max'},", n-1)
		text += fmt.Sprintf("[[mask]]\nname = 'm%d'\nrules = [%s]\n", n, strings.Repeat(rule, 16))
	}
	recipe := testbed.Must(sim.ParseRecipe([]byte(text)))
	sameBits(t, "the last", firstLayer("m255", recipe, eastwardRamp), picks(`{of = "height"}`, eastwardRamp))
}

func TestTheAutomaticValuesOfARuleAreThoseInForce(t *testing.T) {
	recipe := withMask(with(stages("thermal"), "terrain.size", "200"), "m", `[{of = "curvature", above = 1}, {of = "slope", above = 9}]`)
	e := started(on("cpu"), recipe, nil)
	defer e.Close()
	stated := recipe
	for key, want := range map[string]float64{"m.1.radius": 62.5, "m.1.fade": 1.25, "m.2.radius": 1e4 / 512, "m.2.fade": 4, "m.2.above": 9} {
		within(t, key, e.Values()[key], want, want)
		stated = with(stated, key, fmt.Sprint(want))
	}
	sameBits(t, "stated", firstLayer("m", stated, nil), maskNow(e, "m"))
}

func TestAFeatherSpreadsAnEdgeOverItsWidth(t *testing.T) {
	hasShades(t, "feathered", picks(`{of = "height", above = 100, fade = 0}`, eastwardRamp, "m.feather", "20"), 0.015,
		func(x, _ float64) float64 { return (1 + math.Erf(x/5/math.Sqrt2)) / 2 })
}

// withWestRegion adds the region "west", which covers that many metres.
func withWestRegion(recipe *sim.Recipe, metres float64) *sim.Recipe {
	corners := []sim.Point{{East: -1e5, South: -1e5}, {East: metres, South: -1e5}, {East: metres, South: 1e5}, {East: -1e5, South: 1e5}}
	recipe, _, err := recipe.AddObject("region", "west", corners, "feather", "0")
	return testbed.Must(recipe, err)
}

func TestASnapshotHasTheMasksThatAreAskedForAndNoMore(t *testing.T) {
	recipe := withWestRegion(with(stages("rivers years=90000"), "terrain.size", "48"), 2500)
	recipe = withMask(recipe, "Worn", `[{of = "wear", above = 20, fade = 10}, {of = "west", invert = true}, {of = "water", below = 1}]`)
	e := started(on("cpu"), recipe, nil)
	defer e.Close()
	check(e.Advance(forever, 1))
	s, wear := testbed.Must(e.Snapshot("WORN", "west")), testbed.Must(e.Snapshot("wear")).Layer("wear")
	if s.Layer("wear") != nil || s.Layer("water") != nil {
		t.Error("the snapshot has layers that only the rules needed")
	}
	hasShades(t, "the region", s.Layer("west"), 1e-5, func(x, _ float64) float64 { return whiteIf(x < -12) })
	hasShades(t, "the mask", s.Layer("Worn"), 1e-5, func(x, y float64) float64 {
		return whiteIf(x > -12) * fadeAt(float64(wear[int(y+23.5)*48+int(x+23.5)]), 20, 10)
	})
	within(t, "its share", whiteShare(s.Layer("worn")), 0.05, 0.7)
	sameBits(t, "a sketch", testbed.Must(e.Sketch(48, "worn")).Layer("worn"), s.Layer("worn"))
	stored := testbed.Must(sim.NewSnapshot(s.Heightmap(), nil))
	sameBits(t, "a stored snapshot", stored.CompletedBy(s).Layer("worn"), s.Layer("worn"))
	if _, err := e.Snapshot("torn"); err == nil || !strings.HasSuffix(err.Error(), "change, debris, snow, ice, worn, west") {
		t.Errorf("an unknown layer gives %v", err)
	}

	// These changes need no new run.
	check(e.Restore(forever, testbed.Must(e.Moment().Revised(with(recipe, "west.enabled", "false", "worn.1.above", "-99"), nil))))
	s = testbed.Must(e.Snapshot("worn", "west"))
	within(t, "the share of a hidden object", whiteShare(s.Layer("west")), 0, 0)
	within(t, "the share of the changed mask", whiteShare(s.Layer("worn")), 1, 1)
}

func TestAStageSeesTheTerrainAsItBegins(t *testing.T) {
	recipe := withMask(stages("rivers years=90000", "thermal angle=3 iterations=30"), "worn",
		`[{of = "wear", above = 20}, {of = "flow", above = 300, combine = "min"}, {of = "slope", above = 3}, {of = "change", below = 0}]`,
		"terrain.size", "48", "thermal.mask", "worn")
	first := started(on("cpu"), with(recipe, "thermal.enabled", "false"), nil)
	defer first.Close()
	check(first.Advance(forever, 1))
	before, want := testbed.Must(first.Snapshot("worn")), erode(on("cpu"), recipe, nil)
	var moved int
	for i, shade := range before.Layer("worn") {
		if want.after[i] != before.Heightmap().Values[i] {
			moved++
			if shade == 0 {
				t.Fatalf("cell %d is black, and has moved", i)
			}
		}
	}
	within(t, "the cells that moved", float64(moved), 100, 48*48)
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		e := started(on(backend), recipe, nil)
		defer e.Close()
		for e.Progress() < 1 {
			check(e.Advance(forever, min(e.Progress()+0.1, 1)))
			testbed.Must(e.Snapshot("worn"))
			e.Notes()
			check(e.Restore(forever, testbed.Must(e.Checkpoint())))
		}
		sameOutcome(t, "a run that was watched and restored", outcome{}.again(e), want)
	})
}

func TestAFixedMaskIsMultipliedByANamedOne(t *testing.T) {
	recipe := withMask(withWestRegion(stages("rainfall drops=3000"), 30), "high", `[{of = "height", above = 90, fade = 10}]`)
	for _, name := range sim.MaskNames() {
		layer := name + "_mask"
		got := firstLayer(layer, with(recipe, layer+".mask", "high", layer+".invert", "true"), eastwardRamp, plain(name, 0.5))
		hasShades(t, layer, got, 1e-5, func(x, _ float64) float64 { return 1 - 0.5*fadeAt(x, -10, 10) })
	}
	image := painted("lock", 65, 65, func(x, _ float64) float64 { return whiteIf((x+0.5)*65 < 30) })
	sameOutcome(t, "locked by an object", erode(on("cpu"), with(recipe, "lock_mask.mask", "west"), eastwardRamp),
		erodeMasked(on("cpu"), recipe, eastwardRamp, image))
}

func TestEmptyNamedMasksAreNamed(t *testing.T) {
	recipe := withMask(withWestRegion(with(stages("thermal"), "strata.contrast", "0.5"), -50), "m", "")
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	for want, pairs := range map[string][]string{
		"": {"m.rules", `[{of = "height", above = 9000}]`},
		"the mask m is empty, so thermal does nothing: it has no rules, and nothing is painted on it": {"thermal.mask", "m"},
		"the mask west is empty, so no strata show: that object covers none of the map":               {"strata.mask", "west"},
		"the mask west is empty, so thermal does nothing: that object is hidden":                      {"thermal.mask", "west", "west.enabled", "false"},
		"the mask m is empty, so thermal does nothing: its rule of an image has no file":              {"thermal.mask", "m", "m.rules", `[{of = "image"}]`},
		"the mask m is empty so far, and thermal does nothing while it is: no ground is within its rules": {
			"thermal.mask", "m", "m.rules", `[{of = "height", above = 9000}]`},
		"the rain mask is empty, so no rain falls: its mask m is black on all the uneroded ground that it would pick": {"rain_mask.mask", "m"},
	} {
		if got := strings.Join(notesOn(e, with(recipe, pairs...), eastwardRamp), "; "); got != want {
			t.Errorf("%q: the notes are %q, want %q", pairs, got, want)
		}
	}
	if notes := notesOn(e, with(recipe, "thermal.mask", "m", "m.rules", `[{of = "wear", above = 1}]`), eastwardRamp); len(notes) > 0 {
		t.Errorf("before there is any wear, the notes are %q", notes)
	}
	check(e.Advance(forever, 1))
	if notes := e.Notes(); len(notes) != 1 || !strings.Contains(notes[0], "m is empty so far") {
		t.Errorf("after a stage has found no wear, the notes are %q", notes)
	}
}

func TestNamedMasksHaveTheSameBitsAtAnyThreadCountAndTheEndsOfTheirRanges(t *testing.T) {
	var rules []string
	for _, of := range []string{"slope", "aspect", "curvature", "occlusion", "flow"} {
		for _, radius := range []string{"0.001", "400", "1e6"} {
			rules = append(rules, fmt.Sprintf(`{of = %q, radius = %s}`, of, radius))
		}
	}
	rules = append(rules, `{of = "noise", size = 0.01, octaves = 10}`, `{of = "noise", size = 1e8}`, `{of = "change"}`,
		`{of = "height", above = 1e6, below = -1e6, fade = 1e6}`, `{of = "slope", above = 90}`)
	for i, ground := range [][2]string{{"350", "1"}, {"1100", "68"}, {"16", "1"}} {
		recipe := with(stages("droplets drops=200"), "terrain.size", ground[0], "terrain.aspect", ground[1],
			"terrain.edges", []string{"wrap", "open", "wrap"}[i])
		for n, rule := range rules {
			recipe = withMask(recipe, fmt.Sprint("m", n), "["+rule+"]", fmt.Sprint("m", n, ".feather"), []string{"0", "1e6", "0"}[n%3])
		}
		snapshot := func(threads int) *sim.Snapshot {
			e := started(sim.Options{Backend: "cpu", Threads: threads}, recipe, nil)
			defer e.Close()
			check(e.Advance(forever, 1))
			return testbed.Must(e.Snapshot(recipe.NamedMasks()...))
		}
		got := snapshot(3)
		var want *sim.Snapshot
		simd.Without(func() { want = snapshot(1) })
		for n, name := range recipe.NamedMasks() {
			sameBits(t, rules[n], got.Layer(name), want.Layer(name))
			if low, high := slices.Min(got.Layer(name)), slices.Max(got.Layer(name)); !(low >= 0 && high <= 1) {
				t.Errorf("%v: %s runs from %g to %g", ground, rules[n], low, high)
			}
		}
	}
}

// This has the figures of docs/developers/masks.md.
func TestRulesPickTheSameGroundInAPreviewAndABuild(t *testing.T) {
	t.Parallel()
	presets, sizes := []string{"alpine"}, [][2]string{{"512", "1009"}}
	if thorough {
		presets, sizes = []string{"alpine", "canyon", "hills"}, [][2]string{{"512", "2017"}, {"505", "2017"}}
	}
	rules := []string{
		`of = "height", above = 400`, `of = "slope", above = 35`, `of = "slope", below = 15`, `of = "aspect", above = 315, below = 45`,
		`of = "curvature", above = 2`, `of = "curvature", below = -2`, `of = "occlusion", above = 0.3`, `of = "noise", above = 0.6`,
		`of = "flow", above = 500`, `of = "flow", above = 5000`, `of = "wear", above = 50`, `of = "deposit", above = 3`,
	}
	for _, preset := range presets {
		recipe := testbed.Must(sim.Preset(preset))
		for n, rule := range rules {
			recipe = withMask(recipe, fmt.Sprint("m", n), "[{"+rule+"}]")
		}
		finished := map[string]*sim.Snapshot{}
		for _, size := range slices.Concat(sizes[0][:], sizes[len(sizes)-1][:]) {
			if finished[size] == nil {
				e := started(on("cpu"), with(recipe, "terrain.size", size), nil)
				check(e.Advance(forever, 1))
				finished[size] = testbed.Must(e.Snapshot(recipe.NamedMasks()...))
				e.Close()
			}
		}
		for _, pair := range sizes {
			for n, name := range recipe.NamedMasks() {
				small, large := finished[pair[0]].Layer(name), finished[pair[1]].Layer(name)
				what := fmt.Sprintf("%s at %v, %s, with a share of %.3f", preset, pair, rules[n], whiteShare(small))
				within(t, what+": its change", whiteShare(large)-whiteShare(small), -0.03, 0.03)
				within(t, what+": the mean difference", meanShadeGap(small, large), 0, 0.15)
			}
		}
	}
}

// meanShadeGap compares each cell of a square map with the one at its centre on a larger map.
func meanShadeGap(small, large []float32) (mean float64) {
	from, to := int(math.Sqrt(float64(len(small)))), int(math.Sqrt(float64(len(large))))
	centre := func(cell int) int { return (2*cell + 1) * to / (2 * from) }
	for i, shade := range small {
		mean += math.Abs(float64(shade-large[centre(i/from)*to+centre(i%from)])) / float64(len(small))
	}
	return mean
}
