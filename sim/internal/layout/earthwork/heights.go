package earthwork

import (
	"math"
	"slices"
)

// designer decides the heights of all the works together.
type designer struct {
	*Survey
	works  []*work
	nodes  int
	shores shores
	// These have a value for each node.
	targets []float64 // what it would have without limits
	shares  []float64 // of its road's grade that it may use
}

// decideHeights fills in those of some works, and returns their fords. It also returns the stations that pass so
// far below a river that this must be cut down too.
func decideHeights(works []*work, s *Survey) (fords, undercuts []ford) {
	d := &designer{Survey: s, works: works}
	for _, w := range works {
		w.firstNode = d.nodes
		d.nodes = w.node(len(w.heights)-1) + 1
	}
	d.shores = findShores(works, s)
	d.findTargets()
	// Which works are too near each other depends on their heights, so those are first decided for each alone.
	d.solve(nil)
	var meetings []meeting
	const mostRounds = 3
	for round := range mostRounds {
		found := findMeetings(works, s)
		if round > 0 {
			found = slices.DeleteFunc(found, func(m meeting) bool { return m.excess() < remarkable || m.isStalemate() })
		}
		if len(found) == 0 {
			break
		}
		meetings = append(meetings, found...)
		d.solve(meetings)
	}
	markYielding(works, meetings, d.shores)
	return d.shores.fords, slices.DeleteFunc(d.shores.passes, func(f ford) bool { return f.height() >= f.bed })
}

// isStalemate reports whether neither side of a meeting can move.
func (m meeting) isStalemate() bool { return m.work.isFixed && m.other.isFixed }

func (d *designer) findTargets() {
	d.targets, d.shares = make([]float64, d.nodes), make([]float64, d.nodes)
	cell := d.cell()
	d.Grid.Pool.Each(len(d.works), func(_, n int) {
		w := d.works[n]
		if w.isPad() {
			if w.level, w.isFixed = w.Values["height"]; !w.isFixed {
				w.level = max(w.balancedLevel(d.Survey), d.Sea+freeboard)
			}
			d.targets[w.firstNode] = w.level
			return
		}
		copy(d.shares[w.firstNode:], w.easeInBends(cell))
		side := w.Values["width"] / 2
		for i, ground := range w.ground {
			d.targets[w.node(i)] = (ground + d.ground(w.across(i, side)) + d.ground(w.across(i, -side))) / 3
		}
	})
}

// solve decides the heights. What is asked first has its way.
func (d *designer) solve(meetings []meeting) {
	n := d.newNetwork(meetings)
	var fixed, balanced, pins []wish
	for _, w := range d.works {
		switch {
		case w.isFixed:
			fixed = append(fixed, wish{w.firstNode, w.level})
		case w.isPad():
			balanced = append(balanced, wish{w.firstNode, w.level})
		}
		for _, p := range w.pins {
			pins = append(pins, wish{w.node(p.station), p.height})
		}
	}
	n.insist(fixed, d.shores.fordHeights(n))
	const mostLowerings = 8 // of a ford, each of which may lower others downstream
	for range mostLowerings {
		n.atMost(d.shores.fordHeights(n))
	}
	n.atLeast(d.shores.fordHeights(n))
	n.atMost(d.shores.wading)
	n.atLeast(d.shores.above)
	n.atLeast(d.shores.ramps(n))
	n.atMost(d.shores.below)
	n.exactly(balanced)
	n.exactly(pins)
	n.atLeast(d.aboveTheSea())

	heights := make([]float64, d.nodes)
	for _, w := range d.works {
		if w.isPad() {
			heights[w.firstNode] = n.within(w.firstNode, w.level)
		}
	}
	d.Grid.Pool.Each(len(d.works), func(_, i int) {
		if w := d.works[i]; !w.isPad() {
			copy(heights[w.firstNode:], w.fitWithin(n, d.targetsOf(w, heights)))
		}
	})
	n.settle(heights)
	for _, w := range d.works {
		if !w.isPad() {
			w.smooth(n, heights, d.cell())
		}
	}
	for _, w := range d.works {
		if w.isFixed { // which rounding must not move
			heights[w.firstNode] = w.level
		}
		w.isPulled = meetings != nil && (w.isPulled || math.Abs(heights[w.firstNode]-w.heights[0]) > remarkable)
		for i := range w.heights {
			w.heights[i] = heights[w.node(i)]
		}
	}
}

// targetsOf returns a road's. It has no edges to a pad that a river runs through, and takes that as its ground.
func (d *designer) targetsOf(w *work, heights []float64) []float64 {
	targets := slices.Clone(d.targets[w.firstNode:][:len(w.heights)])
	for _, pad := range d.works {
		if pad.yieldsTo == "" || !pad.line.Box().Overlaps(w.line.Box()) {
			continue
		}
		const margin = 8 // beds, over which the road comes level before it gets there
		reach := margin * w.half(d.cell())
		for i, at := range w.line.Points {
			if depth := pad.line.Depth(at, reach); depth > -reach {
				targets[i] += float64(min(1.5+1.5*depth/reach, 1) * (heights[pad.firstNode] - targets[i]))
			}
		}
	}
	return targets
}

func (d *designer) newNetwork(meetings []meeting) *network {
	const togetherShare = 0.9 // of their grade, for roads that overlap
	shares := slices.Clone(d.shares)
	var edges []edge
	for _, m := range meetings {
		if m.isStalemate() {
			continue
		}
		e := m.edge()
		edges = append(edges, e)
		switch {
		case m.gap > 0:
		case m.other.isPad() || m.work.isPad():
			shares[e.a], shares[e.b] = 0, 0
		default:
			shares[e.a] = min(shares[e.a], togetherShare*(1-m.skew))
		}
	}
	for _, w := range d.works {
		if !w.isPad() {
			w.firstEdge = len(edges)
			edges = append(edges, w.edges(shares[w.firstNode:][:len(w.heights)], d.cell())...)
		}
	}
	for _, f := range d.shores.fords {
		for i := f.first; i < f.last; i++ {
			e := &edges[f.road.firstEdge+i]
			e.rise, e.give = 0, 1e-9
		}
	}
	return newNetwork(d.nodes, edges)
}

// aboveTheSea keeps the roads dry.
func (d *designer) aboveTheSea() (wishes []wish) {
	for _, w := range d.works {
		if w.isPad() || math.IsInf(d.Sea, -1) {
			continue
		}
		for i := range w.heights {
			wishes = append(wishes, wish{w.node(i), d.Sea + freeboard})
		}
	}
	return wishes
}

// markYielding finds the pads that cannot be level all over without a wall or a dam.
func markYielding(works []*work, meetings []meeting, s shores) {
	for _, m := range meetings {
		if m.work.isPad() && m.other.isPad() && m.excess() > remarkable {
			earlier, later := m.work, m.other
			if later.firstNode < earlier.firstNode {
				earlier, later = later, earlier
			}
			earlier.yieldsTo = later.Name
		}
	}
	for n, w := range works {
		if dam := s.dams[n]; w.isPad() && dam.river != "" && w.heights[0] > dam.height {
			w.yieldsTo = dam.river
		}
	}
}
