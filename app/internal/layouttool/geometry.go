package layouttool

import (
	"math"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"github.com/gully/gully/sim"
)

func distance(a, b sim.Point) float64 { return math.Hypot(b.East-a.East, b.South-a.South) }

// towards goes a share of the way from a to b. The result has a height if both do.
func towards(a, b sim.Point, share float64) sim.Point {
	p := sim.Point{East: a.East + share*(b.East-a.East), South: a.South + share*(b.South-a.South)}
	if a.HasHeight && b.HasHeight {
		p.Height, p.HasHeight = a.Height+share*(b.Height-a.Height), true
	}
	return p
}

// bearing is the direction from one place to another, in degrees clockwise from north.
func bearing(from, to sim.Point) float64 {
	return math.Atan2(to.East-from.East, from.South-to.South) * 180 / math.Pi
}

// around is the place that lies some metres from a centre, on a bearing.
func around(centre sim.Point, metres, degrees float64) sim.Point {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return sim.Point{East: centre.East + metres*sin, South: centre.South - metres*cos}
}

// Centre is the middle of the least box around some points. There must be one at least.
func Centre(points []sim.Point) sim.Point {
	low, high := points[0], points[0]
	for _, p := range points {
		low = sim.Point{East: min(low.East, p.East), South: min(low.South, p.South)}
		high = sim.Point{East: max(high.East, p.East), South: max(high.South, p.South)}
	}
	return towards(low, high, 0.5)
}

func shifted(points []sim.Point, east, south float64) []sim.Point {
	points = slices.Clone(points)
	for i, p := range points {
		points[i].East = tidy(p.East + east)
		points[i].South = tidy(p.South + south)
	}
	return points
}

// turned rotates points clockwise and scales them, both about a centre. They keep their heights.
func turned(points []sim.Point, centre sim.Point, degrees, factor float64) []sim.Point {
	points = slices.Clone(points)
	for i, p := range points {
		to := around(centre, factor*distance(centre, p), bearing(centre, p)+degrees)
		points[i].East = tidy(to.East)
		points[i].South = tidy(to.South)
	}
	return points
}

func length(path []sim.Point) (metres float64) {
	for i := 1; i < len(path); i++ {
		metres += distance(path[i-1], path[i])
	}
	return metres
}

// along returns places that are evenly spaced on a path, from its first point to its last. count is 2 at least.
func along(path []sim.Point, count int) []sim.Point {
	spacing := length(path) / float64(count-1)
	places := []sim.Point{path[0]}
	passed := 0.0
	for i := 1; i < len(path); i++ {
		piece := distance(path[i-1], path[i])
		for len(places) < count-1 && spacing*float64(len(places)) < passed+piece {
			places = append(places, towards(path[i-1], path[i], (spacing*float64(len(places))-passed)/piece))
		}
		passed += piece
	}
	return append(places, path[len(path)-1])
}

// area is that of an outline which ends where it begins, in m².
func area(outline []sim.Point) (sum float64) {
	for i := 1; i < len(outline); i++ {
		sum += outline[i-1].East*outline[i].South - outline[i].East*outline[i-1].South
	}
	return math.Abs(sum) / 2
}

func encloses(outline []sim.Point, p sim.Point) (inside bool) {
	for i := 1; i < len(outline); i++ {
		a, b := outline[i-1], outline[i]
		crosses := (a.South > p.South) != (b.South > p.South)
		if crosses && p.East < towards(a, b, (p.South-a.South)/(b.South-a.South)).East {
			inside = !inside
		}
	}
	return inside
}

// withPoint returns the points with one more, where that makes the least detour, and its place among them.
// A line may also grow at either end.
func withPoint(points []sim.Point, p sim.Point, isClosed bool) (_ []sim.Point, at int) {
	last := len(points) - 1
	least := distance(points[last], p)
	at = len(points)
	if first := distance(points[0], p); isClosed {
		least += first - distance(points[last], points[0])
	} else if first < least {
		least, at = first, 0
	}
	for i := 1; i <= last; i++ {
		a, b := points[i-1], points[i]
		if detour := distance(a, p) + distance(p, b) - distance(a, b); detour < least {
			least, at = detour, i
		}
	}
	return inserted(points, at, p), at
}

// inserted gives the new point a height if both of its neighbours have one.
func inserted(points []sim.Point, at int, p sim.Point) []sim.Point {
	if at > 0 && at < len(points) {
		before, after := distance(points[at-1], p), distance(p, points[at])
		between := towards(points[at-1], points[at], before/(before+after))
		p.Height, p.HasHeight = tidy(between.Height), between.HasHeight
	}
	return slices.Insert(slices.Clone(points), at, p)
}

// tidy rounds metres to the millimetre, so that a recipe stays fit to read.
func tidy(metres float64) float64 { return math.Round(metres*1000)/1000 + 0 }

// snapped rounds metres to a multiple of a step.
func snapped(metres, step float64) float64 { return tidy(step * math.Round(metres/step)) }

// roundStep is the greatest power of ten that is not above some metres, and a millimetre at least.
func roundStep(metres float64) float64 {
	return math.Pow(10, math.Floor(math.Log10(max(metres, 0.001))))
}

// roughly keeps two or three digits of a length.
func roughly(metres float64) float64 { return max(snapped(metres, roundStep(metres/20)), 0.01) }

func text(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// gap is the distance between two positions on the screen.
func gap(a, b fyne.Position) float32 { return float32(math.Hypot(float64(b.X-a.X), float64(b.Y-a.Y))) }

// stepped goes some points from a towards b.
func stepped(a, b fyne.Position, points float32) fyne.Position {
	share := points / max(gap(a, b), 1e-3)
	return a.AddXY(share*(b.X-a.X), share*(b.Y-a.Y))
}

// gapToSegment is the distance from a position to the nearest between a and b.
func gapToSegment(at, a, b fyne.Position) float32 {
	whole := gap(a, b)
	ahead := ((at.X-a.X)*(b.X-a.X) + (at.Y-a.Y)*(b.Y-a.Y)) / max(whole, 1e-3)
	return gap(at, stepped(a, b, min(max(ahead, 0), whole)))
}
