package water

import (
	"cmp"
	"slices"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
)

const (
	maxSprings = 64
	// springRain, in m/s, turns the area that a painted spring stands for into its flow.
	springRain = 30 * mmPerHour
)

type spring struct {
	cell int32
	flow float64 // m³/s
}

// inflow is what a spring gives in a step.
type inflow struct {
	cell  int32
	depth float32 // metres
}

// placeSprings returns the stage's springs and the painted ones, sorted by cell, and the flow of them all.
// They are in the same places in every turn and at any resolution.
func placeSprings(in process.Inputs, values param.Values) (springs []spring, total float64) {
	g := in.Terrain
	east, south := values["spring_east"], values["spring_south"]
	for i := range uint32(values["springs"]) {
		springs = append(springs, spring{int32(g.CellAtShare(east, south)), values["spring_flow"]})
		east = float64(portable.Key(in.Seed, i, 0)) / (1 << 32)
		south = float64(portable.Key(in.Seed, i, 1)) / (1 << 32)
	}
	total = float64(values["springs"] * values["spring_flow"])
	for _, painted := range in.Springs {
		s := spring{
			int32(g.CellAtShare(painted.East, painted.South)),
			float64(springRain * painted.Area * float64(g.Width*g.Height) * g.CellSize * g.CellSize),
		}
		springs = append(springs, s)
		total += s.flow
	}
	slices.SortStableFunc(springs, func(a, b spring) int { return cmp.Compare(a.cell, b.cell) })
	return springs, total
}

// setInflows works out what the springs give in a step.
func (t *turn) setInflows(span float64) {
	cell := t.Terrain.CellSize
	t.inflows = t.inflows[:0]
	for _, s := range t.springs {
		t.inflows = append(t.inflows, inflow{s.cell, float32(s.flow * max(span, leastSpan) / (cell * cell))})
	}
}

// pouring adds inflows, which are sorted by cell, to the land.
type pouring struct {
	*sheet
	inflows     kernel.Array[inflow]
	count, most int // inflows in all, and on one cell
}

// pour has the first of the springs on a cell add for the others, so that they are added in order.
//
//gully:kernel device
func pour(p *pouring, x int) {
	cell := p.inflows.At[x].cell
	if p.Heights.At[cell] <= p.Sea || x > 0 && p.inflows.At[x-1].cell == cell {
		return
	}
	for i := range p.most {
		if x+i < p.count && p.inflows.At[x+i].cell == cell {
			p.depths.At[cell] += p.inflows.At[x+i].depth
		}
	}
}

// mostOnACell counts sorted inflows.
func mostOnACell(inflows []inflow) (most int) {
	first := 0
	for i, in := range inflows {
		if in.cell != inflows[first].cell {
			first = i
		}
		most = max(most, i-first+1)
	}
	return most
}
