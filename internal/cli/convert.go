package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

func convertCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "convert INPUT -o OUT",
		Short:   "Change a heightmap's format or size, without erosion",
		Example: "  gully convert in.r32 --size 1009 -o out.r16",
		Args:    arguments(1, 1),
	}
	c.Flags().SortFlags = false
	out := addOutputFlags(c)
	terrain := addTerrainFlags(c, slices.Concat(scaleFlags, gridFlags)...)
	c.RunE = func(_ *cobra.Command, args []string) error {
		if err := out.check(); err != nil {
			return err
		}
		ground, err := terrain.ground(c, args[0], out.path)
		if err != nil {
			return err
		}
		return out.write(c, ground)
	}
	return c
}
