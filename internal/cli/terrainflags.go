package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/recipes"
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
	// scaleFlags give an input the metres that its file may lack.
	scaleFlags = []terrainFlag{
		{name: "cell", help: "each cell of the input is `M` metres wide"},
		{name: "extent", help: "the whole map is `M` metres wide"},
		{"height-range", "the input's black and white stand for `MIN:MAX` metres", func(text string) ([]string, error) {
			span, err := export.ParseRange(text)
			if err != nil {
				return nil, err
			}
			return []string{recipes.LowKey, fmt.Sprint(span.Low), recipes.HighKey, fmt.Sprint(span.High)}, nil
		}},
	}

	readingFlags = importFlags(importing.Settings)

	gridFlags = []terrainFlag{
		{"size", "resample to `N` cells along the longer side, or to WxH", func(text string) ([]string, error) {
			width, height, err := grid.ParseSize(text)
			if err != nil || height == 0 {
				return []string{recipes.SizeKey, fmt.Sprint(width)}, err
			}
			aspect := float64(width) / float64(height)
			size := max(width, height)
			return []string{recipes.SizeKey, fmt.Sprint(size), recipes.AspectKey, fmt.Sprint(aspect)}, nil
		}},
		{name: "fit", help: "`HOW` to reach another aspect: crop or pad"},
		{name: "edges", help: "the `KIND` of border: open, fixed, closed or wrap (default open)"},
	}

	seaFlag = terrainFlag{"sea", "ground at or below `M` metres is sea; " +
		"none takes away a preset's sea, or one found in the input", func(text string) ([]string, error) {
		return []string{recipes.SeaKey, text, recipes.FloodKey, "none"}, nil
	}}

	groundFlags = slices.Concat(scaleFlags, gridFlags, []terrainFlag{seaFlag})

	seedFlag = terrainFlag{
		name: "seed",
		help: "the number `N` picks the noise and the rain (default " + recipes.Bare().Get(recipes.SeedKey) + ")",
	}
)

func importFlags(settings []importing.Setting) (flags []terrainFlag) {
	for _, setting := range settings {
		flags = append(flags, terrainFlag{setting.Flag(), setting.Usage(),
			func(text string) ([]string, error) { return []string{recipes.ImportKey(setting), text}, nil }})
	}
	return flags
}

func maskFlags() (flags []terrainFlag) {
	effects := map[string]string{
		"lock": "keeps its height", "rain": "gets the rain",
		"hardness": "is hard rock", "uplift": "rises under a stage's uplift",
	}
	for _, name := range sim.MaskNames() {
		flags = append(flags, terrainFlag{name, "ground that is white in `FILE` " + effects[name],
			func(text string) ([]string, error) { return []string{recipes.MaskKey(name), text}, nil }})
	}
	return flags
}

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
		return nil, job.Usagef("--cell and --extent say the same thing; remove one")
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
			recipe, err = recipes.With(recipe, pairs...)
		}
		if err != nil {
			cause := err.Error()
			if len(pairs) > 0 {
				cause = strings.TrimPrefix(cause, pairs[0]+": ")
			}
			return nil, job.Usagef("--%s: %s", flag.name, cause)
		}
	}
	return recipe, nil
}

// change makes those that decide where the features of a layout lie.
func (flags terrainFlags) change(c *cobra.Command) job.Change {
	return func(recipe *sim.Recipe) (*sim.Recipe, error) {
		recipe, err := flags.apply(c, recipe)
		if err != nil {
			return nil, err
		}
		return withSets(recipe, groundSets(c))
	}
}

// specOf is the job of a command whose only changes to the recipe are these flags, and any of --set.
func (flags terrainFlags) specOf(c *cobra.Command, path string, output *job.Output) *job.Spec {
	spec := &job.Spec{
		Path: path, Layouts: layoutsOf(c), Output: output, Flags: givenFlags(c), Watcher: newBar(c),
		PresetHint: " to gully erode", Change: flags.change(c), Gate: job.OpenGate(c.Context()),
	}
	if sets := laterSets(c); len(sets) > 0 {
		spec.Adjust = func(recipe *sim.Recipe) (*sim.Recipe, error) { return withSets(recipe, sets) }
	}
	return spec
}
