package layout

import (
	"math"
	"sort"
)

// Path is straight segments through some points, with an index that finds the nearest quickly. It never changes.
type Path struct {
	Points []Point   // of an outline, the first is also the last
	Along  []float64 // the metres from the first point to each
	boxes  []Box     // a binary tree over the segments, with its root at 1
}

// leafSegments is the most that one box of the index holds without being divided.
const leafSegments = 4

// NewPath takes the points over. There must be one at least.
func NewPath(points []Point) *Path {
	if len(points) == 1 {
		points = []Point{points[0], points[0]}
	}
	p := &Path{Points: points, Along: make([]float64, len(points)), boxes: make([]Box, len(points)+2)}
	for i := 1; i < len(points); i++ {
		p.Along[i] = p.Along[i-1] + points[i-1].Distance(points[i])
	}
	p.index(1, 0, len(points)-1)
	return p
}

func (p *Path) index(node, from, to int) {
	p.boxes[node] = BoxAround(p.Points[from : to+1]...)
	if to-from > leafSegments {
		p.index(2*node, from, (from+to)/2)
		p.index(2*node+1, (from+to)/2, to)
	}
}

func (p *Path) Length() float64 { return p.Along[len(p.Along)-1] }

func (p *Path) Box() Box { return p.boxes[1] }

// Spot is a place on a path.
type Spot struct {
	Segment int
	Share   float64 // of the way along the segment
}

// Of interpolates values that are given at each of the path's points.
func (s Spot) Of(values []float64) float64 {
	return Mix(values[s.Segment], values[s.Segment+1], s.Share)
}

// At returns where a spot lies.
func (p *Path) At(s Spot) Point { return p.Points[s.Segment].Towards(p.Points[s.Segment+1], s.Share) }

// SpotAt finds the spot that is so many metres from the first point, or the end that is nearest to that.
func (p *Path) SpotAt(metres float64) Spot {
	segment := min(max(sort.SearchFloat64s(p.Along, metres)-1, 0), len(p.Along)-2)
	length := p.Along[segment+1] - p.Along[segment]
	if length == 0 {
		return Spot{Segment: segment}
	}
	return Spot{segment, min(max((metres-p.Along[segment])/length, 0), 1)}
}

// Resampled returns the path with its points evenly spaced, no further apart than some metres.
func (p *Path) Resampled(spacing float64) *Path {
	count := max(int(math.Ceil(p.Length()/spacing)), 1)
	points := make([]Point, count+1)
	for i := range count {
		points[i] = p.At(p.SpotAt(p.Length() * float64(i) / float64(count)))
	}
	points[count] = p.Points[len(p.Points)-1]
	return NewPath(points)
}

// Simplified leaves out the points that the path can do without, and stay within some metres of them all.
func (p *Path) Simplified(tolerance float64) *Path {
	points := []Point{p.Points[0]}
	var add func(from, to int)
	add = func(from, to int) {
		for _, at := range p.Points[from+1 : to] {
			if _, squared := Project(at, p.Points[from], p.Points[to]); squared > tolerance*tolerance {
				add(from, (from+to)/2)
				add((from+to)/2, to)
				return
			}
		}
		points = append(points, p.Points[to])
	}
	add(0, len(p.Points)-1)
	return NewPath(points)
}

// Nearest returns the spot that is nearest to a place, and its distance. If none is nearer than limit, that is limit.
func (p *Path) Nearest(to Point, limit float64) (_ Spot, distance float64) {
	s := search{path: p, to: to, squared: limit * limit}
	s.visit(1, 0, len(p.Points)-1)
	if !s.found {
		return Spot{}, limit
	}
	return s.best, math.Sqrt(s.squared)
}

type search struct {
	path    *Path
	to      Point
	best    Spot
	squared float64 // the distance to best
	found   bool
}

