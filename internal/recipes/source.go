package recipes

import (
	"errors"
	"fmt"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim"
)

// ImportKey is the key of a setting in a recipe.
func ImportKey(setting heightmap.Setting) string { return "source." + setting.Key }

// ImportKeys are those that say how to read the source.
func ImportKeys() (keys []string) {
	for _, setting := range heightmap.Settings {
		keys = append(keys, ImportKey(setting))
	}
	return keys
}

// ImportOf returns how a recipe reads its source.
func ImportOf(recipe *sim.Recipe) (options heightmap.Import) {
	for _, setting := range heightmap.Settings {
		_ = setting.Set(&options, recipe.Get(ImportKey(setting))) // a recipe has taken it already
	}
	return options
}

// ImportPairs returns the keys and values that make a recipe read its source so.
func ImportPairs(options heightmap.Import) (pairs []string) {
	for _, setting := range heightmap.Settings {
		pairs = append(pairs, ImportKey(setting), setting.Get(options))
	}
	return pairs
}

// ReadSource loads the heightmap that a recipe names, or returns nil if it starts from noise.
// The remarks say what had to be inferred or mended.
func ReadSource(recipe *sim.Recipe) (source *sim.Heightmap, remarks []string, err error) {
	path, options := recipe.Get(SourceKey), ImportOf(recipe)
	if path == "" {
		return nil, nil, nil
	}
	file, err := heightmap.Open(path, options.Decoding)
	if err != nil {
		return nil, nil, err
	}
	m, remarks, err := file.Terrain(options)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	m.FileWidth, m.FileHeight = file.Width, file.Height
	return (*sim.Heightmap)(&m), remarks, nil
}

// IsAmbiguous reports whether a file that failed to open may yet, with other settings.
func IsAmbiguous(err error) bool {
	return errors.Is(err, heightmap.ErrRawSize) || errors.Is(err, heightmap.ErrEncoding) || errors.Is(err, heightmap.ErrCellUnits)
}
