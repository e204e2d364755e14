package glacier

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// The amounts of a node.
const (
	drained = iota // cells
	flux           // of ice, in cells that have the full snowfall
	fall           // the slope down to its receivers in m/m, over the map's steepness
	size           // of the glacier through it, beside a middling one
)

const (
	// A middling glacier has the snow of that many squares of its width, and is that share of its width thick.
	middlingArea, middlingThickness = 4, 0.15
	// largest is the size of the largest glacier.
	largest = 2.5
	// meltingWidth is about a glacier's, over the width on which a focus is judged.
	meltingWidth = 2.5
)

// icefield is the drainage of a terrain in main memory, and the ice that goes down it.
type icefield struct {
	*terrain.Terrain
	values  param.Values
	network *flow.Network
	nodes   []flow.Amounts
	// focus is how much more a cell drains than those around it: 1 on a plane, and more along the middle of a valley.
	focus, scratch []float32
	passed         []flow.Passed // one for each thread
}

func newIcefield(g *terrain.Terrain) *icefield {
	return &icefield{
		Terrain: g, network: flow.New(g), nodes: make([]flow.Amounts, g.Len()),
		focus: make([]float32, g.Len()), scratch: make([]float32, g.Len()), passed: make([]flow.Passed, g.Pool.Size()),
	}
}

// width is that of a middling glacier, in cells.
func (f *icefield) width() float64 { return f.values["width"] / f.CellSize }

// eachCell visits the live ones, on all threads.
func (f *icefield) eachCell(visit func(cell, x, y int)) {
	f.Pool.Rows(f.Rows, 16*f.Columns, func(_, from, to int) {
		for y := from; y < to; y++ {
			for x := range f.Columns {
				visit(f.Index(x, y), x, y)
			}
		}
	})
}

// blur averages over about that many cells each way, twice along each axis.
func (f *icefield) blur(values []float32, radius float64) {
	whole := min(int(radius), min(f.Columns, f.Rows)-2)
	part := min(radius-float64(whole), 1)
	along := func(from, to []float32, lines, cells int, index func(line, at int) int) {
		f.Pool.Rows(lines, 16*cells, func(_, first, end int) {
			for line := first; line < end; line++ {
				value := func(at int) float64 { return float64(from[index(line, at)]) }
				var sum float64
				for at := -whole; at <= whole; at++ {
					sum += value(at)
				}
				for at := range cells {
					before, after := value(at-whole-1), value(at+whole+1)
					to[index(line, at)] = float32((sum + float64(part*(before+after))) / (float64(2*whole+1) + 2*part))
					sum += after - value(at-whole)
				}
			}
		})
	}
	for range 2 {
		along(values, f.scratch, f.Rows, f.Columns, func(y, x int) int { return f.Index(f.Fold(x, y)) })
		along(f.scratch, values, f.Columns, f.Rows, func(x, y int) int { return f.Index(f.Fold(x, y)) })
	}
}

// focusRadius is how far around a cell its focus is judged, in cells.
func (f *icefield) focusRadius() float64 { return f.width() / 10 }

// route finds the drainage as the ground is now, unless it is told to give up.
func (f *icefield) route(giveUp func() bool) (done bool) {
	if !f.network.Flood(giveUp) || !f.network.Route(true, giveUp) {
		return false
	}
	clear(f.nodes)
	toSlope := float32(f.Quantum / f.CellSize / process.Steepness(f.values))
	done = f.network.Downstream(giveUp, func(b *flow.Batch) {
		b.Split()
		passed := &f.passed[b.Part]
		*passed = flow.Passed{}
		for i, cell := range b.Cells {
			f.nodes[cell][drained]++
			f.nodes[cell][fall] = b.Slope[i] * toSlope
			passed[drained][i] = f.nodes[cell][drained]
		}
		f.network.PassAmounts(b, passed, f.nodes)
	})
	f.eachCell(func(cell, _, _ int) { f.focus[cell] = f.nodes[cell][drained] })
	f.blur(f.focus, f.focusRadius())
	f.eachCell(func(cell, _, _ int) { f.focus[cell] = max(f.nodes[cell][drained]/max(f.focus[cell], 1), 1) })
	return done
}

// gather sums the balance down the drainage, for a snowline in metres.
//
// The flux of a valley gathers in a line of cells, but its ice melts over all its width. So a cell melts by its focus.
func (f *icefield) gather(snowline float64) {
	for cell := range f.nodes {
		f.nodes[cell][flux] = 0
	}
	ground := f.HostGround()
	line, perMelting := (snowline-f.Datum)/f.Quantum, f.Quantum/f.values["melting"]
	across := float32(1 + 2.8*f.focusRadius()) // the cells that the blur spreads a line over
	middling := float32(max(middlingArea*f.width()*f.width(), 1e-6))
	f.network.Downstream(flow.Never, func(b *flow.Batch) {
		b.Split()
		passed := &f.passed[b.Part]
		*passed = flow.Passed{}
		for i, cell := range b.Cells {
			n, focus := &f.nodes[cell], f.focus[cell]
			balance := float32(min(max((float64(f.network.Level[cell])-line)*perMelting, -1e9), 1))
			if balance > 0 {
				balance *= terrain.Share(ground.LevelsAt(int(cell)).Rain)
			} else {
				balance *= 1 + float32(meltingWidth*(max(focus, 1)-1))
			}
			n[flux], n[size] = max(n[flux]+float32(balance), 0), 0
			if f.Heights[cell] <= f.Sea {
				n[flux] = 0
			}
			if whole := n[flux] * max(across/max(focus, 1), 1) / middling; whole > 1e-9 {
				n[size] = min(portable.Exp2(float32(0.3*portable.Log2(whole))), largest)
			}
			passed[flux][i] = n[flux]
		}
		f.network.PassAmounts(b, passed, f.nodes)
	})
}

// inUnits converts a height in widths.
func (f *icefield) inUnits(widths float64) float32 {
	return float32(min(widths*f.values["width"]*process.Steepness(f.values)/f.Quantum, 1<<25))
}
