package mesh

import (
	"image"

	"github.com/gully/gully/internal/grid"
)

// outside is the twin of an edge on the border.
const outside = -1

// triangulation is a Delaunay triangulation of cells. Its tests are exact: with 15 bits a coordinate they fit in 64.
//
// Triangle n has the edges 3n to 3n+2. An edge runs from its own corner to that of the next.
type triangulation struct {
	heights    grid.Map
	insertable image.Rectangle // the cells that may yet become vertices

	points  []point
	corners []int32 // for each edge
	twins   []int32 // the same edge in the triangle beyond it

	queue   queue
	stale   []int32 // triangles that have changed since they were measured
	isStale []bool
}

func newTriangulation(heights grid.Map, area image.Rectangle) *triangulation {
	west, north, east, south := int32(area.Min.X), int32(area.Min.Y), int32(area.Max.X-1), int32(area.Max.Y-1)
	corners := []point{{west, north}, {west, south}, {east, south}, {east, north}}
	t := &triangulation{heights: heights, insertable: area, points: corners}
	first, second := t.addTriangle(), t.addTriangle()
	t.setTriangle(first, 0, 1, 2, outside)
	t.setTriangle(second, 2, 3, 0, outside)
	t.join(first+2, second+2)
	return t
}

func next(edge int32) int32     { return edge - edge%3 + (edge+1)%3 }
func previous(edge int32) int32 { return edge - edge%3 + (edge+2)%3 }

// doubleArea is twice the area of a triangle: positive if it is counter-clockwise on a map with north up.
func doubleArea(a, b, c point) int64 {
	return int64(b.y-a.y)*int64(c.x-a.x) - int64(b.x-a.x)*int64(c.y-a.y)
}

// isInCircumcircle reports whether p is strictly within the circle around a counter-clockwise triangle.
func isInCircumcircle(a, b, c, p point) bool {
	squared := func(q point) int64 { return int64(q.x-p.x)*int64(q.x-p.x) + int64(q.y-p.y)*int64(q.y-p.y) }
	return squared(a)*doubleArea(p, b, c)+squared(b)*doubleArea(p, c, a)+squared(c)*doubleArea(p, a, b) > 0
}

func (t *triangulation) count() int { return len(t.corners) / 3 }

func (t *triangulation) start(edge int32) point { return t.points[t.corners[edge]] }

// addTriangle returns the first edge of a new triangle.
func (t *triangulation) addTriangle() int32 {
	t.corners = append(t.corners, 0, 0, 0)
	t.twins = append(t.twins, 0, 0, 0)
	t.isStale = append(t.isStale, false)
	return int32(len(t.corners) - 3)
}

// setTriangle rewrites the triangle that starts at an edge. Its edge from a to b joins twin; the others are left open.
func (t *triangulation) setTriangle(first, a, b, c, twin int32) {
	t.corners[first], t.corners[first+1], t.corners[first+2] = a, b, c
	t.twins[first+1], t.twins[first+2] = outside, outside
	t.join(first, twin)
	if !t.isStale[first/3] {
		t.isStale[first/3] = true
		t.stale = append(t.stale, first/3)
	}
}

func (t *triangulation) join(edge, twin int32) {
	t.twins[edge] = twin
	if twin != outside {
		t.twins[twin] = edge
	}
}

// side is an edge, kept while its triangle is rewritten.
type side struct{ from, to, twin int32 }

func (t *triangulation) side(edge int32) side {
	return side{t.corners[edge], t.corners[next(edge)], t.twins[edge]}
}

// edgeUnder returns the edge of a triangle that a point lies on, if there is one.
func (t *triangulation) edgeUnder(triangle int32, p point) (edge int32, found bool) {
	for edge := 3 * triangle; edge < 3*triangle+3; edge++ {
		if doubleArea(t.start(edge), t.start(next(edge)), p) == 0 {
			return edge, true
		}
	}
	return 0, false
}

// insert makes a vertex of a point that lies in a triangle or on its edge, as the hub of a fan.
func (t *triangulation) insert(triangle int32, p point) {
	rim := make([]side, 0, 4)
	fan := append(make([]int32, 0, 4), 3*triangle)
	closed := true
	if edge, found := t.edgeUnder(triangle, p); !found {
		rim = append(rim, t.side(3*triangle), t.side(3*triangle+1), t.side(3*triangle+2))
	} else {
		rim = append(rim, t.side(next(edge)), t.side(previous(edge)))
		twin := t.twins[edge]
		closed = twin != outside
		if closed {
			rim = append(rim, t.side(next(twin)), t.side(previous(twin)))
			fan = append(fan, twin-twin%3)
		}
	}
	for len(fan) < len(rim) {
		fan = append(fan, t.addTriangle())
	}
	hub := int32(len(t.points))
	t.points = append(t.points, p)
	for i, s := range rim {
		t.setTriangle(fan[i], s.from, s.to, hub, s.twin)
		if i > 0 {
			t.join(fan[i-1]+1, fan[i]+2)
		}
	}
	if closed {
		t.join(fan[len(fan)-1]+1, fan[0]+2)
	}
	for _, first := range fan {
		t.legalise(first)
	}
}

// legalise flips the edge opposite a triangle's new vertex if it breaks Delaunay's rule, and then those beyond it.
func (t *triangulation) legalise(first int32) {
	twin := t.twins[first]
	if twin == outside ||
		!isInCircumcircle(t.start(first), t.start(first+1), t.start(first+2), t.start(previous(twin))) {
		return
	}
	hub := t.corners[first+2]
	second := twin - twin%3
	before, after := t.twins[first+2], t.twins[first+1]
	near, far := t.side(next(twin)), t.side(previous(twin))
	t.setTriangle(first, near.from, near.to, hub, near.twin)
	t.setTriangle(second, far.from, far.to, hub, far.twin)
	t.join(first+2, before)
	t.join(first+1, second+2)
	t.join(second+1, after)
	t.legalise(first)
	t.legalise(second)
}

// locate walks from the newest triangle to one that holds a point. In a Delaunay triangulation the walk cannot loop.
func (t *triangulation) locate(p point) (triangle int32) {
	triangle = int32(t.count() - 1)
	for edge := 3 * triangle; edge < 3*triangle+3; edge++ {
		if doubleArea(t.start(edge), t.start(next(edge)), p) < 0 {
			triangle = t.twins[edge] / 3
			edge = 3*triangle - 1
		}
	}
	return triangle
}
