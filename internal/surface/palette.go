package surface

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/sim"
)

// OwnPalette is the name that stands for a recipe's own materials, or for its preset's palette if it has none.
const OwnPalette = "own"

// Palette colours the terrain: as a landscape, or by height alone.
type Palette struct {
	Plain *colour.Ramp // by height; nil for a landscape
	Stack *sim.Recipe  // that has the materials; a plain palette has some too, for weights

	Water *colour.Ramp // from the shore to the deeps
	// These are only a landscape's.
	River   colour.RGB
	CutRock colour.RGB // of a cut through the ground
	Haze    uint32     // a screen colour
}

// HeightColours are those of the palette "height".
var HeightColours = lazyRamp(0x2f6f6a, 0x4f945f, 0x93b468, 0xd6cd80, 0xc9a262, 0xb0764e, 0xa08a80, 0xf2f2f2)

var (
	plainWater = lazyRamp(0x5a98aa, 0x3f7d9c, 0x2f668a, 0x265377, 0x1d4062)
	plainRamps = map[string]func() *colour.Ramp{
		"clay": lazyRamp(0x9e9b96), "height": HeightColours, "grey": lazyRamp(0x303030, 0xf0f0f0),
	}
)

// lazyRamp makes a ramp at its first use, as most commands draw nothing.
func lazyRamp(codes ...uint32) func() *colour.Ramp {
	return sync.OnceValue(func() *colour.Ramp { return colour.NewRamp(codes...) })
}

// Palettes lists the names: the built-in landscapes, and three that follow the height alone.
func Palettes() []string { return append(sim.Palettes(), "clay", "height", "grey") }

// PaletteOf takes one of [Palettes] or [OwnPalette], and a recipe that may be nil.
func PaletteOf(recipe *sim.Recipe, name string) *Palette {
	p := &Palette{Stack: stackOf(recipe, name)}
	if plain := plainRamps[name]; plain != nil {
		p.Plain, p.Water = plain(), plainWater()
		return p
	}
	coloursOf := func(key string) (codes []uint32) {
		for word := range strings.FieldsSeq(valueOf(p.Stack, key)) {
			code, _ := strconv.ParseUint(word[1:], 16, 32) // the recipe has checked it
			codes = append(codes, uint32(code))
		}
		return codes
	}
	p.Water = colour.NewRamp(coloursOf("palette.water")...)
	p.River = colour.Hex(coloursOf("palette.river")[0])
	p.Haze = coloursOf("palette.haze")[0]
	p.CutRock = cutRock(shownMaterials(p.Stack))
	return p
}

// Value is that of a key such as "palette.haze" under a palette's name. recipe may be nil.
func Value(recipe *sim.Recipe, palette, key string) string {
	return valueOf(stackOf(recipe, palette), key)
}

// valueOf takes one that is left out from the preset's palette.
func valueOf(stack *sim.Recipe, key string) string {
	if value := stack.Get(key); isGiven(value) {
		return value
	}
	return presetPalette(stack).Get(key)
}

func isGiven(value string) bool { return value != "" && value != "auto" }

// cutRock mixes the lowest material with the one that is named as rock is, if there is one.
func cutRock(materials []sim.Material) colour.RGB {
	soil := colour.Hex(materials[0].Colours[0])
	for _, m := range materials {
		if strings.Contains(m.Name, "rock") || strings.Contains(m.Name, "cliff") {
			return colour.Hex(m.Colours[len(m.Colours)*3/10]).Mix(soil, 0.4)
		}
	}
	return soil.Mix(colour.Hex(0x6a645c), 0.7)
}

func shownMaterials(recipe *sim.Recipe) []sim.Material {
	if recipe == nil {
		return nil
	}
	return slices.DeleteFunc(recipe.Materials(), func(m sim.Material) bool { return m.Hidden })
}

// builtIn returns the first of sim.Palettes for a name that is none of them.
func builtIn(name string) *sim.Recipe {
	stack, err := sim.Palette(name)
	if err != nil {
		return builtIn(sim.Palettes()[0])
	}
	return stack
}

// presetPalette takes a recipe that may be nil.
func presetPalette(recipe *sim.Recipe) *sim.Recipe {
	if recipe == nil {
		return builtIn("")
	}
	return recipe.PresetPalette()
}

// stackOf returns the recipe that has the materials which a palette's name stands for. recipe may be nil.
func stackOf(recipe *sim.Recipe, palette string) *sim.Recipe {
	switch {
	case slices.Contains(sim.Palettes(), palette) && recipe != nil && palette == recipe.Get("preset.palette"):
		return presetPalette(recipe)
	case slices.Contains(sim.Palettes(), palette):
		return builtIn(palette)
	case len(shownMaterials(recipe)) > 0:
		return recipe
	case palette != OwnPalette || recipe == nil:
		return builtIn("")
	}
	stack := presetPalette(recipe)
	for _, key := range []string{"palette.streams", "palette.river", "palette.water", "palette.haze"} {
		if value := recipe.Get(key); isGiven(value) {
			stack, _ = stack.With(key, value) // which one recipe has taken already
		}
	}
	return stack
}

// Materials lists the shown ones that a palette's name stands for, from the bottom up. recipe may be nil.
// Clay, height and grey stand for the recipe's own, or else for alpine's.
func Materials(recipe *sim.Recipe, palette string) []sim.Material {
	return shownMaterials(stackOf(recipe, palette))
}

// LayersFor names what to ask [sim.Engine.Snapshot] for, so that it can be given a palette.
// Without them, flow and sediment are estimated from the heights.
func LayersFor(palette string) []string {
	names := append(Layers(), sim.MaterialLayers) // which has the snow of the preset's palette
	if slices.Contains(sim.Palettes(), palette) {
		names = append(names, laidLayers(builtIn(palette))...)
	}
	return names
}

// laidLayers lists those that only some processes lay, and that the rules of a palette are of.
func laidLayers(palette *sim.Recipe) []string {
	var sections []string
	for _, m := range palette.Materials() {
		sections = append(sections, m.Section)
	}
	return slices.DeleteFunc(RuledLayers(palette, sections), func(name string) bool { return !field.Layer(name).IsLaid() })
}

// PresetLayers lists those that [sim.MaterialLayers] stands for because a recipe has its preset's palette.
func PresetLayers(recipe *sim.Recipe) []string {
	if len(shownMaterials(recipe)) > 0 {
		return nil
	}
	return laidLayers(presetPalette(recipe))
}

// RuledLayers lists the layers that some sections of a recipe name in their rules.
func RuledLayers(recipe *sim.Recipe, sections []string) []string {
	var names []string
	for _, name := range sections {
		section, _ := recipe.Section(name)
		for _, key := range section.Texts {
			names = append(names, recipe.Get(name+"."+key))
		}
	}
	return slices.DeleteFunc(sim.Layers(), func(layer string) bool { return !slices.Contains(names, layer) })
}
