package sim

import (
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
