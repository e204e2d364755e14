package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

const evenSnow = "snow snowline=-1000 fade=1 melt=0 drift=0 settling=0"

// The slope is 40 cells of 10 m long, above a plain.
func TestAPlaneKeepsItsHoldingDepthAndTheRestReachesItsFoot(t *testing.T) {
	t.Parallel()
	const width, height, foot, snowfall = 16, 100, 40, 2.5
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		for _, angle := range []float64{30, 45, 60, 80} {
			plane := scaled(width, height, 10, func(_, y float64) float64 { return max(-y-95, 0) * tangent(angle) })
			o := erode(on(backend), with(stages(fmt.Sprint(evenSnow, " rest_angle=15 depth=", snowfall)), "terrain.edges", "closed"), plane)
			held := min(3178.4*math.Pow(angle, -1.998), snowfall)
			if angle > 75 {
				held = 0.05
			}
			snow := o.last.Layer("snow")
			for _, row := range []int{1, 12, 25} {
				within(t, fmt.Sprint("the depth at ", angle, "° over the holding depth"), float64(snow[row*width+5])/held, 0.999, 1.001)
			}
			within(t, "all the snow over the snowfall", total(snow)/(width*height*snowfall), 0.9999, 1.0001)
			within(t, "the depth far out on the plain", float64(snow[(height-1)*width]), snowfall, snowfall)
			heap := total(snow[(foot-10)*width:])/width - 10*held - (height-foot)*snowfall
			within(t, "the heap less what the slope cannot hold", heap-foot*(snowfall-held), -snowfall, snowfall) // a row at each end is gentler
		}
	})
}

func TestSnowFadesInAboveItsLineAndFollowsTheSunAndTheWind(t *testing.T) {
	const side = 101
	cone := scaled(side, side, 10, func(x, y float64) float64 { return 1200 - 0.3*math.Hypot(x, y) })
	depths := func(values string) (north, south, west, east float64) {
		snow := erode(on("cpu"), stages("snow depth=2 settling=0 "+values), cone).last.Layer("snow")
		at := func(x, y int) float64 { return float64(snow[(side/2+y)*side+side/2+x]) }
		return at(0, -20), at(0, 20), at(-20, 0), at(20, 0) // all at 1,140 m
	}
	near := func(what string, got, want float64) { within(t, what, got, want-0.002, want+0.002) }
	sine := 0.3 / math.Hypot(1, 0.3)
	north, _, _, _ := depths("snowline=1141 fade=100 melt=0 drift=0")
	near("just below the snowline", north, 0)
	north, south, west, _ := depths("snowline=1100 fade=100 melt=1 sun_bearing=180 drift=0")
	near("with the sun from the side", west, 2*0.4)
	near("in the shade", north, 2*(0.4+sine))
	near("in the sun", south, 2*(0.4-sine))
	_, _, west, east := depths("snowline=0 fade=1 drift=0.5 wind_bearing=270")
	near("in the wind", west, 2*(1-0.75*sine))
	near("in its lee", east, 2*(1+0.75*sine))
}

func TestSnowSmoothsBumpsThatAreNoLargerThanItIsDeep(t *testing.T) {
	bumps := shape(64, 64, func(x, y float64) float64 { return 0.2 * math.Sin(x) * math.Sin(y) })
	o := erode(on("cpu"), stages(evenSnow+" depth=2 settling=2"), bumps)
	within(t, "the bumps in the snow over those in the ground", fineness(o.last.Heightmap())/fineness(*bumps), 0, 0.1)
	within(t, "its mean depth", total(o.last.Layer("snow"))/(64*64), 1.98, 2.02)
}

