package sim_test

import (
	"bytes"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

func maskNow(e *sim.Engine, name string) []float32 { return testbed.Must(e.Snapshot(name)).Layer(name) }

// The rain mask takes each dab in turn, which is the slow and obvious way.
func TestPaintOnANamedMaskIsAsOnAFixedOne(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		recipe := withMask(stages("thermal"), "under", `[{of = "noise", size = 4000}]`, "terrain.size", "40", "terrain.aspect", "1.5",
			"terrain.edges", rapid.SampledFrom(allEdges).Draw(r, "edges"), "rain_mask.mask", "under", "rain_mask.invert", "true")
		feather := rapid.SampledFrom([]string{"0", "900"}).Draw(r, "feather")
		e := started(on("cpu"), withMask(recipe, "m", `[{of = "under"}]`, "m.invert", "true", "m.feather", feather, "rain_mask.feather", feather), nil)
		defer e.Close()
		share := rapid.Float64Range(0.001, 1)
		for range rapid.IntRange(1, 8).Draw(r, "strokes") {
			s := maskDab(rapid.SampledFrom([]string{"M", "under"}).Draw(r, "name"), share.Draw(r, "east"), share.Draw(r, "south"), share.Draw(r, "radius"))
			s.Strength, s.Falloff, s.Erase = share.Draw(r, "strength"), share.Draw(r, "falloff"), rapid.Bool().Draw(r, "erase")
			check(e.Paint(s))
			if s.Name == "M" {
				s.Tool, s.Name = "rain", ""
				check(e.Paint(s))
			}
			want := maskNow(e, "rain_mask")
			for i, shade := range maskNow(e, "m") {
				if !(math.Abs(float64(shade-want[i])) < 1e-5) {
					r.Fatalf("cell %d is %g, want %g", i, shade, want[i])
				}
			}
		}
	})
}

func smallAlpine() *sim.Recipe {
	return with(testbed.Must(sim.Preset("alpine")), "terrain.size", "128")
}

func TestPaintOnAMaskThatNothingUsesLeavesTheRunAlone(t *testing.T) {
	recipe := withMask(smallAlpine(), "m", "")
	e := started(on("cpu"), recipe, nil)
	defer e.Close()
	for _, until := range []float64{0.2, 0.5, 0.8, 1} {
		check(e.Paint(maskDab("m", until-0.1, 0.5, 0.05)))
		check(e.Advance(forever, until))
	}
	sameOutcome(t, "painted", outcome{}.again(e), erode(on("cpu"), recipe, nil))
	within(t, "the share of four discs", whiteShare(maskNow(e, "m"))/(4*math.Pi*0.05*0.05), 0.98, 1.02)
}

func TestPaintDuringAStageFreesGroundAtOnceAndReplays(t *testing.T) {
	recipe := withMask(withMask(stages("thermal angle=3 iterations=60"), "inner", ""), "m", `[{of = "inner"}]`, "thermal.mask", "m")
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		e := started(on(backend), recipe, eastwardRamp)
		defer e.Close()
		check(e.Paint(maskDab("inner", 0.25, 0.5, 0.15)))
		check(e.Advance(forever, 0.1))
		check(e.Paint(maskDab("inner", 0.75, 0.5, 0.15)))
		check(e.Advance(forever, 1))
		want, white := outcome{}.again(e), maskNow(e, "m")
		var moved [2]float64
		for i, height := range want.after {
			change := math.Abs(float64(height - eastwardRamp.Values[i]))
			moved[i%65/33] = max(moved[i%65/33], change)
			if white[i] == 0 && change > 1e-4 {
				t.Fatalf("cell %d is black, and has moved by %g m", i, change)
			}
		}
		within(t, "the least that either disc has moved", slices.Min(moved[:]), 1, 100)
		other := testbed.Must(sim.NewEngine(on("cpu")))
		defer other.Close()
		check(other.Restore(forever, testbed.Must(sim.ParseLog(e.Moment().Log(), eastwardRamp))))
		sameOutcome(t, "a replay", outcome{}.again(other), want)
	})
}

