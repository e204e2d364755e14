package cli

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

const (
	barSteps    = 10000
	barInterval = 100 * time.Millisecond
)

// bar is a job.Watcher. It shows the progress and the time left, if standard error is a terminal.
type bar struct {
	command *cobra.Command
	shown   *progressbar.ProgressBar // nil without a terminal
	effort  float64
}

func newBar(c *cobra.Command) *bar {
	b := &bar{command: c}
	if file, ok := c.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		b.shown = progressbar.NewOptions(barSteps,
			progressbar.OptionSetWriter(file), progressbar.OptionSetDescription("eroding"),
			progressbar.OptionThrottle(barInterval), progressbar.OptionClearOnFinish())
	}
	return b
}

// Progress starts the bar afresh if the effort falls, as it does when a build follows its preview.
func (b *bar) Progress(effort float64) {
	if b.shown == nil {
		return
	}
	if effort < b.effort {
		b.clear()
		b.shown.Reset()
	}
	b.effort = effort
	_ = b.shown.Set(int(effort * barSteps)) // a lost terminal is no reason to stop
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

// showPart starts the bar afresh for each part of a long job. Without a terminal it names the part on a line.
func (b *bar) showPart(doing string, done, count int) {
	if b.shown != nil {
		b.showFrame(doing, done+1, count)
	} else if done == 0 {
		b.Note(doing)
	}
}

// Note takes the bar off its line first.
func (b *bar) Note(texts ...string) {
	b.clear()
	note(b.command, texts...)
}

func (b *bar) clear() {
	if b.shown != nil && !b.shown.IsFinished() {
		_ = b.shown.Clear()
	}
}
