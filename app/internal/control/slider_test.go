package control

import (
	"fmt"
	"math"
	"testing"

	"github.com/gully/gully/sim"
)

func TestEverySliderPositionIsAValueThatTheRecipeTakes(t *testing.T) {
	recipe := sim.DefaultRecipe()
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
			if p.Key != "size" && p.Key != "seed" && (s.value(0) != s.min || last != s.max || s.next(s.min, 1) <= s.min || s.next(s.max, 1) != s.max) {
				t.Errorf("%s runs from %g to %g, want %g to %g", key, s.value(0), last, s.min, s.max)
			}
		}
	}
}
