package sim_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// These tests hold filters to their promises from coarse to fine.

// The maps are strips, as the levels that matter have 512 cells and more.
const stripPreview, stripBuild = 512, 800

const stripErosion = `{name = "valleys", repeat = 3, to_level = 1, stage = [{process = "rivers", years = 5000, step_years = 1e9}]},
	{name = "gullies", repeat = 2, from_level = 2, stage = [
		{process = "rivers", years = 2000, step_years = 1e9, max_area = 700, local_above = 256},
		{process = "thermal", iterations = 2},
	]},`

// strip has levels of 64, 128, 256 and 512 cells on its way, and some stages before and after its erosion.
func strip(size int, before, after string) *sim.Recipe {
	return recipeFrom(fmt.Sprintf(`terrain = {size = %d, aspect = 4}
		noise = {octaves = 8, frequency = 3, relief = 0.1}
		scales = {enabled = true, feature_count = 4}
		stage = [%s %s %s]`, size, before, stripErosion, after))
}

// levelsOf lists the cells of the levels on which a stage or group runs.
func levelsOf(recipe *sim.Recipe, stage string) (cells []int) {
	e := started(on("cpu"), recipe, nil)
	defer e.Close()
	for _, span := range e.Moment().Timeline().Spans {
		if span.Stage == stage {
			cells = append(cells, span.Cells)
		}
	}
	return cells
}

func TestAFilterRunsOnTheLevelsThatItsPlaceAsksFor(t *testing.T) {
	const thermal = `{process = "thermal"},`
	for _, c := range []struct {
		size          int
		before, after string
		want          []int
	}{
		{stripBuild, "", `{name = "it", process = "terrace"}`, []int{512, 800}},
		{256, "", `{name = "it", process = "terrace"}`, []int{256}},
		{stripBuild, "", `{name = "it", process = "warp"}`, []int{512}},
		{stripBuild, "", `{name = "it", process = "clamp"}, {process = "warp"}`, []int{512, 800}},
		{stripBuild, "", `{process = "clamp"}, {name = "it", process = "warp"}`, []int{512, 800}},
		{stripBuild, "", `{name = "it", process = "clamp"}, {process = "blur", level = 4}`, []int{512}},
		{stripBuild, "", `{process = "warp"}, {name = "it", process = "clamp"}`, []int{512, 800}},
		{stripBuild, "", `{name = "it", process = "clamp"},` + thermal, []int{512}},
		{stripBuild, "", `{name = "it", process = "clamp"}, {process = "thermal", enabled = false}`, []int{512, 800}},
		{stripBuild, "", `{name = "it", process = "clamp", level = 2}`, []int{128}},
		{stripBuild, "", `{name = "it", process = "clamp", level = 9}`, []int{800}},
		{stripBuild, "", `{name = "it", to_level = 3, stage = [{process = "clamp"}]}`, []int{256}},
		{stripBuild, "", `{name = "it", from_level = 5, stage = [{process = "clamp"}]}`, []int{800}},
		{stripBuild, "", `{name = "it", process = "clamp", strength = 0}`, nil},
		{stripBuild, `{name = "it", process = "curve"},`, "", []int{64}},
		{stripBuild, `{name = "it", process = "blur", radius = 100},`, "", []int{256}},
		{stripBuild, `{name = "it", process = "terrace"},`, "", []int{512}},
	} {
		if got := levelsOf(strip(c.size, c.before, c.after), "it"); !slices.Equal(got, c.want) {
			t.Errorf("%s erosion %s at %d cells runs on %v, want %v", c.before, c.after, c.size, got, c.want)
		}
	}
}

// A filter at the end is laid on the very ground that the build has without it.
func TestAFinishDoesNotCompound(t *testing.T) {
	t.Parallel()
	bare := erode(on("cpu"), strip(stripBuild, "", ""), nil)
	ground := bare.last.Heightmap()
	for _, line := range []string{"clamp low=300 high=600 strength=0.5", "curve low=100 high=900", "sharpen radius=80", "terrace step=90"} {
		words := strings.Fields(line)
		got := erode(on("cpu"), strip(stripBuild, "", fmt.Sprintf(`{process = %q, %s}`, words[0], strings.Join(words[1:], ", "))), nil)
		want := filtered(line, &ground)
		var worst float64
		for y := 60; y < ground.Height-60; y++ { // the margins differ
			worst = max(worst, widestApart(got.after[y*stripBuild:][60:stripBuild-60], want[y*stripBuild:][60:stripBuild-60]))
		}
		within(t, line+": the gap to filtering the build, in metres", worst, 0, 0.01)
		sameBits(t, line+": wear", got.last.Layer("wear"), bare.last.Layer("wear"))
		v, was := got.report.Volume, bare.report.Volume
		gained := (total(got.after) - total(bare.after)) * ground.CellSize * ground.CellSize
		within(t, line+": the volume gained over that edited", gained/v.Edited, 0.999, 1.001)
		if v.Eroded != was.Eroded || v.Deposited != was.Deposited {
			t.Errorf("%s changes the ledger from %+v to %+v", line, was, v)
		}
	}
}

