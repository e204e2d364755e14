package waterway

import (
	"fmt"
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

// previewCells is the longer side of the usual preview. What must be alike at any size is measured in its cells.
const previewCells = 512

// Network is the lakes and rivers of a layout as seen from above, and where they meet. It never changes.
type Network struct {
	basins    []*basin
	channels  []*channel
	junctions []junction
	side      float64 // the map's longer, in metres
}

// basin is the shape of a lake.
type basin struct {
	object layout.Object
	shore  *layout.Path
	radius float64 // of the largest circle within
	body   int     // the first of the lakes that overlap it, directly or not, which all have one level
}

// channel is the shape of a river. Its points are called stations.
type channel struct {
	layout.Course
	name         string
	first        int // the number of its source among the stations of all rivers
	width, depth float64
	sizes        []float64    // the share of its width that it has at each station
	pools        []float64    // a factor on that, as it widens and narrows a little
	spine        *layout.Path // the axis through every so many of its stations
	spineStride  int
	lakes        []int // the lake that each station touches, or -1
	nearLakes    []int // those that lie within sight of it
}

// station is a point of one of the network's channels.
type station struct{ channel, index int }

// junction is two stations whose waters touch.
type junction [2]station

// mostLength is the limit on the length of all rivers on the map, in its longer sides. It may rise, but never fall.
const mostLength = 200

// CheckLength fails if the rivers among some objects are too long to be worked out soon. size is that of the map.
func CheckLength(objects []layout.Object, size layout.Point) error {
	var length float64
	for _, o := range layout.OfKind(objects, layout.River) {
		for i := 1; i < len(o.Knots); i++ {
			if from, to, found := clip(o.Knots[i-1].Point, o.Knots[i].Point, layout.Box{Max: size}); found {
				length += from.Distance(to)
			}
		}
	}
	if limit := mostLength * max(size.East, size.South); length > limit {
		return fmt.Errorf("the rivers are %.0f km long in all, and the limit on this map is %.0f km; hide or delete some",
			length/1000, limit/1000)
	}
	return nil
}

// NewNetwork picks the lakes and rivers from some objects. size is that of the map.
func NewNetwork(objects []layout.Object, size layout.Point) *Network {
	n := &Network{side: max(size.East, size.South)}
	for _, o := range layout.OfKind(objects, layout.Lake) {
		shore, _ := o.Path()
		n.basins = append(n.basins, &basin{object: o, shore: shore, radius: innerRadius(shore)})
	}
	n.joinBasins()
	for _, o := range layout.OfKind(objects, layout.River) {
		c := &channel{Course: o.Course(), name: o.Name, width: o.Values["width"], depth: o.Values["depth"]}
		n.channels = append(n.channels, c)
	}
	for _, c := range n.channels {
		n.closeGap(c, true)
		n.closeGap(c, false)
		n.trimStub(c)
	}
	var stations int
	for _, c := range n.channels {
		c.first = stations
		stations += len(c.Line.Points)
	}
	joined := newSets(stations)
	for number, c := range n.channels {
		c.drawSpine()
		n.findLakes(c)
		n.findLoops(number)
		for other := range number {
			n.findJunctions(number, other, joined)
		}
	}
	n.taper()
	return n
}

// IsEmpty reports whether there is neither a lake nor a river.
func (n *Network) IsEmpty() bool { return len(n.basins)+len(n.channels) == 0 }

// IsInLake reports whether a place lies in a lake, or within a margin of one.
func (n *Network) IsInLake(place layout.Point, margin float64) bool {
	return slices.ContainsFunc(n.basins, func(b *basin) bool { return b.covers(place, margin) })
}

func (b *basin) covers(place layout.Point, margin float64) bool {
	return b.shore.Box().Grown(margin).Overlaps(layout.Box{Min: place, Max: place}) &&
		b.shore.Depth(place, margin) > -margin
}

// grain is the width of a preview's cell.
func (n *Network) grain() float64 { return float64(n.side / previewCells) }

// touch is how far from its line a river's water may lie on a preview.
func (n *Network) touch(c *channel) float64 { return max(c.width/2, 1.8*n.grain()) }

// innerRadius searches a lattice, and then ever smaller ones around its deepest point.
func innerRadius(shore *layout.Path) (radius float64) {
	box := shore.Box()
	best, span := box.Centre(), box.Max.Sub(box.Min)
	for _, steps := range []int{6, 2, 2} {
		span = span.Times(1 / float64(2*steps))
		centre := best
		for y := -steps; y <= steps; y++ {
			for x := -steps; x <= steps; x++ {
				offset := layout.Point{East: float64(float64(x) * span.East), South: float64(float64(y) * span.South)}
				at := centre.Add(offset)
				if shore.Contains(at) {
					if _, depth := shore.Nearest(at, math.Inf(1)); depth > radius {
						best, radius = at, depth
					}
				}
			}
		}
	}
	return max(radius, math.Abs(shore.Area())/shore.Length()) // which a thin lake that the lattice misses has
}

// joinBasins makes one body of lakes that overlap, or that leave no room for a shore between them.
func (n *Network) joinBasins() {
	bodies := newSets(len(n.basins))
	gap := n.grain() / 2
	for i, b := range n.basins {
		for j, other := range n.basins[:i] {
			if bodies.find(i) != bodies.find(j) && b.shore.Box().Grown(gap).Overlaps(other.shore.Box()) &&
				(reaches(b.shore, other.shore, gap) || reaches(other.shore, b.shore, gap)) {
				bodies.join(i, j)
			}
		}
	}
	for i, b := range n.basins {
		b.body = bodies.find(i)
	}
}

// reaches reports whether an outline lies within another, or approaches it.
func reaches(outline, other *layout.Path, gap float64) bool {
	return other.Contains(outline.Points[0]) || approaches(outline, other, gap)
}

// approaches reports whether a path crosses another, or has a point within gap of it.
func approaches(path, other *layout.Path, gap float64) (found bool) {
	for i := 1; i < len(path.Points) && !found; i++ {
		a, b := path.Points[i], path.Points[i-1]
		other.EachSegmentIn(layout.BoxAround(a, b).Grown(gap), func(j int) {
			c, d := other.Points[j], other.Points[j+1]
			_, squared := layout.Project(a, c, d)
			found = found || squared < gap*gap || b.Sub(a).Cross(c.Sub(a))*b.Sub(a).Cross(d.Sub(a)) < 0 &&
				d.Sub(c).Cross(a.Sub(c))*d.Sub(c).Cross(b.Sub(c)) < 0
		})
	}
	return found
}

// closeGap leads an end of a river on to a lake or a river that it only just misses. An artist aims at the drawn line
// of a river, and not at its meanders.
func (n *Network) closeGap(c *channel, isSource bool) {
	end := c.Line.Points[len(c.Line.Points)-1]
	if isSource {
		end = c.Line.Points[0]
	}
	slack := c.width + float64(2*n.grain())
	goal, gap := end, math.Inf(1)
	consider := func(p *layout.Path, limit, own float64) {
		if spot, distance := p.Nearest(end, limit); distance < limit && distance-own < gap {
			goal, gap = p.At(spot), distance-own
		}
	}
	for _, b := range n.basins {
		if b.shore.Contains(end) {
			return
		}
		consider(b.shore, slack, 0)
	}
	for _, other := range n.channels {
		if limit := slack + float64(other.width/2); other != c && !isSource {
			within := limit + float64(4*other.width)
			if spot, distance := other.Axis.Nearest(end, within); distance < min(limit+spot.Of(other.Swings), within) {
				consider(other.Line, limit+float64(2*spot.Of(other.Swings)), float64(other.width/2))
			}
		}
	}
	if gap > 0 && !math.IsInf(gap, 1) {
		c.extend(end, goal, isSource, 0)
	}
}

// trimStub ends a river in the one that it has just crossed, on its way to that one's drawn line. One without meanders
// keeps to all that was drawn.
func (n *Network) trimStub(c *channel) {
	last := len(c.Line.Points) - 1
	for _, other := range n.channels {
		spot, distance := other.Axis.Nearest(c.Line.Points[last], other.width)
		if other == c || c.Line == c.Axis || distance >= other.width {
			continue
		}
		stub := c.stations(2 * (spot.Of(other.Swings) + other.width))
		for i := max(last-stub, last/2, 1); i < last; i++ {
			if _, distance := other.Line.Nearest(c.Line.Points[i], other.width/4); distance < other.width/4 {
				c.Axis, c.Line = layout.NewPath(c.Axis.Points[:i+1]), layout.NewPath(c.Line.Points[:i+1])
				c.Swings = c.Swings[:i+1]
				return
			}
		}
	}
}

// extend adds a piece from one end, which strays from the straight way by up to some metres.
func (c *channel) extend(end, goal layout.Point, isSource bool, stray float64) {
	const mostSteps = 256
	steps := int(min(end.Distance(goal)/c.spacing(), mostSteps)) + 1
	piece := make([]layout.Point, steps)
	for i := range piece {
		share := float64(i+1) / float64(steps)
		piece[i] = end.Towards(goal, share)
		if stray > 0 {
			fade := layout.SmoothStep(min(share, 1-share) * end.Distance(goal) / (3 * stray))
			piece[i] = piece[i].Add(sideways(end, goal).Times(stray * fade * roughness(piece[i], end, 3*stray)))
		}
	}
	axis, line, swings := c.Axis.Points, c.Line.Points, make([]float64, steps)
	if isSource {
		slices.Reverse(piece)
		axis, line, swings = slices.Concat(piece, axis), slices.Concat(piece, line), slices.Concat(swings, c.Swings)
	} else {
		axis, line, swings = slices.Concat(axis, piece), slices.Concat(line, piece), slices.Concat(c.Swings, swings)
	}
	isStraight := c.Line == c.Axis
	c.Axis, c.Swings = layout.NewPath(axis), swings
	if c.Line = c.Axis; !isStraight {
		c.Line = layout.NewPath(line)
	}
}

func (c *channel) drawSpine() {
	const mostPoints = 256
	c.spineStride = max(c.stations(min(2*c.width, c.Axis.Length()/8)), len(c.Axis.Points)/mostPoints+1)
	var points []layout.Point
	for i := 0; i < len(c.Axis.Points)-1; i += c.spineStride {
		points = append(points, c.Axis.Points[i])
	}
	c.spine = layout.NewPath(append(points, c.Axis.Points[len(c.Axis.Points)-1]))
}

// spacing is the mean distance between stations.
func (c *channel) spacing() float64 { return c.Axis.Length() / float64(len(c.Axis.Points)-1) }

// stations is how many of them span a distance.
func (c *channel) stations(metres float64) int {
	return int(min(metres/c.spacing()+0.5, float64(len(c.Axis.Points))))
}

func (n *Network) findLakes(c *channel) {
	c.lakes = slices.Repeat([]int{-1}, len(c.Line.Points))
	touch := n.touch(c) + min(c.spacing(), c.width)
	for number, b := range n.basins {
		if !b.shore.Box().Grown(touch + float64(n.side/8)).Overlaps(c.Line.Box()) {
			continue
		}
		c.nearLakes = append(c.nearLakes, number)
		c.Line.EachSegmentIn(b.shore.Box().Grown(touch), func(segment int) {
			for i := segment; i <= segment+1; i++ {
				if c.lakes[i] < 0 && b.shore.Depth(c.Line.Points[i], touch) > -touch {
					c.lakes[i] = number
				}
			}
		})
	}
}

// findJunctions ties each station of the river that has them closer together to the nearest of the other.
// It leaves out those that are joined already, so there are never more junctions than stations.
func (n *Network) findJunctions(first, second int, joined sets) {
	const batch = 32 // stations that are passed over at once
	if n.channels[first].spacing() > n.channels[second].spacing() {
		first, second = second, first
	}
	c, other := n.channels[first], n.channels[second]
	touch := n.touch(c) + n.touch(other)
	if !c.Line.Box().Grown(touch).Overlaps(other.Line.Box()) {
		return
	}
	for from := 0; from < len(c.Line.Points); from += batch {
		points := c.Line.Points[from:min(from+batch, len(c.Line.Points))]
		middle := len(points) / 2
		limit := touch + max(c.Line.Along[from+middle]-c.Line.Along[from],
			c.Line.Along[from+len(points)-1]-c.Line.Along[from+middle])
		if _, distance := other.Line.Nearest(points[middle], limit); distance >= limit {
			continue
		}
		for i, at := range points {
			if spot, distance := other.Line.Nearest(at, touch); distance < touch {
				nearest := spot.Segment + int(spot.Share+0.5)
				if a, b := c.first+from+i, other.first+nearest; joined.find(a) != joined.find(b) {
					joined.join(a, b)
					n.junctions = append(n.junctions, junction{{first, from + i}, {second, nearest}})
				}
			}
		}
	}
}

// findLoops ties together the stations at which a river comes back to itself.
func (n *Network) findLoops(number int) {
	c := n.channels[number]
	touch := 2 * n.touch(c)
	for i := 0; i < len(c.Axis.Points); i += max(c.stations(touch/4), 1) {
		at, furthest := c.Line.Points[i], 0
		c.Line.EachSegmentIn(layout.BoxAround(at).Grown(touch), func(j int) {
			if c.Axis.Along[j]-c.Axis.Along[i] > 3*touch {
				if _, squared := layout.Project(at, c.Line.Points[j], c.Line.Points[j+1]); squared < touch*touch {
					furthest = j + 1
				}
			}
		})
		if furthest > 0 {
			n.junctions = append(n.junctions, junction{{number, i}, {number, furthest}})
		}
	}
}

// taper lets each river start small, unless it comes out of a lake or of another river.
func (n *Network) taper() {
	const smallest, widths, share = 0.12, 25, 0.4 // it is full after so many widths, or that share of its length
	isFed := make([]bool, len(n.channels))
	for _, j := range n.junctions {
		for k, s := range j {
			// Two rivers that begin together do not feed each other.
			other := j[1-k]
			isFed[s.channel] = isFed[s.channel] || s.index == 0 &&
				n.channels[other.channel].Axis.Along[other.index] > 4*n.touch(n.channels[other.channel])
		}
	}
	for number, c := range n.channels {
		c.sizes = slices.Repeat([]float64{1}, len(c.Axis.Points))
		for _, along := range c.Axis.Along {
			c.pools = append(c.pools, 1+float64(0.09*layout.Wobble(layout.Point{East: along / (3 * c.width)}, 6)))
		}
		for i := 0; !isFed[number] && i < len(c.sizes) && c.lakes[i] < 0; i++ {
			grown := min(c.Axis.Along[i]/min(widths*c.width, share*c.Axis.Length()), 1)
			c.sizes[i] = layout.Mix(smallest, 1, grown*(2-grown))
		}
	}
}

// sets are disjoint sets of numbers, each known by its least.
type sets []int32

func newSets(count int) sets {
	s := make(sets, count)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

func (s sets) find(i int) int {
	for int(s[i]) != i {
		s[i] = s[s[i]]
		i = int(s[i])
	}
	return i
}

func (s sets) join(i, j int) {
	i, j = s.find(i), s.find(j)
	s[max(i, j)] = int32(min(i, j))
}
