package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// input is what a command starts from.
type input struct {
	*cobra.Command
	path   string // of a heightmap, a recipe or a project; "" for noise
	change revision
	to     destination

	recipe   string // a file that says what to run on a heightmap
	takeName string // of a project; "" for the current one
	toEnd    bool   // whether a project runs on past its playhead

	remarks []string // for the user, once it is clear that the command can go ahead
}

// revision applies a command's flags to a recipe.
type revision func(*sim.Recipe) (*sim.Recipe, error)

// kept stands in for the name of a file that a recipe or a project has, to tell it from the same name on the command line.
const kept = "\x00"

// keeping names all of a recipe's files kept.
func keeping(recipe *sim.Recipe) *sim.Recipe {
	for _, key := range recipes.FileKeys() {
		recipe, _ = recipe.With(key, kept) // any name is allowed
	}
	return recipe
}

// withKept puts the names of a recipe's files in place of kept.
func withKept(recipe, names *sim.Recipe) *sim.Recipe {
	for _, key := range recipes.FileKeys() {
		if recipe.Get(key) == kept {
			recipe, _ = recipe.With(key, names.Get(key)) // a recipe has taken it already
		}
	}
	return recipe
}

// fullRecipe returns what runs on an input that is no project. usual does, unless a file holds a recipe.
func (in *input) fullRecipe(usual *sim.Recipe, change revision) (recipe *sim.Recipe, err error) {
	own, file, source := usual, in.recipe, in.path
	if recipes.Is(in.path) {
		if file != "" {
			return nil, usagef("%s and %s are both recipes; name only one", in.path, file)
		}
		file, source = in.path, ""
	}
	if file != "" {
		if own, err = recipes.Read(file); err != nil {
			return nil, err
		}
	}
	start := keeping(own)
	if source != "" {
		if start, err = start.With(recipes.SourceKey, source); err != nil {
			return nil, err
		}
	}
	changed, err := change(start)
	if err != nil {
		return nil, err
	}
	for _, key := range recipes.FileKeys() {
		if name := own.Get(key); name != "" && changed.Get(key) == kept {
			if !recipes.NamesHeightmap(name) {
				return nil, fmt.Errorf("%s: its %s is %s, which is not named like a heightmap; if that is meant, add --set %[2]s=FILE", file, key, name)
			}
			in.remarks = append(in.remarks, fmt.Sprintf("%s has %s as its %s", file, name, key))
		}
	}
	recipe = withKept(changed, own)
	in.to.spare(append(filesOf(own), file, source)...)
	in.to.spare(filesOf(recipe)...)
	return recipe, in.checkReading(own, recipe, "this run starts from noise")
}

// checkReading refuses a change to how a heightmap is read, if named, the recipe with the changes, has no file to read.
func (in *input) checkReading(own, named *sim.Recipe, why string) error {
	readsAny := slices.ContainsFunc(filesOf(named), func(name string) bool { return name != "" })
	for _, setting := range importing.Settings {
		key := recipes.ImportKey(setting)
		isRead := named.Get(recipes.SourceKey) != "" || readsAny && setting.Key == "raw_size"
		if !isRead && (in.Flags().Changed(setting.Flag()) || named.Get(key) != own.Get(key)) {
			return usagef("--%s is for reading a heightmap, and %s; remove it", setting.Flag(), why)
		}
	}
	return nil
}

func (in *input) readSource(recipe *sim.Recipe) (*sim.Heightmap, error) {
	source, remarks, err := recipes.ReadSource(recipe)
	in.remarks = append(in.remarks, remarks...)
	return source, err
}

// ground is a terrain without erosion, or as a project has stored it.
type ground struct {
	export.Terrain
	view *render.View // of a project that has one
}

func (in *input) ground() (ground, error) {
	if project.Is(in.path) {
		return in.stored()
	}
	recipe, source, err := in.open(bareRecipe(), withoutMasks(in.change))
	if err != nil {
		return ground{}, err
	}
	if !recipes.Is(in.path) {
		recipe = recipes.WithModelPalette(recipe, source)
	}
	if recipe, err = in.to.fit(recipe, source, nil); err != nil {
		return ground{}, err
	}
	terrain, err := in.prepare(recipe, source)
	return ground{Terrain: terrain}, err
}

// withoutMasks also takes the masks' images away, as they act only on erosion.
func withoutMasks(change revision) revision {
	return func(recipe *sim.Recipe) (*sim.Recipe, error) {
		for _, name := range sim.MaskNames() {
			recipe, _ = recipe.With(recipes.MaskKey(name), "") // which is always allowed
		}
		return change(recipe)
	}
}

func (in *input) prepare(recipe *sim.Recipe, source *sim.Heightmap) (export.Terrain, error) {
	snapshot, notes, err := sim.Prepare(recipe, source)
	if err == nil {
		note(in.Command, append(in.remarks, notes...)...)
	}
	return export.Terrain{Snapshot: snapshot, Recipe: recipe, Source: source}, err
}
