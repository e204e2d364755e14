package rivers

import (
	"math"
	"weak"

	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/process/rivers/local"
	"github.com/gully/gully/sim/internal/terrain"
)

// The amounts of a node, which is a cell's part in a step. Sediment is in units of height times cells.
const (
	area     = iota // cells drained, itself included, each by its rain
	inflow          // the sediment from upstream if the cell is not lowered
	feedback        // how much more comes for each unit that it is
	rootArea        // the fourth root of the area, or what a river beside it lends
)

// cellKind is what the second sweep has found a cell to be.
type cellKind uint8

const (
	baseLevel cellKind = iota
	dry
	submerged // under a lake at the end of the step
)

type solver struct {
	terrain *terrain.Terrain
	springs []process.Spring
	network *flow.Network
	nodes   []flow.Amounts
	kinds   []cellKind
	loads   []int64 // the sediment that really came to each cell
	sweeps  []sweep // one for each thread
}

// lastSolver holds the last turn's solver. The next turn on the same grid reuses its arrays, unless they have been
// collected.
var lastSolver = make(chan weak.Pointer[solver], 1)

func newSolver(g *terrain.Terrain, springs []process.Spring) *solver {
	var s *solver
	select {
	case last := <-lastSolver:
		s = last.Value()
	default:
	}
	if s == nil || !s.network.Reuse(g) {
		cells := g.Len()
		s = &solver{
			network: flow.New(g),
			nodes:   make([]flow.Amounts, cells),
			kinds:   make([]cellKind, cells),
			loads:   make([]int64, cells),
		}
	}
	s.terrain, s.springs = g, springs
	if len(s.sweeps) != g.Pool.Size() {
		s.sweeps = make([]sweep, g.Pool.Size())
	}
	return s
}

// recycle offers a solver, which may be nil, to the next turn.
func (s *solver) recycle() {
	if s == nil {
		return
	}
	select {
	case lastSolver <- weak.Make(s):
	default:
	}
}

// solve takes a step, unless it is told to give up before it has changed the terrain.
func (s *solver) solve(values param.Values, given local.Law, giveUp func() bool) (done bool) {
	g, network := s.terrain, s.network
	if !network.Flood(giveUp) || !network.Route(values["routing"] == multiple, giveUp) {
		return false
	}
	s.setLaw(values, given)
	s.rain()
	if !network.Downstream(giveUp, s.gather) || !network.Upstream(giveUp, s.lower) {
		return false
	}
	network.Downstream(flow.Never, s.carry)
	for i := range s.sweeps {
		g.Lost += s.sweeps[i].lost
		s.sweeps[i].lost = 0
	}
	if network.Sink >= 0 && (values["sinkhole"] == 0 || g.Edges != terrain.Wrap) {
		s.fillSink()
	}
	return true
}

func (s *solver) setLaw(values param.Values, given local.Law) {
	g := s.terrain
	l := law{
		power:      float32(given.Power),
		exponent:   float32(given.Exponent),
		deposition: float32(given.Deposition),
		softness:   float32(given.Softness),
		leastSlope: float32(given.LeastSlope),
		bedSlope:   float32(given.BedSlope),
		widening:   float32(values["widening"]),
		maxGrowth:  math.MaxFloat32,
		heads:      given.Heads,
	}
	if given.MaxArea < math.MaxFloat32 {
		l.maxGrowth = l.growth(float32(given.MaxArea))
	}
	s.network.Gain = flow.FocusGain(given.Exponent)
	for i := range s.sweeps {
		w := &s.sweeps[i]
		w.law, w.ground, w.level, w.nodes = l, g.HostGround(), s.network.Level, s.nodes
	}
}

// eachRow shares among the threads the cells that water can be on.
func (s *solver) eachRow(visit func(from, to int)) {
	g := s.terrain
	rim := s.network.Rim()
	g.Pool.Rows(g.Rows+2*rim, g.Columns, func(_, from, to int) {
		for y := from - rim; y < to-rim; y++ {
			visit(g.Index(-rim, y), g.Index(g.Columns+rim, y))
		}
	})
}

// rain starts each node with its own water.
func (s *solver) rain() {
	g := s.terrain
	s.eachRow(func(from, to int) {
		clear(s.loads[from:to])
		nodes := s.nodes[from:to]
		for i := range nodes {
			nodes[i] = flow.Amounts{area: 1}
		}
		if g.HasRainMask() {
			for i, levels := range g.Masks.Levels[from:to] {
				nodes[i][area] = terrain.Share(levels.Rain)
			}
		}
	})
	for _, spring := range s.springs {
		if cell := g.CellAtShare(spring.East, spring.South); g.Bedrock[cell] != terrain.Held {
			s.nodes[cell][area] += float32(spring.Area * float64(g.Width*g.Height))
		}
	}
}

// recordFlow keeps the rivers as they are at the end: earlier ones ran over other ground.
func (s *solver) recordFlow() {
	s.terrain.BeginFlowTurn()
	s.eachRow(func(from, to int) {
		nodes := s.nodes[from:to]
		cellSize := float32(s.terrain.CellSize)
		flows := s.terrain.Flow[from:][:len(nodes)]
		for i := range nodes {
			flows[i] += float32(nodes[i][area] * cellSize)
		}
	})
}
