package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/gully/gully/sim/internal/run"
	"github.com/gully/gully/sim/internal/schedule"
	"github.com/gully/gully/sim/internal/source"
)

// longRun is the estimate from which a run is remarked on.
const longRun = 10 * time.Minute

// Notes say what had to be assumed about the ground of the present take, and what will not work on it.
// They end with [Engine.Fallback] and [Engine.WhySlow], where those say anything.
func (e *Engine) Notes() (notes []string) {
	if e.withRun(func(r *run.Run) { notes = r.Notes() }) != nil {
		return nil
	}
	return slices.DeleteFunc(append(notes, e.Fallback(), e.WhySlow()), func(note string) bool { return note == "" })
}

// WhyIdle says why a tool's strokes can have no effect under the present recipe, and what to change.
// Otherwise it is "".
func (e *Engine) WhyIdle(tool string) string {
	if e.run == nil {
		return ""
	}
	return run.WhyIdle(e.run.Moment.Schedule, tool)
}

// Estimate is roughly the time that a whole run takes with the present values. It can be off by a factor of three.
func (e *Engine) Estimate() time.Duration {
	total, _ := e.estimate()
	return time.Duration(min(total, 1<<62))
}

func (e *Engine) estimate() (nanoseconds float64, slowest *schedule.Stage) {
	if e.run == nil {
		return 0, nil
	}
	return e.backend.Estimate(e.run.Moment.Schedule)
}

// WhySlow says that a whole run would take very long, and how to shorten it. Otherwise it is "".
func (e *Engine) WhySlow() string { return e.SlowNote().String() }

// SlowNote is [Engine.WhySlow] with its key kept apart.
func (e *Engine) SlowNote() Note {
	total, slowest := e.estimate()
	if total < float64(longRun) {
		return Note{}
	}
	amount := total / float64(time.Minute)
	unit := "minutes"
	for _, larger := range []struct {
		size float64
		name string
	}{{60, "hours"}, {24, "days"}, {365, "years"}} {
		if amount < 2*larger.size {
			break
		}
		amount /= larger.size
		unit = larger.name
	}
	text := fmt.Sprintf("this run may take about %.0f %s, most of it in %s; lower %%s, or the resolution",
		source.RoundOff(amount), unit, slowest.Name)
	return newNote(text, NoteKey{Stage: slowest.Name, Key: slowest.Process.Length})
}
