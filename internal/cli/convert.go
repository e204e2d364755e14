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
	terrain.add(c, groundTopic, slices.Concat(scaleFlags, gridFlags)...)
	terrain.add(c, readingTopic, readingFlags...)
	c.RunE = func(_ *cobra.Command, args []string) error {
		if err := cmp.Or(look.check(), out.check()); err != nil {
			return err
		}
		if project.Is(out.Path) {
			return convertToProject(c, terrain, args[0], out.Path)
		}
		ground, from, err := terrain.ground(c, args[0], out.Path, out.fit)
		if err != nil {
			return err
		}
		if out.IsPainted() {
			look.adoptPalette(c, ground.Recipe)
			if from != nil {
				adoptLook(c, look, from)
			}
			out.Palette = look.Palette
		}
		return out.write(ground)
	}
	return c
}

// convertToProject saves the run that erode would make, before its first step.
func convertToProject(c *cobra.Command, terrain terrainFlags, input, output string) error {
	if project.Is(input) {
		return usagef("%s is a project already; copy it, or change it with gully erode", input)
	}
	recipe, err := terrain.recipeFor(c, input, "", sim.DefaultRecipe())
	if err != nil {
		return err
	}
	if recipe, err = withFullPaths(recipe); err != nil {
		return err
	}
	engine, err := startRun(c, recipe, sim.Options{Backend: "cpu"}, anySize, output)
	if err != nil {
		return err
	}
	defer engine.Close()
	return saveProject(c, output, engine, nil)
}
