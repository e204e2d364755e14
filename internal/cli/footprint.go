package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// destination is where a command's terrain goes.
type destination interface {
	// spare names files that the terrain is made from. Some may be "".
	spare(paths ...string)
	// fit gives a recipe the size that is needed, and finds what would stop the writing.
	fit(recipe *sim.Recipe, source *sim.Heightmap, masks []sim.Mask) (*sim.Recipe, error)
}

// footprint is the files of a command, and keeps its outputs from replacing each other or what they are made from.
// On its own it is a destination that takes any size.
type footprint struct {
	inputs, outputs []string    // some may be ""
	film            export.Film // which probes for its own files
	newFolder       string      // that is made for some outputs, if it is missing
}

func (f *footprint) spare(paths ...string) { f.inputs = append(f.inputs, paths...) }

func (f *footprint) fit(recipe *sim.Recipe, _ *sim.Heightmap, _ []sim.Mask) (*sim.Recipe, error) {
	return recipe, f.checkWith()
}

func filesOf(recipe *sim.Recipe) (paths []string) {
	for _, key := range recipes.FileKeys() {
		paths = append(paths, recipe.Get(key))
	}
	return paths
}

func (f *footprint) originals() (inputs recipes.Originals) {
	for _, path := range f.inputs {
		inputs.Add(path, "an input")
	}
	return inputs
}

// isInUse reports whether a file is an input, and so must stay even where it looks like the leftover of an earlier run.
func (f *footprint) isInUse(path string) bool {
	inputs := f.originals()
	_, found := inputs.RoleOf(path)
	return found
}

// checkWith takes the outputs whose names depend on the terrain's size.
func (f *footprint) checkWith(more ...string) error {
	outputs := slices.DeleteFunc(slices.Concat(more, f.outputs), func(path string) bool { return path == "" })
	inputs := f.originals()
	taken := map[string]bool{}
	for _, path := range slices.Concat(outputs, f.film.Files()) {
		if role, found := inputs.RoleOf(path); found {
			return usagef("%s is %s, and would be lost; choose another name", path, role)
		}
		place := placeOf(path)
		if taken[place] {
			return usagef("%s is named for two outputs; give each its own file", path)
		}
		taken[place] = true
	}
	for folder := f.film.Folder; folder != "" && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if taken[placeOf(folder)] {
			return usagef("%s is named for two outputs, a file and the frames' folder; give each its own name", folder)
		}
	}
	_, missing := os.Lstat(f.newFolder)
	for _, path := range outputs {
		if missing != nil && filepath.Dir(path) == filepath.Clean(f.newFolder) && f.newFolder != "" {
			continue
		}
		if err := atomicfile.Probe(path); err != nil {
			return err
		}
	}
	return nil
}

// placeOf is the same for all names of a file that need not exist yet. It ignores case, as many disks do.
func placeOf(path string) string {
	const mostLinks = 40 // as the system follows
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = folder + target // Join would take ".." out before the links are followed
		}
		path = target
	}
	folder, name := filepath.Split(path)
	if !filepath.IsAbs(path) {
		here, _ := os.Getwd() // without one, the probe fails
		folder = here + string(filepath.Separator) + folder
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return strings.ToLower(filepath.Join(folder, name))
}
