package cli

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gully/gully/internal/crash"
	"github.com/gully/gully/internal/job"
)

// grace is how long a job gets to notice an interrupt.
const grace = time.Second

// untilInterrupted returns a context that ends with Ctrl+C, a request to terminate, or the loss of the terminal.
func untilInterrupted() context.Context {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // so that a closed standard error does not end a run
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// A later signal ends the process at once. An immediate one must not, as shells and timeout send theirs twice.
	context.AfterFunc(ctx, func() { time.AfterFunc(2*grace, stop) })
	return ctx
}

// interruptibly runs work that has no file to clear away. Reading or sampling a huge map, or one step on it, can take
// a minute and cannot be interrupted, so work that does not end soon after ctx is left running: the program is about
// to exit. The work has a goroutine of its own, so it must close any engine that it makes, and after an error the
// caller must not read what it writes.
func interruptibly(ctx context.Context, work func() error) error {
	var err error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer crash.Guard()
		err = work()
	}()
	select {
	case <-ended:
		return cmp.Or(ctx.Err(), err)
	case <-ctx.Done():
	}
	select {
	case <-ended:
	case <-time.After(grace):
	}
	return ctx.Err()
}

// runInterruptibly does that for a whole command that writes no file.
func runInterruptibly(run func(c *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		return interruptibly(c.Context(), func() error { return run(c, args) })
	}
}

// withJob starts a job interruptibly, and frees its engine after use, so that an export can have the memory.
func withJob(ctx context.Context, spec *job.Spec, use func(*job.Job) error) error {
	return interruptibly(ctx, func() error {
		j, err := spec.Start(ctx)
		if err != nil {
			return err
		}
		defer j.Close()
		return use(j)
	})
}
