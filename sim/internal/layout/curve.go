package layout

import "math"

// A curve is cut into pieces that each turn by about this many radians, and at most so many between two points.
const turnPerPiece, mostPieces = 0.04, 64

// Curve returns a smooth line through some points, and the place in it of each. It is a centripetal Catmull-Rom spline,
// which makes no loop or cusp between two points. No point may be the same as the next.
func Curve(points []Point, closed bool) (curve []Point, knots []int) {
	count := len(points)
	at := func(i int) Point {
		switch {
		case closed || i >= 0 && i < count:
			return points[(i+count)%count]
		case i < 0:
			return points[1].Towards(points[0], 2)
		}
		return points[count-2].Towards(points[count-1], 2)
	}
	spans := count - 1
	if closed {
		spans = count
	}
	for i := range spans {
		knots = append(knots, len(curve))
		from, to := at(i), at(i+1)
		curve = appendBezier(curve, from, handle(at(i-1), from, to), handle(at(i+2), to, from), to)
	}
	return append(curve, at(spans)), append(knots, len(curve))
}

// handle is the control point at the start of the span from one point to the next.
func handle(before, from, to Point) Point {
	back, ahead := math.Sqrt(before.Distance(from)), math.Sqrt(from.Distance(to))
	tangent := from.Sub(before).Times(ahead / back).Add(to.Sub(from).Times(back / ahead))
	return from.Add(tangent.Times(ahead / (back + ahead) / 3))
}

// appendBezier leaves out the last point.
func appendBezier(curve []Point, a, b, c, d Point) []Point {
	bend := b.Sub(a).Distance(c.Sub(b)) + c.Sub(b).Distance(d.Sub(c))
	// Rounding must not change the count when the points are moved together, so it gets a margin.
	pieces := min(int(6*bend/a.Distance(d)/turnPerPiece+0.123)+1, mostPieces)
	for n := range pieces {
		t := float64(n) / float64(pieces)
		middle := b.Towards(c, t)
		curve = append(curve, a.Towards(b, t).Towards(middle, t).Towards(middle.Towards(c.Towards(d, t), t), t))
	}
	return curve
}
