package waterway

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

// Gradients, in m/m.
const (
	leastGradient = 0.003 // of a river that has to be cut through the ground
	baseGradient  = 0.001 // of one that is kept up by a lake or the sea below it
	mouthGradient = 0.02  // at most, where it meets other water
)

// gradeRivers gives each river a surface and a bed that never rise, and that agree wherever waters meet.
func (p *Plan) gradeRivers(n *Network, s *survey) {
	for _, c := range n.channels {
		r := p.surveyRiver(c, s)
		p.Rivers = append(p.Rivers, r)
		p.checkDirection(r, s)
	}
	// Stopping one river short may leave another below a lake.
	const mostTries = 4
	g := p.newGrading(n)
	for try := 1; try < mostTries && p.stopBelowLakes(g); try++ {
		g = p.newGrading(n)
	}
	for _, l := range p.Lakes {
		l.Level = g.levels[g.sets.find(l.body)]
	}
	for number, r := range p.Rivers {
		r.Surface = g.of(number)
		r.endsDry = !g.isTied[g.first[number+1]-1] && r.mouth == len(r.Surface)
		r.ease(func(i int) bool { return g.isTied[g.first[number]+i] || i >= r.mouth }, s.cell(), p.side)
	}
	p.digBeds(g, n, s)
}

// checkDirection notes a river that ends far above its source, and stops it before a lake that lies so.
func (p *Plan) checkDirection(r *River, s *survey) {
	last := len(r.ground) - 1
	height := func(i int) float64 {
		if r.lakes[i] >= 0 {
			return p.Lakes[r.lakes[i]].Level
		}
		return max(s.Sample(s.heights, r.Line.Points[i]), s.sea)
	}
	highest := height(0) + max(3*r.depth, 0.01*r.Axis.Length())
	if r.isUphill = height(last) > highest; r.isUphill {
		p.notes = append(p.notes, uphillNote(r.Name))
	}
	for i := 1; i <= last && r.lakes[0] < 0; i++ {
		if r.lakes[i] >= 0 && height(i) > highest {
			p.stopBefore(r, i, height(0))
			return
		}
	}
}

func uphillNote(name string) string {
	return "river " + name + " ends higher than it begins, so it is cut down through the ground; " +
		"if it was drawn backwards, reverse its points"
}

// stopBefore ends a river at some level far enough from the higher lake at a station to leave a bank between them.
func (p *Plan) stopBefore(r *River, station int, level float64) {
	l := p.Lakes[r.lakes[station]]
	p.note("river %s cannot climb to lake %s, so it stops short of it; lower the lake, or begin the river higher",
		r.Name, l.Name)
	r.cutShort(max(station-r.stations(r.width+(l.Level-level)/fillSlope), station/2, 2))
}

// stopBelowLakes stops each river that comes to a lake from below, and reports whether there was one.
func (p *Plan) stopBelowLakes(g *grading) (stopped bool) {
	for number, r := range p.Rivers {
		levels := g.of(number)
		for i := 1; i < len(levels); i++ {
			if r.lakes[i] >= 0 && levels[i] > levels[i-1] {
				p.stopBefore(r, i, levels[i-1])
				stopped = true
				break
			}
		}
	}
	return stopped
}

// grading has a level for each lake, and after those for each station. All that touch are one set, with one level.
type grading struct {
	sets     sets
	first    []int // the place of each river's source, and at the end the count of all places
	levels   []float64
	isPinned []bool // of a set: whether its level stays
	isTied   []bool // of a station: whether it touches other water
}

// newGrading starts from what suits each river alone. Rivers are then lowered to those that they meet, and raised to
// the lakes that they run into.
func (p *Plan) newGrading(n *Network) *grading {
	g := &grading{first: []int{len(p.Lakes)}}
	for number, r := range p.Rivers {
		g.first = append(g.first, g.first[number]+len(r.ground))
	}
	count := g.first[len(p.Rivers)]
	g.sets, g.isPinned, g.isTied = newSets(count), make([]bool, count), make([]bool, count)
	g.joinRivers(n)
	for number, r := range p.Rivers {
		for i, lake := range r.lakes {
			if lake >= 0 {
				g.sets.join(g.first[number]+i, p.Lakes[lake].body)
				g.isTied[g.first[number]+i] = true
			}
		}
	}
	p.settleLakes(g)
	for number, r := range p.Rivers {
		g.lowerTo(number, r.fallingGround(func(i int) float64 { return g.levels[g.sets.find(g.first[number]+i)] }, p.sea))
	}
	g.spread(false)
	for _, l := range p.Lakes {
		g.isPinned[g.sets.find(l.body)] = true
	}
	g.spread(true)
	g.spread(false)
	return g
}

func (g *grading) joinRivers(n *Network) {
	for _, j := range n.junctions {
		a, b := g.first[j[0].channel]+j[0].index, g.first[j[1].channel]+j[1].index
		if a < g.first[j[0].channel+1] && b < g.first[j[1].channel+1] {
			g.sets.join(a, b)
			g.isTied[a], g.isTied[b] = true, true
		}
	}
}

