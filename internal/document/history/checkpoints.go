package history

import (
	"math"
	"slices"
	"time"

	"github.com/gully/gully/sim"
)

const maxCheckpoints = 256

// A checkpoint is stored once a replay would take this many times as long as the copy.
const (
	WhileRunning  = 12
	BeforeLeaving = 1 // the engine's moment, for an edit or another moment
)

// Checkpoints are copies of the terrain, which shorten replays.
type Checkpoints struct {
	Unstored time.Duration // the engine's work since it was at a checkpoint, which the caller counts

	all      []checkpoint  // oldest first
	copyTime time.Duration // of the latest
}

type checkpoint struct {
	moment *sim.Checkpoint
	saves  time.Duration // of replay, from the one before
}

// Shortcuts lists them for sim.Engine.Restore.
func (c *Checkpoints) Shortcuts() []*sim.Checkpoint {
	moments := make([]*sim.Checkpoint, len(c.all))
	for i, each := range c.all {
		moments[i] = each.moment
	}
	return moments
}

// Store copies the engine's terrain if the work since the last copy is worth it: see WhileRunning and BeforeLeaving.
// It keeps no copy of more than limit bytes. It reports whether it has made one.
func (c *Checkpoints) Store(engine *sim.Engine, worth time.Duration, limit int) (copied bool) {
	const leastCopy = 8 * time.Millisecond // or small maps would fill the list in no time
	if c.Unstored <= max(worth*c.copyTime, (worth-1)*leastCopy) {
		return false
	}
	start := time.Now()
	moment, err := engine.Checkpoint()
	if err == nil && moment.Bytes() > 0 && moment.Bytes() <= limit {
		c.all = append(c.all, checkpoint{moment, c.Unstored})
	}
	c.copyTime = time.Since(start)
	c.Unstored = 0
	return true
}

// trim drops those that save least for their bytes and age, and returns the bytes that are left.
func (c *Checkpoints) trim(budget int, playhead *sim.Checkpoint) (bytes int) {
	const otherTakePenalty = 8
	for _, each := range c.all {
		bytes += each.moment.Bytes()
	}
	for len(c.all) > 0 && (bytes > budget || len(c.all) > maxCheckpoints) {
		drop := 0
		lowest := math.Inf(1)
		for i, each := range c.all {
			worth := float64(each.saves) / float64(each.moment.Bytes()) / float64(len(c.all)-i)
			if playhead.Find(each.moment) == nil {
				worth /= otherTakePenalty
			}
			if worth < lowest {
				drop, lowest = i, worth
			}
		}
		bytes -= c.all[drop].moment.Bytes()
		if drop+1 < len(c.all) {
			c.all[drop+1].saves += c.all[drop].saves
		}
		c.all = slices.Delete(c.all, drop, drop+1)
	}
	return bytes
}
