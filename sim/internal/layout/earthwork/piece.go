package earthwork

import (
	"math"

	"github.com/gully/gully/sim/internal/layout"
)

// fadeShare ends a bank on a hillside that is about as steep as itself, or steeper. Its depth falls by at least this
// share of its slope for each metre from the bed. So it ends within about three times its width on level ground, and
// is never steeper than the hillside by more than that. A deep one, which would take a whole hillside, has up to twice
// the share.
const fadeShare = 0.35

// deepScales is the depth at which a bank has that, in a plan's scales.
const deepScales = 14

// The two sides of a bank. Depths on either are above 0 where they change the ground.
const cut, fill = 0, 1

// piece is the part of a work between two stations, as it is laid on one grid.
type piece struct {
	from, ahead layout.Point // ahead has the length 1
	length      float64
	height      float64 // at from
	grade       float64
	half        float64 // the reach of the bed
	slope       float64 // of the banks
	depth       [2]float64
	fade        float64 // the least by which that falls for each metre

	work    *work
	station int
}

// measure returns the height that a piece has beside a place, and the way to there from its nearest point.
// Its grade goes on beyond its ends, so that its banks join those of its neighbours.
func (p *piece) measure(at layout.Point) (level float64, away layout.Point) {
	away = at.Sub(p.from)
	along := away.Dot(p.ahead)
	level = p.height + float64(along*p.grade)
	switch {
	case along > p.length:
		along = p.length
	case along < 0:
		return level, away
	}
	return level, away.Sub(p.ahead.Times(along))
}

// bedHeight is that of a road at a place, if that lies between the cross-sections at the two ends of the piece.
// Those fan out in a bend, so the bed has no step.
func (p *piece) bedHeight(at layout.Point, level float64) (height float64, isBetween bool) {
	tangents := p.work.tangents
	offset := at.Sub(p.from)
	past := offset.Dot(tangents[p.station])
	short := p.ahead.Times(p.length).Sub(offset).Dot(tangents[p.station+1])
	switch {
	case past < 0:
		return level, p.station == 0
	case short <= 0:
		return level, p.station+2 == len(tangents)
	}
	return p.height + float64(p.grade*p.length)*past/(past+short), true
}

// pieces cuts a work up, and sounds the ground along the edges of its bed.
func (w *work) pieces(g layout.Grid, heights []float32, scale float64) (pieces []piece) {
	cell := cellOf(g)
	half := w.half(cell)
	site := siteOf(g)
	for i := range len(w.heights) - 1 {
		from, to := w.line.Points[i], w.line.Points[i+1]
		p := piece{from: from, ahead: unit(to.Sub(from)), length: w.length(i), height: w.heights[i], half: half,
			slope: w.slope, work: w, station: i}
		if p.length <= 0 || !layout.BoxAround(from, to).Grown(half).Overlaps(site) {
			continue
		}
		p.grade = (w.heights[i+1] - p.height) / p.length
		sound := func(at layout.Point) {
			level, _ := p.measure(at)
			depth := g.Sample(heights, at) - level
			p.depth = [2]float64{max(p.depth[cut], depth), max(p.depth[fill], -depth)}
		}
		const mostSoundings = 16
		edge := half + float64(cell/2)
		side := layout.Point{East: -p.ahead.South, South: p.ahead.East}.Times(edge)
		steps := int(min(p.length/cell, mostSoundings)) + 1
		for step := range steps + 1 {
			at := from.Towards(to, float64(step)/float64(steps))
			sound(at.Add(side))
			sound(at.Sub(side))
		}
		// The bed is round at an end, and outside a corner.
		for end, at := range [2]layout.Point{from, to} {
			isEnd := i+end == 0 || i+end+1 == len(w.heights)
			if isEnd || w.tangents[i+end].Distance(p.ahead)*edge > cell/2 {
				for _, way := range compass {
					sound(at.Add(way.Times(edge)))
				}
			}
		}
		deep := layout.SmoothStep(max(p.depth[cut], p.depth[fill]) / (deepScales * scale))
		p.fade = fadeShare * p.slope * (1 + deep)
		pieces = append(pieces, p)
	}
	return pieces
}

var compass = func() (ways [16]layout.Point) {
	for i := range ways {
		ways[i] = layout.Point{East: 1}.Turned(float64(i) * 360 / float64(len(ways)))
	}
	return ways
}()

// run is the distance over which a bank has had its full slope, at a gap from the bed. Its shoulder is rounded.
func run(gap, shoulder float64) float64 {
	switch {
	case gap >= shoulder:
		return gap - float64(shoulder/2)
	case gap > 0:
		return gap * gap / (2 * shoulder)
	}
	return 0
}

// rounded is max(depth, 0), with its corner rounded between depths of ±radius.
func rounded(depth, radius float64) float64 {
	switch {
	case depth >= radius:
		return depth
	case depth > -radius:
		return (depth + radius) * (depth + radius) / (4 * radius)
	}
	return 0
}

// least and most are quicker than min and max, which have to handle NaN and -0.
func least(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func most(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

var infinity = math.Inf(1)
