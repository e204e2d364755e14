package earthwork

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
)

// mostStations bounds the time and the memory of a plan. On a map of 4 km it is about 500 km of road.
const mostStations = 1 << 17

// work is a pad or a road.
type work struct {
	layout.Object
	shape *layout.Path // as it is drawn
	line  *layout.Path // through its stations
	slope float64      // of its banks
	slack float64      // the most that a pad's shape strays from its line, in metres

	// These have a value for each station.
	tangents        []layout.Point
	ground, heights []float64
	onMap           []bool

	pins []pin
	// level is the height that a pad is given, or else the one that balances it. isPulled says why that was not kept.
	level             float64
	isFixed, isPulled bool
	// yieldsTo names a river or a later pad that takes some of a pad's ground. Such a pad is laid before the others.
	yieldsTo string

	firstNode, firstEdge int // in the network
}

// pin is a point of a road that is given a height.
type pin struct {
	knot, station int
	height        float64
}

func (w *work) isPad() bool { return w.Kind == layout.Pad }

func (w *work) node(station int) int {
	if w.isPad() {
		return w.firstNode
	}
	return w.firstNode + station
}

// HalfBed is how far to each side of its line a road is level, on cells of some size. A sample between cells reads
// those within their diagonal, so these are level too: around the line, and around all of a road two cells wide.
func HalfBed(width, cell float64) float64 {
	diagonal := float64(math.Sqrt2 * cell)
	return max(diagonal, float64(width/2)+min(diagonal, width/math.Sqrt2))
}

// half is HalfBed, or how far a pad is level beyond its line.
func (w *work) half(cell float64) float64 {
	if w.isPad() {
		return float64(math.Sqrt2*cell) + w.slack
	}
	return HalfBed(w.Values["width"], cell)
}

// length is that from a station to the next.
func (w *work) length(station int) float64 { return w.line.Along[station+1] - w.line.Along[station] }

// steepest is the greatest grade of some heights at the stations, on the map.
func (w *work) steepest(heights []float64) (grade float64) {
	for i := range len(heights) - 1 {
		if length := w.length(i); length > 0 && (w.onMap[i] || w.onMap[i+1]) {
			grade = max(grade, math.Abs(heights[i+1]-heights[i])/length)
		}
	}
	return grade
}

// across returns the place that lies some metres to the right of a station.
func (w *work) across(station int, metres float64) layout.Point {
	ahead := w.tangents[station]
	return w.line.Points[station].Add(layout.Point{East: -ahead.South, South: ahead.East}.Times(metres))
}

// stakeOut sets the stations of pads and roads.
func stakeOut(objects []layout.Object, s *Survey) (works []*work, isCrowded bool) {
	site := siteOf(s.Grid)
	diagonal := site.Min.Distance(site.Max)
	knots := make([][]int, len(objects))
	var length float64
	for i, o := range objects {
		sin, cos := portable.SinCos(o.Values["bank_angle"])
		w := &work{Object: o, slope: sin / cos}
		w.shape, knots[i] = o.Path()
		w.shape.EachSegmentIn(site.Grown(diagonal), func(segment int) {
			length += min(w.shape.Along[segment+1]-w.shape.Along[segment], diagonal)
		})
		works = append(works, w)
	}
	finest := length / mostStations
	s.Grid.Pool.Each(len(works), func(_, i int) { works[i].setStations(knots[i], finest, s) })
	return works, finest > 2*s.cell() && finest > diagonal/512
}

// siteOf is where works can touch a map. One that wraps takes them from a whole map beyond each edge.
func siteOf(g layout.Grid) layout.Box {
	if g.Wrap {
		return layout.Box{Min: g.Size.Times(-1), Max: g.Size.Times(2)}
	}
	return layout.Box{Max: g.Size}
}

// shiftsOf lists the ways by which a work is moved onto a map.
func shiftsOf(g layout.Grid) []layout.Point {
	shifts := []layout.Point{{}}
	for i := 0; g.Wrap && i < 9; i++ {
		if i != 4 {
			shifts = append(shifts,
				layout.Point{East: float64(i%3-1) * g.Size.East, South: float64(i/3-1) * g.Size.South})
		}
	}
	return shifts
}

func shifted(b layout.Box, by layout.Point) layout.Box {
	return layout.Box{Min: b.Min.Add(by), Max: b.Max.Add(by)}
}

// beyond is how far a place lies outside a box, east or south.
func beyond(b layout.Box, at layout.Point) float64 {
	return max(b.Min.East-at.East, at.East-b.Max.East, b.Min.South-at.South, at.South-b.Max.South, 0)
}

// setStations puts one at each corner of a pad and at each pin of a road, and others between them. Beyond the map
// they thin out. knots are the places of the object's points in its shape.
func (w *work) setStations(knots []int, finest float64, s *Survey) {
	const leastPerPad = 32
	site := siteOf(s.Grid)
	spacing := max(s.cell()/2, w.Values["width"]/3)
	if w.isPad() {
		spacing = min(s.cell(), w.shape.Length()/leastPerPad)
	}
	spacing = max(spacing, finest)
	var points []layout.Point
	var along float64
	for n, knot := range knots {
		isPin := n < len(w.Knots) && w.Knots[n].HasHeight
		if !isPin && !w.isPad() && n > 0 && n < len(knots)-1 {
			continue
		}
		for end := w.shape.Along[knot]; along < end; {
			from := points[len(points)-1]
			step := max(spacing, beyond(site, from)/2)
			next := end
			if steps := math.Ceil((end - along) / step); steps > 1 {
				next = max(along+(end-along)/steps, math.Nextafter(along, end))
			}
			to := w.shape.At(w.shape.SpotAt(next))
			if w.isPad() && step == spacing {
				_, squared := layout.Project(w.shape.At(w.shape.SpotAt((along+next)/2)), from, to)
				w.slack = max(w.slack, 1.5*math.Sqrt(squared))
			}
			points, along = append(points, to), next
		}
		if n == 0 {
			points = append(points, w.shape.Points[0])
		}
		points[len(points)-1] = w.shape.Points[knot]
		if isPin {
			w.pins = append(w.pins, pin{n, len(points) - 1, w.Knots[n].Height})
		}
	}
	w.line = layout.NewPath(points)
	for i, at := range points {
		w.tangents = append(w.tangents, unit(points[min(i+1, len(points)-1)].Sub(points[max(i-1, 0)])))
		w.ground = append(w.ground, s.ground(at))
		w.onMap = append(w.onMap, beyond(site, at) == 0)
	}
	w.heights = slices.Clone(w.ground)
}

// unit gives a way the length 1. One of no length points east.
func unit(way layout.Point) layout.Point {
	if length := way.Length(); length > 1e-9 {
		return way.Times(1 / length)
	}
	return layout.Point{East: 1}
}
