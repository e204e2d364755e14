package route

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/layout/earthwork"
)

// relax moves the points of a way sideways while that makes it cheaper. The search has few kinds of arc, and its
// heights cannot look ahead; this takes out the wobble that comes of the one, and the earthworks of the other.
func (s *site) relax(way []layout.Point) []layout.Point {
	const rounds, sweeps = 12, 6
	for round := range rounds {
		heights := s.profile(way)
		legs := otherLegs(way)
		nudge := s.step / float64(4+round)
		for range sweeps {
			for i := 1; i+1 < len(way); i++ {
				chord := way[i+1].Sub(way[i-1])
				aside := layout.Point{East: -chord.South, South: chord.East}.Times(nudge / (chord.Length() + 1e-9))
				was := way[i]
				best, least := was, math.Inf(1)
				for _, share := range [...]float64{0, 1, -1, 0.25, -0.25} {
					way[i] = was.Add(aside.Times(share))
					if cost := s.costAround(way, heights, i) + s.crowdingBy(way, heights, i, legs[i]); cost < least {
						best, least = way[i], cost
					}
				}
				way[i] = best
			}
		}
	}
	return way
}

// otherLegs returns, for each point of a way, the nearest that lies beyond a switchback. It is the point itself if there
// is none.
func otherLegs(way []layout.Point) []int {
	const turnBack, looksAlong = headings / 2 / sharpest, 48 // steps
	legs := make([]int, len(way))
	for i, at := range way {
		legs[i] = i
		least := math.Inf(1)
		for n := max(i-looksAlong, 1); n <= min(i+looksAlong, len(way)-2); n++ {
			ahead := way[min(i+1, len(way)-1)].Sub(way[max(i-1, 0)])
			isOpposite := way[n+1].Sub(way[n-1]).Dot(ahead) < 0 && max(n-i, i-n) >= turnBack
			if distance := at.Distance(way[n]); isOpposite && distance < least {
				legs[i], least = n, distance
			}
		}
	}
	return legs
}

// crowdingBy is the cost of a point that leaves too little room for a bank between itself and another leg.
func (s *site) crowdingBy(way []layout.Point, heights []float64, i, other int) float64 {
	const toll = 4
	if other == i {
		return 0
	}
	_, squared := layout.Project(way[i], way[other-1], way[other+1])
	room := float64(2.5*s.half) + math.Abs(heights[i]-heights[other])
	return float64(toll * s.earthCost(max(room-math.Sqrt(squared), 0)))
}

// bend is the turn at a point of a way, in radians for each metre.
func bend(way []layout.Point, i int) float64 {
	if i <= 0 || i+1 >= len(way) {
		return 0
	}
	in, out := way[i].Sub(way[i-1]), way[i+1].Sub(way[i])
	before, after := in.Length()+1e-9, out.Length()+1e-9
	return in.Times(1/before).Distance(out.Times(1/after)) * 2 / (before + after)
}

// climb is the most that a way may rise or fall from a point to the next.
func (s *site) climb(way []layout.Point, i int) float64 {
	ease := earthwork.EaseInBend((bend(way, i)+bend(way, i+1))/2, s.Width, s.land.Cell)
	return float64(way[i].Distance(way[i+1]) * s.grade * ease)
}

// profile returns the heights that a road would have along a way.
func (s *site) profile(way []layout.Point) []float64 {
	const endWeight = 1e4
	last := len(way) - 1
	ground, rises := make([]float64, len(way)), make([]float64, last)
	for i := range last {
		ground[i], rises[i] = s.sample(s.ground, way[i]), s.climb(way, i)
	}
	ground[0], ground[last] = s.heightAt(s.From), s.heightAt(s.To)
	weights := slices.Repeat([]float64{1}, len(way))
	weights[0], weights[last] = endWeight, endWeight
	return earthwork.Fit(ground, weights, rises)
}

// costAround is that part of a way's cost for each metre which depends on one point.
func (s *site) costAround(way []layout.Point, heights []float64, i int) float64 {
	if !s.isInside(way[i]) {
		return math.Inf(1)
	}
	cost := s.sample(s.toll, way[i]) + s.earthCost(s.sample(s.ground, way[i])-heights[i])
	for n := i - 1; n <= i+1; n++ {
		turn := bend(way, n) * s.step * headings / (2 * math.Pi)
		tooSharp := max(turn-sharpest, 0)
		cost += float64(turnToll*turn*turn) + float64(4*tooSharp*tooSharp)
	}
	for n := i - 1; n <= i; n++ { // length that is given up here must be found elsewhere
		const lossToll = 3
		lacking := max(math.Abs(heights[n+1]-heights[n])-s.climb(way, n), 0) / (s.step * max(s.grade, leastGrade))
		cost += float64(lossToll * lacking)
	}
	return cost
}
