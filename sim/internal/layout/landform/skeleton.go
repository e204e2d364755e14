package landform

import (
	"math"

	"github.com/gully/gully/sim/internal/layout"
)

// segment is a piece of a crest. Its surface is the highest of the cones that stand on its points, and so is concave.
type segment struct {
	from, direction layout.Point
	length          float64
	top, slope      float64 // at from, and the rise for each metre along it
	fall            float64 // of the cones, for each metre
	lead            float64 // how far ahead of a place its highest cone stands, for each metre that it lies aside
}

// at also returns the way to the place from the tip of its cone, along the segment and to its right.
func (s *segment) at(place layout.Point) (height float64, way layout.Point) {
	offset := place.Sub(s.from)
	way = layout.Point{East: s.direction.Dot(offset), South: s.direction.Cross(offset)}
	tip := way.East + float64(s.lead*math.Abs(way.South))
	if tip < 0 { // which is quicker than min and max
		tip = 0
	} else if tip > s.length {
		tip = s.length
	}
	way.East -= tip
	return s.top + float64(tip*s.slope) - float64(s.fall*way.Length()), way
}

// skeleton is branching crests. Its surface is the highest of theirs, so it has arêtes, faces and valleys that drain.
// It is grown afresh for each lattice, and only where it reaches that, so it takes no memory in between.
type skeleton struct {
	*lattice
	*bones
	middle layout.Point
	radius float64 // of the lattice
	floor  float64 // that the surface stays above
}

// bones is a skeleton's scratch.
type bones struct {
	segments []segment
	inPlay   []candidate // a stack: those of each part of the lattice follow those of the part around it
}

// candidate is a segment, with its surface at the middle of a part of the lattice.
type candidate struct {
	segment int
	height  float64
	way     layout.Point
}

func (w *window) skeleton(l *lattice, floor float64) skeleton {
	box := l.box()
	w.tile.bones.segments = w.tile.bones.segments[:0]
	return skeleton{l, &w.tile.bones, box.Centre(), radiusOf(box), floor}
}

// reaches reports whether anything within some metres of a place can lie on the lattice.
func (s *skeleton) reaches(place layout.Point, metres float64) bool {
	return place.Distance(s.middle) < s.radius+metres
}

func (s *skeleton) add(from, to layout.Point, top, end, fall float64) {
	if end > top {
		from, to, top, end = to, from, end, top
	}
	g := segment{from: from, direction: unit(to.Sub(from)), length: from.Distance(to), top: top, fall: fall}
	if !s.reaches(from, g.length+(top-s.floor)/fall) {
		return
	}
	if top-end < 0.999*fall*g.length {
		g.slope = (end - top) / g.length
		g.lead = g.slope / math.Sqrt(float64(fall*fall)-float64(g.slope*g.slope))
	} else { // the cone on its top covers the others
		g.length = 0
	}
	s.segments = append(s.segments, g)
}

// fill works the surface out.
func (s *skeleton) fill(t *tile) []float32 {
	values := t.scratch(s.columns * s.rows)
	s.inPlay = s.inPlay[:0]
	for i := range s.segments {
		s.inPlay = append(s.inPlay, candidate{segment: i})
	}
	s.fillPart(values, 0, 0, s.columns, s.rows, 0)
	return values
}

// fillPart narrows down the candidates from the one numbered first for a part of the lattice, and quarters that part
// until it is small or they are few.
func (s *skeleton) fillPart(values []float32, x, y, columns, rows, first int) {
	const fewPlaces, fewSegments = 25, 2
	end := len(s.inPlay)
	if columns*rows == 0 || end-first <= fewSegments {
		s.fillPlaces(values, x, y, columns, rows, s.inPlay[first:])
		return
	}
	s.narrow(layout.Box{Min: s.at(x, y), Max: s.at(x+columns-1, y+rows-1)}, first)
	if west, north := columns/2, rows/2; columns*rows <= fewPlaces {
		s.fillPlaces(values, x, y, columns, rows, s.inPlay[end:])
	} else {
		s.fillPart(values, x, y, west, north, end)
		s.fillPart(values, x+west, y, columns-west, north, end)
		s.fillPart(values, x, y+north, west, rows-north, end)
		s.fillPart(values, x+west, y+north, columns-west, rows-north, end)
	}
	s.inPlay = s.inPlay[:end]
}

// narrow pushes those candidates that may be the highest somewhere in a box. A concave surface lies below its tangent
// plane, so one whose plane lies below another surface at the four corners lies below that all over.
func (s *skeleton) narrow(box layout.Box, first int) {
	middle, half := box.Centre(), box.Max.Sub(box.Min).Times(0.5)
	list := s.inPlay[first:]
	best := &list[0]
	for i := range list {
		c := &list[i]
		if c.height, c.way = s.segments[c.segment].at(middle); c.height > best.height {
			best = c
		}
	}
	other := layout.Point{East: half.East, South: -half.South}
	corners := [4]layout.Point{half, half.Times(-1), other, other.Times(-1)}
	var highest [4]float64
	for n, corner := range corners {
		highest[n], _ = s.segments[best.segment].at(middle.Add(corner))
	}
	for _, c := range list {
		g := &s.segments[c.segment]
		if c.way == (layout.Point{}) { // on the crest, where there is no one plane
			s.inPlay = append(s.inPlay, c)
			continue
		}
		downhill := g.direction.Times(c.way.East).Add(rightOf(g.direction).Times(c.way.South))
		downhill = downhill.Times(g.fall / c.way.Length())
		a, b := downhill.Dot(corners[0]), downhill.Dot(corners[2])
		isCovered := c.height-a < highest[0] && c.height+a < highest[1] &&
			c.height-b < highest[2] && c.height+b < highest[3]
		isSunk := c.height+math.Abs(a) < s.floor && c.height+math.Abs(b) < s.floor
		if !isSunk && (!isCovered || c.segment == best.segment) {
			s.inPlay = append(s.inPlay, c)
		}
	}
}

// fillPlaces is the highest of segment.at at each place, worked out in steps along the rows.
func (s *skeleton) fillPlaces(values []float32, x, y, columns, rows int, candidates []candidate) {
	for row := y; row < y+rows; row++ {
		out := values[row*s.columns+x:][:columns]
		for i := range out {
			out[i] = float32(s.floor)
		}
	}
	for _, c := range candidates {
		g := s.segments[c.segment]
		ahead, aside := float64(g.direction.East*s.step.East), -float64(g.direction.South*s.step.East)
		for row := y; row < y+rows; row++ {
			offset := s.at(x, row).Sub(g.from)
			along, right := g.direction.Dot(offset), g.direction.Cross(offset)
			out := values[row*s.columns+x:][:columns]
			for i := range out {
				tip := along + float64(g.lead*math.Abs(right))
				if tip < 0 {
					tip = 0
				} else if tip > g.length {
					tip = g.length
				}
				distance := layout.Point{East: along - tip, South: right}.Length()
				out[i] = max(out[i], float32(g.top+float64(tip*g.slope)-float64(g.fall*distance)))
				along, right = along+ahead, right+aside
			}
		}
	}
}
