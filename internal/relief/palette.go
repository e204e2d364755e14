package relief

import (
	"slices"
	"sync"
)

// palette colours the terrain: as a landscape, or by height alone.
type palette struct {
	plain *ramp // nil for a landscape

	// The ramps run from the lowest land to the highest.
	rock, soil         *ramp
	scree, silt, sand  colour // below cliffs, where water has laid it, and on beaches
	straw, grass, wood colour // from the driest growth to the lushest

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

	spring float64 // the share of the map that must drain through a cell to make a river; 0 for none
	river  colour
	water  *ramp // from the shore to the deeps
	haze   uint32
}

var (
	lakeWater   = newRamp(0x5a98aa, 0x3f7d9c, 0x2f668a, 0x265377, 0x1d4062)
	alpineWater = newRamp(0x54828a, 0x3a7280, 0x285e74, 0x1e4a64, 0x173852)
	siltyWater  = newRamp(0x86a890, 0x4f9490, 0x307482, 0x235a72, 0x1b4560)
)

const (
	blueHaze = 0xa9c0dc
	dustHaze = 0xbcc6d2
)

// palettes are made on first use, as most commands draw nothing.
var palettes = sync.OnceValue(func() []palette {
	return []palette{
		{
			rock: newRamp(0x66645c, 0x686662, 0x626262, 0x525458), soil: newRamp(0x6c624c, 0x746e58, 0x7a776a, 0x7c7c78),
			scree: rgb(0x898882), silt: rgb(0x8c8978), sand: rgb(0xa59d88), straw: rgb(0x76744e), grass: rgb(0x586a3c), wood: rgb(0x344630),
			cliff: 0.88, strata: 0.12, vigour: 1, thinning: 1.65, thirst: 0.35, woodland: 0.62, scrub: 0.5, snowLine: 0.65, beach: 0.004,
			spring: 0.004, river: rgb(0x557f8c), water: alpineWater, haze: blueHaze,
		},
		{
			rock: newRamp(0x857868, 0x988a74, 0x8c6c5c, 0xa09480, 0x7c7872, 0x9c8a68, 0x8e705e, 0xa69c8a), soil: newRamp(0x90846e, 0x968870, 0x94866e),
			scree: rgb(0x9a8e7a), silt: rgb(0xaca28c), sand: rgb(0xb8ac90), straw: rgb(0x867e5e), grass: rgb(0x6e724e), wood: rgb(0x4c5a36),
			cliff: 0.33, strata: 0.6, vigour: 0.2, thinning: 0, thirst: 0.4, woodland: 0.95, scrub: 0.6, beach: 0.006,
			spring: 0.015, river: rgb(0x647e7a), water: siltyWater, haze: dustHaze,
		},
		{
			rock: newRamp(0x564c48, 0x745c4a, 0x865c46, 0x704c40, 0x926c52, 0x845844, 0xa69078, 0x927c66), soil: newRamp(0x82705a, 0x8a6e56, 0x8e7258, 0x948066),
			scree: rgb(0x88725e), silt: rgb(0x988066), sand: rgb(0xcdb088), straw: rgb(0x7c7454), grass: rgb(0x666c44), wood: rgb(0x3f4e2c),
			cliff: 0.52, strata: 0.7, vigour: -0.12, thinning: -0.22, thirst: 0.5, woodland: 0.7, scrub: 1, beach: 0.006,
			spring: 0.012, river: rgb(0x3c6c6c), water: siltyWater, haze: dustHaze,
		},
		{
			rock: newRamp(0x777061, 0x858072), soil: newRamp(0x7a6a48, 0x85764f),
			scree: rgb(0x8f8870), silt: rgb(0x8f8a62), sand: rgb(0xc2b48e), straw: rgb(0x848450), grass: rgb(0x5a743a), wood: rgb(0x344c2e),
			cliff: 1.15, strata: 0.15, vigour: 0.85, thinning: 0.4, thirst: 0.4, woodland: 0.72, scrub: 0.7, beach: 0.008,
			spring: 0.004, river: rgb(0x4a7284), water: lakeWater, haze: blueHaze,
		},
		{
			rock: newRamp(0x806a54, 0x765e4c, 0x80644e, 0x6c584a, 0x746052), soil: newRamp(0xac9470, 0xa28866, 0x967e62, 0x907a62),
			scree: rgb(0x947e66), silt: rgb(0xb8a482), sand: rgb(0xc6b490), straw: rgb(0x90865e), grass: rgb(0x72744a), wood: rgb(0x56603a),
			cliff: 0.55, strata: 0.35, vigour: -0.3, thinning: 0.2, thirst: 0.45, woodland: 0.9, scrub: 0.7, beach: 0.01,
			river: rgb(0x587874), water: siltyWater, haze: dustHaze,
		},
		{
			rock: newRamp(0x5a594c, 0x58564a, 0x54554e), soil: newRamp(0x84683f, 0x7d5c3e),
			scree: rgb(0x776b58), silt: rgb(0x8f8660), sand: rgb(0xc8bc98), straw: rgb(0x7c8648), grass: rgb(0x4e7232), wood: rgb(0x2e4e28),
			cliff: 1.35, strata: 0.2, vigour: 1.1, thinning: 0.45, thirst: 0.35, woodland: 0.6, scrub: 1, beach: 0.004,
			spring: 0.0015, river: rgb(0x44808a), water: newRamp(0x7cc8b4, 0x38a4a8, 0x1e7c98, 0x16587e, 0x123c60), haze: blueHaze,
		},
		{plain: newRamp(0x9e9b96), water: lakeWater},
		{plain: heightColours, water: lakeWater},
		{plain: newRamp(0x303030, 0xf0f0f0), water: lakeWater},
	}
})

// Palettes lists the names of the terrain's palettes: six landscapes, and three that follow the height alone.
func Palettes() []string {
	return []string{"alpine", "badlands", "canyon", "hills", "desert", "island", "clay", "height", "grey"}
}

func paletteOf(name string) *palette { return &palettes()[slices.Index(Palettes(), name)] }
