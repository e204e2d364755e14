package waterway

import (
	"cmp"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

// A tail is the valley beyond a river that ends on dry land. Without one the water would back up in the erosion, and
// leave by the side as a second river. It is guided like the river, but not laid.
const (
	longestTail = 0.25  // of the map's longer side
	tailStray   = 0.012 // of that side, from the straight way
	tailRays    = 4     // to each side of straight on
	tailTurn    = 20    // degrees from one ray to the next
)

// withTails returns the network with one for each river of its plan that needs one, and whether there was any.
func (n *Network) withTails(p *Plan, s *survey) (_ *Network, found bool) {
	tailed := *n
	tailed.channels = slices.Clone(n.channels)
	for number, r := range p.Rivers {
		if !r.endsDry || r.channel != n.channels[number] {
			continue
		}
		end := r.Line.Points[len(r.Line.Points)-1]
		if goal, isFound := n.findTail(r, s); isFound {
			c := *r.channel
			c.extend(end, goal, false, tailStray*n.side)
			added := len(c.Swings) - len(c.sizes)
			c.sizes = slices.Concat(c.sizes, slices.Repeat([]float64{1}, added))
			c.pools = slices.Concat(c.pools, slices.Repeat([]float64{1}, added))
			c.lakes = slices.Concat(c.lakes, slices.Repeat([]int{-1}, added))
			c.drawSpine()
			tailed.channels[number], found = &c, true
		}
	}
	return &tailed, found
}

// findTail looks ahead of a river for the lower ground, or the edge of the map, that takes the least cutting to reach.
func (n *Network) findTail(r *River, s *survey) (goal layout.Point, found bool) {
	last := len(r.Surface) - 1
	end, level := r.Axis.Points[last], r.Surface[last]
	if _, _, onMap := s.nearest(end); !onMap {
		return end, false
	}
	ahead := sideways(end, r.Axis.Points[max(last-max(r.stations(4*s.cell()), 1), 0)]).Turned(90)
	// A tail cuts through no mountain that the river has not begun on.
	deepest := float64(2*max(s.Sample(s.heights, end)-level, 0)) + float64(0.01*n.side)
	type ray struct {
		goal layout.Point
		cost float64
	}
	var rays []ray
	for k := -tailRays; k <= tailRays; k++ {
		way, cost := ahead.Turned(float64(k*tailTurn)), 0.0
		for metres := s.cell(); metres < longestTail*n.side; metres += s.cell() {
			at := end.Add(way.Times(metres))
			_, height, onMap := s.nearest(at)
			excess := height - max(level-float64(2*leastGradient*metres), s.sea)
			if !onMap || excess <= 0 {
				rays = append(rays, ray{at, cost * float64(tailRays*tailRays+k*k)})
			}
			if !onMap || excess <= 0 || excess > deepest {
				break
			}
			cost += float64(excess * excess)
		}
	}
	slices.SortStableFunc(rays, func(a, b ray) int { return cmp.Compare(a.cost, b.cost) })
	for _, best := range rays {
		if n.isClear(r.channel, end, best.goal) {
			return best.goal, true
		}
	}
	return end, false
}

// isClear reports whether a straight way keeps off the lakes and the other rivers.
func (n *Network) isClear(own *channel, from, to layout.Point) bool {
	way := layout.NewPath([]layout.Point{from, to})
	margin := float64(2*own.width) + float64(8*n.grain())
	isNear := func(p *layout.Path) bool {
		return way.Box().Grown(margin).Overlaps(p.Box()) && (approaches(way, p, margin) || approaches(p, way, margin))
	}
	return !slices.ContainsFunc(n.basins, func(b *basin) bool { return isNear(b.shore) }) &&
		!slices.ContainsFunc(n.channels, func(c *channel) bool { return c != own && isNear(c.spine) })
}
