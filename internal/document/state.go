package document

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gully/gully/internal/document/history"
	"github.com/gully/gully/internal/export"
	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/internal/project"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/render"
	"github.com/gully/gully/sim"
)

// State is a document at one moment. It never changes.
type State struct {
	Snapshot   *sim.Snapshot
	EditsShown int                // rises with each Snapshot that is the first to show what the artist has done
	Low, High  float64            // the heights that the run began with, which keep the view steady
	Recipe     *sim.Recipe        // with the output size
	Base       *sim.Recipe        // the recipe as it was chosen or opened, which resets return to
	Values     map[string]float64 // as sim.Engine.Values has them, but for the output size
	Sizes      job.Sizes

	Plan     *job.Plan // from the latest PlanBuild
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

	Moment    *sim.Checkpoint // the present take at its playhead, without a copy of the terrain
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
	Backend string // what the engine runs on, in words

	done        uint64 // the number of the last command that this state reflects
	work        history.Work
	fingerprint project.Fingerprint // of the project's file
	preview     *sim.Snapshot       // Snapshot, unless that is a build
	exact       bool                // whether preview is the terrain at the playhead
	toSave      project.Project     // what a save keeps beside the work
}

// Exportable reports whether Snapshot has the output size.
func (s *State) Exportable() bool { return s.Built || !s.Sizes.Reduced() }

// ExportableAt reports whether Snapshot has the output size, and that is size.
func (s *State) ExportableAt(size int) bool { return s.Exportable() && s.Sizes.Output() == size }

// ShapeAt is the terrain's with that many cells along its longer side.
func (s *State) ShapeAt(size int) export.Shape {
	aspect := s.Values[recipes.AspectKey]
	return export.Shape{
		Width:  int(math.Round(float64(size) * min(aspect, 1))),
		Height: int(math.Round(float64(size) / max(aspect, 1))),
		Wraps:  export.Wraps(s.Recipe),
	}
}

// CheckOverwrite refuses an export that would replace a file of the work, under any of its names.
func (s *State) CheckOverwrite(targets ...string) error {
	return s.work.CheckOverwrite(s.Path, targets...)
}

// Uses reports whether a file is one of the work, which no export may remove.
func (s *State) Uses(path string) bool { return s.CheckOverwrite(path) != nil }

// Superseded reports whether another program has replaced or deleted the project's file, so that this may be the last
// copy of the work.
func (s *State) Superseded() bool { return !s.fingerprint.IsCurrent() }

func (s *State) project() *project.Project { return s.work.Project(s.toSave) }

// Value returns the number that a key comes to.
func (s *State) Value(key string) float64 {
	// A run that is catching up may not have come to the latest edit yet.
	if value, isNumber := recipes.Number(s.Recipe, key); isNumber {
		return value
	}
	if value, isKnown := s.Values[key]; isKnown {
		return value
	}
	if !strings.HasPrefix(key, "palette.") {
		return 0
	}
	value, _ := strconv.ParseFloat(surface.Value(s.Recipe, render.OwnPalette, key), 64) // that of the preset's palette
	return value
}

// Span returns the range in which a value is of use, if that depends on the terrain.
func (s *State) Span(key string) (low, high float64, depends bool) {
	bottom, top := s.Values[recipes.LowKey], s.Values[recipes.HighKey] // which no slider of a stage moves
	switch {
	case key == recipes.SeaKey, strings.HasSuffix(key, "_mask.above"), strings.HasSuffix(key, "_mask.below"):
		return s.Low, s.High, true
	case strings.HasSuffix(key, ".snowline"):
		return bottom, top, top > bottom
	case strings.HasSuffix(key, ".warming"), strings.HasSuffix(key, ".cirque_height"):
		return 0, top - bottom, top > bottom
	case key == "scales.feature_size":
		return s.Side() / 32, s.Side() / 2, true
	case strings.HasSuffix(key, ".height"), strings.HasSuffix(key, ".width"), strings.HasSuffix(key, ".feather"):
		return s.objectSpan(key)
	}
	return 0, 0, false
}

// Side is the metres along the map's longer side.
func (s *State) Side() float64 {
	return s.Values[recipes.WidthKey] / min(s.Values[recipes.AspectKey], 1)
}

// objectSpan does not go by Low and High for a landform, as those follow the slider.
func (s *State) objectSpan(key string) (low, high float64, depends bool) {
	name, within, _ := strings.Cut(key, ".")
	section, _ := s.Recipe.Section(name)
	side := s.Side()
	if HasRole(name) && within == "feather" {
		return 0, side / 20, true
	}
	switch section.Kind + "." + within {
	case "peak.height", "ridge.height", "plateau.height", "basin.height":
		return s.Values[recipes.LowKey] - side/20, s.Values[recipes.HighKey] + side/3, true
	case "pad.height", "lake.height":
		return s.Values[recipes.LowKey] - side/100, max(s.Values[recipes.HighKey], s.High), true
	case "peak.width", "ridge.width", "stamp.width":
		return side / 50, 2 * side, true
	case "region.feather", "stamp.feather":
		return 0, side / 4, true
	}
	return 0, 0, false
}
