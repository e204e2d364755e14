package sim_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// withMask adds a named mask, and then sets keys and values.
func withMask(recipe *sim.Recipe, name, rules string, pairs ...string) *sim.Recipe {
	recipe, _, err := recipe.AddMask(name, rules)
	check(err)
	return with(recipe, pairs...)
}

// patchyRules give black, white and grey ground.
const patchyRules = `[{of = "noise", size = 3000, above = 0.5, fade = 0.5}]`

// eachPatchyCase runs a test for every process on masked strata, with other masks and without, as kernels tell those apart.
func eachPatchyCase(test func(name string, recipe *sim.Recipe, masks []sim.Mask)) {
	ground := []string{"terrain.size", "53", "terrain.aspect", "1.4", "strata.contrast", "0.6", "strata.tilt", "7", "strata.mask", "beds"}
	for i, line := range append(slices.Clone(maskedTurns), "rivers years=9000 local_above=32") {
		recipe := withMask(stages("thermal angle=10 iterations=4", line), "beds", patchyRules, ground...)
		if i == len(maskedTurns) {
			recipe = with(recipe, "scales.enabled", "true", "scales.feature_count", "2", "terrain.size", "75")
		}
		test(line, with(recipe, "terrain.edges", allEdges[i%4]), nil)
		test(line+", with other masks", with(recipe, "terrain.edges", allEdges[(i+3)%4]), allMasks)
	}
}

func TestMaskedStrataGiveTheSameBitsInPlainGo(t *testing.T) {
	eachPatchyCase(func(name string, recipe *sim.Recipe, masks []sim.Mask) {
		want := erodePlainly(1, recipe, nil, masks...)
		sameOutcome(t, name, erodeMasked(sim.Options{Backend: "cpu", Threads: 3}, recipe, nil, masks...), want)
		if slices.Equal(want.after, erodeMasked(on("cpu"), with(recipe, "strata.mask", ""), nil, masks...).after) {
			t.Errorf("%s: the mask made no difference", name)
		}
	})
}

func TestMaskedStrataGiveTheSameBitsOnBothBackEnds(t *testing.T) {
	t.Parallel()
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		e := testbed.Must(sim.NewEngine(on(backend)))
		defer e.Close()
		eachPatchyCase(func(name string, recipe *sim.Recipe, masks []sim.Mask) {
			sameOutcome(t, name, erodeOn(e, recipe, nil, masks...), erodeMasked(on("cpu"), recipe, nil, masks...))
		})
	})
}

// A hardness mask of strength 1 is plain rock that takes the same way through the kernels as strata do.
func TestStrataAreWholeUnderWhiteAndPlainRockUnderBlack(t *testing.T) {
	for _, line := range maskedTurns {
		bare := with(stages(line), "terrain.size", "48")
		layered := with(bare, "strata.contrast", "0.8")
		black := withMask(layered, "beds", "", "strata.mask", "beds")
		rock := erodeMasked(on("cpu"), with(bare, "hardness_mask.strength", "1"), nil, plain("hardness", 1))
		sameOutcome(t, line+", black", erode(on("cpu"), black, nil), rock)
		sameOutcome(t, line+", white", erode(on("cpu"), with(black, "beds.invert", "true"), nil), erode(on("cpu"), layered, nil))
	}
}

func TestGreyStrataWearBetweenBedsAndPlainRock(t *testing.T) {
	cone := shape(48, 48, func(x, y float64) float64 { return 30 - math.Hypot(x, y)/2 })
	recipe := withMask(stages("rivers years=50 step_years=50 deposition=0"), "beds", `[{of = "image"}]`,
		"strata.mask", "beds", "strata.contrast", "1", "strata.thickness", "4")
	worn := func(shade float64) float64 {
		return erodeMasked(on("cpu"), recipe, cone, plain("beds.1", shade)).report.Volume.Eroded
	}
	within(t, "the share of the beds' effect under a grey of 0.4", (worn(0)-worn(0.4))/(worn(0)-worn(1)), 0.38, 0.42)
}

func TestPaintOnTheStrataMaskActsAtOnce(t *testing.T) {
	recipe := withMask(stages("thermal iterations=1 angle=80", "rivers years=90000"), "beds", "",
		"terrain.size", "48", "strata.contrast", "0.8", "strata.mask", "beds")
	want := erode(on("cpu"), with(recipe, "strata.mask", ""), nil)
	for _, at := range []float64{0, 1e-9} { // the first stage moves nothing
		e := started(on("cpu"), recipe, nil)
		defer e.Close()
		check(e.Advance(forever, at))
		check(e.Paint(maskDab("beds", 0.5, 0.5, 1)))
		check(e.Advance(forever, 1))
		sameBits(t, "painted white", heights(e), want.after)
	}
}

// maskDab makes a disc white.
func maskDab(name string, east, south, radius float64) sim.Stroke {
	return sim.Stroke{Tool: sim.MaskTool, Name: name, Radius: radius, Strength: 1, Dabs: []sim.Dab{{East: east, South: south}}}
}
