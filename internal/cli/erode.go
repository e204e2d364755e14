package cli

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

type erode struct {
	command   *cobra.Command
	out       *job.Output
	terrain   terrainFlags
	picture   *picture
	timelapse *timelapse
	options   *sim.Options

	preset, recipe string
	stages         []string
	take           string
	finish         bool
	relief, report string
}

func erodeCommand() *cobra.Command {
	c := &cobra.Command{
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
Place a mountain and a road, which a GIS has drawn, and write the road as a mask
gully erode --extent 4000 --layout plan.geojson --set massif.height=900 --maps pass -o level.png
Film the run
gully erode -o filmed.png --gif run.gif --frame-count 12
Build a project from the editor at another size
gully erode island.gully --size 1009 -o island.png`,
		Args:              inputArgument(0),
		ValidArgsFunction: inputs("toml"),
	}
	e := &erode{command: c}
	flags := c.Flags()
	flags.StringVar(&e.preset, "preset", "", "run the preset `NAME`: "+strings.Join(sim.Presets(), ", ")+
		" (default "+sim.Presets()[0]+", or "+job.ModelPreset+" for a georeferenced input)")
	flags.StringVar(&e.recipe, "recipe", "", "run the recipe in `FILE.toml`")
	flags.StringArrayVar(&e.stages, "stage", nil,
		"run exactly these stages, each as `'PROCESS key=value'`; repeatable")
	addSetFlag(c)
	addLayoutFlag(c)
	e.terrain.add(c, "What to run", seedFlag)
	e.out = addOutputFlags(c)
	flags.StringVar(&e.report, "report", "", "write times and volumes to `FILE.json`")
	topic(c, "Output")
	e.terrain.add(c, groundTopic, groundFlags...)
	e.terrain.add(c, "Masks", maskFlags()...)
	flags.StringVar(&e.take, "take", "",
		"replay the project's take or bookmark `NAME` (default: the current take)")
	flags.BoolVar(&e.finish, "finish", false, "run a project on to its end, and do not stop at its playhead")
	topic(c, "Projects")
	flags.StringVar(&e.relief, "relief", "", "also draw the result, to `FILE.png`")
	e.picture = addPictureFlags(c, "relief-size")
	e.timelapse = addTimelapseFlags(c)
	e.terrain.add(c, readingTopic, readingFlags...)
	e.options = addEngineFlags(c)
	c.RunE = func(_ *cobra.Command, args []string) error { return e.run(first(args)) }
	return c
}

func (e *erode) run(path string) error {
	spec, err := e.spec(path)
	if err != nil {
		return err
	}
	ctx := e.command.Context()
	defer e.timelapse.close()
	var result *job.Result
	var saved *project.Project
	err = withJob(ctx, spec, func(j *job.Job) (err error) {
		result, err = e.simulate(j)
		if err == nil && e.out.IsProject() {
			saved = j.Project(result)
		}
		return err
	})
	if err != nil {
		return err
	}
	memory.CollectIfLarge() // of the engine
	// A film that is made only in part must not cost the run's result.
	filmErr := e.timelapse.write(e.out.Request.Span)
	if err := ctx.Err(); err != nil {
		return err
	}
	return cmp.Or(e.write(result, saved), filmErr)
}

// spec makes a job of the flags, and finds what would stop it before any work is done.
func (e *erode) spec(path string) (*job.Spec, error) {
	preset, err := e.chosenPreset()
	if err := cmp.Or(e.checkProjectFlags(path), err, e.checkOutputs()); err != nil {
		return nil, err
	}
	spec := &job.Spec{
		Path: path, RecipeFile: e.recipe, Preset: preset,
		Change: e.terrain.change(e.command), Layouts: layoutsOf(e.command), Adjust: e.withStagesAndSets,
		Take: e.take, ToEnd: e.finish || e.command.Flags().Changed("size"),
		Engine: *e.options, Output: e.out, Flags: givenFlags(e.command), Watcher: newBar(e.command),
		Gate: job.OpenGate(e.command.Context()),
	}
	e.picture.paint(e.command, spec)
	return spec, nil
}

// checkProjectFlags refuses those that do not go with the kind of input.
func (e *erode) checkProjectFlags(path string) error {
	if project.Is(path) {
		why := "and " + path + " both say what to run; " +
			"change a project's values with --set, and its stages in the editor"
		return refuse(e.command, why, "preset", "recipe", "stage")
	}
	why := "needs a project, and " + cmp.Or(path, "noise") + " is none; name a .gully file as the input"
	return refuse(e.command, why, "take", "finish")
}

// chosenPreset is what runs unless a file has stages. It is nil if the source is to choose.
func (e *erode) chosenPreset() (*sim.Recipe, error) {
	switch {
	case e.preset != "":
		recipe, err := sim.Preset(e.preset)
		if err != nil {
			return nil, job.Usagef("--preset: %w", err)
		}
		return recipe, nil
	case len(e.stages) > 0:
		return recipes.Bare(), nil
	}
	return nil, nil
}

func (e *erode) draws() bool { return e.relief != "" || e.timelapse.wanted() }

func (e *erode) checkOutputs() error {
	e.out.Others = []string{e.relief, e.report}
	e.out.Film = e.timelapse.film
	e.timelapse.film.Spare = e.out.IsInput
	if e.relief != "" {
		if err := export.CheckPictureName(e.relief); err != nil {
			return job.Usage(err)
		}
	}
	in3D := !e.picture.shot.TopDown || e.timelapse.film.Turntable
	outputErr := checkOutput(e.command, e.out) // first, as it completes the request
	pictureErr := e.picture.check()            // likewise for the shot
	isPainted := e.picture.hasUseIn(e.out)
	unusedErr := e.picture.checkUnused(e.command, e.draws(), in3D, isPainted)
	return cmp.Or(outputErr, unusedErr, pictureErr, e.timelapse.check(e.picture.shot))
}

func (e *erode) withStagesAndSets(recipe *sim.Recipe) (_ *sim.Recipe, err error) {
	if len(e.stages) > 0 {
		if recipe, err = recipe.WithStages(e.stages...); err != nil {
			return nil, job.Usagef("--stage: %w", err)
		}
	}
	return withSets(recipe, laterSets(e.command))
}

// simulate takes a job to its result, and films it on the way.
func (e *erode) simulate(j *job.Job) (_ *job.Result, err error) {
	recipe := j.Run.Engine.Recipe()
	noteUnusedSets(e.command, recipe)
	if e.draws() {
		err = e.picture.aim(e.command, j)
	} else if e.out.Request.IsPainted() {
		e.picture.adoptStyle(e.command, recipe, j.View)
	}
	if err == nil && e.timelapse.wanted() {
		err = e.timelapse.record(j, e.picture.shot)
	}
	if err != nil {
		return nil, err
	}
	layers := e.out.Layers()
	if e.relief != "" {
		layers = slices.Concat(layers, e.picture.shot.Layers())
	}
	result, err := j.Finish(e.command.Context(), layers...)
	if err != nil {
		return nil, err
	}
	showsWater := e.relief != "" && e.picture.shot.Show == "water" || slices.Contains(e.out.Request.Maps, "water")
	if showsWater && isDry(result.Terrain.Snapshot) {
		note(e.command, "the water map is empty, as there is no sea, lake or river, and no stage of water; "+
			"the rivers in pictures are those of the flow map")
	}
	return result, nil
}

func isDry(terrain *sim.Snapshot) bool {
	isWet := func(depth float32) bool { return depth > 0 }
	return math.IsInf(terrain.SeaLevel(), -1) && !slices.ContainsFunc(terrain.Layer("water"), isWet)
}

// write saves the project, or exports the result if that is nil, and then writes the picture and the report.
func (e *erode) write(result *job.Result, saved *project.Project) (err error) {
	if saved != nil {
		err = writeProject(e.command, e.out.Request.Path, saved)
	} else {
		err = writeExport(e.command, e.out, result.Terrain)
	}
	if err == nil && e.relief != "" {
		err = e.picture.write(e.command, e.relief, result.Terrain.Snapshot)
	}
	if err != nil || e.report == "" {
		return err
	}
	text, err := json.MarshalIndent(result.Report, "", "  ")
	if err != nil {
		return err
	}
	if err := atomicfile.WriteBytes(e.report, append(text, '\n')); err != nil {
		return err
	}
	note(e.command, "wrote "+e.report+": times and volumes")
	return nil
}
