package run

import "github.com/gully/gully/internal/grid"

type landforms struct{}

// reliefOf is that of the first level's uneroded ground, in metres.
func (r *Run) reliefOf(ground grid.Map) float64 {
	span := ground.Range()
	return span.High - span.Low
}

func (r *Run) beginLandforms()             {}
func (r *Run) holdLandforms(endsPass bool) {}

// beforeReshaping comes before a brush or a filter changes the heights, perhaps many times before one afterReshaping.
func (r *Run) beforeReshaping() {}

// afterReshaping comes after that, and also after strokes that have changed no heights.
func (r *Run) afterReshaping() {}
