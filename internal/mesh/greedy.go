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

// insertWorstCells adds vertices until the budget is spent or no error is left.
//
// A flip that cuts across a cliff can double the error until the next few vertices mend it. So as not to end there,
// it stops at the first record low within the last few triangles.
func (t *triangulation) insertWorstCells(ctx context.Context, budget int) error {
	enough := budget - min(budget/50, spareTriangles)
	lowest := math.Inf(1)
	for {
		for _, triangle := range t.stale {
			if err := ctx.Err(); err != nil {
				return err
			}
			t.isStale[triangle] = false
			t.queue.put(t.worstCell(triangle))
		}
		t.stale = t.stale[:0]
		worst := t.queue.worst()
		added := 2
		if edge, found := t.edgeUnder(worst.id, worst.at); found && t.twins[edge] == outside {
			added = 1
		}
		lowest = min(lowest, worst.error)
		if worst.error == 0 || t.count()+added > budget || t.count() >= enough && worst.error == lowest {
			return nil
		}
		t.insert(worst.id, worst.at)
	}
}

func (t *triangulation) height(p point) float64 {
	return float64(t.heights.Values[int(p.y)*t.heights.Width+int(p.x)])
}

// worstCell finds the cell of a triangle, edges included, that is furthest from its plane.
func (t *triangulation) worstCell(triangle int32) candidate {
	a, b, c := t.start(3*triangle), t.start(3*triangle+1), t.start(3*triangle+2)
	base := t.height(a)
	area := float64(doubleArea(a, b, c))
	toB, toC := t.height(b)-base, t.height(c)-base
	perX := (float64(toC*float64(b.y-a.y)) - float64(toB*float64(c.y-a.y))) / area
	perY := (float64(toB*float64(c.x-a.x)) - float64(toC*float64(b.x-a.x))) / area

	// Terraces have many equal errors. The most central is taken, as the first would peel slivers off a large triangle.
	offCentre := func(p point) int64 {
		x, y := int64(3*p.x-a.x-b.x-c.x), int64(3*p.y-a.y-b.y-c.y)
		return x*x + y*y
	}
	worst := candidate{id: triangle}
	least := negligible
	within := t.insertable
	for y := max(min(a.y, b.y, c.y), int32(within.Min.Y)); y <= min(max(a.y, b.y, c.y), int32(within.Max.Y-1)); y++ {
		west, east := clip(a, b, y, int32(within.Min.X), int32(within.Max.X-1))
		west, east = clip(b, c, y, west, east)
		west, east = clip(c, a, y, west, east)
		if west > east {
			continue
		}
		plane := base + float64(perY*float64(y-a.y)) + float64(perX*float64(west-a.x))
		for i, value := range t.heights.Values[int(y)*t.heights.Width:][west : east+1] {
			if miss := math.Abs(float64(value) - plane); miss >= least {
				p := point{west + int32(i), y}
				if p != a && p != b && p != c && (miss > worst.error || offCentre(p) < offCentre(worst.at)) {
					worst.at, worst.error = p, miss
					least = miss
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

// fixBorders makes vertices of that share of each side's cells, and allows no more there. It returns their error.
func (t *triangulation) fixBorders(share float64) (worst float64) {
	northWest, southWest, southEast, northEast := t.points[0], t.points[1], t.points[2], t.points[3]
	// Opposite sides run the same way, so that a neighbour makes the same choices.
	sides := [][2]point{{northWest, northEast}, {southWest, southEast}, {northWest, southWest}, {northEast, southEast}}
	for _, ends := range sides {
		length := ends[1].x - ends[0].x + ends[1].y - ends[0].y
		worst = max(worst, t.fixBorder(ends[0], ends[1], int(share*float64(length))))
	}
	t.insertable = t.insertable.Inset(1)
	return worst
}

// fixBorder is greedy insertion along one side, from its heights alone.
func (t *triangulation) fixBorder(from, to point, segments int) (worst float64) {
	var q queue
	spans := [][2]point{{from, to}}
	q.put(t.worstInSpan(0, from, to))
	for len(spans) < segments && q.worst().error > 0 {
		c := q.worst()
		t.insert(t.locate(c.at), c.at)
		from, to := spans[c.id][0], spans[c.id][1]
		spans[c.id] = [2]point{from, c.at}
		q.put(t.worstInSpan(c.id, from, c.at))
		q.put(t.worstInSpan(int32(len(spans)), c.at, to))
		spans = append(spans, [2]point{c.at, to})
	}
	return q.worst().error
}

func (t *triangulation) worstInSpan(number int32, from, to point) candidate {
	worst := candidate{id: number}
	length := to.x - from.x + to.y - from.y
	slope := (t.height(to) - t.height(from)) / float64(length)
	for i := int32(1); i < length; i++ {
		p := point{from.x + (to.x-from.x)/length*i, from.y + (to.y-from.y)/length*i}
		miss := math.Abs(t.height(p) - t.height(from) - float64(slope*float64(i)))
		if miss > max(worst.error, negligible) {
			worst.at, worst.error = p, miss
		}
	}
	return worst
}
