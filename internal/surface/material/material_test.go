package material

import (
	"math"
	"testing"
)

func TestMaterialsFollowSlopeHeightSedimentAndFlow(t *testing.T) {
	cover := func(name string, degrees float64, up float32, at Site) Cover {
		return PaletteOf(name).cover(&point{site: &at, up: up, aboveSea: 1, slope: float32(tan(degrees))})
	}
	for _, name := range Palettes() {
		if PaletteOf(name).Plain != nil {
			continue
		}
		for degrees, before := 0.0, float32(0); degrees <= 70; degrees++ {
			bare, buried := cover(name, degrees, 0.4, Site{}).rock, cover(name, degrees, 0.4, Site{Loose: 1}).rock
			if bare < before || buried > bare || degrees <= 10 && bare > 0 || degrees == 70 && bare < 1 {
				t.Fatalf("%s at %g° is %g rock, %g under sediment, and %g a degree less", name, degrees, bare, buried, before)
			}
			before = bare
		}
		if dry, wet := cover(name, 5, 0.2, Site{}), cover(name, 5, 0.2, Site{Flow: 1, Damp: 1}); wet.grass < dry.grass || wet.grass == 0 {
			t.Errorf("%s has %g grass by a river, and %g away from it", name, wet.grass, dry.grass)
		}
		if snow := cover(name, 5, 1, Site{}).snow; (snow > 0) != (name == "alpine") {
			t.Errorf("%s has %g snow on top", name, snow)
		}
	}
	line := PaletteOf("alpine").snowLine
	for what, share := range map[string]float32{
		"snow lies in a gully":         cover("alpine", 25, line, Site{Hollow: 1}).snow,
		"snow leaves a rib":            1 - cover("alpine", 25, line, Site{Hollow: -1}).snow,
		"snow leaves a cliff":          1 - cover("alpine", 65, 1, Site{}).snow,
		"scree lies below a cliff":     cover("alpine", 30, 0.6, Site{Uphill: 2, Flow: 0.2}).scree,
		"there is none below a meadow": 1 - cover("alpine", 30, 0.6, Site{Uphill: 0.3, Flow: 0.2}).scree,
	} {
		if share < 0.9 {
			t.Errorf("%s only by %g", what, share)
		}
	}
}

func tan(degrees float64) float64 { return math.Tan(degrees * math.Pi / 180) }
