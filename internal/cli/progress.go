package cli

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/gully/gully/sim"
)

const (
	barSteps    = 10000
	barInterval = 200 * time.Millisecond
)

// bar runs an engine, and shows its progress and the time left if standard error is a terminal.
type bar struct {
	command  *cobra.Command
	shown    *progressbar.ProgressBar
	fallback string // that the user knows of
}

func newBar(c *cobra.Command, fallback string) *bar {
	b := &bar{command: c, fallback: fallback}
	if file, ok := c.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		b.shown = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(file), progressbar.OptionSetDescription("eroding"),
			progressbar.OptionThrottle(barInterval/2), progressbar.OptionClearOnFinish())
	}
	return b
}

func (b *bar) advance(engine *sim.Engine, until float64) error {
	return b.follow(engine, func(ctx context.Context) error { return engine.Advance(ctx, until) })
}

// follow runs work, which must go on from where it was if its context ends.
func (b *bar) follow(engine *sim.Engine, work func(ctx context.Context) error) error {
	for {
		slice, cancel := context.WithTimeout(b.command.Context(), barInterval)
		err := work(slice)
		cancel()
		b.noteFallback(engine)
		if b.shown != nil {
			_ = b.shown.Set(int(engine.Effort() * barSteps)) // a lost terminal is no reason to stop
		}
		if !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
}

func (b *bar) close() {
	if b.shown != nil && !b.shown.IsFinished() {
		_ = b.shown.Clear()
	}
}

// noteFallback says why an engine has left its GPU, unless that is known.
func (b *bar) noteFallback(engine *sim.Engine) {
	if why := engine.Fallback(); why != b.fallback && why != "" {
		b.fallback = why
		b.close()
		note(b.command, why)
	}
}

// showFrame starts the bar afresh for each pass over a timelapse's frames.
func (b *bar) showFrame(doing string, number, count int) {
	if b.shown == nil {
		return
	}
	if number == 1 {
		b.shown.Reset()
		b.shown.Describe(doing)
	}
	_ = b.shown.Set((number - 1) * barSteps / count) // a lost terminal is no reason to stop
}
