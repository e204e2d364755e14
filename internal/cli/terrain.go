package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

// The headings that several commands have in their help.
const (
	groundTopic  = "Size and scale"
	readingTopic = "Reading the input"
)

// terrainFlag is a flag that sets values of the recipe.
type terrainFlag struct {
	name, help string
	pairs      func(text string) ([]string, error) // keys and values; nil if the flag is terrain.NAME
}

var (
	// scaleFlags say what an input cannot say itself.
	scaleFlags = []terrainFlag{
		{name: "cell", help: "each cell of the input is `M` metres wide"},
		{name: "extent", help: "the whole map is `M` metres wide"},
		{"height-range", "the input's black and white stand for `MIN:MAX` metres", func(text string) ([]string, error) {
			span, err := export.ParseRange(text)
			if err != nil {
				return nil, err
			}
			return []string{"terrain.height_min", fmt.Sprint(span.Low), "terrain.height_max", fmt.Sprint(span.High)}, nil
		}},
	}

	readingFlags = importFlags(heightmap.Settings)

	gridFlags = []terrainFlag{
		{"size", "resample to `N` cells along the longer side, or to WxH", func(text string) ([]string, error) {
			width, height, err := heightmap.ParseSize(text)
			if err != nil || height == 0 {
				return []string{"terrain.size", fmt.Sprint(width)}, err
			}
			return []string{"terrain.size", fmt.Sprint(max(width, height)), "terrain.aspect", fmt.Sprint(float64(width) / float64(height))}, nil
		}},
		{name: "fit", help: "`HOW` to reach another aspect: crop or pad"},
		{name: "edges", help: "the `KIND` of border: open, fixed, closed or wrap (default open)"},
	}

	seaFlag = terrainFlag{"sea", "ground below `M` metres is sea; none takes a preset's sea away", func(text string) ([]string, error) {
		return []string{"terrain.sea", text, "terrain.flood", "none"}, nil
	}}

	seedFlag = terrainFlag{name: "seed", help: "the number `N` picks the noise and the rain (default " + sim.DefaultRecipe().Get("terrain.seed") + ")"}
)

func importFlags(settings []heightmap.Setting) (flags []terrainFlag) {
	for _, setting := range settings {
		flags = append(flags, terrainFlag{setting.Flag(), setting.Usage(),
			func(text string) ([]string, error) { return []string{document.ImportKey(setting), text}, nil }})
	}
	return flags
}

// checkNoImportFlag refuses the flags that are for reading a heightmap's file, as a project holds its own heights.
func checkNoImportFlag(c *cobra.Command) error {
	for _, setting := range heightmap.Settings {
		if c.Flags().Changed(setting.Flag()) {
			return usagef("--%s is for reading a heightmap, and a project holds its own heights; remove it", setting.Flag())
		}
	}
	return nil
}

// maskFlags name the images of the masks.
func maskFlags() (flags []terrainFlag) {
	effects := map[string]string{"lock": "keeps its height", "rain": "gets the rain", "hardness": "is hard rock", "uplift": "rises under a stage's uplift"}
	for _, name := range sim.MaskNames() {
		flags = append(flags, terrainFlag{name, "ground that is white in `FILE` " + effects[name],
			func(text string) ([]string, error) { return []string{document.MaskKey(name), text}, nil }})
	}
	return flags
}

// terrainFlags are those that one command has.
type terrainFlags []terrainFlag

// add gives the command more, under a heading.
func (flags *terrainFlags) add(c *cobra.Command, heading string, more ...terrainFlag) {
	for _, flag := range more {
		c.Flags().String(flag.name, "", flag.help)
	}
	topic(c, heading)
	*flags = append(*flags, more...)
}

// apply returns the recipe with the flags that were given.
func (flags terrainFlags) apply(c *cobra.Command, recipe *sim.Recipe) (_ *sim.Recipe, err error) {
	if c.Flags().Changed("cell") && c.Flags().Changed("extent") {
		return nil, usagef("--cell and --extent say the same thing; remove one")
	}
	for _, flag := range flags {
		given := c.Flags().Lookup(flag.name)
		if !given.Changed {
			continue
		}
		pairs := []string{"terrain." + flag.name, given.Value.String()}
		if flag.pairs != nil {
			pairs, err = flag.pairs(given.Value.String())
		}
		if err == nil {
			recipe, err = document.With(recipe, pairs...)
		}
		if err != nil {
			cause := err.Error()
			if len(pairs) > 0 {
				cause = strings.TrimPrefix(cause, pairs[0]+": ")
			}
			return nil, usagef("--%s: %s", flag.name, cause)
		}
	}
	return recipe, nil
}

// bareRecipe has every value at its own default, and so nothing of a preset's landscape. Its one group is there to be replaced.
func bareRecipe() *sim.Recipe {
	recipe, err := sim.ParseRecipe([]byte(`stage = [{stage = [{process = "rainfall"}]}]`))
	if err != nil {
		panic(err)
	}
	return recipe
}

// recipeFor returns the recipe that runs on input, which is a heightmap, a recipe or "". base is a recipe's name, or "" for the usual one.
func (flags terrainFlags) recipeFor(c *cobra.Command, input, base string, usual *sim.Recipe) (recipe *sim.Recipe, err error) {
	if document.IsRecipe(input) {
		if base != "" {
			return nil, usagef("%s and %s are both recipes; name only one", input, base)
		}
		input, base = "", input
	}
	if recipe = usual; base != "" {
		if recipe, err = document.ReadRecipe(base); err != nil {
			return nil, err
		}
	}
	if input != "" {
		if recipe, err = recipe.With("source.file", input); err != nil {
			return nil, err
		}
	}
	return flags.apply(c, recipe)
}

// readSource loads the heightmap that a recipe names, unless one of the outputs would replace it or a mask.
func readSource(recipe *sim.Recipe, outputs ...string) (source *sim.Heightmap, remarks []string, err error) {
	for _, output := range outputs {
		for _, key := range document.FileKeys() {
			if err := checkDistinct(recipe.Get(key), output); err != nil {
				return nil, nil, err
			}
		}
	}
	return document.ReadSource(recipe)
}

// checkDistinct keeps an output from replacing the file that it is made from.
func checkDistinct(input, output string) error {
	in, inErr := os.Stat(input)
	out, outErr := os.Stat(output)
	if inErr == nil && outErr == nil && os.SameFile(in, out) {
		return usagef("%s is the input, and would be lost; choose another name", output)
	}
	return nil
}

// ground returns the terrain that input gives without erosion, to be written to output, and its project if it is one.
func (flags terrainFlags) ground(c *cobra.Command, input, output string, fit sizer) (export.Terrain, *project.Project, error) {
	if project.Is(input) {
		p, err := readStored(c, input, output)
		if err != nil {
			return export.Terrain{}, nil, err
		}
		ground, err := flags.stored(c, p, fit)
		return ground, p, err
	}
	recipe, err := flags.recipeFor(c, input, "", bareRecipe())
	if err != nil {
		return export.Terrain{}, nil, err
	}
	source, remarks, err := readSource(recipe, output)
	if err != nil {
		return export.Terrain{}, nil, err
	}
	if recipe, err = fit(recipe, source, nil); err != nil {
		return export.Terrain{}, nil, err
	}
	ground, notes, err := sim.Prepare(recipe, source)
	if err != nil {
		return export.Terrain{}, nil, err
	}
	note(c, append(remarks, notes...)...)
	return export.Terrain{Snapshot: ground, Recipe: recipe, Source: source}, nil, c.Context().Err()
}