// A warp after another filter is taken off with it, layers and all.
func TestAWarpOverAFinishIsTakenOffWithIt(t *testing.T) {
	t.Parallel()
	recipe := strip(stripBuild, "", `{process = "clamp", high = 600}, {process = "warp"}`)
	e := started(on("cpu"), recipe, nil)
	defer e.Close()
	check(e.Advance(forever, 1))
	within(t, "the highest ground", float64(slices.Max(heights(e))), 600, 600.001)
	check(e.Set("clamp.enabled", "false"))
	check(e.Set("warp.enabled", "false"))
	check(e.Advance(forever, 2))
	bare := started(on("cpu"), strip(stripBuild, "", ""), nil)
	defer bare.Close()
	check(bare.Advance(forever, 1))
	check(bare.Advance(forever, 2))
	got, want := outcome{}.again(e), outcome{}.again(bare)
	sameBits(t, "another pass without them", got.after, want.after)
	for _, layer := range sim.Layers() {
		sameBits(t, layer, got.last.Layer(layer), want.last.Layer(layer))
	}
}

func TestAFinishKeepsItsPromiseAndItsMaskInABuild(t *testing.T) {
	t.Parallel()
	square := func(after string) *sim.Recipe {
		return with(strip(730, "", after), "terrain.aspect", "1", "gullies.repeat", "1")
	}
	got := erode(on("cpu"), square(`{process = "clamp", high = 700}, {process = "drain"}`), nil).after
	within(t, "the highest ground", float64(slices.Max(got)), 700, 700)
	within(t, "the deepest pond", deepestPond(got, 730), 0, pondSlack)

	east := func(after string) *sim.Recipe {
		return testbed.Must(sim.ParseRecipe(append(strip(stripBuild, "", after).TOML(), `
			[[object]]
			name = "east"
			kind = "region"
			feather = 200
			points = [[5000, -500], [11000, -500], [11000, 3000], [5000, 3000]]`...)))
	}
	bare, masked := erode(on("cpu"), east(""), nil).after, erode(on("cpu"), with(east(`{process = "terrace"}`), "terrace.mask", "east"), nil).after
	for row := 0; row < len(bare); row += stripBuild {
		sameBits(t, "outside the mask", masked[row:][:stripBuild*48/100], bare[row:][:stripBuild*48/100])
	}
	within(t, "the largest change inside it", widestApart(masked, bare), 20, 100)
}

// allFilters has one that shapes the source, one that stays, and the rest as a finish.
func allFilters(size int) *sim.Recipe {
	return strip(size, `{process = "curve"},`,
		`{process = "warp"}, {process = "blur"}, {process = "terrace"}, {process = "sharpen"}, {process = "clamp"}, {process = "drain"}`)
}

func TestAPreviewWithFiltersIsTheBeginningOfItsBuild(t *testing.T) {
	t.Parallel()
	want := erode(on("cpu"), allFilters(stripBuild), nil)
	for size, carriesOn := range map[int]bool{stripPreview: true, 256: false} {
		e := started(on("cpu"), allFilters(size), nil)
		defer e.Close()
		check(e.Advance(forever, 1))
		step := e.Values()["terrace.step"]
		check(e.Resize(stripBuild))
		if carriesOn != (e.Progress() > 0) {
			t.Errorf("a preview of %d cells is at %g of its build", size, e.Progress())
		}
		checkpoint := testbed.Must(e.Checkpoint())
		check(e.Advance(forever, 1))
		sameOutcome(t, fmt.Sprint("built from ", size), want.again(e), want)
		if carriesOn {
			check(e.Restore(forever, checkpoint))
			check(e.Advance(forever, 1))
			sameOutcome(t, "restored and built again", want.again(e), want)
			within(t, "the build's step over the preview's", e.Values()["terrace.step"]/step, 1, 1)
		}
	}
}

