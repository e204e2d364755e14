package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gully/gully/internal/export"
)

// usageError is a fault in the command line, and not in a file or the machine.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// usage passes nil on.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// arguments allows that many.
func arguments(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		switch {
		case len(args) > most:
			return usagef("%q is one argument too many; %s", args[most], cmp.Or(meant(c, args[most]), "write "+c.UseLine()))
		case len(args) < least:
			return usagef("the input is missing; write %s", c.UseLine())
		case slices.Contains(args, ""):
			return usagef("an argument is empty; write %s", c.UseLine())
		}
		return nil
	}
}

// meant guesses at the purpose of a stray argument, or returns "".
func meant(c *cobra.Command, word string) string {
	switch {
	case c.Flags().Changed("maps") && slices.Contains(export.Maps, word):
		return "put commas between the names after --maps, and no spaces"
	case c.Flags().Lookup("output") != nil && !c.Flags().Changed("output"):
		return "if it is the output, put -o before it"
	}
	return ""
}

// flagError points from the editor to the command that has the flag.
func flagError(c *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && !c.HasParent() {
		name := unknown.GetSpecifiedName()
		for _, sub := range c.Commands() {
			if sub.Flags().Lookup(name) != nil || len(name) == 1 && sub.Flags().ShorthandLookup(name) != nil {
				return usagef("%w; put a command first, as in %s", err, sub.CommandPath())
			}
		}
	}
	return usagef("%w; see %s --help", err, c.CommandPath())
}

func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// given is the text of a flag, or "".
func given(c *cobra.Command, name string) string { return c.Flags().Lookup(name).Value.String() }

// checkNoEmptyFlag keeps a script's unset variable from passing for a flag that was left out.
func checkNoEmptyFlag(c *cobra.Command, _ []string) (err error) {
	c.Flags().Visit(func(flag *pflag.Flag) {
		if text := flag.Value.Type() + ":" + flag.Value.String(); text == "string:" || text == "stringSlice:[]" {
			err = usagef("--%s is empty; give it a value, or leave it out", flag.Name)
		}
	})
	return err
}

// refuse returns an error for the first of the flags that was given, where they would have no effect. why follows its name.
func refuse(c *cobra.Command, why string, names ...string) error {
	if i := slices.IndexFunc(names, c.Flags().Changed); i >= 0 {
		return usagef("--%s %s", names[i], why)
	}
	return nil
}

func oneOf(word string, choices ...string) error {
	if !slices.Contains(choices, word) {
		return fmt.Errorf("use one of %s", strings.Join(choices, ", "))
	}
	return nil
}
