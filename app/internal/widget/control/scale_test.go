package control

import (
	"fmt"
	"math"
	"testing"

	"github.com/gully/gully/sim"
)

func TestEverySliderPositionIsAValueThatTheRecipeTakes(t *testing.T) {
	recipe := sim.DefaultRecipe()
	for _, process := range sim.Processes() {
		recipe, _, _ = recipe.AddStage(process.Process)
	}
	for _, section := range recipe.Sections() {
		for _, p := range section.Params {
			if p.Switch || p.Choices != nil {
				continue
			}
			key, s, last := section.Name+"."+p.Key, scaleOf(p), math.Inf(-1)
			for travel := range 1001 {
				value := s.value(float64(travel) / 1000)
				if _, err := recipe.With(key, fmt.Sprint(value)); err != nil || value < last {
					t.Fatalf("%s at %d: %g after %g: %v", key, travel, value, last, err)
				}
				if p.Key != "seed" && s.value(s.travel(value)) != value {
					t.Fatalf("%s: %g moves when it is shown", key, value)
				}
				last = value
			}
			first := s.min
			if p.Log && p.Min == 0 {
				first = 0
			}
			if p.Key != "size" && p.Key != "seed" && (s.value(0) != first || last != s.max ||
				s.next(first, 1) <= first || s.next(s.max, 1) != s.max) {
				t.Errorf("%s runs from %g to %g, want %g to %g", key, s.value(0), last, first, s.max)
			}
		}
	}
}

func TestALogarithmicSliderCanEndInZero(t *testing.T) {
	s := scaleOf(sim.Param{Max: 0.05, SliderMin: 1e-5, SliderMax: 0.01, Log: true})
	if up, down := s.next(0, 1), s.next(1e-5, -1); s.value(0) != 0 || s.travel(0) != 0 || up != 1e-5 || down != 0 {
		t.Errorf("the left end is %g, with %g above 0 and %g below 1e-5", s.value(0), up, down)
	}
}

func TestASpanCoversItsHeights(t *testing.T) {
	for _, heights := range [][2]float64{{0, 2000}, {1732.4, 3646.2}, {-431.7, 12.3}, {0.013, 0.92}, {0, 0},
		{3000, 3000}} {
		s, slack := spanning(heights[0], heights[1]), max((heights[1]-heights[0])/25, 0.5)
		low, high := s.value(0), s.value(1)
		if !(low <= heights[0] && high >= heights[1] && low < high && high-low <= heights[1]-heights[0]+slack) {
			t.Errorf("the slider for %v runs from %g to %g", heights, low, high)
		}
	}
}