func TestFiltersInAPyramidGiveTheSameBitsOnTheGPU(t *testing.T) {
	t.Parallel()
	testbed.NeedGL(t)
	recipe := with(allFilters(256), "warp.level", "2", "gullies.repeat", "1")
	sameOutcome(t, "the GPU against the CPU", erode(on("gpu"), recipe, nil), erode(on("cpu"), recipe, nil))
}

func TestAnExtraPassDoesNotRepeatAFilterButAGroupDoes(t *testing.T) {
	source := lumpy(48, 0)
	for _, lines := range [][]string{{"thermal rate=0", "curve"}, {"curve", "thermal rate=0"}} {
		e := started(on("cpu"), stages(lines...), source)
		defer e.Close()
		check(e.Advance(forever, 1))
		once := heights(e)
		check(e.Advance(forever, 3))
		sameBits(t, fmt.Sprint(lines), heights(e), once)
	}
	grouped, group, err := stages("sharpen radius=5").GroupStage("sharpen")
	twice := erode(on("cpu"), with(testbed.Must(grouped, err), group+".repeat", "2"), source).after
	sameBits(t, "two repeats", twice, erode(on("cpu"), stages("sharpen radius=5", "sharpen radius=5"), source).after)
}

func TestAStrokeOnAFinishedPreviewIsNotFilteredInItsBuild(t *testing.T) {
	t.Parallel()
	e := started(on("cpu"), strip(stripPreview, "", `{process = "clamp", high = 500}`), nil)
	defer e.Close()
	check(e.Advance(forever, 1))
	check(e.Paint(sim.Stroke{Tool: "flatten", Radius: 0.05, Strength: 1, Falloff: 0.3,
		Dabs: slices.Repeat([]sim.Dab{{East: 0.5, South: 0.5, Height: 650}}, 8)}))
	check(e.Resize(stripBuild))
	check(e.Advance(forever, 1))
	row := heights(e)[stripBuild/8*stripBuild:][:stripBuild]
	within(t, "the painted top", float64(row[stripBuild/2]), 645, 655)
	within(t, "the highest ground away from it", float64(max(slices.Max(row[:stripBuild*4/10]), slices.Max(row[stripBuild*6/10:]))), 500, 500)
	other := replayed(testbed.Must(e.Checkpoint()))
	defer other.Close()
	sameBits(t, "a replay", heights(other), heights(e))
}

func TestALaterLevelNeitherUndoesAFilterNorBringsBackWhatItRemoved(t *testing.T) {
	ground := func(filter string) []float32 {
		return erode(on("cpu"), recipeFrom(`terrain = {size = 256, aspect = 4, height_min = 0, height_max = 1000}
			noise.gain = 0.7
			scales = {enabled = true, feature_count = 4, keep = 1, source_detail = 1, roughness = 0, meander = 0}
			stage = [`+filter+`, {repeat = 3, stage = [{process = "thermal", rate = 0, iterations = 1}]}]`), nil).after
	}
	level := ground(`{process = "clamp", low = 2000}`)
	within(t, "the gap to the level", max(float64(slices.Max(level))-2000, 2000-float64(slices.Min(level))), 0, 0.01)
	bumps := func(values []float32) (sum float64) {
		for i := 32*256 + 1; i < 33*256-1; i++ {
			sum += math.Abs(float64(values[i-1] + values[i+1] - 2*values[i]))
		}
		return sum
	}
	within(t, "the bumps that a blur leaves", bumps(ground(`{process = "blur", radius = 600}`))/bumps(ground(`{process = "blur", strength = 0}`)), 0, 0.05)
}

func TestAFilterCanBeChangedAndSwitchedOffDuringARun(t *testing.T) {
	recipe := with(strip(128, "", `{process = "clamp", high = 500}, {process = "thermal", name = "last", enabled = false}`), "gullies.repeat", "1")
	for _, change := range [][2]string{{"clamp.high", "400"}, {"clamp.enabled", "false"}, {"last.enabled", "true"}} {
		for _, when := range []float64{0.2, 0.9} {
			e := started(on("cpu"), recipe, nil)
			check(e.Advance(forever, when))
			check(e.Set(change[0], change[1]))
			check(e.Advance(forever, 2))
			other := replayed(testbed.Must(e.Checkpoint()))
			sameBits(t, fmt.Sprint(change, " at ", when), heights(other), heights(e))
			top := map[string][2]float64{"clamp.high": {400, 400}, "clamp.enabled": {600, 2000}, "last.enabled": {480, 530}}[change[0]]
			within(t, fmt.Sprint(change, " at ", when, ": the highest ground"), float64(slices.Max(heights(e))), top[0], top[1])
			other.Close()
			e.Close()
		}
	}
}
