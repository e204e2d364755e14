package document

import (
	"fmt"
	"strings"
	"time"

	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// State is a document at one moment. It never changes.
type State struct {
	Snapshot  *sim.Snapshot
	Answers   int                // rises with each Snapshot that is the first to show what the artist has done
	Low, High float64            // the heights that the run began with, which keep the view steady
	Recipe    *sim.Recipe        // with the output size
	Base      *sim.Recipe        // the recipe as it was chosen or opened, which resets return to
	Values    map[string]float64 // as sim.Engine.Values has them, but for the output size
	Sizes     Sizes

	Plan     *Plan     // from the latest PlanBuild
	Building *Building // nil unless a build is under way
	Built    bool      // whether Snapshot is a build, in place of the preview

	Playhead    float64 // 1 at the end of the run, and more once it is extended
	Progress    float64 // the engine's, which is the playhead's unless Scrubbing or Recomputing
	Running     bool    // whether the terrain is seen to erode, also in a recompute
	Branches    bool    // whether a run from here starts a new take
	Scrubbing   bool
	Recomputing bool          // whether the engine is on its way to the playhead, which Pause stops
	Steered     bool          // whether the take has had a stroke or a new value since its first step
	Left        time.Duration // until the run ends; 0 if that is not known
	Rate        float64       // drop steps and cell passes a second; 0 while paused
	Busy        string        // what is being done, if it may take a while

	Moment    *sim.Checkpoint // the present take at its playhead; thin
	Timeline  sim.Timeline
	Take      int // the ID of the present one
	Takes     []Take
	Bookmarks []Bookmark
	Against   int           // what Before is: Nothing, Source or a bookmark's ID
	Before    *sim.Snapshot // the other side of the wipe, or nil

	Path     string       // of the project; "" until it is saved
	Modified bool         // whether there is unsaved work
	View     *render.View // of the project that was opened last, or nil

	Estimate time.Duration // roughly, of a whole run at full speed
	Warning  string        // that a run would take very long, while that holds
	Notes    string        // where the run, once it has ended, did other than was asked

	Undo, Redo           string // what each would take back or repeat; "" if there is nothing
	HistoryBytes, Budget int    // that history holds, and may hold

	Recording bool
	Frames    int // recorded so far

	Choice  string // "auto", "cpu" or "gpu"
	Device  string // the GPU that was chosen; "" for the preferred one
	Backend string // what that led to, in words

	done uint64 // the number of the last command that this state reflects

	// These are for saving.
	work     work
	sighted  project.Sighting
	preview  *sim.Snapshot
	exact    bool          // whether preview is the terrain at the playhead
	kept     *sim.Snapshot // a stored terrain that is saved in place of preview, or nil
	outdated bool          // whether a replay differs from that
	view     *render.View
	kind     string // of back end
}

// Exportable reports whether Snapshot has the output size.
func (s *State) Exportable() bool { return s.Built || !s.Sizes.Reduced() }

// Message is news for the user. An empty one withdraws those before it.
type Message struct {
	Text string
	Err  error // set in place of Text if something failed
	// Key is the value that could not be set, if that is what failed.
	Key string
	// Ambiguous is a file that failed to open or to reload, and may yet if more is said about it.
	Ambiguous string
	// Opened and Saved are the file of an Open or a Save that has ended, well or not.
	Opened, Saved string
	// Shared is a project that has been opened here, and that another editor has open too.
	Shared string
	// Exported is set by an export that has succeeded.
	Exported *export.Receipt
}

// DescribeBackend names what an engine runs on.
func DescribeBackend(report sim.Report) string {
	if report.Inexact {
		return "GPU: " + report.Device + ", whose results differ slightly from the CPU's"
	}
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

// Value returns the number that a key comes to.
func (s *State) Value(key string) float64 {
	// A run that is catching up may not have come to the latest edit yet.
	if value, isNumber := recipes.Number(s.Recipe, key); isNumber {
		return value
	}
	return s.Values[key]
}

// Span returns the range in which a value is of use, if that depends on the terrain.
func (s *State) Span(key string) (low, high float64, depends bool) {
	switch {
	case key == "terrain.sea", strings.HasSuffix(key, "_mask.above"), strings.HasSuffix(key, "_mask.below"):
		return s.Low, s.High, true
	case key == "scales.feature_size":
		side := s.Values[recipes.WidthKey] / min(s.Values["terrain.aspect"], 1)
		return side / 32, side / 2, true
	}
	return 0, 0, false
}
