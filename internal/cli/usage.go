package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/internal/job"
)

// arguments allows that many, and none that is empty.
func arguments(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		switch {
		case len(args) > most:
			return job.Usagef("%q is one argument too many; %s", args[most], adviceOnStray(c, args[most]))
		case len(args) < least:
			return job.Usagef("the input is missing; write %s", c.UseLine())
		case slices.Contains(args, ""):
			return job.Usagef("an argument is empty; write %s", c.UseLine())
		}
		return nil
	}
}

// adviceOnStray guesses at the purpose of a stray argument.
func adviceOnStray(c *cobra.Command, word string) string {
	switch {
	case c.Flags().Changed("maps") && slices.Contains(export.MapNames(), word):
		return "put commas between the names after --maps, and no spaces"
	case c.Flags().Lookup("output") != nil && !c.Flags().Changed("output"):
		return "if it is the output, put -o before it"
	case heightmap.HasExtension(word):
		return "write " + c.UseLine() + ", with quotes around a pattern of tiles"
	}
	return "write " + c.UseLine()
}

// flagError points from the editor to the command that has the flag.
func flagError(c *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && !c.HasParent() {
		name := unknown.GetSpecifiedName()
		for _, sub := range c.Commands() {
			if sub.Flags().Lookup(name) != nil || len(name) == 1 && sub.Flags().ShorthandLookup(name) != nil {
				return job.Usagef("%w; put a command first, as in %s", err, sub.CommandPath())
			}
		}
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && errors.Is(err, strconv.ErrSyntax) {
		if flag := invalid.GetFlag(); strings.Contains(flag.Value.Type(), "int") {
			return job.Usagef("--%s takes a whole number, not %q", flag.Name, invalid.GetValue())
		}
	}
	return job.Usagef("%w; see %s --help", err, c.CommandPath())
}

func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// given is the text of a flag, or "".
func given(c *cobra.Command, name string) string {
	if flag := c.Flags().Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}

func givenFlags(c *cobra.Command) (names []string) {
	c.Flags().Visit(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

// checkNoEmptyFlag keeps a script's unset variable from passing for a flag that was left out.
func checkNoEmptyFlag(c *cobra.Command, _ []string) (err error) {
	c.Flags().Visit(func(flag *pflag.Flag) {
		text := flag.Value.Type() + ":" + flag.Value.String()
		if text == "string:" || text == "stringSlice:[]" || flag.Name == layoutFlag && hasEmptyItem(flag) {
			err = job.Usagef("--%s is empty; give it a value, or leave it out", flag.Name)
		}
	})
	return err
}

func hasEmptyItem(flag *pflag.Flag) bool {
	list, isList := flag.Value.(pflag.SliceValue)
	return isList && slices.Contains(list.GetSlice(), "")
}

// refuse returns an error if any of the flags was given. why follows the flag's name in it.
func refuse(c *cobra.Command, why string, names ...string) error {
	if i := slices.IndexFunc(names, c.Flags().Changed); i >= 0 {
		return job.Usagef("--%s %s", names[i], why)
	}
	return nil
}

func oneOf(word string, choices ...string) error {
	if !slices.Contains(choices, word) {
		return fmt.Errorf("use one of %s", strings.Join(choices, ", "))
	}
	return nil
}
