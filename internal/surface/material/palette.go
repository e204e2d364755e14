// Package material decides what covers the ground, such as rock, grass and snow, and gives it a palette's colours.
package material

import (
	"slices"
	"sync"

	"github.com/gully/gully/internal/surface/colour"
)

// Palette colours the terrain: as a landscape, or by height alone.
type Palette struct {
	Plain *colour.Ramp // by height; nil for a landscape

	// The ramps run from the lowest land to the highest.
	rock, soil         *colour.Ramp
	scree, silt, sand  colour.RGB // below cliffs, where water has laid it, and on beaches
	straw, grass, wood colour.RGB // from the driest growth to the lushest

	cliff  float32 // the slope, as a tangent, above which rock is bare
	strata float32 // how strongly rock is banded
	// Growth begins at a vigour of 0, and is lush at 1.
	vigour   float32 // on a low, gentle slope
	thinning float32 // what it loses by the highest land
	thirst   float32 // what it gains beside water
	woodland float32 // the vigour at which trees stand
	scrub    float32 // how well bushes show beyond them
	snowLine float32 // as a share of the land's heights; 0 for no snow
	beach    float32 // the same

	Spring float64 // the share of the map that must drain through a cell to make a river; 0 for none
	River  colour.RGB
	Water  *colour.Ramp // from the shore to the deeps
	Haze   uint32       // a screen colour
}

// CutRock is the colour of a cut through a landscape's ground.
func (p *Palette) CutRock() colour.RGB { return p.rock.At(0.3).Mix(p.soil.At(0), 0.4) }

var HeightColours = colour.NewRamp(0x2f6f6a, 0x4f945f, 0x93b468, 0xd6cd80, 0xc9a262, 0xb0764e, 0xa08a80, 0xf2f2f2)

var (
	lakeWater   = colour.NewRamp(0x5a98aa, 0x3f7d9c, 0x2f668a, 0x265377, 0x1d4062)
	alpineWater = colour.NewRamp(0x54828a, 0x3a7280, 0x285e74, 0x1e4a64, 0x173852)
	siltyWater  = colour.NewRamp(0x86a890, 0x4f9490, 0x307482, 0x235a72, 0x1b4560)
)

const (
	blueHaze = 0xa9c0dc
	dustHaze = 0xbcc6d2
)

// palettes are in the order of their names. They are made on first use, as most commands draw nothing.
var palettes = sync.OnceValue(func() []Palette {
	hex, ramp := colour.Hex, colour.NewRamp
	return []Palette{
		{ // alpine
			rock: ramp(0x66645c, 0x686662, 0x626262, 0x525458), soil: ramp(0x6c624c, 0x746e58, 0x7a776a, 0x7c7c78),
			scree: hex(0x898882), silt: hex(0x8c8978), sand: hex(0xa59d88),
			straw: hex(0x76744e), grass: hex(0x586a3c), wood: hex(0x344630),
			cliff: 0.88, strata: 0.12, vigour: 1, thinning: 1.65, thirst: 0.35, woodland: 0.62, scrub: 0.5,
			snowLine: 0.65, beach: 0.004, Spring: 0.004, River: hex(0x557f8c), Water: alpineWater, Haze: blueHaze,
		},
		{ // badlands
			rock: ramp(0x857868, 0x988a74, 0x8c6c5c, 0xa09480, 0x7c7872, 0x9c8a68, 0x8e705e, 0xa69c8a),
			soil: ramp(0x90846e, 0x968870, 0x94866e), scree: hex(0x9a8e7a), silt: hex(0xaca28c), sand: hex(0xb8ac90),
			straw: hex(0x867e5e), grass: hex(0x6e724e), wood: hex(0x4c5a36),
			cliff: 0.33, strata: 0.6, vigour: 0.2, thinning: 0, thirst: 0.4, woodland: 0.95, scrub: 0.6,
			beach: 0.006, Spring: 0.015, River: hex(0x647e7a), Water: siltyWater, Haze: dustHaze,
		},
		{ // canyon
			rock:  ramp(0x564c48, 0x745c4a, 0x865c46, 0x704c40, 0x926c52, 0x845844, 0xa69078, 0x927c66),
			soil:  ramp(0x82705a, 0x8a6e56, 0x8e7258, 0x948066),
			scree: hex(0x88725e), silt: hex(0x988066), sand: hex(0xcdb088),
			straw: hex(0x7c7454), grass: hex(0x666c44), wood: hex(0x3f4e2c),
			cliff: 0.52, strata: 0.7, vigour: -0.12, thinning: -0.22, thirst: 0.5, woodland: 0.7, scrub: 1,
			beach: 0.006, Spring: 0.012, River: hex(0x3c6c6c), Water: siltyWater, Haze: dustHaze,
		},
		{ // hills
			rock: ramp(0x777061, 0x858072), soil: ramp(0x7a6a48, 0x85764f),
			scree: hex(0x8f8870), silt: hex(0x8f8a62), sand: hex(0xc2b48e),
			straw: hex(0x848450), grass: hex(0x5a743a), wood: hex(0x344c2e),
			cliff: 1.15, strata: 0.15, vigour: 0.85, thinning: 0.4, thirst: 0.4, woodland: 0.72, scrub: 0.7,
			beach: 0.008, Spring: 0.004, River: hex(0x4a7284), Water: lakeWater, Haze: blueHaze,
		},
		{ // desert
			rock:  ramp(0x806a54, 0x765e4c, 0x80644e, 0x6c584a, 0x746052),
			soil:  ramp(0xac9470, 0xa28866, 0x967e62, 0x907a62),
			scree: hex(0x947e66), silt: hex(0xb8a482), sand: hex(0xc6b490),
			straw: hex(0x90865e), grass: hex(0x72744a), wood: hex(0x56603a),
			cliff: 0.55, strata: 0.35, vigour: -0.3, thinning: 0.2, thirst: 0.45, woodland: 0.9, scrub: 0.7,
			beach: 0.01, River: hex(0x587874), Water: siltyWater, Haze: dustHaze,
		},
		{ // island
			rock: ramp(0x5a594c, 0x58564a, 0x54554e), soil: ramp(0x84683f, 0x7d5c3e),
			scree: hex(0x776b58), silt: hex(0x8f8660), sand: hex(0xc8bc98),
			straw: hex(0x7c8648), grass: hex(0x4e7232), wood: hex(0x2e4e28),
			cliff: 1.35, strata: 0.2, vigour: 1.1, thinning: 0.45, thirst: 0.35, woodland: 0.6, scrub: 1,
			beach: 0.004, Spring: 0.0015, River: hex(0x44808a), Haze: blueHaze,
			Water: ramp(0x7cc8b4, 0x38a4a8, 0x1e7c98, 0x16587e, 0x123c60),
		},
		{Plain: ramp(0x9e9b96), Water: lakeWater},
		{Plain: HeightColours, Water: lakeWater},
		{Plain: ramp(0x303030, 0xf0f0f0), Water: lakeWater},
	}
})

// Palettes lists the names: six landscapes, and three that follow the height alone.
func Palettes() []string {
	return []string{"alpine", "badlands", "canyon", "hills", "desert", "island", "clay", "height", "grey"}
}

// PaletteOf takes one of [Palettes].
func PaletteOf(name string) *Palette { return &palettes()[slices.Index(Palettes(), name)] }

// Landscape returns the named palette if that has materials, and else the first.
func Landscape(name string) *Palette {
	if slices.Contains(Palettes(), name) && PaletteOf(name).Plain == nil {
		return PaletteOf(name)
	}
	return &palettes()[0]
}
