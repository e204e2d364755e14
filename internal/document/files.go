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

// ReadRecipe reads a recipe, and makes the names of its source and masks ones that hold from any folder.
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
	return renameFiles(recipe, func(name string) string {
		if filepath.IsAbs(filepath.FromSlash(name)) {
			return name
		}
		return filepath.Join(realFolder(path), filepath.FromSlash(name))
	})
}

// MaskKey is the key of a mask's file.
func MaskKey(name string) string { return MaskSection(name) + ".file" }

// FileKeys lists the keys of a recipe that name files.
func FileKeys() []string {
	keys := []string{sourceKey}
	for _, name := range sim.MaskNames() {
		keys = append(keys, MaskKey(name))
	}
	return keys
}

func renameFiles(recipe *sim.Recipe, rename func(name string) string) (*sim.Recipe, error) {
	var pairs []string
	for _, key := range FileKeys() {
		if name := recipe.Get(key); name != "" {
			pairs = append(pairs, key, rename(name))
		}
	}
	return With(recipe, pairs...)
}

// WriteRecipe saves a recipe. Its files are named from the recipe's folder, so that they can move together.
func WriteRecipe(path string, recipe *sim.Recipe) error {
	recipe, err := renameFiles(recipe, func(name string) string {
		name = filepath.Join(realFolder(name), filepath.Base(name))
		if relative, err := filepath.Rel(realFolder(path), name); err == nil {
			return filepath.ToSlash(relative)
		}
		return name
	})
	if err != nil {
		return err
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

// With returns the recipe with each key, in a list of keys and values, set to the value after it.
func With(recipe *sim.Recipe, pairs ...string) (_ *sim.Recipe, err error) {
	if len(pairs)%2 != 0 {
		return nil, fmt.Errorf("%s has no value", pairs[len(pairs)-1])
	}
	for i := 0; i < len(pairs) && err == nil; i += 2 {
		recipe, err = recipe.With(pairs[i], pairs[i+1])
	}
	return recipe, err
}
