package sim

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gully/gully/internal/assets"
)

// Presets names the built-in recipes, the default first.
func Presets() []string { return slices.Clone(assets.Presets) }

// Preset returns a built-in recipe. Presets may change between releases: save one's TOML to keep a result.
func Preset(name string) (*Recipe, error) {
	text, err := assets.Preset(name)
	if err != nil {
		return nil, err
	}
	return ParseRecipe(text)
}

// DefaultRecipe is the first of the [Presets].
func DefaultRecipe() *Recipe { return defaultRecipe() }

var defaultRecipe = sync.OnceValue(func() *Recipe {
	r, err := Preset(assets.Presets[0])
	if err != nil {
		panic(err)
	}
	return r
})

// preset is what a recipe says about itself.
type preset struct{ name, help, palette string }

func (p preset) appendTOML(out []byte) []byte {
	if p == (preset{}) {
		return out
	}
	return fmt.Appendf(out, "\n[preset]\nname = %s\nhelp = %s\npalette = %s\n", quote(p.name), quote(p.help), quote(p.palette))
}