func TestStrokesFollowTheirMask(t *testing.T) {
	recipe := withMask(withMask(stages("thermal iterations=5"), "a", `[{of = "image"}]`), "b", "")
	image := plain("a.1", 0.25)
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	check(e.Start(recipe, eastwardRamp, image))
	check(e.Paint(maskDab("a", 0.3, 0.3, 0.2)))
	check(e.Paint(maskDab("b", 0.7, 0.7, 0.1)))
	check(e.Set("thermal.angle", "20"))
	check(e.Advance(forever, 1))
	both, a, b, ground := e.Moment(), maskNow(e, "a"), maskNow(e, "b"), heights(e)
	shownAt := func(c *sim.Checkpoint, name string) []float32 {
		check(e.Restore(forever, testbed.Must(sim.ParseLog(c.Log(), eastwardRamp, c.Masks()...))))
		sameBits(t, "the heights", heights(e), ground)
		return maskNow(e, name)
	}
	black := make([]float32, len(b))

	sameBits(t, "renamed", shownAt(testbed.Must(both.Renamed("A", "C")), "c"), a)
	sameBits(t, "renamed after a stage", shownAt(testbed.Must(both.Renamed("b", "thermal")), "thermal"), b)
	sameBits(t, "unpainted", shownAt(both.Unpainted("mask B"), "b"), black)
	sameBits(t, "beside one that is unpainted", maskNow(e, "a"), a)
	sameBits(t, "all unpainted", shownAt(both.Unpainted(sim.MaskTool), "b"), black)
	sameBits(t, "copied", shownAt(testbed.Must(both.Unpainted("mask a").WithPaintOf("b", "a")), "b"), b)
	within(t, "what the copy adds", (whiteShare(maskNow(e, "a"))-0.25)/whiteShare(b), 0.75, 0.85) // more on its grey rim
	if _, err := both.Renamed("a", "b"); err == nil {
		t.Error("a mask got the name of another")
	}

	removed := testbed.Must(both.Revised(testbed.Must(recipe.Remove("b")), eastwardRamp, image))
	sameBits(t, "beside one that is removed", shownAt(removed, "a"), a)
	sameBits(t, "a new mask of that name", shownAt(testbed.Must(removed.Revised(recipe, eastwardRamp, image)), "b"), black)
	sameBits(t, "renamed to that name", shownAt(testbed.Must(removed.Renamed("a", "b")), "b"), a)
	sameBits(t, "the removal undone", shownAt(both, "b"), b)
}

func TestBadStrokesOnNamedMasksNameTheCause(t *testing.T) {
	e := started(on("cpu"), withWestRegion(stages("thermal"), 9), eastwardRamp)
	defer e.Close()
	for want, s := range map[string]sim.Stroke{
		"needs the name":       maskDab("", 0, 0, 1),
		`has no mask "meadow"`: maskDab("meadow", 0, 0, 1),
		"west is an object":    maskDab("west", 0, 0, 1),
		"leave that out":       {Tool: "rain", Name: "west", Radius: 1},
	} {
		if err := e.Paint(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALogOfVersion1IsRead(t *testing.T) {
	c := testbed.Must(sim.ParseLog(testbed.Must(os.ReadFile("testdata/log-version1.json")), nil))
	if !bytes.HasPrefix(c.Log(), []byte(`{"version":2,`)) {
		t.Errorf("it is written as %.20s", c.Log())
	}
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	check(e.Restore(forever, c))

	want := started(on("cpu"), with(stages("thermal iterations=20"), "terrain.size", "32"), nil)
	defer want.Close()
	check(want.Paint(sim.Stroke{Tool: "lock", Radius: 0.2, Strength: 1, Dabs: []sim.Dab{{East: 0.5, South: 0.5}}}))
	check(want.Set("thermal.angle", "5"))
	check(want.Advance(forever, 1))
	sameBits(t, "its replay", heights(e), heights(want))
}

// Caches must not show: the run is watched and restored, and its replay is not.
func TestRunsWithPaintedNamedMasksReplay(t *testing.T) {
	base := with(stages("rivers years=20000", "thermal angle=15 iterations=6"), "terrain.size", "64", "scales.enabled", "true",
		"scales.feature_count", "2", "strata.contrast", "0.5")
	base = withMask(withMask(base, "high", `[{of = "height", above = 1100}]`), "m", `[{of = "high"}, {of = "noise", size = 3000}]`)
	rapid.Check(t, func(r *rapid.T) {
		recipe := base
		for _, user := range []string{"lock_mask", "rain_mask", "strata", "rivers", "thermal"} {
			recipe = with(recipe, user+".mask", rapid.SampledFrom([]string{"", "high", "m"}).Draw(r, user))
		}
		e := started(on("cpu"), recipe, nil)
		defer e.Close()
		share := rapid.Float64Range(0.05, 1)
		for range rapid.IntRange(1, 6).Draw(r, "strokes") {
			s := maskDab(rapid.SampledFrom([]string{"high", "m", ""}).Draw(r, "name"), share.Draw(r, "east"), share.Draw(r, "south"), 0.2)
			if s.Erase = rapid.Bool().Draw(r, "erase"); s.Name == "" {
				s.Tool = rapid.SampledFrom([]string{"raise", "erode", "lock"}).Draw(r, "tool")
			}
			check(e.Paint(s))
			testbed.Must(e.Snapshot("m", "lock_mask"))
			e.Notes()
			check(e.Advance(forever, min(e.Progress()+rapid.SampledFrom([]float64{0, 0.1, 0.3}).Draw(r, "on"), 1)))
			if rapid.Bool().Draw(r, "restore") {
				check(e.Restore(forever, testbed.Must(e.Checkpoint())))
			}
		}
		check(e.Advance(forever, 1))
		other := testbed.Must(sim.NewEngine(on("cpu")))
		defer other.Close()
		check(other.Restore(forever, testbed.Must(sim.ParseLog(e.Moment().Log(), nil))))
		sameBits(r, "the heights", heights(other), heights(e))
		for _, name := range []string{"m", "lock_mask", "rain_mask"} {
			sameBits(r, name, maskNow(other, name), maskNow(e, name))
		}
	})
}
