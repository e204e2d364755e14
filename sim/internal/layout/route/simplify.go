package route

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

// simplify picks few points of a way whose curve keeps to it, and most closely where the hillside is steep.
func (s *site) simplify(way []layout.Point) []layout.Point {
	const mostPoints = 512
	leeway := make([]float64, len(way))
	for i, at := range way {
		rise := func(way layout.Point) float64 {
			return (s.sample(s.ground, at.Add(way)) - s.sample(s.ground, at.Sub(way))) / (2 * s.step)
		}
		slope := layout.Point{East: rise(layout.Point{East: s.step}), South: rise(layout.Point{South: s.step})}.Length()
		leeway[i] = s.step * min(max(0.2/(slope+1e-9), 0.35), 0.8)
		if s.toll[s.square(at)] > shoreToll {
			leeway[i] = 0.3 * s.step
		}
	}
	kept := []int{0, len(way) - 1}
	// stray returns the point between two kept ones that is furthest from their curve, in leeways.
	stray := func(kept []int, span int) (worst int, off float64) {
		first, end := max(span-1, 0), min(span+3, len(kept))
		curve, knots := layout.Curve(pick(way, kept[first:end]), false)
		line := layout.NewPath(curve[knots[span-first] : knots[span-first+1]+1])
		for i := kept[span] + 1; i < kept[span+1]; i++ {
			if _, distance := line.Nearest(way[i], math.Inf(1)); distance/leeway[i] > off {
				worst, off = i, distance/leeway[i]
			}
		}
		return worst, off
	}
	for isDone := false; !isDone; {
		isDone = true
		for span := 0; span+1 < len(kept) && len(kept) < mostPoints; span++ {
			if worst, off := stray(kept, span); off > 1 {
				kept = slices.Insert(kept, span+1, worst)
				span++
				isDone = false
			}
		}
	}
	// Points that were added later may have made earlier ones needless.
	for n := len(kept) - 2; n > 0; n-- {
		fewer := slices.Delete(slices.Clone(kept), n, n+1)
		isNeeded := false
		for span := max(n-2, 0); span <= min(n, len(fewer)-2) && !isNeeded; span++ {
			_, off := stray(fewer, span)
			isNeeded = off > 1
		}
		if !isNeeded {
			kept = fewer
		}
	}
	return pick(way, kept)
}

func pick(way []layout.Point, indices []int) (points []layout.Point) {
	for _, i := range indices {
		points = append(points, way[i])
	}
	return points
}
