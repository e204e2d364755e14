package waterway

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

const (
	// lowShare of a shore lies below an automatic level. The very lowest place would be any gully that leaves it.
	lowShare = 0.15
	// mostShorePoints are looked at around one lake.
	mostShorePoints = 192
	// shelfShare of the way to its middle, a lake has its full depth.
	shelfShare = 0.75
	// The flats along a shore reach at most flatsShare of the way to the middle, and fall by flatsSlope, in m/m.
	flatsShare, flatsSlope = 0.1, 0.004
	// moundHeight is that of the mounds on a shore, as a share of the lake's radius.
	moundHeight = 0.035
	// holdRoughness is how much wider or narrower than usual a shore may be, as a share of that.
	holdRoughness = 0.6
	// shoalSlope, in m/m, is how the bed falls away from an outlet.
	shoalSlope = 0.15
)

// Lake is level water within an outline.
type Lake struct {
	Name         string
	Shore        *layout.Path
	Level, Depth float64

	*basin
	allowance
	isGiven bool    // whether its level is, or that of a lake that it overlaps
	grain   float64 // the size of the smallest forms on its shore
	hold    float64 // about how far from the shore the ground is kept above the water
	reach   reach   // how far from the shore the ground may be changed
	moats   []moat  // at even steps around the shore, or nil if there are none
	outlets []outlet
}

// moat is the low ground between a place on a shore and the high ground beyond it. Its width is 0 if there is none.
type moat struct {
	at    layout.Point
	width float64
}

// outlet is the part of a river that lies in the lake that it leaves.
type outlet struct {
	line         *layout.Path
	width, depth float64
}

// eachShorePoint visits places about a cell apart, with the way out of the lake.
func (l *Lake) eachShorePoint(cell float64, visit func(at, outwards layout.Point)) {
	length := l.Shore.Length()
	count := int(min(max(length/cell, 12), mostShorePoints))
	step := length / float64(count)
	sense := math.Copysign(1, l.Shore.Area())
	at := func(steps float64) layout.Point {
		return l.Shore.At(l.Shore.SpotAt(math.Mod(float64(steps*step)+length, length)))
	}
	for i := range count {
		visit(at(float64(i)), sideways(at(float64(i)-0.5), at(float64(i)+0.5)).Times(-sense))
	}
}

// sideways is a way of length 1 to the right of that from one place to another.
func sideways(from, to layout.Point) layout.Point {
	way := to.Sub(from)
	return layout.Point{East: -way.South, South: way.East}.Times(1 / max(way.Length(), 1e-12))
}

// levelLakes gives each body of water the height of its last lake that has one, or else that of its low shore.
func (p *Plan) levelLakes(n *Network, s *survey) {
	bodies := make([][]*Lake, len(n.basins))
	for _, b := range n.basins {
		l := &Lake{Name: b.object.Name, Shore: b.shore, Depth: b.object.Values["depth"], basin: b}
		p.Lakes = append(p.Lakes, l)
		bodies[b.body] = append(bodies[b.body], l)
	}
	for number, body := range bodies {
		var decides *Lake
		var level float64
		for _, l := range body {
			if height, isGiven := l.object.Values["height"]; isGiven {
				decides, level = l, height
			}
		}
		if decides == nil && body != nil {
			level = lowShore(body, n.channelsAt(number), s)
		} else if decides != nil && level < s.sea {
			p.note("lake %s is set below the sea, so it lies at the sea's level; raise it above %.6g m",
				decides.Name, s.sea)
		}
		for _, l := range body {
			l.Level, l.isGiven = max(level, s.sea), decides != nil
			if height, isGiven := l.object.Values["height"]; isGiven && height != level {
				p.note("lake %s overlaps %s, and so has its height of %.6g m; move them apart to keep both heights",
					l.Name, decides.Name, level)
			}
		}
	}
}

// channelsAt lists the rivers that touch a body of water.
func (n *Network) channelsAt(body int) (touching []*channel) {
	for _, c := range n.channels {
		isPart := func(lake int) bool { return lake >= 0 && n.basins[lake].body == body }
		if slices.ContainsFunc(c.nearLakes, isPart) && slices.ContainsFunc(c.lakes, isPart) {
			touching = append(touching, c)
		}
	}
	return touching
}

// lowShore returns the level that most of the cells around some lakes hold. It leaves out the notches of rivers, and
// allows for the rise of a laid shore, so that a lake which is planned and laid again and again keeps its level.
func lowShore(body []*Lake, rivers []*channel, s *survey) float64 {
	var levels, others []float64
	for _, l := range body {
		l.eachShorePoint(s.cell(), func(at, outwards layout.Point) {
			centre, height, onMap := s.nearest(at.Add(outwards.Times(0.8 * s.cell())))
			_, away := l.Shore.Nearest(centre, 2*s.cell())
			level := height - float64(shoreRise*away) - l.moundAt(centre, away, s.cell())
			inLake := func(other *Lake) bool { return other.Shore.Contains(centre) }
			inRiver := func(c *channel) bool {
				notch := c.width + float64(1.5*s.cell())
				_, distance := c.Line.Nearest(centre, notch)
				return distance < notch
			}
			switch {
			case slices.ContainsFunc(body, inLake):
			case !onMap || slices.ContainsFunc(rivers, inRiver):
				others = append(others, level)
			default:
				levels = append(levels, level)
			}
		})
	}
	switch {
	case len(levels) > 0:
		slices.Sort(levels)
		return levels[int(lowShare*float64(len(levels)))]
	case len(others) > 0:
		slices.Sort(others)
		return others[len(others)/2]
	}
	return s.Sample(s.heights, body[0].Shore.Points[0])
}

