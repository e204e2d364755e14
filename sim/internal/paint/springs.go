package paint

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/source"
	"github.com/gully/gully/sim/internal/stroke"
)

const (
	// fullSpring is the share of the map whose rain a spring of full strength gives.
	fullSpring = 0.25
	// springSpacing is the share of the map's longer side within which a spring replaces another.
	springSpacing = 0.01
)

// PlaceSprings returns the springs after a stroke. Beyond the limit, the oldest dry up.
func PlaceSprings(ground *source.Ground, springs []process.Spring, s *stroke.Stroke) []process.Spring {
	aspect := ground.Aspect()
	reach := float64(springSpacing)
	springs = slices.Clone(springs)
	if s.Erase {
		reach = max(s.Radius, reach)
	}
	apart := func(a, b, side float64) float64 {
		gap := a - b
		if ground.Wraps() {
			gap -= math.Round(gap)
		}
		return float64(gap * side * gap * side)
	}
	for _, d := range s.Dabs {
		if ground.Wraps() {
			d.East, d.South = d.East-math.Floor(d.East), d.South-math.Floor(d.South)
		}
		springs = slices.DeleteFunc(springs, func(old process.Spring) bool {
			return apart(old.East, d.East, min(aspect, 1))+apart(old.South, d.South, 1/max(aspect, 1)) <= reach*reach
		})
		if !s.Erase && s.Strength > 0 && min(d.East, d.South) >= 0 && max(d.East, d.South) <= 1 {
			springs = append(springs, process.Spring{East: d.East, South: d.South, Area: fullSpring * s.Strength})
		}
	}
	return springs[max(len(springs)-process.MaxSprings, 0):]
}
