// Package route finds a way for a road between two places.
//
// The search is A* over short arcs. It keeps each way's true place, heading and height, and of those that come to one
// square with about one heading only the cheapest goes on. A way's height follows the ground as far as the grade
// allows, and the rest costs as cut or fill. So it winds where that is cheaper than digging.
//
// It goes on from each state once, and the squares grow with the area. That bounds the time.
package route

import (
	"context"
	"math"

	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/layout/earthwork"
)

// Land is what a road has to cross.
type Land struct {
	Grid      layout.Grid // whose pool is not used
	Heights   []float32
	WaterGrid layout.Grid // over the same ground
	Water     []float32   // its depths, or nil
	Sea       float64     // -Inf if there is none
	// Cell is that of the survey on which the road will be graded, in metres. Coarse cells need wide bends.
	Cell float64
}

// Road is what is asked for.
type Road struct {
	From, To layout.Knot // with the heights that it must have there, if any
	// Before has the points of the road up to From, if it begins earlier. It goes on from them, and keeps clear of them.
	Before []layout.Point
	// Onward is the way from To in which the road has to go on, or zero.
	Onward          layout.Point
	MaxGrade, Width float64
	// Effort is the share of a full search that may be spent, up to 1. A smaller one takes longer steps.
	Effort float64
}

// Find returns the points of a smooth curve from one end of a road to the other. It fails only if ctx ends.
// An end that is off the map is joined straight to the nearest place on it.
func Find(ctx context.Context, land Land, road Road) ([]layout.Point, error) {
	onMap := func(p layout.Point) layout.Point {
		size := land.Grid.Size
		return layout.Point{East: min(max(p.East, 0), size.East), South: min(max(p.South, 0), size.South)}
	}
	from, to := road.From.Point, road.To.Point
	road.From.Point, road.To.Point = onMap(from), onMap(to)
	s := newSite(land, road)
	if road.From.Distance(road.To.Point) < 2*s.step {
		return []layout.Point{from, to}, ctx.Err()
	}
	way, err := s.search(ctx)
	if err != nil {
		return nil, err
	}
	points := s.simplify(s.relax(way))
	if from.Distance(points[0]) > s.step {
		points = append([]layout.Point{from}, points...)
	}
	if to.Distance(points[len(points)-1]) > s.step {
		points = append(points, to)
	}
	points[0], points[len(points)-1] = from, to
	return points, nil
}

const (
	// headings is how many ways a road can point. A step turns by at most sharpest of them, which is 45°.
	headings, sharpest = 64, 8
	// mostSquares is how many the search has along the longer side of its area.
	mostSquares = 320
	// gradeShare is the part of its grade that the search gives a road. The curve through its points is a little
	// shorter than the way that was found.
	gradeShare = 0.92
	// leastGrade stands in for a lower one where a climb is turned into a length.
	leastGrade = 0.005
)

// site is the area that is searched, as squares with what it costs to build on each.
type site struct {
	Road
	land     Land
	corner   layout.Point
	squares  layout.Grid
	perMetre layout.Point // of squares
	step     float64      // the length of an arc
	half     float64      // of the road's bed
	grade    float64

	ground []float32 // or the surface of deep water
	toll   []float32 // for each metre, as a multiple of what level ground costs
	togo   []float32 // roughly the cost of the rest of the way
}

func newSite(land Land, road Road) *site {
	s := &site{Road: road, land: land, half: earthwork.HalfBed(road.Width, land.Cell), grade: gradeShare * road.MaxGrade}
	// The tightest bend leaves a bank's width between the two legs of a switchback.
	radius := max(1.7*s.half, 2*road.Width)
	ends := layout.BoxAround(road.From.Point, road.To.Point)
	climb := math.Abs(land.Grid.Sample(land.Heights, road.To.Point) - land.Grid.Sample(land.Heights, road.From.Point))
	size := land.Grid.Size
	margin := max(1.5*ends.Min.Distance(ends.Max), climb/max(s.grade, 0.01)/2, max(size.East, size.South)/4*road.Effort)
	area := ends.Grown(margin + float64(4*radius))
	s.corner = layout.Point{East: max(area.Min.East, 0), South: max(area.Min.South, 0)}
	size = layout.Point{East: min(area.Max.East, size.East), South: min(area.Max.South, size.South)}.Sub(s.corner)
	const squaresInStep = 1.25 // so that an arc mostly leaves its square
	count := max(mostSquares*math.Sqrt(road.Effort), 16)
	s.step = max(radius*2*math.Pi*sharpest/headings, squaresInStep*max(size.East, size.South)/count)
	across := func(metres float64) int { return max(int(squaresInStep*metres/s.step), 2) }
	s.squares = layout.Grid{Width: across(size.East), Height: across(size.South), Size: size}
	s.perMetre = layout.Point{East: float64(s.squares.Width) / size.East, South: float64(s.squares.Height) / size.South}
	return s
}

func (s *site) isInside(at layout.Point) bool {
	at = at.Sub(s.corner)
	return at.East >= 0 && at.East <= s.squares.Size.East && at.South >= 0 && at.South <= s.squares.Size.South
}

// position is that of the square that a place is in, or else of the nearest.
func (s *site) position(at layout.Point) (x, y int) {
	at = at.Sub(s.corner)
	return min(max(int(at.East*s.perMetre.East), 0), s.squares.Width-1),
		min(max(int(at.South*s.perMetre.South), 0), s.squares.Height-1)
}

func (s *site) square(at layout.Point) int {
	x, y := s.position(at)
	return y*s.squares.Width + x
}

// sample interpolates the squares' values linearly, as Grid.Sample does in several times as long.
func (s *site) sample(values []float32, at layout.Point) float64 {
	around := func(place float64, count int) (first int, share float64) {
		place -= 0.5
		if place <= 0 {
			return 0, 0
		} else if place >= float64(count-1) {
			return count - 2, 1
		}
		return int(place), place - float64(int(place))
	}
	width := s.squares.Width
	x, u := around(float64((at.East-s.corner.East)*s.perMetre.East), width)
	y, v := around(float64((at.South-s.corner.South)*s.perMetre.South), s.squares.Height)
	north, south := values[y*width+x:], values[(y+1)*width+x:]
	return layout.Mix(layout.Mix(float64(north[0]), float64(north[1]), u),
		layout.Mix(float64(south[0]), float64(south[1]), u), v)
}
