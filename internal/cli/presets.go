package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/sim"
)

func presetsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "presets [NAME]",
		Short: "List the presets with their main controls, or print one as a recipe to edit",
		Example: `gully presets
Save one as a recipe, and run that after you have edited it
gully presets canyon > mine.toml
gully erode mine.toml -o mine.png`,
		ValidArgsFunction: onlyArgument(words(sim.Presets()...)),
		Args:              arguments(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listPresets(c)
			}
			text, err := assets.Preset(args[0])
			if err != nil {
				return job.Usage(err)
			}
			c.Print(string(text))
			return nil
		},
	}
}

func listPresets(c *cobra.Command) error {
	var rows [][]string
	for i, name := range sim.Presets() {
		recipe, err := sim.Preset(name)
		if err != nil {
			return err
		}
		if i == 0 {
			name += " (the default)"
		}
		rows = append(rows, []string{name + ": " + recipe.Get("preset.help")})
		for _, p := range recipe.Controls() {
			rows = append(rows, []string{"  " + p.Label, strings.TrimSpace("--set " + p.Key + "=" + recipe.Get(p.Key))})
		}
		rows = append(rows, nil)
	}
	printTable(c, rows[:len(rows)-1])
	return nil
}
