package features

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/gully/gully/internal/limits"
	"github.com/gully/gully/sim"
)

// tolerance is the most that thinning may move a line, as a share of the map's longer side: a cell of a large build.
const tolerance = 1.0 / 4096

// thin leaves points out of the longest lines and outlines, but only if they are past a limit.
func (im *Importer) thin(drafts []*draft, recipe *sim.Recipe) error {
	room := limits.AllPoints
	for _, object := range recipe.Objects() {
		room -= len(object.Points)
	}
	const fewest = 4 // a triangle, with its first point again
	most := fewest + sort.Search(limits.ObjectPoints-fewest, func(more int) bool {
		var count int
		for _, d := range drafts {
			count += min(d.pointCount(), fewest+more+1)
		}
		return count > room
	})
	limit := fmt.Sprintf("%d for an object", limits.ObjectPoints)
	if most < limits.ObjectPoints {
		limit = fmt.Sprintf("%d for all objects together", limits.AllPoints)
	}
	allowed := tolerance * max(im.Map.Width, im.Map.Length)
	for _, d := range drafts {
		count := d.pointCount()
		if count <= most {
			continue
		}
		var moved float64
		if d.points, moved = thinned(d.points, most); moved > allowed {
			return fmt.Errorf("%s has %d points, the limit is %s, and fewer would move it by %.3g m; "+
				"simplify it with ogr2ogr -simplify, or split it", d.label, count, limit, moved)
		}
		im.remarks.add(fmt.Sprintf("left points out of %%s, as the limit is %s; no line moved by more than %.2g m",
			limit, allowed), d.label)
	}
	return nil
}

// pointCount leaves out the end of an outline that comes back to its start, as a recipe does.
func (d *draft) pointCount() int {
	if last := len(d.points) - 1; d.kind.Shape == "outline" && d.points[0] == d.points[last] {
		return last
	}
	return len(d.points)
}

// thinned keeps that many points at most, and says how far the line has moved. Half of them are evenly spread, which
// keeps the smooth curve through them near the line, and bounds the work. Douglas and Peucker's method picks the rest.
func thinned(points []sim.Point, most int) (kept []sim.Point, moved float64) {
	last := len(points) - 1
	stride := last/(most/2) + 1
	weights := make([]float64, len(points))
	for from := 0; from < last; from += stride {
		to := min(from+stride, last)
		weights[from], weights[to] = math.Inf(1), math.Inf(1)
		weigh(points[from:to+1], weights[from:to+1], math.Inf(1))
	}
	moved = slices.Sorted(slices.Values(weights))[len(points)-most-1]
	for i, p := range points {
		if weights[i] > moved {
			kept = append(kept, p)
		}
	}
	return kept, moved
}

// weigh gives each point between the ends the least tolerance at which it can be left out, up to a ceiling.
func weigh(points []sim.Point, weights []float64, ceiling float64) {
	last := len(points) - 1
	if last < 2 {
		return
	}
	furthest, distance := last/2, 0.0
	for i := 1; i < last; i++ {
		if d := squaredDistance(points[i], points[0], points[last]); d > distance {
			furthest, distance = i, d
		}
	}
	weights[furthest] = min(math.Sqrt(distance), ceiling)
	weigh(points[:furthest+1], weights[:furthest+1], weights[furthest])
	weigh(points[furthest:], weights[furthest:], weights[furthest])
}

// squaredDistance is from a point to the segment from a to b, with their heights.
func squaredDistance(p, a, b sim.Point) float64 {
	from := func(q sim.Point) [3]float64 {
		return [3]float64{q.East - a.East, q.South - a.South, q.Height - a.Height}
	}
	dot := func(u, v [3]float64) float64 { return float64(u[0]*v[0]) + float64(u[1]*v[1]) + float64(u[2]*v[2]) }
	gap, along := from(p), from(b)
	if length := dot(along, along); length > 0 {
		share := min(max(dot(gap, along)/length, 0), 1)
		for i := range gap {
			gap[i] -= float64(share * along[i])
		}
	}
	return dot(gap, gap)
}
