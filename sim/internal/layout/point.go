package layout

import (
	"math"

	"github.com/gully/gully/internal/portable"
)

// Point is a place in metres from the map's north-west corner, or the way from one place to another.
// Its methods round each product, also a caller's, so they give the same bits on every processor.
type Point struct{ East, South float64 }

func (p Point) Add(q Point) Point {
	return Point{float64(p.East) + float64(q.East), float64(p.South) + float64(q.South)}
}

func (p Point) Sub(q Point) Point {
	return Point{float64(p.East) - float64(q.East), float64(p.South) - float64(q.South)}
}

func (p Point) Times(factor float64) Point {
	return Point{float64(p.East * factor), float64(p.South * factor)}
}

func (p Point) Dot(q Point) float64 { return float64(p.East*q.East) + float64(p.South*q.South) }

// Cross is above 0 if q points to the right of p, as seen from above.
func (p Point) Cross(q Point) float64 { return float64(p.East*q.South) - float64(p.South*q.East) }

func (p Point) Length() float64 { return math.Sqrt(p.Dot(p)) }

func (p Point) Distance(q Point) float64 { return q.Sub(p).Length() }

// Towards goes a share of the way to q.
func (p Point) Towards(q Point, share float64) Point { return p.Add(q.Sub(p).Times(share)) }

// Turned rotates clockwise, as seen from above.
func (p Point) Turned(degrees float64) Point {
	sin, cos := portable.SinCos(math.Mod(degrees, 360))
	return p.Times(cos).Add(Point{-p.South, p.East}.Times(sin))
}

// Box is a rectangle from its north-west corner to its south-east one.
type Box struct{ Min, Max Point }

// BoxAround is the least box that holds some points. There must be one at least.
func BoxAround(points ...Point) Box {
	b := Box{points[0], points[0]}
	for _, p := range points[1:] {
		b.Min = Point{min(b.Min.East, p.East), min(b.Min.South, p.South)}
		b.Max = Point{max(b.Max.East, p.East), max(b.Max.South, p.South)}
	}
	return b
}

// Grown moves each side outwards.
func (b Box) Grown(metres float64) Box {
	return Box{b.Min.Sub(Point{metres, metres}), b.Max.Add(Point{metres, metres})}
}

func (b Box) Centre() Point { return b.Min.Towards(b.Max, 0.5) }

func (b Box) Overlaps(other Box) bool {
	return b.Min.East <= other.Max.East && other.Min.East <= b.Max.East &&
		b.Min.South <= other.Max.South && other.Min.South <= b.Max.South
}

// squaredDistance is 0 inside the box.
func (b *Box) squaredDistance(p Point) float64 {
	var gap Point
	if p.East < b.Min.East {
		gap.East = b.Min.East - p.East
	} else if p.East > b.Max.East {
		gap.East = p.East - b.Max.East
	}
	if p.South < b.Min.South {
		gap.South = b.Min.South - p.South
	} else if p.South > b.Max.South {
		gap.South = p.South - b.Max.South
	}
	return gap.Dot(gap)
}

// Mix interpolates linearly from a to b.
func Mix(a, b, share float64) float64 { return a + float64(share*(b-a)) }

// SmoothStep goes from 0 at 0 to 1 at 1 with no slope at either end, and is level beyond them.
func SmoothStep(t float64) float64 {
	switch {
	case t >= 1:
		return 1
	case t > 0:
		return float64(t * t * (3 - float64(2*float64(t))))
	}
	return 0
}
