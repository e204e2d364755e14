// Package cli is the command line of gully and gully-cli.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/assets"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/settings"
	"github.com/gully/gully/sim"
)

// The exit statuses.
const (
	statusDone        = 0
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
)

// Editor opens the window on a file, or on noise if that is "", and returns when it closes or ctx ends.
type Editor func(ctx context.Context, file string, options sim.Options) error

// Main runs the process's own command line and exits. editor is nil in a program that has none.
func Main(editor Editor) {
	crash.Arm(settings.UserFolders().Crashes)
	defer crash.Guard()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl+C ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr, editor))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer, editor Editor) (status int) {
	root := newRoot(editor)
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return statusDone
	case errors.Is(err, context.Canceled):
		note(command, "interrupted")
		return statusInterrupted
	}
	note(command, err.Error())
	if _, ok := errors.AsType[usageError](err); ok {
		return statusUsage
	}
	return statusFailed
}

const firstSteps = `Make a mountain range, and a picture of it to look at
gully erode -o mountains.png --relief look.png
See the other landscapes, and make one for a game engine
gully presets
gully erode --preset canyon --for unreal -o canyon.png
Add detail to a heightmap of your own
gully erode dem.tif --preset detail -o detailed.tif
Learn more
gully erode --help
gully --version`

func newRoot(editor Editor) *cobra.Command {
	cobra.MousetrapHelpText = "" // on Windows, a double click is how the editor starts
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:                        "gully-cli",
		Short:                      "Gully erodes terrain: noise or a heightmap goes in, and a landscape comes out",
		Example:                    firstSteps,
		Version:                    assets.Version,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		Args: func(c *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			if _, err := os.Stat(args[0]); editor != nil && (err == nil || strings.ContainsAny(args[0], `./\`)) {
				return arguments(1, 1)(c, args)
			}
			return noSuchCommand(c, args[0])
		},
		RunE: func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.SetVersionTemplate("gully {{.Version}}\n")
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error { return usagef("%w; see %s --help", err, c.CommandPath()) })
	root.SetHelpFunc(printHelp)
	root.SetHelpCommand(helpCommand())
	root.AddCommand(erodeCommand(), convertCommand(), renderCommand(), infoCommand(), presetsCommand(), paramsCommand(),
		doctorCommand(), benchCommand(), completionCommand())
	if editor != nil {
		root.Use, root.ValidArgsFunction = "gully [FILE]", completeEditorFile
		root.Example = "Open the editor on noise, or on a project, a heightmap or a recipe\ngully\ngully island.gully\n" + firstSteps
		options := addEngineFlags(root)
		root.RunE = func(c *cobra.Command, args []string) error { return editor(c.Context(), first(args), *options) }
	}
	for _, c := range append(slices.Clip(root.Commands()), root) {
		completeFlags(c)
	}
	return root
}

func noSuchCommand(root *cobra.Command, word string) error {
	if like := root.SuggestionsFor(word); len(like) > 0 {
		return usagef("there is no command %q; did you mean %s?", word, like[0])
	}
	return usagef("there is no command %q; see %s --help", word, root.Name())
}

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
			return usagef("%q is one argument too many; write %s", args[most], c.UseLine())
		case len(args) < least, len(args) > 0 && args[0] == "":
			return usagef("the input is missing; write %s", c.UseLine())
		}
		return nil
	}
}

func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// note writes each text to standard error as one line, whatever a file name in it holds.
func note(c *cobra.Command, texts ...string) {
	for _, text := range texts {
		c.PrintErrln("gully:", printable(text))
	}
}

// printable leaves a text no way to steer a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// printTable writes rows to standard output, with their columns lined up.
func printTable(c *cobra.Command, rows [][]string) error {
	table := tabwriter.NewWriter(c.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, row := range rows {
		if _, err := fmt.Fprintln(table, strings.Join(row, "\t")); err != nil {
			return err
		}
	}
	return table.Flush()
}
