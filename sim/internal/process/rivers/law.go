package rivers

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	maxPower    = 1e9  // keeps products finite. At this, a cell is at its receivers' height already
	leastArea   = 1e-6 // in cells; keeps settling finite where no rain falls
	maxLowering = 1 << 28
)

// law holds the constants of a step, and the arrays that its vector kernels read.
type law struct {
	power, exponent      float32 // power is K·A^m·dt/dx for one cell's area
	deposition, softness float32
	widening             float32
	maxGrowth            float32 // that of max_area
	leastSlope           float32 // the slope of min_angle, in units a cell
	bedSlope             float32 // bed_slope, likewise
	terrain.Rock

	heights, bedrock, level []int32
	levels                  []terrain.Levels
	shift, column, plain    []float32
}

// growth is A^m.
func (l *law) growth(area float32) float32 {
	switch {
	case l.exponent == 0.5:
		return portable.Sqrt(area)
	case area > 0:
		return portable.Exp2(float32(l.exponent * portable.Log2(portable.Greatest(area, leastArea))))
	}
	return 0
}

// cutting is a cell's power over the step, on the rock between it and its receivers.
// The rock is bare for the part of the step that is left when the sediment has gone.
func (s *solver) cutting(cell int, growth, nearness, slope float32) float32 {
	g := s.terrain
	power := float32(portable.Least(s.power*portable.Least(growth, s.maxGrowth), maxPower) * g.Freedom(cell))
	bare := power
	soft, sediment := float32(power*s.softness), float32(s.heights[cell]-s.bedrock[cell])
	if g.IsHard() {
		var fall float32
		if slope > 0 {
			fall = slope/nearness - sediment
		}
		bare = float32(power * s.Erodibility(g.Masks, cell, s.bedrock[cell], fall))
	}
	if sediment > 0 && slope > 0 {
		bare += float32(portable.Least(sediment*(1+float32(soft*nearness))/(soft*slope), 1) * (soft - bare))
	}
	return bare
}

// lowering solves e = power·(slope - e·nearness) - G·(inflow + feedback·e)/area.
// It also returns how much more e is for each unit that the receivers are lowered.
func (l *law) lowering(n *flow.Amounts, growth, power, nearness, slope float32) (lowering, following float32) {
	slope = portable.Greatest(slope-l.leastSlope, portable.Least(slope, 0))
	// Beyond max_area settling slows as cutting does, or the river would choke.
	slowing := l.maxGrowth / portable.Greatest(growth, l.maxGrowth)
	settling := l.deposition * slowing / portable.Greatest(n[area], leastArea)
	pull := float32(power * nearness)
	inverse := 1 / (1 + pull + float32(settling*n[feedback]))
	return float32((float32(power*slope) - float32(settling*n[inflow])) * inverse), float32(pull * inverse)
}

// gatherCell returns what a cell passes on in the first sweep. A lake keeps its sediment.
func (s *solver) gatherCell(cell int, nearness, slope float32) flow.Amounts {
	n := &s.nodes[cell]
	if s.level[cell] > s.heights[cell] {
		return flow.Amounts{area: n[area]}
	}
	growth := s.growth(n[area])
	lowering, following := s.lowering(n, growth, s.cutting(cell, growth, nearness, slope), nearness, slope)
	if s.terrain.HasLock() { // a cell that is held does not follow its receivers
		below, above := s.terrain.Room(cell, s.heights[cell])
		if held := portable.Clamp(lowering, -float32(above), float32(below)); held != lowering {
			lowering = held
			following = 0
		}
	}
	return flow.Amounts{
		area:     n[area],
		inflow:   portable.Greatest(n[inflow]+float32((1+n[feedback])*lowering), 0),
		feedback: (1 + n[feedback]) * following,
	}
}

// lowerCell returns the units by which the second sweep lowers a dry cell.
func (s *solver) lowerCell(cell int, nearness, slope, lent float32) int32 {
	n := &s.nodes[cell]
	growth := s.growth(n[area])
	widened := growth
	if s.widening > 0 {
		widened = portable.Greatest(growth, s.growth(lent))
	}
	power := s.cutting(cell, widened, nearness, slope)
	lowering, _ := s.lowering(n, growth, power, nearness, slope)
	if s.bedSlope > 0 {
		lowering += s.bedCut(n[area], power, slope/nearness-lowering)
	}
	return int32(portable.Clamp(lowering, -maxLowering, maxLowering))
}
