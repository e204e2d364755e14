// Package timeline is the bar under the viewport: a take's stages, edits and bookmarks, and the playhead.
package timeline

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/sim"
)

// The rows from the top down, and the room at both ends for the playhead, in points.
const (
	flagRow  = 16
	trackRow = 18
	markRow  = 12
	inset    = 6
)

type Flag = document.Bookmark

// Take is what the bar shows.
type Take struct {
	sim.Timeline
	Recipe   *sim.Recipe // which the titles depend on
	Playhead float64
	Computed float64 // short of the playhead while the terrain is being recomputed
	Flags    []Flag
	Settled  bool // whether every scrub so far has had its effect
}

type Hooks struct {
	Scrub    func(progress float64)
	EndScrub func()
	Open     func(flag Flag)
	Menu     func(flag *Flag, at fyne.Position) // for the right button; flag may be nil
	Hover    func(x float32, spot *Spot)        // nil once the pointer has left
	Title    func(stage string) string          // what follows a colon is left out where room is short
}

// Bar scrubs when it is clicked or dragged.
type Bar struct {
	widget.BaseWidget
	hooks    Hooks
	take     Take
	axis     axis
	renderer *renderer
	held     bool

	// A scrub lands on a whole step, which can be further from what was asked than a nudge is long.
	asked   float64
	waiting bool
}

func New(hooks Hooks) *Bar {
	b := &Bar{hooks: hooks}
	b.renderer = newRenderer(b)
	b.ExtendBaseWidget(b)
	return b
}

func (b *Bar) CreateRenderer() fyne.WidgetRenderer { return b.renderer }

// Set repaints only if a pixel would change. An older state does not pull the playhead back from the pointer.
func (b *Bar) Set(take Take) {
	switch {
	case b.held || b.waiting && !take.Settled:
		take.Playhead = b.take.Playhead
	case !b.waiting && take.Playhead != b.take.Playhead:
		b.asked = take.Playhead
	default:
		b.waiting = false
	}
	b.take = take
	b.renderer.update()
}

// from is where a move in that direction starts, so that repeating it always gets further.
func (b *Bar) from(direction float64) float64 {
	if direction < 0 {
		return min(b.take.Playhead, b.asked)
	}
	return max(b.take.Playhead, b.asked)
}

// Nudge scrubs by a share of the run.
func (b *Bar) Nudge(by float64) { b.GoTo(math.Round(b.from(by)/by)*by + by) }

// GoTo scrubs to a point, and lets go.
func (b *Bar) GoTo(progress float64) {
	progress = min(max(progress, 0), b.take.End)
	if progress != b.take.Playhead {
		b.scrub(progress)
		b.hooks.EndScrub()
	}
	b.asked = progress
}

// Skip goes to the next bookmark, start of a stage or end: later if direction is 1, and earlier if it is -1.
func (b *Bar) Skip(direction float64) {
	const slack = 1e-6
	stops := b.take.snapPoints()
	from := b.from(direction)
	for _, span := range b.take.Spans {
		stops = append(stops, span.From)
	}
	slices.Sort(stops)
	if direction < 0 {
		slices.Reverse(stops)
	}
	next := slices.IndexFunc(stops, func(at float64) bool { return (at-from)*direction > slack })
	if next < 0 {
		next = len(stops) - 1
	}
	b.GoTo(stops[next])
}

func (b *Bar) scrub(progress float64) {
	b.take.Playhead = progress
	b.asked = progress
	b.waiting = true
	b.renderer.update()
	b.hooks.Scrub(progress)
}

func (t Take) snapPoints() []float64 {
	stops := []float64{t.End, 0, min(t.End, 1)}
	for _, flag := range t.Flags {
		if flag.OnTake {
			stops = append(stops, flag.At)
		}
	}
	return stops
}
