package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

type erode struct {
	*cobra.Command
	out       *output
	terrain   terrainFlags
	picture   *picture
	timelapse *timelapse
	options   *sim.Options

	preset, recipe string
	take           string
	finish         bool
	stages, sets   []string
	relief, report string
}

func erodeCommand() *cobra.Command {
	e := &erode{Command: &cobra.Command{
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
	}}
	c, flags := e.Command, e.Flags()
	flags.StringVar(&e.preset, "preset", "", "run the preset `NAME`: "+strings.Join(sim.Presets(), ", ")+" (default "+sim.Presets()[0]+")")
	flags.StringVar(&e.recipe, "recipe", "", "run the recipe in `FILE.toml`")
	flags.StringArrayVar(&e.stages, "stage", nil, "run exactly these stages, each as `'PROCESS key=value'`; repeatable")
	flags.StringArrayVar(&e.sets, "set", nil, "change one value, as `STAGE.key=value`; repeatable. The commands presets and params list the keys")
	e.terrain.add(c, "What to run", seedFlag)
	e.out = addOutputFlags(c)
	flags.StringVar(&e.report, "report", "", "write times and volumes to `FILE.json`")
	topic(c, "Output")
	e.terrain.add(c, groundTopic, slices.Concat(scaleFlags, gridFlags, []terrainFlag{seaFlag})...)
	e.terrain.add(c, "Masks", maskFlags()...)
	flags.StringVar(&e.take, "take", "", "replay the project's take or bookmark `NAME` (default: the current take)")
	flags.BoolVar(&e.finish, "finish", false, "run a project on to its end, and do not stop at its playhead")
	topic(c, "Projects")
	flags.StringVar(&e.relief, "relief", "", "also draw the result, to `FILE.png`")
	e.picture = addPictureFlags(c, "relief-size")
	e.timelapse = addTimelapseFlags(c)
	e.terrain.add(c, readingTopic, readingFlags...)
	e.options = addEngineFlags(c)
	e.RunE = func(_ *cobra.Command, args []string) error { return e.run(first(args)) }
	return e.Command
}

func (e *erode) run(input string) error {
	if err := cmp.Or(e.checkProjectFlags(input), e.checkOutputs()); err != nil {
		return err
	}
	simulate := func() (*result, error) { return e.simulate(input) }
	var r *result
	var err error
	if e.timelapse.wanted() { // its frames must be cleared away
		r, err = simulate()
	} else {
		r, err = promptly(e.Context(), simulate)
	}
	if err != nil {
		return err
	}
	return cmp.Or(e.write(r), e.timelapse.failure)
}

// simulate closes its engine, so that the export can have that memory.
func (e *erode) simulate(input string) (*result, error) {
	engine, replay, err := e.start(input)
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	if e.draws() {
		if err := e.picture.aim(e.Command, engine); err != nil {
			return nil, err
		}
	} else if e.out.IsPainted() {
		e.picture.adoptPalette(e.Command, engine.Recipe())
	}
	end := 1.0
	if replay != nil {
		end = replay.end()
		adoptLook(e.Command, e.picture, replay.project)
	}

	bar := newBar(e.Command, engine)
	defer bar.close()
	defer bar.noteFallback(engine) // the GPU can still fail when the result is read
	if e.timelapse.wanted() {
		if err := e.timelapse.record(engine, end, bar, e.picture.Shot, e.out.Span); err != nil {
			return nil, err
		}
	}
	if replay != nil {
		err = replay.complete(engine, bar)
	} else {
		err = bar.advance(engine, end)
	}
	if err != nil {
		return nil, err
	}
	return e.collect(engine, replay)
}

// start returns an engine at the beginning of the run, and its replay if input is a project.
func (e *erode) start(input string) (*sim.Engine, *replay, error) {
	outputs := append(slices.Clip(e.out.others), e.out.Path)
	if project.Is(input) {
		r, err := openReplay(e.Command, input, e.take, outputs...)
		if err != nil {
			return nil, nil, err
		}
		r.toEnd = r.toEnd || e.finish || e.Flags().Changed("size")
		err = r.revise(func(recipe *sim.Recipe) (*sim.Recipe, error) {
			if recipe, err = e.terrain.apply(e.Command, recipe); err != nil {
				return nil, err
			}
			return e.withChanges(recipe)
		}, outputs...)
		if err == nil {
			err = r.fit(e.out.fit)
		}
		if err != nil {
			return nil, nil, err
		}
		engine, err := r.start(*e.options)
		return engine, r, err
	}
	recipe, err := e.fullRecipe(input)
	if err != nil {
		return nil, nil, err
	}
	// Only the report can have a recipe's extension.
	if err := checkDistinct(cmp.Or(e.recipe, input), e.report); err != nil {
		return nil, nil, err
	}
	engine, err := startRun(e.Command, recipe, *e.options, e.out.fit, outputs...)
	return engine, nil, err
}

// startRun reads a recipe's files, which none of the outputs may replace, and returns an engine that has begun it.
func startRun(c *cobra.Command, recipe *sim.Recipe, options sim.Options, fit sizer, outputs ...string) (*sim.Engine, error) {
	source, remarks, err := readSource(recipe, outputs...)
	if err != nil {
		return nil, err
	}
	masks, maskRemarks, err := document.ReadMasks(recipe)
	if err != nil {
		return nil, err
	}
	if recipe, err = fit(recipe, source, masks); err != nil {
		return nil, err
	}
	if err := makeRoomToRun(recipe, source, masks); err != nil {
		return nil, err
	}
	engine, err := sim.NewEngine(options)
	if err != nil {
		return nil, err
	}
	if err := engine.Start(recipe, source, masks...); err != nil {
		engine.Close()
		return nil, err
	}
	note(c, slices.Concat(remarks, maskRemarks, engine.Notes())...)
	return engine, nil
}

// usualRecipe is what runs unless a file holds a recipe.
func (e *erode) usualRecipe(input string) (*sim.Recipe, error) {
	switch chosen := e.Flags().Changed("preset"); {
	case chosen && (e.recipe != "" || document.IsRecipe(input)):
		return nil, usagef("--preset and %s both say what to run; name only one", cmp.Or(e.recipe, input))
	case chosen:
		recipe, err := sim.Preset(e.preset)
		if err != nil {
			return nil, usagef("--preset: %w", err)
		}
		return recipe, nil
	case len(e.stages) > 0:
		return bareRecipe(), nil
	}
	return sim.DefaultRecipe(), nil
}

func (e *erode) fullRecipe(input string) (*sim.Recipe, error) {
	usual, err := e.usualRecipe(input)
	if err != nil {
		return nil, err
	}
	recipe, err := e.terrain.recipeFor(e.Command, input, e.recipe, usual)
	if err != nil {
		return nil, err
	}
	return e.withChanges(recipe)
}

// withChanges applies --stage and --set.
func (e *erode) withChanges(recipe *sim.Recipe) (_ *sim.Recipe, err error) {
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
	}
	if project.Is(e.out.Path) {
		return withFullPaths(recipe)
	}
	return recipe, nil
}
