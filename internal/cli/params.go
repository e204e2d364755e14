package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/sim"
)

func sectionNames() (names []string) {
	for _, section := range allSections() {
		names = append(names, section.Name)
	}
	return names
}

func completeSection(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return matching(sectionNames(), typed)
}

func paramsCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "params [NAME]",
		Short:             "List the values that stages, objects, masks and materials take",
		Example:           "gully params\ngully params thermal\ngully params road\ngully params material",
		ValidArgsFunction: onlyArgument(completeSection),
		Args:              arguments(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			var rows [][]string
			for _, section := range allSections() {
				if len(args) > 0 && !strings.EqualFold(args[0], section.Name) &&
					!strings.EqualFold(args[0]+ruleSuffix, section.Name) {
					continue
				}
				rows = append(rows, []string{section.Name + ": " + section.Help})
				for _, k := range textKeysOf(section) {
					rows = append(rows, []string{"  " + k.key, k.values}, []string{"", k.label + ". " + k.help})
				}
				for _, p := range section.Params {
					rows = append(rows, []string{"  " + p.Key, allowed(p) + "; default " + defaultOf(p)})
					rows = append(rows, []string{"", p.Label + ". " + p.Help})
				}
				rows = append(rows, nil)
			}
			if rows == nil {
				return job.Usagef("there is no process, object or rule %q; use one of %s",
					args[0], strings.Join(sectionNames(), ", "))
			}
			printTable(c, rows[:len(rows)-1])
			return nil
		},
	}
}

func allowed(p sim.Param) string {
	switch {
	case p.Switch:
		return "true or false"
	case p.Choices != nil:
		return strings.Join(p.Choices, ", ")
	}
	return strings.TrimSpace(fmt.Sprintf("%s to %s %s", number(p.Min), number(p.Max), p.Unit))
}

func defaultOf(p sim.Param) string {
	text := p.DefaultText()
	if p.Auto != "" {
		text += " (" + p.Auto + ")"
	}
	return text
}

func number(value float64) string {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if len(text) > 12 {
		return strconv.FormatFloat(value, 'f', 6, 64)
	}
	return text
}
