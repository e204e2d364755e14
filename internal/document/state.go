package document

import (
	"fmt"
	"strings"
	"time"

	"github.com/gully/gully/sim"
)

// State is a document at one moment. It never changes.
type State struct {
	Snapshot  *sim.Snapshot
	Low, High float64 // the heights that the run began with, which keep the view steady
	Recipe    *sim.Recipe
	Values    map[string]float64 // as sim.Engine.Values has them

	Progress float64 // 1 at the end of the run, and more once it is extended
	Running  bool
	Left     time.Duration // until the run ends; 0 if that is not known
	Busy     string        // what is being done, if it may take a while

	Undo, Redo string // what each would take back or repeat; "" if there is nothing

	Recording bool
	Frames    int // recorded so far

	Choice  string // "auto", "cpu" or "gpu"
	Backend string // what that led to, in words

	// Done counts the commands that this state reflects. It equals Document.Sent when none is waiting.
	Done uint64
}

// Message is news for the user.
type Message struct {
	Text string
	Err  error // set in place of Text if something failed
}

// DescribeBackend names what an engine runs on.
func DescribeBackend(report sim.Report) string {
	if report.Backend == "gpu" {
		return "GPU: " + report.Device
	}
	kernels, threads := strings.ToUpper(report.SIMD), fmt.Sprint(report.Threads, " threads")
	if report.SIMD == "off" {
		kernels = "plain Go"
	}
	if report.Threads == 1 {
		threads = "1 thread"
	}
	return fmt.Sprintf("CPU: %s, %s", threads, kernels)
}
