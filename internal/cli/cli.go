// Package cli is the command line of gully and gully-cli.
package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/atomicfile"
	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/memory"
	"github.com/gully/gully/internal/settings"
	"github.com/gully/gully/sim"
)

const (
	statusDone        = 0
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
)

// Editor opens the window on a file, or on noise if that is "", and returns when it closes or ctx ends.
type Editor func(ctx context.Context, file string, options sim.Options) error

// Main runs the process's own command line, and returns its exit status. editor is nil in a program that has none.
func Main(editor Editor, stdout, stderr io.Writer) int {
	crash.Arm(settings.UserFolders().Crashes)
	defer crash.Guard()
	memory.DelayFirstCollection()
	memory.KeepWithinLimits()
	return run(untilInterrupted(), os.Args[1:], stdout, stderr, editor)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer, editor Editor) (status int) {
	root := newRoot(editor)
	if strings.HasPrefix(first(args), cobra.ShellCompRequestCmd) {
		root = withCompletions(root)
	}
	out := bufio.NewWriter(stdout)            // which keeps a failure to write for the end
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(out)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if errors.Is(err, context.Canceled) {
		note(command, "interrupted")
		return statusInterrupted
	}
	switch lost := out.Flush(); {
	case err == nil && lost == nil:
		return statusDone
	case err == nil && errors.Is(lost, syscall.EPIPE): // the reader of a pipe has closed it
		return statusFailed
	case err == nil:
		err = atomicfile.Explain("standard output", lost)
	}
	note(command, err.Error())
	if _, ok := errors.AsType[job.UsageError](err); ok {
		return statusUsage
	}
	return statusFailed
}
