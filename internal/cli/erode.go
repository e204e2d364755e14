package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

type erode struct {
	input
	out       *output
	terrain   terrainFlags
	picture   *picture
	timelapse *timelapse
	options   *sim.Options

	preset         string
	stages, sets   []string
	relief, report string
}

func erodeCommand() *cobra.Command {
	e := &erode{input: input{Command: &cobra.Command{
		Use:   "erode [INPUT] -o OUT",
		Short: "Erode a heightmap, run a recipe or replay a project; with no INPUT, fractal noise",
		Example: `Make a landscape from noise, and a picture of it
gully erode -o mountains.png --relief look.png
gully erode --preset canyon --seed 7 --size 1009 -o canyon.png
Make one for a game engine, with maps for its materials
gully erode --preset hills --for unreal --maps splat,normal -o hills.png
Erode a heightmap. A PNG does not know its own scale, so say it
gully erode dem.tif --preset detail -o detailed.tif
gully erode mountains.png --preset detail --cell 30 --height-range 1700:3600 -o detailed.r32
Change a preset's value, or choose the stages yourself
gully erode --preset canyon --set terrain.extent=20000 -o wide.png
gully erode dem.tif --stage 'rainfall drops=20000' --stage 'thermal angle=35' -o worn.tif
Film the run
gully erode -o filmed.png --gif run.gif --frame-count 12
Build a project from the editor at another size
gully erode island.gully --size 1009 -o island.png`,
		Args:              arguments(0, 1),
		ValidArgsFunction: inputs("toml"),
	}}}
	c, flags := e.Command, e.Flags()
	flags.StringVar(&e.preset, "preset", "", "run the preset `NAME`: "+strings.Join(sim.Presets(), ", ")+
		" (default "+sim.Presets()[0]+", or "+recipes.ModelPreset+" for a georeferenced input)")
	flags.StringVar(&e.recipe, "recipe", "", "run the recipe in `FILE.toml`")
	flags.StringArrayVar(&e.stages, "stage", nil, "run exactly these stages, each as `'PROCESS key=value'`; repeatable")
	flags.StringArrayVar(&e.sets, "set", nil, "change one value, as `STAGE.key=value`; repeatable. The commands presets and params list the keys")
	e.terrain.add(c, "What to run", seedFlag)
	e.out = addOutputFlags(c)
	flags.StringVar(&e.report, "report", "", "write times and volumes to `FILE.json`")
	topic(c, "Output")
	e.terrain.add(c, groundTopic, slices.Concat(scaleFlags, gridFlags, []terrainFlag{seaFlag})...)
	e.terrain.add(c, "Masks", maskFlags()...)
	flags.StringVar(&e.takeName, "take", "", "replay the project's take or bookmark `NAME` (default: the current take)")
	flags.BoolVar(&e.toEnd, "finish", false, "run a project on to its end, and do not stop at its playhead")
	topic(c, "Projects")
	flags.StringVar(&e.relief, "relief", "", "also draw the result, to `FILE.png`")
	e.picture = addPictureFlags(c, "relief-size")
	e.timelapse = addTimelapseFlags(c)
	e.terrain.add(c, readingTopic, readingFlags...)
	e.options = addEngineFlags(c)
	e.RunE = func(_ *cobra.Command, args []string) error { return e.run(first(args)) }
	return e.Command
}

func (e *erode) run(path string) error {
	e.path, e.to, e.change = path, e.out, e.withFlags
	usual, err := e.usualRecipe()
	if err := cmp.Or(e.checkProjectFlags(), err, e.checkOutputs()); err != nil {
		return err
	}
	if project.Is(e.out.Path) {
		e.change = forProject(e.change)
	}
	e.toEnd = e.toEnd || e.Flags().Changed("size")
	defer e.timelapse.close()
	r, err := promptly(e.Context(), func() (*result, error) { return e.simulate(usual) })
	if err != nil {
		return err
	}
	runtime.GC() // of the engine
	// A film that is made only in part must not cost the run's result.
	failure := e.timelapse.finish(e.out.Span)
	if err := e.Context().Err(); err != nil {
		return err
	}
	return cmp.Or(e.write(r), failure)
}

// checkProjectFlags refuses those that do not go with the kind of input.
func (e *erode) checkProjectFlags() error {
	if project.Is(e.path) {
		return refuse(e.Command, "and "+e.path+" both say what to run; change a project's values with --set, and its stages in the editor", "preset", "recipe", "stage")
	}
	return refuse(e.Command, "needs a project, and "+cmp.Or(e.path, "noise")+" is none; name a .gully file as the input", "take", "finish")
}

// usualRecipe is what runs unless a file holds a recipe. It is nil if the source is to choose.
func (e *erode) usualRecipe() (*sim.Recipe, error) {
	switch {
	case e.preset != "" && (e.recipe != "" || recipes.Is(e.path)):
		return nil, usagef("--preset and %s both say what to run; name only one", cmp.Or(e.recipe, e.path))
	case e.preset != "":
		recipe, err := sim.Preset(e.preset)
		if err != nil {
			return nil, usagef("--preset: %w", err)
		}
		return recipe, nil
	case len(e.stages) > 0:
		return bareRecipe(), nil
	}
	return nil, nil
}

// withFlags applies the terrain's flags, --stage and --set.
func (e *erode) withFlags(recipe *sim.Recipe) (*sim.Recipe, error) {
	recipe, err := e.terrain.apply(e.Command, recipe)
	if err != nil {
		return nil, err
	}
	if len(e.stages) > 0 {
		if recipe, err = recipe.WithStages(e.stages...); err != nil {
			return nil, usagef("--stage: %w", err)
		}
	}
	for _, set := range e.sets {
		key, value, ok := strings.Cut(set, "=")
		if !ok {
			return nil, usagef("--set: %q has no value; write it like scales.keep=0.8", set)
		}
		if recipe, err = recipe.With(key, value); err != nil {
			return nil, usagef("--set: %w", err)
		}
		// A flooding that is asked for holds against a sea in the input, even if it is the preset's own.
		if _, floods := recipes.Number(recipe, recipes.FloodKey); floods && strings.EqualFold(strings.TrimSpace(key), recipes.FloodKey) {
			recipe, _ = recipe.With(recipes.SeaKey, "none") // which is always allowed
		}
	}
	return recipe, nil
}

// noteIdleSets says which of the changed values the run does not use. The terrain's all work, though the editor hides some.
func (e *erode) noteIdleSets(recipe *sim.Recipe) {
	for _, set := range e.sets {
		key, _, _ := strings.Cut(strings.ToLower(set), "=")
		if !strings.HasPrefix(key, "terrain.") && !recipes.Applies(recipe, key) {
			note(e.Command, fmt.Sprintf("--set %s has no effect with this input and the recipe's other values", key))
		}
	}
}
