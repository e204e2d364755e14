package rivers

import (
	"math"

	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// maxPower keeps products finite. At this, a cell is at its receivers' height already.
const maxPower = 1e9

// submerged is the power of a cell that is under a lake at the end of the step.
const submerged = -1

// node is a cell's part in a step. Amounts are units of height times cells.
type node struct {
	height, level int32   // of its ground, and of the lake on it if there is one
	area          float32 // cells drained, itself included
	power         float32 // K·A^m·dt/dx
	// What comes from upstream is inflow + feedback × the cell's own lowering.
	inflow, feedback float32
	load             int64 // what really came; until the first sweep, the sediment on the cell
}

type solver struct {
	ground  *terrain.Terrain
	network *flow.Network
	nodes   []node // in the network's order
	basin   basin

	// The constants of a step.
	power, exponent      float64 // power is that of one cell's area
	deposition, softness float32
}

func newSolver(ground *terrain.Terrain) *solver {
	return &solver{ground: ground, network: flow.New(ground), nodes: make([]node, ground.Len())}
}

// solve erodes for that many years.
func (s *solver) solve(values param.Values, years float64) {
	g, network := s.ground, s.network
	s.exponent, s.deposition, s.softness = values["area_exponent"], float32(values["deposition"]), float32(values["softness"])
	s.power = values["erodibility"] * years * portable.Pow(g.CellSize*g.CellSize, s.exponent) / g.CellSize
	network.Flood()
	network.Route(values["routing"] == multiple)
	s.nodes = s.nodes[:len(network.Order)]
	s.eachNode(func(n *node, cell int32) {
		*n = node{height: g.Heights[cell], level: network.Level[cell], area: 1, load: int64(g.Heights[cell] - g.Bedrock[cell])}
	})
	s.downstream(s.gather, s.gatherHollow)
	for place := range s.nodes {
		s.lower(&s.nodes[place], network.Links(place))
	}
	s.downstream(s.carry, func(outlet *node) { outlet.load += s.basin.fill() })
	if network.Sealed {
		s.fillSink()
	}
	s.eachNode(func(n *node, cell int32) { g.Heights[cell] = n.height })
}

func (s *solver) eachNode(visit func(n *node, cell int32)) {
	s.ground.Crew.Rows(len(s.nodes), 1, func(_, from, to int) {
		for place := from; place < to; place++ {
			visit(&s.nodes[place], s.network.Order[place])
		}
	})
}

// downstream visits each cell after all that drain to it, and leaves each hollow after its cells.
func (s *solver) downstream(visit func(n *node, links []flow.Link), leave func(outlet *node)) {
	hollows := s.network.Hollows
	for place, h := len(s.nodes)-1, len(hollows)-1; place >= 0; place-- {
		if visit(&s.nodes[place], s.network.Links(place)); h >= 0 && place == hollows[h].From {
			leave(&s.nodes[place-1])
			h--
		}
	}
}

// descent returns the mean of 1/distance to a cell's receivers, and the slope from its ground to their levels.
func (s *solver) descent(n *node, links []flow.Link) (nearness, slope float32) {
	for _, link := range links {
		weight := float32(link.Share * link.PerDistance())
		nearness, slope = nearness+weight, slope+float32(weight*float32(n.height-s.nodes[link.To()].level))
	}
	return nearness, slope
}

// lowering solves e = power·(slope - e·nearness) - G·(inflow + feedback·e)/area.
// It also returns how much more e is for each unit that the receivers are lowered.
func (s *solver) lowering(n *node, nearness, slope float32) (lowering, following float32) {
	settling, pull := s.deposition/n.area, float32(n.power*nearness)
	inverse := 1 / (1 + pull + float32(settling*n.feedback))
	return (float32(n.power*slope) - float32(settling*n.inflow)) * inverse, pull * inverse
}

// gather is the first sweep.
func (s *solver) gather(n *node, links []flow.Link) {
	growth, sediment := math.Sqrt(float64(n.area)), float32(n.load)
	if s.exponent != 0.5 {
		growth = portable.Pow(float64(n.area), s.exponent)
	}
	n.power, n.load = portable.Least(float32(s.power*growth), maxPower), 0

	var outflow, feedback float32
	if depth := n.level - n.height; depth > 0 {
		s.basin.surplus += n.inflow - float32(depth)
	} else {
		nearness, slope := s.descent(n, links)
		if soft := float32(n.power * s.softness); sediment > 0 && slope > 0 {
			// The rock is bare for the part of the step that is left when the sediment has gone.
			covered := portable.Least(sediment*(1+float32(soft*nearness))/(soft*slope), 1)
			n.power += float32(covered * (soft - n.power))
		}
		lowering, following := s.lowering(n, nearness, slope)
		outflow, feedback = portable.Greatest(n.inflow+float32((1+n.feedback)*lowering), 0), (1+n.feedback)*following
	}
	for _, link := range links {
		to := &s.nodes[link.To()]
		to.area += float32(link.Share * n.area)
		to.inflow += float32(link.Share * outflow)
		to.feedback += float32(link.Share * feedback)
	}
}

// gatherHollow passes on what the lake has no room for.
func (s *solver) gatherHollow(outlet *node) {
	outlet.inflow, s.basin.surplus = outlet.inflow+max(s.basin.surplus, 0), 0
}

// lower is the second sweep. It moves a cell's level to where its ground, or the lake on it, is to be.
func (s *solver) lower(n *node, links []flow.Link) {
	if len(links) == 0 {
		return
	}
	if spill := s.nodes[links[0].To()].level; n.level > n.height && spill > n.height {
		n.level, n.power = spill, submerged
		return
	}
	nearness, slope := s.descent(n, links)
	lowering, _ := s.lowering(n, nearness, slope)
	const most = 1 << 28
	n.level = max(n.height-int32(portable.Clamp(lowering, -most, most)), s.ground.Sea+1)
}

// carry is the third sweep.
func (s *solver) carry(n *node, links []flow.Link) {
	load := n.load
	switch {
	case len(links) == 0:
		if !s.network.Sealed {
			s.ground.Lost += load
		}
		return
	case n.power != submerged:
		taken := max(int64(n.height-n.level), -load)
		n.height, load = n.height-int32(taken), load+taken
	case s.deposition > 0:
		s.basin.beds, s.basin.load = append(s.basin.beds, n), s.basin.load+load
		return
	}
	whole := float64(load)
	for _, link := range links[1:] {
		part := min(int64(whole*float64(link.Share)), load)
		s.nodes[link.To()].load += part
		load -= part
	}
	s.nodes[links[0].To()].load += load
}

// fillSink spreads what has reached the sink over the lowest ground.
func (s *solver) fillSink() {
	const unbounded = 1 << 29
	s.basin.load = s.nodes[0].load
	var volume int64
	for place := 0; place < len(s.nodes) && int64(place)*int64(s.nodes[place].level)-volume < s.basin.load; place++ {
		n := &s.nodes[place]
		n.level, volume, s.basin.beds = unbounded, volume+int64(n.height), append(s.basin.beds, n)
	}
	s.basin.fill()
}
