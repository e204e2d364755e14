package mend

import (
	"maps"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

// Steps are what a file has rounded its heights to.
type Steps struct {
	Height float64 // 0 if the heights lie in no steps
	Grow   bool    // whether they double with each power of two from the 2048th on, as those of half floats do
}

// FindSteps measures the steps of a map whose file has a unit of that many metres, and reports whether they show as
// terraces. Ground at sea level or below is not counted.
func FindSteps(m grid.Map, unit float64, span grid.Range, sea float32) (found Steps, show bool) {
	const (
		someFlats = 0.02 // of the ground; a ramp has few levels too, and no flats
		manyFlats = 0.25 // of the ground is flat where whole metres show as terraces
	)
	step, levels := latticeOf(m.Values)
	found = Steps{Height: step}
	if finest := halfStep(m.Values, unit, step, span); finest > 0 {
		found = Steps{finest, true}
	}
	if found.Height == 0 || levels < grid.FewestLevels {
		return found, false
	}
	// Half floats come in whole metres, or in more, from 1024 m up.
	inMetres := step == 1 || span.High > halfSteps && (found.Grow || step > 1 && AreHalves(m.Values, unit))
	inBytes := step > 0 && step != 1 && (span.High-span.Low)/step < math.MaxUint8+0.5
	bottom := max(float32(span.Low), sea)
	return found, inMetres && m.FullScale == 0 && flatShare(m, bottom) >= manyFlats ||
		inBytes && flatShare(m, bottom) >= someFlats
}

// Smooth takes the steps out of a map, and reports whether anything has moved.
func (s Steps) Smooth(m grid.Map, isNoisy bool, workers *pool.Pool) (moved bool) {
	if s.Grow {
		return smoothHalves(m.Values, m.Width, s.Height, isNoisy, workers)
	}
	return Smooth(m.Values, m.Width, float32(s.Height), isNoisy, workers)
}

// latticeOf returns the step that all values are whole numbers of apart, or 0, and how many different values there are.
func latticeOf(values []float32) (step float64, count int) {
	const mostLevels = 10000 // whole metres from the Dead Sea to Everest
	seen := map[float32]bool{}
	last := float32(math.NaN())
	for _, value := range values {
		if value != last && !grid.IsVoid(value) && !seen[value] {
			seen[value] = true
			if len(seen) > mostLevels {
				return 0, len(seen)
			}
		}
		last = value
	}
	levels := slices.Sorted(maps.Keys(seen))
	least := math.Inf(1)
	for i := 1; i < len(levels); i++ {
		least = min(least, float64(levels[i])-float64(levels[i-1]))
	}
	// Levels that have been scaled and rounded are a little uneven.
	const slack = 0.15
	var gaps float64
	for i := 1; i < len(levels); i++ {
		gaps += math.Round((float64(levels[i]) - float64(levels[i-1])) / least)
	}
	step = (float64(levels[len(levels)-1]) - float64(levels[0])) / gaps
	for _, level := range levels {
		if n := (float64(level) - float64(levels[0])) / step; math.Abs(n-math.Round(n)) > slack {
			return 0, len(levels)
		}
	}
	return step, len(levels)
}

// flatShare is the share of cells that are level with those to the east and the south.
// Those at the bottom or below it are left out.
func flatShare(m grid.Map, bottom float32) float64 {
	var flat, count float64
	for i, value := range m.Values[:len(m.Values)-m.Width] {
		if value > bottom {
			count++
			if m.Values[i+1] == value && m.Values[i+m.Width] == value {
				flat++
			}
		}
	}
	return flat / max(count, 1)
}
