package document

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim"
)

const maxRecipeBytes = 1 << 20

// IsRecipe reports whether a file is a recipe by its name.
func IsRecipe(path string) bool { return strings.EqualFold(filepath.Ext(path), ".toml") }

// ReadRecipe reads a recipe, and makes the name of its source one that holds from any folder.
func ReadRecipe(path string) (*sim.Recipe, error) {
	recipe, err := readRecipe(path)
	if err != nil {
		return nil, heightmap.ExplainRead(path, err)
	}
	return recipe, nil
}

func readRecipe(path string) (*sim.Recipe, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxRecipeBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxRecipeBytes {
		return nil, fmt.Errorf("at over %d bytes this is no recipe; choose a .toml file", maxRecipeBytes)
	}
	recipe, err := sim.ParseRecipe(text)
	if err != nil {
		return nil, err
	}
	source := filepath.FromSlash(recipe.Get("source.file"))
	if source == "" || filepath.IsAbs(source) {
		return recipe, nil
	}
	return recipe.With("source.file", filepath.Join(realFolder(path), source))
}

// WriteRecipe saves a recipe. Its source is named from the recipe's folder, so that the two can move together.
func WriteRecipe(path string, recipe *sim.Recipe) (err error) {
	if source := recipe.Get("source.file"); source != "" {
		source = filepath.Join(realFolder(source), filepath.Base(source))
		if relative, err := filepath.Rel(realFolder(path), source); err == nil {
			source = filepath.ToSlash(relative)
		}
		if recipe, err = recipe.With("source.file", source); err != nil {
			return err
		}
	}
	return atomicfile.WriteBytes(path, recipe.TOML())
}

// realFolder is the folder that holds path, absolute and without links, so that ".." from it leads where the system would go.
func realFolder(path string) string {
	folder := filepath.Dir(path)
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return folder
}

// ReadSource loads the heightmap that a recipe names, or returns nil if it starts from noise.
// The remarks say what had to be inferred.
func ReadSource(recipe *sim.Recipe) (source *sim.Heightmap, remarks []string, err error) {
	path := recipe.Get("source.file")
	if path == "" {
		return nil, nil, nil
	}
	m, remarks, err := heightmap.Read(path, recipe.Get("source.raw_size"))
	if err != nil {
		return nil, nil, err
	}
	if err := m.Check(); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return (*sim.Heightmap)(&m), remarks, nil
}

// FreeName returns path, with a number after it if something has that name.
func FreeName(path string) string {
	for name, n := path, 2; ; name, n = fmt.Sprint(path, "-", n), n+1 {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}

// With returns the recipe with each key, in a list of keys and values, set to the value after it.
func With(recipe *sim.Recipe, pairs ...string) (_ *sim.Recipe, err error) {
	for i := 0; i < len(pairs) && err == nil; i += 2 {
		recipe, err = recipe.With(pairs[i], pairs[i+1])
	}
	return recipe, err
}
