package sim_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gully/gully/internal/testbed"
	"github.com/gully/gully/sim"
)

// stampOf is 2000 m wide, in the middle of the map.
func stampOf(pairs ...string) *sim.Recipe {
	return withObject(cycle, "stamp", "s", "[[2000, 2000]]", append([]string{"file", "s.r32"}, pairs...)...)
}

// hillAndPit is 200 m wide and at 500 m, with a hill of 30 m in the west and a pit of 20 m in the east.
func hillAndPit() sim.Mask {
	return sim.Mask{Name: "s", Image: shape(200, 200, func(x, y float64) float64 {
		bump := func(at float64) float64 { return math.Exp(-((x-at)*(x-at) + y*y) / 200) }
		return 500 + 30*bump(-30) - 20*bump(30)
	})}
}

func TestAStampMeetsTheGroundWithItsEdge(t *testing.T) {
	for _, c := range []struct {
		pairs     []string
		west, pit float64
	}{
		{[]string{"blend", "add"}, 400, -100},
		{[]string{"blend", "max"}, 400, 100},
		{[]string{"blend", "min"}, 100, -100},
		{[]string{"blend", "replace"}, 400, -100},
		{[]string{"blend", "replace", "base", "1000"}, 1500, 1000},
		{[]string{"blend", "add", "base", "0", "height", "50"}, 150, 100},
		{[]string{"rotation", "180"}, -100, 400},
	} {
		g := uneroded(stampOf(c.pairs...), levelPlain(500), hillAndPit())
		what := strings.Join(c.pairs, " ")
		within(t, what+": the west", g.at(1700, 2000), c.west-1, c.west+1)
		within(t, what+": the east", g.at(2300, 2000), c.pit-1, c.pit+1)
		within(t, what+": its corner, which is rounded off", g.at(1150, 1150), 100, 100)
	}
	turned := uneroded(stampOf("rotation", "90"), levelPlain(500), hillAndPit())
	within(t, "the hill, turned clockwise to the north", turned.at(2000, 1700), 399, 401)
}

func TestAStampNeitherAliasesNorHasTerraces(t *testing.T) {
	stripes := shape(1001, 1001, func(x, _ float64) float64 { return 100 + 50*math.Sin(x) })
	shrunk := uneroded(stampOf("height", "100"), levelPlain(128), sim.Mask{Name: "s", Image: stripes}).around(2000, 2000, 500)
	within(t, "what is left of stripes of 100 m that are finer than the cells", slices.Max(shrunk)-slices.Min(shrunk), 0, 3)

	// It rises by one shade in four pixels.
	ramp := shape(64, 64, func(x, _ float64) float64 { return math.Round(100 + x/4) })
	ramp.FullScale = 255
	g := uneroded(stampOf("height", "160"), levelPlain(800), sim.Mask{Name: "s", Image: ramp})
	for east := 1602.5; east < 2400; east += 5 {
		if gradient := (g.at(east+5, 2000) - g.at(east, 2000)) / 5; math.Abs(gradient/0.08-1) > 0.1 {
			t.Fatalf("the gradient at %g m is %g, want 0.08", east, gradient)
		}
	}
}

func TestAnotherImageMakesOtherGround(t *testing.T) {
	source := levelPlain(100)
	e := testbed.Must(sim.NewEngine(on("cpu")))
	defer e.Close()
	bowl := sim.Mask{Name: "s", Image: shape(50, 20, func(x, y float64) float64 { return x*x + y*y })}
	for _, image := range []sim.Mask{hillAndPit(), bowl, {Name: "s", Image: shape(1, 1, math.Hypot)}} {
		check(e.Start(stampOf(), source, image))
		within(t, "the difference from PrepareWith", largestGap(heights(e), uneroded(stampOf(), source, image), nil), 0, 0.001)
	}
}

func TestPrepareLeavesOutAStampWithoutItsImage(t *testing.T) {
	sameBits(t, "the ground", uneroded(stampOf(), levelPlain(64)), levelPlain(64).Values)
	_, _, err := sim.PrepareWith(stampOf(), levelPlain(64), sim.Mask{Name: "s", Image: &sim.Heightmap{Width: 2, Height: 2}})
	if err == nil || !strings.Contains(err.Error(), "the stamp s") {
		t.Errorf("an image without values gives %v", err)
	}
}

func TestAStampOfAPresetHasItsLandscape(t *testing.T) {
	r := withObject(cycle, "stamp", "s", "[[2000, 2000]]", "preset", "volcano", "height", "500")
	g := uneroded(r, levelPlain(200))
	within(t, "the crater's rim", slices.Max(g.around(2000, 2000, 300)), 500, 620)
	within(t, "the ground beyond the stamp", g.at(900, 2000), 100, 100)
	within(t, "what another seed changes", largestGap(g, uneroded(with(r, "s.seed", "1"), levelPlain(200)), nil), 20, 500)
}