// limitDepth keeps the bed of a lake above the sea's level, as all ground below that is sea.
func (p *Plan) limitDepth(l *Lake) {
	const share = 0.98
	if room := share * (l.Level - p.sea); room > 0 && room < l.Depth {
		l.Depth = room
		p.note("lake %s is shallower than its depth, as its bed stays above the sea; raise it, or lessen its depth", l.Name)
	}
}

// fitShore decides how far the shore reaches.
func (l *Lake) fitShore(s *survey, side float64) {
	l.grain = max(s.cell(), side/previewCells)
	l.hold = max(min(l.radius/3, 10*side/previewCells), 1.5*s.cell())
	l.findMoats(s, max(min(1.5*l.radius, side/8), l.hold))
	var m misfit
	l.eachShorePoint(max(s.cell(), l.hold/2), func(at, outwards layout.Point) {
		place := at.Add(outwards.Times(s.cell()))
		m.add(s.Sample(s.heights, place), l.bankAt(place, s.cell()).bounds())
		m.addLand(s, place, outwards, side)
		for _, share := range []float64{0.5, 1} {
			away := share * l.holdAt(at, 0)
			place = at.Add(outwards.Times(away))
			m.below = max(m.below, l.bankAt(place, away).bounds().low-s.Sample(s.heights, place))
		}
	})
	l.allowance = m.allowance(l.grain, side)
	widest := (1 + holdRoughness) * l.hold
	for _, m := range l.moats {
		widest = max(widest, m.width)
	}
	l.reach = reach{l.cutReach, widest + l.fillReach}
}

// findMoats looks for ground that is too low at the shore but rises again within sight. All of that is filled, as a
// bank alone would leave a moat.
func (l *Lake) findMoats(s *survey, sight float64) {
	const steps, most = 16, 32
	l.moats = nil
	found := false
	l.eachShorePoint(max(s.cell(), l.Shore.Length()/most), func(at, outwards layout.Point) {
		isLow := func(away float64) bool { return s.Sample(s.heights, at.Add(outwards.Times(away))) < l.Level }
		m := moat{at: at}
		for step := 1; step <= steps && isLow(l.hold); step++ {
			if away := layout.Mix(l.hold, sight, float64(step)/steps); !isLow(away) {
				m.width, found = away, true
				break
			}
		}
		l.moats = append(l.moats, m)
	})
	if !found {
		l.moats = nil
	}
}

// holdAt is how far from the shore the ground is kept above the water, near a place. rough is noise from -1 to 1.
func (l *Lake) holdAt(at layout.Point, rough float64) float64 {
	var widths, weights float64
	for _, m := range l.moats {
		gap := m.at.Sub(at)
		weight := 1 / (gap.Dot(gap) + float64(l.radius*l.radius))
		weight = float64(weight * weight * weight)
		widths, weights = widths+float64(weight*m.width), weights+weight
	}
	hold := max(l.hold*(1+float64(holdRoughness*rough)), 1.5*l.grain)
	if weights > 0 {
		hold = max(hold, widths/weights)
	}
	return hold
}

// addOutlet makes the lake shallow where a river begins near its shore, so that the river's bed need not climb.
func (l *Lake) addOutlet(r *River) {
	count := slices.Index(r.lakes, -1)
	if count < 0 {
		return
	}
	for _, at := range r.Line.Points[:count] {
		if l.Shore.Depth(at, l.radius) > l.radius/2 {
			return
		}
	}
	r.hasShoal = true
	l.outlets = append(l.outlets, outlet{layout.NewPath(r.Line.Points[:count]), r.width, r.Surface[0] - r.Bed[0]})
}

// depthAt is that of the water at a place some metres inside the shore. Shoals are wider by a margin.
func (l *Lake) depthAt(at layout.Point, inside, margin float64) float64 {
	rough := roughness(at, l.Shore.Points[0], 0.7*l.radius)
	// Here and there the shore is a flat under very little water, so that it looks less even than its outline.
	flat := float64(flatsShare * l.radius * layout.SmoothStep(0.4+roughness(at, l.Shore.Points[1], 0.3*l.radius)))
	out := max(inside-flat, 0) / (float64(shelfShare*l.radius) - flat)
	out = min(out*(1+float64(0.9*rough*max(1-out, 0))), 1)
	depth := l.Depth * layout.Mix(float64(out*(2-out)), layout.SmoothStep(out), 0.6)
	depth = max(depth, min(flatsSlope*inside, l.Depth))
	for _, o := range l.outlets {
		flat := float64(o.width/2) + margin
		_, distance := o.line.Nearest(at, flat+l.Depth/shoalSlope)
		depth = min(depth, o.depth+float64(shoalSlope*max(distance-flat, 0)))
	}
	return depth
}

// bankAt describes a place some metres from the shore.
func (l *Lake) bankAt(at layout.Point, away float64) bank {
	rough := roughness(at, l.Shore.Points[0], max(l.radius/2, 3*l.grain))
	mound := l.moundAt(at, away, l.grain)
	return bank{
		allowance: l.allowance, level: l.Level, away: away, out: away, lowFloor: mound, highFloor: mound, rough: rough,
		hold: l.holdAt(at, rough), toe: max(l.radius/12, l.grain/2), near: nearGrains * l.grain,
	}
}

// moundAt is what is added to the shore at a place some metres from the water, so that it makes no even ring.
func (l *Lake) moundAt(at layout.Point, away, cell float64) float64 {
	width := max(l.radius/3, 3*cell)
	if away <= 0 {
		return 0
	}
	height := moundHeight * l.radius * layout.SmoothStep(0.2+roughness(at, l.Shore.Points[1], 1.5*width))
	return float64(height * layout.SmoothStep(away/width))
}
