package relief

import (
	"math"
	"slices"
	"testing"
)

func TestMaterialsFollowSlopeHeightSedimentAndFlow(t *testing.T) {
	cover := func(name string, degrees float64, up float32, at site) cover {
		return paletteOf(name).cover(&spot{site: &at, up: up, ashore: 1, slope: float32(tan(degrees))})
	}
	for _, name := range Palettes() {
		if paletteOf(name).plain != nil {
			continue
		}
		for degrees, before := 0.0, float32(0); degrees <= 70; degrees++ {
			bare, buried := cover(name, degrees, 0.4, site{}).rock, cover(name, degrees, 0.4, site{loose: 1}).rock
			if bare < before || buried > bare || degrees <= 10 && bare > 0 || degrees == 70 && bare < 1 {
				t.Fatalf("%s at %g° is %g rock, %g under sediment, and %g a degree less", name, degrees, bare, buried, before)
			}
			before = bare
		}
		if dry, wet := cover(name, 5, 0.2, site{}), cover(name, 5, 0.2, site{flow: 1, damp: 1}); wet.grass < dry.grass || wet.grass == 0 {
			t.Errorf("%s has %g grass by a river, and %g away from it", name, wet.grass, dry.grass)
		}
		if snow := cover(name, 5, 1, site{}).snow; (snow > 0) != (name == "alpine") {
			t.Errorf("%s has %g snow on top", name, snow)
		}
	}
	line := paletteOf("alpine").snowLine
	for what, share := range map[string]float32{
		"snow lies in a gully":         cover("alpine", 25, line, site{hollow: 1}).snow,
		"snow leaves a rib":            1 - cover("alpine", 25, line, site{hollow: -1}).snow,
		"snow leaves a cliff":          1 - cover("alpine", 65, 1, site{}).snow,
		"scree lies below a cliff":     cover("alpine", 30, 0.6, site{above: 2, flow: 0.2}).scree,
		"there is none below a meadow": 1 - cover("alpine", 30, 0.6, site{above: 0.3, flow: 0.2}).scree,
	} {
		if share < 0.9 {
			t.Errorf("%s only by %g", what, share)
		}
	}
}

func TestAnEstimatedRiverDrainsItsValleyPastSmallPits(t *testing.T) {
	const side, cell = 65, 10
	valley := field(side, side, cell, func(x, y float64) float64 {
		if x == 0 && y == 100 {
			return -2.5
		}
		return math.Abs(x) - y/100
	})
	// The border's cells drain off the map.
	got, want := estimateFlow(valley)[(side-1)*side+side/2]*cell, float32((side-2)*(side-2)*cell*cell)
	if got < 0.98*want || got > 1.001*want {
		t.Errorf("%g m² drain through the mouth, want %g", got, want)
	}
}

func TestARiverIsAsWideAtAnyResolution(t *testing.T) {
	const extent, area, texels = 4000.0, 9e7, 512
	for _, cells := range []int{32, 128, 512, 1536} {
		cell := extent / float64(cells)
		ground := field(cells, cells, cell, func(x, y float64) float64 { return math.Abs(x) - y/100 })
		flow := field(cells, cells, cell, func(x, _ float64) float64 { return area / cell * max(0, 1-math.Abs(x)) })
		if cells > 512 { // as local routing leaves it: three cells wide
			flow = field(cells, cells, cell, func(x, _ float64) float64 { return area / cell / 3 * min(max(2-math.Abs(x/cell), 0), 1) })
		}
		cover, width := make([]uint8, texels*texels), 0.0
		drawRivers(cover, texels, traceRivers(ground, flow.Values, area/100))
		for _, share := range cover[texels/2*texels:][:texels] {
			width += float64(share) / 255 * extent / texels
		}
		if want := riverWidth * math.Sqrt(area); math.Abs(width-want) > 0.01*want {
			t.Errorf("on %d cells it is %.1f m wide, want %.1f", cells, width, want)
		}
		drawRivers(cover, texels, traceRivers(ground, flow.Values, 2*area))
		if slices.Max(cover) > 0 {
			t.Errorf("on %d cells it shows before it has gathered enough", cells)
		}
	}
}

func TestARiverRunsUnbrokenThroughABraidedPlain(t *testing.T) {
	const side = 128
	// Its middle has hummocks, and shares the flow among 15 cells.
	ground := field(side, side, 10, func(x, y float64) float64 { return math.Sin(x)*math.Sin(y/7) - y/100 })
	flow := field(side, side, 10, func(x, y float64) float64 {
		if math.Abs(y) < 200 && math.Abs(x) < 75 {
			return 1e5 / 15
		}
		return 1e5 * max(0, 1-math.Abs(x))
	})
	cover := make([]uint8, side*side)
	drawRivers(cover, side, traceRivers(ground, flow.Values, 2e5))
	for y := range side {
		if row := cover[y*side:][:side]; slices.Max(row) < 100 {
			t.Fatalf("it is broken on row %d", y)
		}
	}
}
