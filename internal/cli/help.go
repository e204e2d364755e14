package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"
)

// topicKey is the annotation that holds the heading of a flag in the help.
const topicKey = "topic"

// topic puts the flags that have been added since its last call under a heading.
func topic(c *cobra.Command, heading string) {
	c.Flags().SortFlags = false
	c.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Annotations[topicKey] == nil {
			flag.Annotations = map[string][]string{topicKey: {heading}}
		}
	})
}

func topicOf(flag *pflag.Flag) string { return first(flag.Annotations[topicKey]) }

// helpCommand takes the place of cobra's own, which answers a command that it does not know with status 0.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "help [COMMAND]",
		Short:             "Explain a command, with examples and all its flags",
		Example:           "gully help erode",
		Args:              arguments(0, 1),
		ValidArgsFunction: onlyArgument(completeCommand),
		RunE: func(c *cobra.Command, args []string) error {
			command, rest, err := c.Root().Find(args)
			if err != nil || len(rest) > 0 {
				return noSuchCommand(c.Root(), args[0])
			}
			return command.Help()
		},
	}
}

func listedCommands(c *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(c.Commands()), func(command *cobra.Command) bool { return command.Hidden })
}

// printHelp puts the examples before the flags, as they are what a newcomer needs.
func printHelp(c *cobra.Command, _ []string) {
	c.Printf("%s.\n\nUsage:\n", c.Short)
	if c.HasParent() || c.Use != c.Name() {
		c.Printf("  %s\n", c.UseLine())
	}
	if !c.HasParent() {
		c.Printf("  %s COMMAND [flags]\n", c.Name())
	}
	c.Printf("\nExamples:\n%s", examplesOf(c))
	if !c.HasParent() {
		c.Print("\nCommands:\n")
		for _, command := range listedCommands(c) {
			c.Printf("  %-11s %s\n", command.Name(), command.Short)
		}
	}
	printFlags(c)
}

// examplesOf formats c.Example with the name of the running program. A line that begins with a capital is a comment.
func examplesOf(c *cobra.Command) string {
	var text strings.Builder
	for line := range strings.SplitSeq(c.Example, "\n") {
		if line[0] >= 'A' && line[0] <= 'Z' {
			fmt.Fprintf(&text, "  # %s\n", line)
		} else {
			fmt.Fprintf(&text, "  %s\n", strings.Replace(line, "gully ", c.Root().Name()+" ", 1))
		}
	}
	return text.String()
}

func printFlags(c *cobra.Command) {
	var headings []string
	topics := map[string]*pflag.FlagSet{}
	c.Flags().VisitAll(func(flag *pflag.Flag) {
		heading := topicOf(flag)
		if heading == "" { // --help and --version, which the examples show
			return
		}
		if topics[heading] == nil {
			headings = append(headings, heading)
			topics[heading] = &pflag.FlagSet{}
		}
		topics[heading].AddFlag(flag)
	})
	for _, heading := range headings {
		c.Printf("\n%s:\n%s", heading, topics[heading].FlagUsagesWrapped(pageWidth()))
	}
}

func pageWidth() int {
	const most = 100 // longer lines are hard to read
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		return min(width, most)
	}
	return most
}
