package rivers

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/process/rivers/heads"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	maxPower    = 1e9  // keeps products finite. At this, a cell is at its receivers' height already
	leastArea   = 1e-6 // in cells; keeps settling finite where no rain falls
	maxLowering = 1 << 28
)

// law holds the constants of a step.
type law struct {
	power, exponent      float32 // power is K·A^m·dt/dx for one cell's area
	deposition, softness float32
	widening             float32
	maxGrowth            float32 // that of max_area
	leastSlope           float32 // the slope of min_angle, in units a cell
	bedSlope             float32 // bed_slope, likewise
	heads                heads.Threshold
}

// sweep is one thread's view of a step, with its results for a batch.
type sweep struct {
	law
	ground terrain.Ground
	level  []int32
	nodes  []flow.Amounts
	batch  *flow.Batch

	passed flow.Passed
	lent   [flow.BatchSize]float32 // the area whose power a cell has from a river beside it, or 0
	// These are what the second sweep has found.
	kinds  [flow.BatchSize]cellKind
	levels [flow.BatchSize]int32
	areas  [flow.BatchSize]float32 // for each cell's width

	loads [flow.BatchSize]int64
	basin basin
	lost  int64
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
func (s *sweep) cutting(cell int, height int32, area, growth, nearness, slope float32) float32 {
	g := &s.ground
	power := portable.Least(s.power*portable.Least(growth, s.maxGrowth), maxPower)
	if s.heads.Exists() {
		power = float32(power * s.heads.Share(cell%g.Stride-1, cell/g.Stride-1, area, slope))
	}
	if len(g.Levels.At) > 0 {
		power = float32(power * g.Freedom(cell))
	}
	bare, bedrock := power, g.Bedrock.At[cell]
	soft, sediment := float32(power*s.softness), float32(height-bedrock)
	if g.Hard {
		var fall float32
		if slope > 0 {
			fall = slope/nearness - sediment
		}
		bare = float32(power * g.Erodibility(cell, bedrock, fall))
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

// gatherCell works out what the ith cell of a batch passes on in the first sweep.
//
//gully:kernel
func gatherCell(s *sweep, i int) {
	g, b := &s.ground, s.batch
	cell := int(b.Lanes[i])
	n, height := s.nodes[cell], g.Heights.At[cell]
	growth := s.growth(n[area])
	power := s.cutting(cell, height, n[area], growth, b.Nearness[i], b.Slope[i])
	lowering, following := s.lowering(&n, growth, power, b.Nearness[i], b.Slope[i])
	if g.HasLock() { // a cell that is held does not follow its receivers
		below, above := g.Room(cell, height)
		if held := portable.Clamp(lowering, -float32(above), float32(below)); held != lowering {
			lowering = held
			following = 0
		}
	}
	var outflow, gain float32
	if s.level[cell] <= height { // a lake keeps its sediment
		outflow = portable.Greatest(n[inflow]+float32((1+n[feedback])*lowering), 0)
		gain = (1 + n[feedback]) * following
	}
	s.passed[area][i], s.passed[inflow][i], s.passed[feedback][i] = n[area], outflow, gain
}

// lowerCell works out what the second sweep finds the ith cell of a batch to be, and its level if it is dry.
//
//gully:kernel
func lowerCell(s *sweep, i int) {
	g, b := &s.ground, s.batch
	cell := int(b.Lanes[i])
	n, height := s.nodes[cell], g.Heights.At[cell]
	nearness, slope := b.Nearness[i], b.Slope[i]
	growth := s.growth(n[area])
	drained, widened := n[area], growth
	if s.widening > 0 {
		drained = portable.Greatest(drained, s.lent[i])
		widened = portable.Greatest(growth, s.growth(s.lent[i]))
	}
	power := s.cutting(cell, height, drained, widened, nearness, slope)
	lowering, _ := s.lowering(&n, growth, power, nearness, slope)
	kind := dry
	if nearness == 0 {
		kind, lowering = baseLevel, 0
	} else if s.bedSlope > 0 {
		lowering += s.bedCut(n[area], power, slope/nearness-lowering)
	}
	if kernel.Clustered(slope < 0) {
		if s.level[cell] > height {
			kind = submerged
		}
	}
	level := max(height-int32(portable.Clamp(lowering, -maxLowering, maxLowering)), g.Sea+1)
	if g.HasLock() {
		floor, ceiling := g.Bounds(cell)
		level = min(max(level, floor), ceiling)
	}
	s.kinds[i], s.levels[i], s.areas[i] = kind, level, n[area]*b.PerWidth(i)
}