func TestSnowAndIceAreInTheHeightsOnlyIfAskedAndAreNoMaterial(t *testing.T) {
	t.Parallel()
	recipe := with(stages("glacier share=0.1 warming=0 tarns=false", "snow share=0.2"), "terrain.size", "96", "terrain.sea", "400")
	covered := erode(on("cpu"), recipe, nil)
	bare := erode(on("cpu"), with(recipe, "glacier.in_heights", "false", "snow.in_heights", "false"), nil)
	carved := erode(on("cpu"), with(recipe, "glacier.ice", "false", "snow.enabled", "false"), nil)
	sameBits(t, "the ground under the snow and the ice", bare.after, carved.after)
	snow, ice := bare.last.Layer("snow"), bare.last.Layer("ice")
	v, cell := covered.report.Volume, covered.last.Heightmap().CellSize
	within(t, "what is edited over their volume", v.Edited/(total(snow)+total(ice))/cell/cell, 1-1e-6, 1+1e-6)
	if v.Edited = 0; v != carved.report.Volume || v != bare.report.Volume {
		t.Errorf("the ledger is %+v with them, and %+v without", v, carved.report.Volume)
	}
	within(t, "the deepest snow", float64(slices.Max(snow)), 2, 100)
	within(t, "the deepest ice", float64(slices.Max(ice)), 50, 500)
	for i, height := range covered.after {
		if want := bare.after[i] + snow[i] + ice[i]; height != want || covered.before[i] < 400 && height != covered.before[i] {
			t.Fatalf("cell %d is at %g m, with %g m of snow and %g m of ice on ground at %g m", i, height, snow[i], ice[i], bare.after[i])
		}
	}
}

func TestSnowAtTheEndOfARecipeLeavesItsGroundAsItIs(t *testing.T) {
	t.Parallel()
	recipe := preset("alpine", "terrain.size", "200")
	sameBits(t, "the ground", erode(on("cpu"), with(recipe, "snow.in_heights", "false"), nil).after,
		erode(on("cpu"), with(recipe, "snow.enabled", "false"), nil).after)
}

func TestARoadIsClearOfSnow(t *testing.T) {
	recipe := testbed.Must(sim.ParseRecipe([]byte(`version = 2
		terrain = {size = 128, extent = 1280}
		noise.relief = 0.01
		object = [{kind = "road", name = "pass", points = [[100, 645], [1100, 645]], width = 40}]
		stage = [{process = "snow", share = -1, depth = 2, drift = 0, settling = 0}]`)))
	snow := erode(on("cpu"), recipe, nil).last.Layer("snow")
	within(t, "the snow on the road", float64(snow[64*128+60]), 0, 0)
	within(t, "and far from it", float64(snow[10*128+60]), 2, 2)
}

func TestAnAutomaticSnowlineFollowsTheLandOrAnEarlierGlacier(t *testing.T) {
	ramp := scaled(64, 64, 10, func(x, _ float64) float64 { return 1500 + x }) // 1,185 to 1,815 m
	for _, c := range []struct {
		lines []string
		want  float64
	}{
		{[]string{"snow share=0.5"}, 1500},
		{[]string{"glacier snowline=1300 warming=250", "snow"}, 1550},
		{[]string{"glacier snowline=1300 warming=250 enabled=false", "snow share=0.5"}, 1500},
		{[]string{"glacier", "snow snowline=900"}, 900},
	} {
		e := started(on("cpu"), stages(c.lines...), ramp)
		within(t, fmt.Sprint(c.lines), e.Values()["snow.snowline"], c.want-5, c.want+5)
		e.Close()
	}
}

func TestAvalanchesMeltFarBelowTheSnowline(t *testing.T) {
	wall := scaled(16, 100, 10, func(_, y float64) float64 { return max(-2*y, 0) }) // 990 m high
	foot := func(snowline string) float64 {
		recipe := with(stages("snow depth=3 fade=100 melt=0 drift=0 settling=0 snowline="+snowline), "terrain.edges", "closed")
		return total(erode(on("cpu"), recipe, wall).last.Layer("snow")[46*16:]) / 16
	}
	within(t, "the heap at the snowline, in m", foot("0"), 80, 130)
	within(t, "and 200 m below it", foot("200"), 0, 0)
}

func TestEveryPresetsPaletteShowsTheSnowOfAStageThatIsAdded(t *testing.T) {
	for _, name := range sim.Palettes() {
		recipe := with(stages("snow share=-1 drift=0"), "terrain.size", "32", "noise.relief", "0.01", "preset.palette", name)
		e := started(on("cpu"), recipe, nil)
		check(e.Advance(forever, 1))
		palette := recipe.PresetPalette()
		stack := testbed.Must(testbed.Must(e.Snapshot(sim.MaterialLayers)).Stack(forever, sim.StackOptions{Palette: palette}))
		materials := palette.Materials()
		snow := slices.IndexFunc(materials, func(m sim.Material) bool { return m.Name == "snow" })
		within(t, name+": the weight of the snow", float64(stack.Weights()(16)[16*len(materials)+snow]), 0.99, 1)
		e.Close()
	}
}
