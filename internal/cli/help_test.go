package cli

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gully/gully/internal/testbed"
)

func allCommands() []*cobra.Command {
	root := withCompletions(newRoot(noWindow))
	root.InitDefaultHelpCmd()
	return append(slices.Clip(root.Commands()), root)
}

// The examples run on smaller grids than they name, as the last --size counts.
func TestTheExamplesRun(t *testing.T) {
	for _, c := range allCommands() {
		t.Run(c.Name(), func(t *testing.T) {
			if c.Name() == "render" {
				testbed.NeedGL(t)
			}
			inScratch(t)
			gully(t, "convert in.png --cell 30 --height-range 0:300 -o dem.tif")
			gully(t, "erode dem.tif --stage thermal -o island.gully")
			create("plan.geojson", []byte(plan))
			ran := 0
			for line := range strings.SplitSeq(examplesOf(c), "\n") {
				if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
					continue
				}
				line, _, _ = strings.Cut(strings.TrimSuffix(strings.TrimPrefix(line, "source <("), ")"), " | ")
				line, file, _ := strings.Cut(line, " > ")
				args := split(line)[1:]
				switch first(args) {
				case "erode", "convert":
					if !slices.Contains(args, "--for") {
						args = append(args, "--size", "32")
					} else if args[0] == "erode" {
						args = append(args, "--size", "127")
					}
				case "bench": // which takes seconds at any size, and has its own test
					args = append(args, "--help")
				case "doctor":
					if slices.Contains(args, "--thorough") { // likewise
						args = append(args, "--help")
					}
				}
				var out, errs bytes.Buffer
				if status := run(t.Context(), args, &out, &errs, noWindow); status != statusDone {
					t.Errorf("%s: status %d: %s", line, status, &errs)
				}
				ran++
				if file != "" {
					create(file, out.Bytes())
				}
			}
			if ran == 0 {
				t.Error("there is no example")
			}
		})
	}
}

func TestTheHelpListsEveryFlagAndFitsAPage(t *testing.T) {
	for _, c := range allCommands() {
		var out bytes.Buffer
		run(t.Context(), append(strings.Fields(c.CommandPath())[1:], "--help"), &out, &out, noWindow)
		c.Flags().VisitAll(func(flag *pflag.Flag) {
			if !strings.Contains(out.String(), "  --"+flag.Name+" ") && !strings.Contains(out.String(), ", --"+flag.Name+" ") && flag.Name != "version" {
				t.Errorf("the help of %s leaves out --%s", c.Name(), flag.Name)
			}
		})
		for line := range strings.SplitSeq(out.String(), "\n") {
			if len(line) > 100 {
				t.Errorf("the help of %s has the long line %q", c.Name(), line)
			}
		}
	}
	if out, _ := gully(t, ""); !strings.Contains(out, "\n  gully-cli erode -o ") || strings.Contains(out, "editor") {
		t.Errorf("a bare gully-cli says %s", out)
	}
}
