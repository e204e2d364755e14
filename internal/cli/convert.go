package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

func convertCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "convert INPUT -o OUT",
		Short: "Change the format or size of a heightmap or a project's terrain, without erosion",
		Example: `Change the format and the size
gully convert dem.tif --size 1009 -o dem.r16
Prepare a heightmap for a game engine, with a map for its materials
gully convert dem.tif --for unity --maps splat -o dem.raw
Make a mesh, or a project for the editor
gully convert dem.tif --triangles 100000 -o dem.glb
gully convert dem.tif -o dem.gully`,
		Args:              arguments(1, 1),
		ValidArgsFunction: inputs("toml"),
	}
	out := addOutputFlags(c)
	look := &picture{Shot: export.FromAbove(render.DefaultView())}
	c.Flags().StringVar(&look.Palette, "palette", look.Palette, "the `NAME` of the palette of the colour and splat maps: "+strings.Join(render.Palettes(), ", "))
	topic(c, "Output")
	var terrain terrainFlags
	terrain.add(c, groundTopic, slices.Concat(scaleFlags, gridFlags, []terrainFlag{seaFlag})...)
	terrain.add(c, readingTopic, readingFlags...)
	c.RunE = func(_ *cobra.Command, args []string) error {
		if err := cmp.Or(look.check(), out.check()); err != nil {
			return err
		}
		if !out.IsPainted() && c.Flags().Changed("palette") {
			return usagef("--palette needs a painted map; add --maps colour or --maps splat")
		}
		in := terrain.inputOf(c, args[0], out)
		if project.Is(out.Path) {
			return convertToProject(in, out.Path)
		}
		ground, err := promptly(c.Context(), in.ground)
		if err != nil {
			return err
		}
		if out.IsPainted() {
			look.adopt(c, ground.Recipe, ground.view)
			out.Palette = look.Palette
		}
		return out.write(ground.Terrain)
	}
	return c
}

// convertToProject saves the run that erode would make, before its first step.
func convertToProject(in *input, path string) error {
	if project.Is(in.path) {
		return usagef("%s is a project already; copy it, or change it with gully erode", in.path)
	}
	in.change = forProject(in.change)
	p, err := promptly(in.Context(), func() (*project.Project, error) {
		run, err := in.start(nil, sim.Options{Backend: "cpu"})
		if err != nil {
			return nil, err
		}
		defer run.close()
		terrain, err := run.Snapshot(sim.Layers()...)
		if err != nil {
			return nil, err
		}
		return run.project(terrain), nil
	})
	if err != nil {
		return err
	}
	return saveProject(in.Command, path, p)
}
