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

// node is a cell's part in a step. Amounts are units of height times cells.
type node struct {
	area  float32 // cells drained, itself included
	power float32 // K·A^m·dt/dx
	// What comes from upstream is inflow + feedback × the cell's own lowering.
	inflow, feedback float32
	load             int64 // what really came
}

type solver struct {
	ground  *terrain.Terrain
	network *flow.Network
	nodes   []node
	basin   basin
	room    [8]flow.Receiver

	// The constants of a step.
	power, exponent      float64 // power is that of one cell's area
	deposition, softness float32
}

func newSolver(ground *terrain.Terrain) *solver {
	return &solver{ground: ground, network: flow.New(ground), nodes: make([]node, ground.Len())}
}

// solve erodes for that many years.
func (s *solver) solve(values param.Values, years float64) {
	cell := s.ground.CellSize
	s.exponent, s.deposition, s.softness = values["area_exponent"], float32(values["deposition"]), float32(values["softness"])
	s.power = values["erodibility"] * years * portable.Pow(cell*cell, s.exponent) / cell
	s.network.Flood()
	s.network.Route(values["routing"] == multiple)
	clear(s.nodes)
	s.downstream(s.gather, s.gatherHollow)
	for _, cell := range s.network.Order {
		s.lower(cell)
	}
	s.downstream(s.carry, s.fillHollow)
	s.deliver()
}

// downstream visits each cell after all that drain to it, and each hollow after its cells.
func (s *solver) downstream(visit func(cell int32), leave func(hollow flow.Hollow)) {
	order, hollows := s.network.Order, s.network.Hollows
	for i, h := len(order)-1, len(hollows)-1; i >= 0; i-- {
		if visit(order[i]); h >= 0 && i == hollows[h].From {
			leave(hollows[h])
			h--
		}
	}
}

// descent returns the mean of 1/distance to a cell's receivers, and the slope from its ground to their levels.
func (s *solver) descent(cell int32, receivers []flow.Receiver) (nearness, slope float32) {
	height := s.ground.Heights[cell]
	for _, r := range receivers {
		weight := float32(r.Share * r.PerDistance)
		nearness, slope = nearness+weight, slope+float32(weight*float32(height-s.network.Level[r.Cell]))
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
func (s *solver) gather(cell int32) {
	n, receivers, height := &s.nodes[cell], s.network.Receivers(cell, &s.room), s.ground.Heights[cell]
	n.area++
	growth := math.Sqrt(float64(n.area))
	if s.exponent != 0.5 {
		growth = portable.Pow(float64(n.area), s.exponent)
	}
	n.power = portable.Least(float32(s.power*growth), maxPower)

	var outflow, feedback float32
	if depth := s.network.Level[cell] - height; depth > 0 {
		s.basin.surplus += n.inflow - float32(depth)
	} else {
		nearness, slope := s.descent(cell, receivers)
		if sediment := height - s.ground.Bedrock[cell]; sediment > 0 && slope > 0 && n.power > 0 {
			// The rock is bare for the part of the step that is left when the sediment has gone.
			soft := n.power * s.softness
			covered := portable.Least(float32(sediment)*(1+float32(soft*nearness))/(soft*slope), 1)
			n.power += float32(covered * (float32(soft) - n.power))
		}
		lowering, following := s.lowering(n, nearness, slope)
		outflow, feedback = portable.Greatest(n.inflow+float32((1+n.feedback)*lowering), 0), (1+n.feedback)*following
	}
	for _, r := range receivers {
		to := &s.nodes[r.Cell]
		to.area += float32(r.Share * n.area)
		to.inflow += float32(r.Share * outflow)
		to.feedback += float32(r.Share * feedback)
	}
}

// gatherHollow passes on what the lake has no room for.
func (s *solver) gatherHollow(hollow flow.Hollow) {
	s.nodes[hollow.Outlet].inflow += max(s.basin.surplus, 0)
	s.basin.surplus = 0
}

// lower is the second sweep. It moves a cell's level to where its ground, or the lake on it, is to be.
func (s *solver) lower(cell int32) {
	receivers, level, height := s.network.Receivers(cell, &s.room), s.network.Level, s.ground.Heights[cell]
	if level[cell] > height && level[receivers[0].Cell] > height {
		level[cell], s.nodes[cell].power = level[receivers[0].Cell], submerged
		return
	}
	nearness, slope := s.descent(cell, receivers)
	lowering, _ := s.lowering(&s.nodes[cell], nearness, slope)
	const most = 1 << 28
	level[cell] = max(height-int32(portable.Clamp(lowering, -most, most)), s.ground.Sea+1)
}

// submerged is the power of a cell that is under a lake at the end of the step.
const submerged = -1

// carry is the third sweep.
func (s *solver) carry(cell int32) {
	n, height := &s.nodes[cell], &s.ground.Heights[cell]
	load := n.load
	switch {
	case cell == s.network.Sink:
		return
	case n.power != submerged:
		taken := max(int64(*height-s.network.Level[cell]), -load)
		*height, load = *height-int32(taken), load+taken
	case s.deposition > 0:
		s.basin.add(cell, *height, s.network.Level[cell])
		s.basin.load, load = s.basin.load+load, 0
	}
	n.load = 0
	receivers, whole := s.network.Receivers(cell, &s.room), float64(load)
	for _, r := range receivers[1:] {
		part := min(int64(whole*float64(r.Share)), load)
		s.nodes[r.Cell].load, load = s.nodes[r.Cell].load+part, load-part
	}
	s.nodes[receivers[0].Cell].load += load
}

func (s *solver) fillHollow(hollow flow.Hollow) {
	s.nodes[hollow.Outlet].load += s.basin.fill(s.ground.Heights)
}

// deliver exports what has reached base level. Where nothing can leave, it fills the lowest ground with it.
func (s *solver) deliver() {
	g := s.ground
	if s.network.Sink < 0 {
		for i := range s.nodes {
			g.Lost += s.nodes[i].load
		}
		return
	}
	s.basin.load = s.nodes[s.network.Sink].load
	var count, volume int64
	for _, cell := range s.network.Order {
		if count*int64(s.network.Level[cell])-volume >= s.basin.load {
			break
		}
		s.basin.add(cell, g.Heights[cell], 1<<29)
		count, volume = count+1, volume+int64(g.Heights[cell])
	}
	s.basin.fill(g.Heights)
}