func (s *search) visit(node, from, to int) {
	if to-from <= leafSegments {
		for i := from; i < to; i++ {
			if share, squared := Project(s.to, s.path.Points[i], s.path.Points[i+1]); squared < s.squared {
				s.best, s.squared, s.found = Spot{i, share}, squared, true
			}
		}
		return
	}
	middle := (from + to) / 2
	first, second := s.path.boxes[2*node].squaredDistance(s.to), s.path.boxes[2*node+1].squaredDistance(s.to)
	if first <= second && first < s.squared {
		s.visit(2*node, from, middle)
	}
	if second < s.squared {
		s.visit(2*node+1, middle, to)
	}
	if first > second && first < s.squared {
		s.visit(2*node, from, middle)
	}
}

// Project returns the share of the way from a to b that is nearest to a place, and the square of its distance.
func Project(place, a, b Point) (share, squaredDistance float64) {
	way, offset := b.Sub(a), place.Sub(a)
	if along, whole := offset.Dot(way), way.Dot(way); along >= whole {
		share = 1
	} else if along > 0 {
		share = along / whole
	}
	gap := offset.Sub(way.Times(share))
	return share, gap.Dot(gap)
}

// EachSegmentIn visits, in order, the segments that may reach into a box.
func (p *Path) EachSegmentIn(box Box, visit func(segment int)) {
	p.eachSegmentIn(&box, visit, 1, 0, len(p.Points)-1)
}

func (p *Path) eachSegmentIn(box *Box, visit func(segment int), node, from, to int) {
	switch {
	case !p.boxes[node].Overlaps(*box):
	case to-from > leafSegments:
		p.eachSegmentIn(box, visit, 2*node, from, (from+to)/2)
		p.eachSegmentIn(box, visit, 2*node+1, (from+to)/2, to)
	default:
		for i := from; i < to; i++ {
			visit(i)
		}
	}
}

// Contains reports whether a place lies inside an outline.
func (p *Path) Contains(place Point) (inside bool) {
	p.EachSegmentIn(Box{place, Point{math.Inf(1), place.South}}, func(i int) {
		a, b := p.Points[i], p.Points[i+1]
		if (a.South > place.South) != (b.South > place.South) &&
			(b.Sub(a).Cross(place.Sub(a)) > 0) == (b.South > a.South) {
			inside = !inside
		}
	})
	return inside
}

// Depth is how far a place lies inside an outline, and below 0 outside it. It stays within ±limit.
func (p *Path) Depth(place Point, limit float64) float64 {
	_, distance := p.Nearest(place, limit)
	if p.Contains(place) {
		return distance
	}
	return -distance
}

// Area is that of an outline, in m². It is below 0 if the outline runs anticlockwise, as seen from above.
func (p *Path) Area() (area float64) {
	for i := 2; i < len(p.Points); i++ {
		area += p.Points[i-1].Sub(p.Points[0]).Cross(p.Points[i].Sub(p.Points[0]))
	}
	return area / 2
}

// crossing finds two sides of an outline that meet, though they are no neighbours.
func (p *Path) crossing() (first, second int, found bool) {
	last := len(p.Points) - 2
	for i := 0; i <= last && !found; i++ {
		a, b := p.Points[i], p.Points[i+1]
		p.EachSegmentIn(BoxAround(a, b), func(j int) {
			if !found && j > i+1 && j-i != last && meet(a, b, p.Points[j], p.Points[j+1]) {
				first, second, found = i, j, true
			}
		})
	}
	return first, second, found
}

// meet reports whether the segment from a to b touches the one from c to d.
func meet(a, b, c, d Point) bool {
	straddles := func(a, b, c, d Point) bool { return b.Sub(a).Cross(c.Sub(a))*b.Sub(a).Cross(d.Sub(a)) <= 0 }
	return BoxAround(a, b).Overlaps(BoxAround(c, d)) && straddles(a, b, c, d) && straddles(c, d, a, b)
}
