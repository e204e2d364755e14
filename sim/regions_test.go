package sim_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// withEastHalf adds a region named east over that half of a map, whose side is so many metres.
func withEastHalf(r *sim.Recipe, side float64, pairs ...string) *sim.Recipe {
	outline := []sim.Point{{East: side / 2, South: -side}, {East: 2 * side, South: -side}, {East: 2 * side, South: 2 * side}, {East: side / 2, South: 2 * side}}
	r, _, err := r.AddObject("region", "east", outline, pairs...)
	check(err)
	return r
}

// meanGap is the mean distance between two square maps, over the columns between two shares of their width.
func meanGap(a, b []float32, from, to float64) (gap float64) {
	width, count := int(math.Sqrt(float64(len(a)))), 0
	for i := range a {
		if share := (float64(i%width) + 0.5) / float64(width); share > from && share < to {
			gap += math.Abs(float64(a[i] - b[i]))
			count++
		}
	}
	return gap / float64(count)
}

func TestAStageChangesNothingUnderTheBlackOfItsMask(t *testing.T) {
	t.Parallel()
	for _, p := range sim.Processes() {
		if p.Filter { // which have a test of their own
			continue
		}
		whole := with(stages(briefly(p.Process)), "terrain.size", "48", "terrain.extent", "1000")
		masked := with(withEastHalf(whole, 1000, "feather", "100"), p.Process+".mask", "east")
		got, want := erode(on("cpu"), masked, nil), erode(on("cpu"), whole, nil)
		within(t, p.Process+": the change in the west", meanGap(got.after, got.before, 0, 0.45), 0, 0)
		share := meanGap(got.after, got.before, 0.65, 1) / meanGap(want.after, want.before, 0.65, 1)
		// Drops bring another load from the west, where they could neither take nor leave any.
		slack := map[string]float64{"rainfall": 0.5, "droplets": 0.5}[p.Process] + 0.01
		within(t, p.Process+": the share of the unmasked change in the east", share, 1-slack, 1+slack)
		sameOutcome(t, p.Process+" on the GPU", erode(on("gpu"), masked, nil), got)
		v := got.report.Volume
		gained := (total(got.after) - total(got.before)) * 1000 * 1000 / 48 / 48
		within(t, p.Process+": what the ledger misses", math.Abs(gained+v.Exported-v.Uplifted-v.Edited-v.Resampled)/(v.Eroded+v.Edited), 0, 1e-5)
	}
}

func TestTheLockHoldsUnderAStagesMask(t *testing.T) {
	r := with(withEastHalf(stages("thermal angle=5 iterations=40"), 1000), "terrain.size", "48", "terrain.extent", "1000",
		"thermal.mask", "east", "lock_mask.above", "120")
	got := erode(on("cpu"), r, nil)
	var locked int
	for i, height := range got.before {
		if height > 121 {
			locked++
			within(t, "a locked cell's change", float64(got.after[i]-height), 0, 0)
		}
	}
	within(t, "locked cells", float64(locked), 50, 2000)
	within(t, "the change in the east", meanGap(got.after, got.before, 0.6, 1), 0.1, 100)
}

func twoPresets(size string) *sim.Recipe {
	return withEastHalf(with(sim.DefaultRecipe(), "terrain.size", size), 10000, "feather", "800", "preset", "canyon")
}

func TestARegionErodesAsItsPresetAndLeavesTheRestAlone(t *testing.T) {
	t.Parallel()
	r := twoPresets("256")
	both := erode(on("cpu"), r, nil)
	plain := erode(on("cpu"), testbed.Must(r.Remove("east")), nil)
	otherBeds := erode(on("cpu"), with(r, "east.strata.ledges", "9"), nil)
	within(t, "the east's difference over the west's", meanGap(both.after, plain.after, 0.6, 1)/meanGap(both.after, plain.after, 0, 0.3), 5, math.Inf(1))
	within(t, "the same for its strata", meanGap(both.after, otherBeds.after, 0.6, 1)/meanGap(both.after, otherBeds.after, 0, 0.3), 5, math.Inf(1))
	sameBits(t, "a hidden region", erode(on("cpu"), with(r, "east.enabled", "false"), nil).after, plain.after)
}

func TestRegionsHaveTheSameBitsOnBothBackEnds(t *testing.T) {
	t.Parallel()
	r := with(twoPresets("128"), "valleys.repeat", "2", "east-gorge.repeat", "2", "streams.local_above", "64", "east-streams.local_above", "64")
	sameOutcome(t, "the GPU", erode(on("gpu"), r, nil), erode(on("cpu"), r, nil))
}

func TestAMaskedRunReplaysAndRestoresThroughStrokes(t *testing.T) {
	r, _, err := twoPresets("96").AddMask("steep", `[{of = "slope", above = 20}]`)
	check(err)
	r = with(r, "valleys.repeat", "3", "east-gorge.repeat", "3", "scree.mask", "steep", "east-ledges.mask", "steep")
	rapid.Check(t, func(t *rapid.T) {
		e, other := started(on("cpu"), r, nil), started(sim.Options{Backend: "cpu", Threads: 1}, r, nil)
		defer e.Close()
		defer other.Close()
		check(e.Advance(forever, rapid.Float64Range(0, 1).Draw(t, "the stroke's time")))
		tool := rapid.SampledFrom([]string{"raise", "erode", "lock", "hardness", "spring"}).Draw(t, "tool")
		check(e.Paint(sim.Stroke{Tool: tool, Radius: 0.2, Strength: 1, Falloff: 0.5, Dabs: []sim.Dab{{East: 0.5, South: 0.4}}}))
		check(e.Advance(forever, rapid.Float64Range(0, 1).Draw(t, "the checkpoint's time")))
		middle := testbed.Must(e.Checkpoint())
		check(e.Advance(forever, 1))
		for what, from := range map[string]*sim.Checkpoint{"restored": middle, "replayed": testbed.Must(sim.ParseLog(middle.Log(), nil))} {
			check(other.Start(tiny, nil))
			check(other.Restore(forever, from))
			check(other.Advance(forever, 1))
			sameBits(t, what, heights(other), heights(e))
		}
	})
}

func TestASmallRegionLeavesTheFarSideAlone(t *testing.T) {
	t.Parallel()
	plain := with(sim.DefaultRecipe(), "terrain.size", "256")
	r, _, err := plain.AddObject("region", "", []sim.Point{{East: 9200, South: 9200}, {East: 9900, South: 9200}, {East: 9900, South: 9900}}, "preset", "hills")
	check(err)
	within(t, "the mean change in the west, in metres of 1700", meanGap(erode(on("cpu"), r, nil).after, erode(on("cpu"), plain, nil).after, 0, 0.25), 0, 1)
}
