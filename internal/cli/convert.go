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
		Use:     "convert INPUT -o OUT",
		Short:   "Change the format or size of a heightmap or a project's terrain, without erosion",
		Example: "  gully convert in.r32 --size 1009 -o out.r16\n  gully convert dem.tif --for unity --maps splat -o dem.raw\n  gully convert dem.png --cell 30 -o dem.gully",
		Args:    arguments(1, 1),
	}
	c.Flags().SortFlags = false
	out := addOutputFlags(c)
	terrain := addTerrainFlags(c, slices.Concat(scaleFlags, gridFlags)...)
	look := &picture{Shot: export.FromAbove(render.DefaultView())}
	c.Flags().StringVar(&look.Palette, "ramp", look.Palette, "the `NAME` of the palette of the colour and splat maps: "+strings.Join(render.Palettes(), ", "))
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
