package grid

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestARangeEndsAtTheFirstLowestAndHighestValues(t *testing.T) {
	odd := []float32{0, float32(math.Copysign(0, -1)), float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1))}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.Float32(), rapid.SampledFrom(odd[:rapid.IntRange(1, len(odd)).Draw(t, "odd")]))
		values := rapid.SliceOfN(value, 1, 40).Draw(t, "values")
		low, high := values[0], values[0]
		for _, value := range values {
			if value < low {
				low = value
			}
			if value > high {
				high = value
			}
		}
		want := Range{float64(low), float64(high)}
		if got := (Map{Values: values}).Range(); got.String() != want.String() {
			t.Fatalf("the range is %v, want %v", got, want)
		}
	})
}

func TestEveryPartOfALargeMapCountsForItsRange(t *testing.T) {
	values := make([]float32, 1<<21+3)
	values[1<<19], values[len(values)-1] = -2, 5
	if got := (Map{Values: values}).Range(); got != (Range{-2, 5}) {
		t.Errorf("the range is %v", got)
	}
}
