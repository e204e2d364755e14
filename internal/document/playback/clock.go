package playback

import (
	"math"
	"time"

	"github.com/gully/gully/internal/job"
	"github.com/gully/gully/sim"
)

// maxLag is how far a run may fall behind its pace. A slow machine does not hurry later to make up for more.
const maxLag = 4 * time.Second / 30

// Clock holds a run to its pace, and tells the time that it has left.
type Clock struct {
	Pace time.Duration // of a whole run; 0 is full speed

	due    float64 // the progress that the pace has allowed by ticked
	ticked time.Time

	// Speed is measured from the last Reset.
	began                      time.Time
	beganProgress, beganEffort float64
}

// Reset starts the clock from where an engine is.
func (c *Clock) Reset(engine *sim.Engine) {
	now := time.Now()
	progress := engine.Progress()
	*c = Clock{
		Pace: c.Pace, due: progress, ticked: now,
		began: now, beganProgress: progress, beganEffort: engine.Effort(),
	}
}

// Due returns the progress that the pace allows now, for a run that has come to progress.
func (c *Clock) Due(progress float64) float64 {
	if c.Pace <= 0 {
		return math.Inf(1)
	}
	now := time.Now()
	c.due = min(c.due+float64(now.Sub(c.ticked))/float64(c.Pace), progress+float64(maxLag)/float64(c.Pace))
	c.ticked = now
	return c.due
}

// AllowStep makes the step after that progress due at once.
func (c *Clock) AllowStep(progress float64) {
	c.due = max(c.due, math.Nextafter(progress, math.Inf(1)))
}

// Left is the time until a run reaches the end of the recipe, or 0 if that is not known or it does not stop there.
func (c *Clock) Left(state *State, engine *sim.Engine) time.Duration {
	if !state.Running() || state.until != 1 || state.Seeking() {
		return 0
	}
	now, then := engine.Effort(), c.beganEffort
	if state.mode == Playing {
		now, then = engine.Progress(), c.beganProgress
	}
	return job.TimeLeft(time.Since(c.began), now-then, 1-now)
}
