package sim

import (
	"maps"
	"math"
)

// SeaLevel is in metres, and -Inf if the recipe has no sea.
func (c *Checkpoint) SeaLevel() float64 { return c.origin.ground.sea() }

// SeaLevel is in metres, and -Inf if no ground is as low as a sea. All ground at or below it is sea.
// The water layer cannot tell that, as a sea whose bed is at its level has a depth of 0.
func (s *Snapshot) SeaLevel() float64 {
	if !s.hasSea {
		return math.Inf(-1)
	}
	return s.seaLevel
}

// WithSeaLevel returns the snapshot with the level that it had before it was stored, which [NewSnapshot] cannot know.
// The two share their values.
func (s *Snapshot) WithSeaLevel(level float64) *Snapshot {
	marked := *s
	marked.layers = maps.Clone(s.layers)
	marked.setSeaLevel(level)
	return &marked
}

// setSeaLevel compares in float32, as the heights are rounded to that.
func (s *Snapshot) setSeaLevel(level float64) {
	s.seaLevel = level
	s.hasSea = float32(s.span.Low) <= float32(level)
	if s.hasSea && s.layers[waterLayer] == nil {
		s.layers[waterLayer] = make([]float32, len(s.heights.Values))
	}
}
