package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/sim"
)

func renderCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "render INPUT -o PIC.png",
		Short: "Draw a heightmap, or the terrain of a recipe or a project, as the viewport does",
		Example: `Draw a heightmap from above, or in 3D, which needs OpenGL
gully render dem.tif --palette hills -o map.png
gully render dem.tif --view 3d --bearing 45 -o view.png
Erode it first, and draw where the water ran
gully render dem.tif --erode --show flow -o flow.png`,
		Args:              arguments(1, 1),
		ValidArgsFunction: inputs("toml"),
	}
	flags := c.Flags()
	path := flags.StringP("output", "o", "", "the `FILE.png` to write")
	completeOutput(c, "png")
	run := flags.Bool("erode", false, "run the recipe or project to its end first, or the default recipe on a heightmap, and draw the result with its layers")
	picture := addPictureFlags(c, "size")
	var terrain terrainFlags
	terrain.add(c, groundTopic, append(slices.Clip(scaleFlags), seaFlag)...)
	terrain.add(c, readingTopic, readingFlags...)
	options := addEngineFlags(c)

	c.RunE = func(_ *cobra.Command, args []string) (err error) {
		if *path == "" {
			return usagef("there is no output file; name one, such as -o look.png")
		}
		if err := cmp.Or(usage(export.CheckPictureName(*path)), picture.check(), atomicfile.Probe(*path)); err != nil {
			return err
		}
		var snapshot *sim.Snapshot
		switch {
		case *run && project.Is(args[0]):
			snapshot, err = replayFor(c, picture, terrain, *options, args[0], *path)
		case *run:
			snapshot, err = erodeFor(c, picture, terrain, *options, args[0], *path)
		default:
			snapshot, err = groundFor(c, picture, terrain, args[0], *path)
		}
		if err != nil {
			return err
		}
		return picture.write(c, *path, snapshot)
	}
	return c
}

// groundFor returns the terrain of input as it is.
func groundFor(c *cobra.Command, p *picture, terrain terrainFlags, input, output string) (*sim.Snapshot, error) {
	needsRun := slices.Contains([]string{"wear", "deposit", "change"}, p.Show)
	if needsRun && !project.Is(input) {
		return nil, usagef("--show %s needs a run, as a heightmap has no past; add --erode, or use gully erode --relief", p.Show)
	}
	ground, from, err := terrain.ground(c, input, output, anySize)
	if err != nil || from == nil {
		return ground.Snapshot, err
	}
	if needsRun && ground.Layer(p.Show) == nil {
		return nil, usagef("--show %s needs a run, as the stored terrain has no such layer; add --erode", p.Show)
	}
	adoptLook(c, p, from)
	return ground.Snapshot, nil
}

// replayFor builds a project's current take, and returns the result with the layers that a picture needs.
func replayFor(c *cobra.Command, p *picture, terrain terrainFlags, options sim.Options, input, output string) (*sim.Snapshot, error) {
	r, err := openReplay(c, input, "", output)
	if err != nil {
		return nil, err
	}
	r.toEnd = true
	if err := r.revise(func(recipe *sim.Recipe) (*sim.Recipe, error) { return terrain.apply(c, recipe) }); err != nil {
		return nil, err
	}
	engine, err := r.start(options)
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	if err := p.aim(c, engine); err != nil {
		return nil, err
	}
	adoptLook(c, p, r.project)
	bar := newBar(c, engine)
	defer bar.close()
	if err := r.complete(engine, bar); err != nil {
		return nil, err
	}
	return engine.Snapshot(p.Layers()...)
}

// erodeFor runs input to its end, and returns the result with the layers that a picture needs.
func erodeFor(c *cobra.Command, p *picture, terrain terrainFlags, options sim.Options, input, output string) (*sim.Snapshot, error) {
	recipe, err := terrain.recipeFor(c, input, "", sim.DefaultRecipe())
	if err != nil {
		return nil, err
	}
	engine, err := startRun(c, recipe, options, anySize, output)
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	if err := p.aim(c, engine); err != nil {
		return nil, err
	}
	bar := newBar(c, engine)
	defer bar.close()
	if err := bar.advance(engine, 1); err != nil {
		return nil, err
	}
	return engine.Snapshot(p.Layers()...)
}
