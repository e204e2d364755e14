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
	erodes := flags.Bool("erode", false, "run the recipe or project to its end first, or on a heightmap the preset that erode would, and draw the result with its layers")
	picture := addPictureFlags(c, "size")
	var terrain terrainFlags
	terrain.add(c, groundTopic, append(slices.Clip(scaleFlags), seaFlag)...)
	terrain.add(c, readingTopic, readingFlags...)
	options := addEngineFlags(c)

	c.RunE = func(_ *cobra.Command, args []string) error {
		if *path == "" {
			return usagef("there is no output file; name one, such as -o look.png")
		}
		err := cmp.Or(usage(export.CheckPictureName(*path)), picture.checkUnused(c, true, !picture.TopDown, false))
		if err == nil && !*erodes {
			err = refuse(c, "is for a run; add --erode", "backend", "device", "threads")
		}
		if err := cmp.Or(err, picture.check(), atomicfile.Probe(*path)); err != nil {
			return err
		}
		in := terrain.inputOf(c, args[0], &footprint{outputs: []string{*path}})
		snapshot, err := promptly(c.Context(), func() (*sim.Snapshot, error) {
			if *erodes {
				return erodedFor(picture, in, *options)
			}
			return groundFor(picture, in)
		})
		if err != nil {
			return err
		}
		return picture.write(c, *path, snapshot)
	}
	return c
}

// groundFor returns the input's terrain as it is.
func groundFor(p *picture, in *input) (*sim.Snapshot, error) {
	needsRun := slices.Contains([]string{"wear", "deposit", "change"}, p.Show)
	if needsRun && !project.Is(in.path) {
		return nil, usagef("--show %s needs a run, as a heightmap has no past; add --erode, or use gully erode --relief", p.Show)
	}
	ground, err := in.ground()
	if err != nil {
		return nil, err
	}
	if needsRun && ground.Layer(p.Show) == nil {
		return nil, usagef("--show %s needs a run, as the stored terrain has no such layer; add --erode", p.Show)
	}
	p.adopt(in.Command, ground.Recipe, ground.view)
	return ground.Snapshot, nil
}

// erodedFor runs the input to its end, and returns the result with the layers that a picture needs.
func erodedFor(p *picture, in *input, options sim.Options) (*sim.Snapshot, error) {
	in.toEnd = true
	run, err := in.start(nil, options)
	if err != nil {
		return nil, err
	}
	defer run.close()
	if err := p.aim(run); err != nil {
		return nil, err
	}
	return run.complete(p.Layers()...)
}
