package mesh

import (
	"context"
	"math"
)

const (
	// negligible is an error that is worth no vertex, in metres.
	negligible = 1e-6
	// spareTriangles is the most of a budget that may go unspent while there is an error.
	spareTriangles = 32
)

// refine adds the worst cell as a vertex until the budget is spent or nothing is amiss.
//
// A flip that cuts across a cliff can double the error until the next few vertices mend it. So as not to end on one,
// it stops at the first record low within the last few triangles.
func (t *triangulation) refine(ctx context.Context, budget int) error {
	enough, lowest := budget-min(budget/50, spareTriangles), math.Inf(1)
	for {
		for _, triangle := range t.stale {
			if err := ctx.Err(); err != nil {
				return err
			}
			t.isStale[triangle] = false
			t.queue.put(t.measure(triangle))
		}
		t.stale = t.stale[:0]
		worst, added := t.queue.worst(), 2
		if edge, found := t.edgeUnder(worst.triangle, worst.at); found && t.twins[edge] == outside {
			added = 1
		}
		lowest = min(lowest, worst.error)
		if worst.error == 0 || t.count()+added > budget || t.count() >= enough && worst.error == lowest {
			return nil
		}
		t.insert(worst.triangle, worst.at)
	}
}

func (t *triangulation) height(p point) float64 {
	return float64(t.ground.Values[int(p.y)*t.ground.Width+int(p.x)])
}

// measure finds the cell of a triangle, edges included, that is furthest from its plane.
func (t *triangulation) measure(triangle int32) candidate {
	a, b, c := t.start(3*triangle), t.start(3*triangle+1), t.start(3*triangle+2)
	base, area := t.height(a), float64(turn(a, b, c))
	toB, toC := t.height(b)-base, t.height(c)-base
	perX := (float64(toC*float64(b.y-a.y)) - float64(toB*float64(c.y-a.y))) / area
	perY := (float64(toB*float64(c.x-a.x)) - float64(toC*float64(b.x-a.x))) / area

	// Terraces have many equal errors. Taking the first would peel slivers off a large triangle, and measure it anew each time.
	offCentre := func(p point) int64 {
		x, y := int64(3*p.x-a.x-b.x-c.x), int64(3*p.y-a.y-b.y-c.y)
		return x*x + y*y
	}
	worst, least := candidate{triangle: triangle}, negligible
	for y := max(min(a.y, b.y, c.y), int32(t.open.Min.Y)); y <= min(max(a.y, b.y, c.y), int32(t.open.Max.Y-1)); y++ {
		west, east := clip(a, b, y, int32(t.open.Min.X), int32(t.open.Max.X-1))
		west, east = clip(b, c, y, west, east)
		if west, east = clip(c, a, y, west, east); west > east {
			continue
		}
		plane := base + float64(perY*float64(y-a.y)) + float64(perX*float64(west-a.x))
		for i, value := range t.ground.Values[int(y)*t.ground.Width:][west : east+1] {
			if miss := math.Abs(float64(value) - plane); miss >= least {
				p := point{west + int32(i), y}
				if p != a && p != b && p != c && (miss > worst.error || offCentre(p) < offCentre(worst.at)) {
					worst.at, worst.error, least = p, miss, miss
				}
			}
			plane += perX
		}
	}
	return worst
}

// clip narrows a span of row y to the cells on an edge or to its left. A level edge bounds only the rows.
func clip(from, to point, y, west, east int32) (int32, int32) {
	switch run, rise := (to.x-from.x)*(y-from.y), to.y-from.y; {
	case rise > 0:
		west = max(west, from.x-floorDivide(-run, rise))
	case rise < 0:
		east = min(east, from.x+floorDivide(-run, -rise))
	}
	return west, east
}

// floorDivide takes a positive divisor.
func floorDivide(n, divisor int32) int32 {
	if n < 0 {
		n -= divisor - 1
	}
	return n / divisor
}

// fixBorders gives each side that share of its cells as vertices, and closes it to more. It returns the sides' error.
func (t *triangulation) fixBorders(share float64) (worst float64) {
	northWest, southWest, southEast, northEast := t.points[0], t.points[1], t.points[2], t.points[3]
	// Opposite sides run the same way, so that a neighbour makes the same choices.
	for _, ends := range [][2]point{{northWest, northEast}, {southWest, southEast}, {northWest, southWest}, {northEast, southEast}} {
		length := ends[1].x - ends[0].x + ends[1].y - ends[0].y
		worst = max(worst, t.fixBorder(ends[0], ends[1], int(share*float64(length))))
	}
	t.open = t.open.Inset(1)
	return worst
}

// fixBorder is greedy insertion along one side, from its heights alone.
func (t *triangulation) fixBorder(from, to point, segments int) (worst float64) {
	spans, q := [][2]point{{from, to}}, queue{}
	q.put(t.measureSpan(0, from, to))
	for len(spans) < segments && q.worst().error > 0 {
		c := q.worst()
		t.insert(t.locate(c.at), c.at)
		from, to := spans[c.triangle][0], spans[c.triangle][1]
		spans[c.triangle] = [2]point{from, c.at}
		q.put(t.measureSpan(c.triangle, from, c.at))
		q.put(t.measureSpan(int32(len(spans)), c.at, to))
		spans = append(spans, [2]point{c.at, to})
	}
	return q.worst().error
}

func (t *triangulation) measureSpan(number int32, from, to point) candidate {
	worst, length := candidate{triangle: number}, to.x-from.x+to.y-from.y
	slope := (t.height(to) - t.height(from)) / float64(length)
	for i := int32(1); i < length; i++ {
		p := point{from.x + (to.x-from.x)/length*i, from.y + (to.y-from.y)/length*i}
		if miss := math.Abs(t.height(p) - t.height(from) - float64(slope*float64(i))); miss > max(worst.error, negligible) {
			worst.at, worst.error = p, miss
		}
	}
	return worst
}
