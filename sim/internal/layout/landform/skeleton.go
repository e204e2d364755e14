package landform

import (
	"math"

	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/portable"
)

// segment is a piece of a crest, from which the ground falls away on all sides.
type segment struct {
	from, way layout.Point
	perSquare float64 // the inverse of the square of its length
	top, rise float64 // at from, and from there to its other end
	fall      float64 // for each metre away from it
}

func (s *segment) at(place layout.Point) float64 {
	offset := place.Sub(s.from)
	share := offset.Dot(s.way) * s.perSquare
	if share < 0 {
		share = 0
	} else if share > 1 {
		share = 1
	}
	return s.top + float64(share*s.rise) - float64(s.fall*offset.Sub(s.way.Times(share)).Length())
}

// steepest bounds the slope of at.
func (s *segment) steepest() float64 {
	return math.Sqrt(float64(s.fall*s.fall) + float64(s.rise*s.rise*s.perSquare))
}

// skeleton is branching crests. Its surface is the highest of their slopes, so it has arêtes, faces and valleys that
// drain. It is grown afresh for each lattice, and only where it reaches that, so it takes no memory in between.
type skeleton struct {
	*lattice
	tile     *tile
	middle   layout.Point
	radius   float64 // of the lattice
	floor    float64 // that the surface stays above
	segments []segment
}

func (w *window) skeleton(l *lattice, floor float64) skeleton {
	box := l.box()
	return skeleton{l, w.tile, box.Centre(), radiusOf(box), floor, w.tile.segments[:0]}
}

// reaches reports whether anything within some metres of a place can lie on the lattice.
func (s *skeleton) reaches(place layout.Point, metres float64) bool {
	return place.Distance(s.middle) < s.radius+metres
}

func (s *skeleton) add(from, to layout.Point, top, end, fall float64) {
	way := to.Sub(from)
	if s.reaches(from, way.Length()+(max(top, end)-s.floor)/fall) {
		s.segments = append(s.segments, segment{from, way, 1 / max(way.Dot(way), 1e-18), top, end - top, fall})
	}
}

// fill works the surface out.
func (s *skeleton) fill(values []float32) {
	s.fillPart(values, 0, 0, s.columns, s.rows, 0)
	s.tile.segments = s.segments
}

// fillPart drops those segments from the one numbered first that are nowhere the highest in a part of the lattice, and
// then halves that part until it is small.
func (s *skeleton) fillPart(values []float32, x, y, columns, rows, first int) {
	const fewPlaces, fewSegments = 16, 3
	end := len(s.segments)
	if columns*rows <= fewPlaces || end-first <= fewSegments {
		s.fillPlaces(values, x, y, columns, rows, s.segments[first:])
		return
	}
	from, to := s.at(x, y), s.at(x+columns-1, y+rows-1)
	middle, radius := from.Towards(to, 0.5), from.Distance(to)/2
	least := s.floor
	for i := first; i < end; i++ {
		g := &s.segments[i]
		if height, margin := g.at(middle), float64(radius*g.steepest()); height+margin >= least {
			least = max(least, height-margin)
			s.segments = append(s.segments, *g)
		}
	}
	if columns > rows {
		s.fillPart(values, x, y, columns/2, rows, end)
		s.fillPart(values, x+columns/2, y, columns-columns/2, rows, end)
	} else {
		s.fillPart(values, x, y, columns, rows/2, end)
		s.fillPart(values, x, y+rows/2, columns, rows-rows/2, end)
	}
	s.segments = s.segments[:end]
}

func (s *skeleton) fillPlaces(values []float32, x, y, columns, rows int, segments []segment) {
	for row := y; row < y+rows; row++ {
		for column := x; column < x+columns; column++ {
			place := s.at(column, row)
			highest := float32(s.floor)
			for i := range segments {
				highest = portable.Greatest(highest, float32(segments[i].at(place)))
			}
			values[row*s.columns+column] = highest
		}
	}
}

// spur is a crest that runs down from a place, with its branches.
type spur struct {
	from, direction layout.Point
	length          float64 // in metres
	top, end        float64
	fall            float64 // of its flanks, for each metre
	bumps           float64 // from 0 for an even descent to 1 for one with shoulders
	summit          float64 // how far a lesser summit rises over the even descent
	shoulder        float64 // from 0 for a straight descent to 1 for one that begins level
	steps           int     // between which it bends and branches
	key             uint32
}

// grow adds a spur, but for branches that are shorter than the lattice can show.
func (s *skeleton) grow(p spur) {
	const branchShare, fewestSteps = 0.33, 2
	if !s.reaches(p.from, float64(1.3*p.length)+(p.top-s.floor)/p.fall) {
		return
	}
	random := dice(p.key)
	side := math.Copysign(1, random.between(-1, 1))
	bend := random.between(-0.5, 0.5) / float64(p.steps)
	summitAt := int(float64(p.steps) * random.between(0.38, 0.66))
	place, top, heading := p.from, p.top, p.direction
	step, descent := p.length/float64(p.steps), (p.top-p.end)/float64(p.steps)
	for n := 1; n <= p.steps; n++ {
		// The crest zigzags towards each branch, as the valleys between them eat into it.
		heading = veered(heading, bend)
		next := place.Add(veered(heading, side*random.between(0, 0.55)).Times(step * random.between(0.7, 1.3)))
		along := float64(n) / float64(p.steps)
		fallen := float64(float64(n)*layout.Mix(1, along, p.shoulder)) + float64(p.bumps*random.between(-0.6, 0.6))
		lower := p.top - float64(descent*fallen)
		switch {
		case n == summitAt-1: // the col before it
			lower -= float64(0.15 * p.summit)
		case n >= summitAt:
			lower += p.summit * float64(p.steps-n) / float64(p.steps-summitAt)
		}
		lower = min(lower, p.top-float64((0.8-p.shoulder)*descent))
		s.add(place, next, top, lower, p.fall)
		place, top = next, lower
		for _, towards := range [...]float64{side, -side} {
			branch := p
			branch.from, branch.top, branch.key = place, top, random.key()
			branch.direction = veered(heading, towards*random.between(0.8, 2.2))
			branch.length = p.length * branchShare * random.between(0.55, 1.1) * (0.55 + float64(2.2*along*(1-along)))
			branch.end = top - float64(p.fall*branch.length*random.between(0.36, 0.6))
			branch.steps, branch.summit, branch.shoulder = p.steps/2, 0, 0
			isLeftOut := towards != side && random.between(0, 1) < 0.55
			if branch.steps >= fewestSteps && !isLeftOut && branch.length > s.step.East/2 {
				s.grow(branch)
			}
		}
		side = -side
	}
}
