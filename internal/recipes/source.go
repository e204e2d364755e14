package recipes

import (
	"errors"
	"fmt"

	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/sim"
)

// ImportKey is the key of a setting in a recipe.
func ImportKey(setting importing.Setting) string { return "source." + setting.Key }

// ImportKeys are those that say how to read the source.
func ImportKeys() (keys []string) {
	for _, setting := range importing.Settings {
		keys = append(keys, ImportKey(setting))
	}
	return keys
}

// ImportOf returns how a recipe reads its source.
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

// Source is the heightmap that a recipe names.
type Source struct {
	Heightmap *sim.Heightmap // nil if the recipe starts from noise
	Remarks   []string       // what had to be inferred or mended

	options importing.Options // that it was read with in the end
	hasSea  bool
}

// OpenSource loads the heightmap that a recipe names.
func OpenSource(recipe *sim.Recipe) (Source, error) {
	path, options := recipe.Get(SourceKey), ImportOf(recipe)
	if path == "" {
		return Source{options: options}, nil
	}
	file, err := heightmap.Open(path, options.Decoding)
	if err != nil {
		return Source{}, err
	}
	source, err := SourceOf(file, path, options)
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", path, err)
	}
	return source, nil
}

// SourceOf is OpenSource for a file that has been opened with those options.
func SourceOf(file *heightmap.File, path string, options importing.Options) (Source, error) {
	file, options, err := file.Possible(path, options)
	if err != nil {
		return Source{}, err
	}
	ground, err := file.Ground(options)
	if err != nil {
		return Source{}, err
	}
	m := sim.Heightmap(ground.Map)
	m.FileWidth, m.FileHeight = file.Width, file.Height
	return Source{&m, ground.Remarks, options, ground.HasSea}, nil
}

// Settle writes into a recipe how the source was read, so that it is read so again whatever scale it is given later.
func (s Source) Settle(recipe *sim.Recipe) *sim.Recipe {
	recipe, _ = With(recipe, ImportPairs(s.options)...) // they came from a recipe, or are choices
	return recipe
}

// ReadSource is OpenSource for a caller that keeps its recipe as it is.
func ReadSource(recipe *sim.Recipe) (source *sim.Heightmap, remarks []string, err error) {
	s, err := OpenSource(recipe)
	return s.Heightmap, s.Remarks, err
}

// IsAmbiguous reports whether a file that failed to open may yet, with other settings.
func IsAmbiguous(err error) bool {
	return errors.Is(err, heightmap.ErrRawSize) || errors.Is(err, heightmap.ErrEncoding) ||
		errors.Is(err, heightmap.ErrCellUnits) || errors.Is(err, heightmap.ErrHeightUnits)
}
