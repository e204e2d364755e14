package sim

import (
	"slices"
	"sync"

	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/sim/internal/recipe"
)

// Material is one of a recipe's stack. A later one lies over an earlier one, and the first covers all the ground.
//
// Its section is a named mask with more keys, and is named material:NAME. Under that name it can be painted, shown as a
// layer, given rules, renamed, moved and removed as any mask can. NAME.key reaches it too, unless a stage, an object or
// a mask has that name and key.
type Material struct {
	Name    string
	Section string
	Colours []uint32 // as 0xRRGGBB in sRGB: one, or the several of a ramp
	Hidden  bool     // whether its key "enabled" is false
}

// Materials lists the recipe's own, from the bottom up. Without any, it has those of the palette in "preset.palette".
func (r *Recipe) Materials() []Material {
	return convertAll(r.inner().OfRole(recipe.Material), func(s recipe.Section) Material {
		colours := s.Colours(recipe.ColourKey)
		if colours == nil {
			colours = []uint32{0x808080}
		}
		return Material{s.PlainName(), s.Name, colours, !s.Enabled()}
	})
}

// AddMaterial returns the recipe with a material on top of the others, and the name of its section. If name is "", one
// is made up. pairs are keys, such as "mask", "rules" and "colour", each followed by its value.
func (r *Recipe) AddMaterial(name string, pairs ...string) (_ *Recipe, section string, err error) {
	return withName(r.inner().AddOfRole(recipe.Material, name, pairs...))
}

// AddScatterRule is [Recipe.AddMaterial] for a scatter rule.
func (r *Recipe) AddScatterRule(name string, pairs ...string) (_ *Recipe, section string, err error) {
	return withName(r.inner().AddOfRole(recipe.Scatter, name, pairs...))
}

// PaletteSection describes the keys that begin with "palette.": the colours of water and air.
func (r *Recipe) PaletteSection() Section { return describe(r.inner().Palette()) }

// Palettes names the built-in stacks of materials.
func Palettes() []string { return slices.Clone(assets.Palettes) }

// Palette returns the default recipe with the materials of one of [Palettes].
func Palette(name string) (*Recipe, error) {
	if folded := recipe.Fold(name); slices.Contains(assets.Palettes, folded) {
		return builtInPalette(folded), nil
	}
	_, err := assets.Palette(name)
	return nil, err
}

// builtInPalettes are read on first use, as most commands draw nothing.
var builtInPalettes sync.Map

// PresetPalette returns the default recipe with the materials that the recipe has unless it shows its own: those of
// "preset.palette", with snow and ice if a stage lays either.
func (r *Recipe) PresetPalette() *Recipe {
	laysCover := slices.ContainsFunc(r.inner().Stages(), func(s recipe.Section) bool {
		return s.Process != nil && slices.ContainsFunc(s.Process.Fields, func(f *field.Field) bool { return f.IsCover })
	})
	return readPalette(r.Get("preset.palette"), laysCover)
}

// builtInPalette returns the first of [Palettes] for a name that is none of them.
func builtInPalette(name string) *Recipe { return readPalette(name, false) }

func readPalette(name string, withSnow bool) *Recipe {
	if !slices.Contains(assets.Palettes, name) {
		name = assets.Palettes[0]
	}
	key := [2]any{name, withSnow}
	known, found := builtInPalettes.Load(key)
	if !found {
		text, _ := assets.Palette(name)
		if withSnow {
			text = assets.PaletteWithSnow(name)
		}
		r, err := ParsePalette(text)
		if err != nil {
			panic(err) // a test reads them all
		}
		known, _ = builtInPalettes.LoadOrStore(key, r)
	}
	return known.(*Recipe)
}

// ParsePalette returns the default recipe with the palette that a file has, alone or as a part of a recipe.
func ParsePalette(text []byte) (*Recipe, error) {
	return publicRecipe(recipe.ParsePalette(text, DefaultRecipe().inner()))
}

// WithPaletteOf returns the recipe with the materials, the scatter rules and the colours of water of another in place
// of its own, and with the masks that those use. It keeps its scatter rules if the other has none. Its own masks and
// objects stay, and one of the other's that differs from its namesake gets a number, unless it has no rules.
// An empty mask stands for an object that the recipe lacks.
func (r *Recipe) WithPaletteOf(other *Recipe) (*Recipe, error) {
	return publicRecipe(r.inner().WithPaletteOf(other.inner()))
}

// PaletteTOML returns what [ParsePalette] reads. An empty mask stands for each object that it uses.
func (r *Recipe) PaletteTOML() []byte { return r.inner().PaletteTOML() }
