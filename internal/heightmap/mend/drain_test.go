package mend

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// deepestPond is the most that water stands over a cell before it can leave at the border.
func deepestPond(values []float32, width int) (depth float32) {
	height := len(values) / width
	water := slices.Clone(values)
	var inner []int
	for i := range water {
		if x, y := i%width, i/width; x > 0 && y > 0 && x < width-1 && y < height-1 {
			water[i] = math.MaxFloat32
			inner = append(inner, i)
		}
	}
	for falls := true; falls; {
		falls = false
		for _, i := range inner {
			level := max(values[i], min(water[i-1], water[i+1], water[i-width], water[i+width]))
			if level < water[i] {
				water[i] = level
				falls = true
			}
		}
	}
	for _, i := range inner {
		depth = max(depth, water[i]-values[i])
	}
	return depth
}

func TestAVoidDamsNoValley(t *testing.T) {
	const side, leastDam = 64, 1
	workers := poolOf(t, 1)
	gorge := func(x, y float64) float64 { return 1000 - 0.5*x + 20*math.Abs(y-32) }
	rapid.Check(t, func(t *rapid.T) {
		// The void lies in the gorge, or over its mouth as a margin does.
		east, south := rapid.Float64Range(25, 64).Draw(t, "east"), rapid.Float64Range(28, 36).Draw(t, "south")
		radius := rapid.Float64Range(8, 20).Draw(t, "radius")
		before := sampled(side, side, func(x, y float64) float64 {
			if math.Hypot(x-east, y-south) < radius {
				return math.NaN()
			}
			return gorge(x, y)
		})
		values := slices.Clone(before)
		FillDraining(values, side, leastDam, workers)
		if depth := deepestPond(values, side); !(depth <= leastDam) {
			t.Fatalf("a pond is %g m deep", depth)
		}
		for i, known := range before {
			if !math.IsNaN(float64(known)) && values[i] != known {
				t.Fatalf("known ground moves from %g to %g m", known, values[i])
			}
		}
	})
}

func TestDrainingCutsNoRidgeAndNoTrueBasin(t *testing.T) {
	for name, ground := range map[string]func(x, y float64) float64{
		"a ridge between two valleys": func(x, y float64) float64 { return 1000 - 9*math.Abs(x-34) + 2*math.Abs(y-32) },
		"a slope within a crater":     func(x, y float64) float64 { return 1000 + 9*math.Hypot(x-19, y-32) },
	} {
		want := sampled(64, 64, func(x, y float64) float64 {
			if math.Hypot(x-32, y-32) < 10 {
				return math.NaN()
			}
			return ground(x, y)
		})
		got := slices.Clone(want)
		Fill(want, 64, poolOf(t, 1))
		FillDraining(got, 64, 1, poolOf(t, 1))
		if most := worst(got, want); most != 0 {
			t.Errorf("%s is cut by %g m", name, most)
		}
	}
}