// settleLakes pins the levels that are given. One that is automatic can still be lowered to a river that runs into it.
func (p *Plan) settleLakes(g *grading) {
	g.levels = slices.Repeat([]float64{math.Inf(1)}, len(g.sets))
	for _, l := range p.Lakes {
		if set := g.sets.find(l.body); l.isGiven {
			g.levels[set], g.isPinned[set] = l.Level, true
		} else if !g.isPinned[set] {
			g.levels[set] = min(g.levels[set], l.Level)
		}
	}
}

// lowerTo lowers the levels of a river's stations to some heights.
func (g *grading) lowerTo(river int, heights []float64) {
	for i, height := range heights {
		if set := g.sets.find(g.first[river] + i); !g.isPinned[set] {
			g.levels[set] = min(g.levels[set], height)
		}
	}
}

// spread lowers what lies downstream of lower water, or else raises what lies upstream of higher water.
func (g *grading) spread(upstream bool) {
	for changed := true; changed; {
		changed = false
		for river := range len(g.first) - 1 {
			from, to := g.first[river], g.first[river+1]-1
			for i := range to - from {
				upper := from + i
				if upstream {
					upper = to - 1 - i
				}
				stays, moves := g.sets.find(upper), g.sets.find(upper+1)
				if g.levels[stays] >= g.levels[moves] {
					continue
				}
				if upstream {
					stays, moves = moves, stays
				}
				if !g.isPinned[moves] {
					g.levels[moves], changed = g.levels[stays], true
				}
			}
		}
	}
}

// of returns the levels of a river's stations.
func (g *grading) of(river int) []float64 {
	levels := make([]float64, g.first[river+1]-g.first[river])
	for i := range levels {
		levels[i] = g.levels[g.sets.find(g.first[river]+i)]
	}
	return levels
}

// fallingGround is the highest profile that stays in the ground and falls all the way. It starts afresh in each lake.
func (r *River) fallingGround(lakeLevel func(station int) float64, sea float64) []float64 {
	levels := slices.Clone(r.ground)
	for i := range levels {
		switch {
		case r.lakes[i] >= 0:
			levels[i] = lakeLevel(i)
		case i >= r.mouth:
			levels[i] = sea
		case i > 0:
			levels[i] = min(levels[i], levels[i-1]-float64(leastGradient*(r.Axis.Along[i]-r.Axis.Along[i-1])))
		}
		levels[i] = max(levels[i], sea)
	}
	return levels
}

// ease smooths the surface between the stations whose level is settled, so that it leaves a lake and meets other water
// gently. side is the map's longer.
func (r *River) ease(isSettled func(station int) bool, cell, side float64) {
	last := len(r.Surface) - 1
	for from, to := 0, 1; to <= last; to++ {
		if !isSettled(to) && to < last {
			continue
		}
		levels, along := r.Surface[from:to+1], r.Axis.Along[from:to+1]
		top, foot, length := levels[0], levels[to-from], along[to-from]-along[0]
		// The ramps are steep enough to make up all of the fall, if both ends are settled.
		const leavingShare = 0.6 // of the way; the rest is for the approach
		drop := 0.0
		if isSettled(from) {
			drop = top - foot
		}
		approach, departure := ramp(side, length, drop), ramp(side, leavingShare*length, drop)
		for i := range levels {
			if left := along[to-from] - along[i]; isSettled(to) && (i > 0 || !isSettled(from)) {
				levels[i] = max(min(levels[i], foot+approach(left)), foot+float64(baseGradient*left))
			}
		}
		for i := 1; i < len(levels) && r.lakes[from] >= 0; i++ {
			levels[i] = max(levels[i], top-departure(along[i]-along[0]))
		}
		copy(levels, smoothed(levels, r.stations(max(r.width, cell))))
		for i := 1; i < len(levels); i++ {
			levels[i] = max(min(levels[i], levels[i-1]), foot)
		}
		levels[to-from] = foot
		from = to
	}
}

// ramp returns how far a river may rise or fall within some distance of level water. It steepens evenly, and comes to
// a height at least over a length.
func ramp(side, length, height float64) func(metres float64) float64 {
	const bend = 0.25 // it is as high as it is long at about this share of the map's side
	rise := func(metres float64) float64 { return float64(metres * (mouthGradient + metres/(bend*side))) }
	factor := max(height/max(rise(length), 1e-12), 1)
	return func(metres float64) float64 { return float64(factor * rise(metres)) }
}

// digBeds puts each bed its depth below the surface, or as low as that of a deeper river which has joined it, or as
// the sea's floor has been.
func (p *Plan) digBeds(surfaces *grading, n *Network, s *survey) {
	count := len(surfaces.sets)
	g := &grading{
		sets: newSets(count), first: surfaces.first, levels: slices.Repeat([]float64{math.Inf(1)}, count),
		isPinned: make([]bool, count), isTied: make([]bool, count),
	}
	g.joinRivers(n)
	for number, r := range p.Rivers {
		beds := make([]float64, len(r.Surface))
		for i, size := range r.sizes {
			beds[i] = r.Surface[i] - layout.Mix(0, r.depth, size*size)
			if i >= r.mouth && r.lakes[i] < 0 {
				beds[i] = min(beds[i], s.Sample(s.heights, r.Line.Points[i]))
			}
		}
		g.lowerTo(number, beds)
	}
	g.spread(false)
	for number, r := range p.Rivers {
		r.Bed = g.of(number)
	}
}
