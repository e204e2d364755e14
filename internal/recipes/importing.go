package recipes

import (
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/sim"
)

func ImportKey(setting importing.Setting) string { return "source." + setting.Key }

func importKeys() (keys []string) {
	for _, setting := range importing.Settings {
		keys = append(keys, ImportKey(setting))
	}
	return keys
}

func ImportOf(recipe *sim.Recipe) (options importing.Options) {
	for _, setting := range importing.Settings {
		_ = setting.Set(&options, recipe.Get(ImportKey(setting))) // a recipe has taken it already
	}
	options.HasWidth = recipe.Get(WidthKey) != "auto" || recipe.Get(CellKey) != "auto"
	options.HasHeights = recipe.Get(HighKey) != "auto"
	return options
}

// ImportPairs returns the keys and values that make a recipe read its source so.
func ImportPairs(options importing.Options) (pairs []string) {
	for _, setting := range importing.Settings {
		pairs = append(pairs, ImportKey(setting), setting.Get(options))
	}
	return pairs
}
