package terrain

import (
	_ "embed"
	"math"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/portable"
)

//go:embed lay.glsl
var laySource string

// Refinement is a terrain in the making, on a finer grid and on the coarser one's machine. It gets its memory
// in two parts, and lets go of the coarser terrain in between. The calls come in the order of this file.
type Refinement struct {
	Terrain
	coarser *Terrain
	carried [][]float32 // the arrays of the coarser terrain's Interpolated fields, in that order
	source  grid.Map
}

// BeginRefinement begins the next level, whose uneroded ground is source. That must not change afterwards.
// sculpted says that the floor of the sea may be other than the source's. It comes between turns.
func (t *Terrain) BeginRefinement(source grid.Map, sculpted bool) *Refinement {
	old, span := t.survey(), source.Range()
	low, high := min(t.metres(old.low), span.Low), max(t.metres(old.high), span.High)
	state := newScale(source.Width, source.Height, source.CellSize, t.Edges, t.seaLevel, low, high)
	a := &Refinement{Terrain: Terrain{State: state, Machine: t.Machine}, coarser: t, source: source}
	a.Datum = float64(float32(a.Datum)) // which shaders can subtract
	a.placeSea()
	if a.Edges == Fixed || span.Low < float64(a.shore) {
		a.first = source.Values
	}
	if sculpted && !math.IsInf(a.seaLevel, 0) {
		a.first, a.owned.first = slices.Clone(source.Values), true
	}
	a.Lifted, a.Lakes, a.Inheritance = t.Lifted, t.Lakes, a.inheritance(t.Width, t.Height)
	for axis, tilt := range t.tilt {
		a.tilt[axis] = int32(float64(tilt) * (t.Quantum / t.CellSize) * (a.CellSize / a.Quantum))
	}

	inherited := a.coarseCells()
	if d := a.Device; d != nil {
		a.Buffers = Buffers{
			base:      d.NewBuffer(a.rimLen()),
			Inherited: d.NewBuffer(inherited), oldDeposit: d.NewBuffer(inherited), counters: d.NewBuffer(2 * counterCount), gauge: d.NewBuffer(2 * sumCount),
		}
		for _, f := range groundFields() {
			*a.Buffers.Of(f) = d.NewBuffer(a.Len())
		}
		return a
	}
	a.oldFlow, a.oldDeposit, a.base = NewLayer[float32](inherited), NewLayer[float32](inherited), make([]int32, a.rimLen())
	a.allocate(a.Pool, groundFields()...)
	for _, f := range t.Interpolated() {
		a.Need(f)
		a.carried = append(a.carried, a.Floats(f))
	}
	a.holdRim()
	return a
}

// Inherits returns where the Flow or the Deposit goes: on the coarser grid, with a ring of one cell. Only one of the two is set.
func (a *Refinement) Inherits(f *field.Field) ([]float32, gpu.Buffer) {
	if f == field.Flow {
		return a.oldFlow, a.Buffers.Inherited
	}
	return a.oldDeposit, a.Buffers.oldDeposit
}

// Lay sets the cells of the map from (x, y) on, all in metres. Threads may call it at once.
// carried has a row for each of the coarser terrain's Interpolated fields.
func (a *Refinement) Lay(x, y int, metres, sediment, wear []float32, carried [][]float32) {
	cell, n := a.Index(a.inset+x, a.inset+y), len(metres)
	heights, bedrock, worn := a.Heights[cell:][:n], a.Bedrock[cell:][:n], a.wear[cell:][:n]
	l, done := laying{float32(a.Datum), a.perQuantum, a.shore, a.Sea}, a.Vectors(n)
	if done > 0 {
		layAVX2(&l, &heights[0], &bedrock[0], &worn[0], &metres[0], &sediment[0], &wear[0], done)
	}
	for i := done; i < n; i++ {
		heights[i], bedrock[i] = l.sea, Held
		if metres[i] >= l.shore {
			heights[i] = max(int32(portable.Clamp((metres[i]-l.datum)*l.perQuantum, -maxHeight/2, maxHeight/2)), l.sea+1)
			bedrock[i], worn[i] = heights[i]-int32(portable.Least(sediment[i]*l.perQuantum, maxHeight)), wear[i]
		}
	}
	if a.Edges != Fixed && !a.owned.first && len(carried) == 0 {
		return
	}
	for i := range n {
		if a.Edges == Fixed && a.onBorder(x+i, y) {
			bedrock[i], worn[i] = Held, 0
		}
		if bedrock[i] == Held && a.owned.first {
			a.first[y*a.Width+x+i] = metres[i]
		}
		for n := 0; bedrock[i] != Held && n < len(carried); n++ {
			a.carried[n][cell+i] = carried[n][i]
		}
	}
}

// laying turns metres into units. The assembly reads it by name.
type laying struct {
	datum, perQuantum, shore float32
	sea                      int32
}

// NewLayKernel returns a kernel for LayBy. The source defines `vec3 arriving(int x, int y)`, which
// gives the height, the sediment and the wear of a cell of the map, over bindings from 4 on.
func NewLayKernel(name, source string) *Kernel { return NewKernel(name, SumsGLSL+source+laySource) }

// LayBy is Lay on the device, for the whole map. The uniforms embed the terrain's.
func (a *Refinement) LayBy(kernel *Kernel, uniforms any, buffers ...gpu.Buffer) {
	a.Dispatch(kernel, a.Stride, a.Rows+2, uniforms, append([]gpu.Buffer{a.Buffers.Bedrock, a.Buffers.wear}, buffers...)...)
}

// ReleaseCoarser takes the margin and the ledger from the coarser terrain, whose uneroded ground was source, and closes it.
// The ledger counts metres times cells, and what a terrain has gained over its source on the same grid.
func (a *Refinement) ReleaseCoarser(source grid.Map) {
	old := a.coarser
	if a.Edges == Open {
		a.copyMargin(old, a.carried)
	}
	ratio, last := old.CellSize/a.CellSize, old.survey()
	ratio *= ratio
	a.closed = old.ledger(&last).times(ratio)
	a.closed.Resampled -= float64(ratio * old.gain(&last.census, source))
	old.Close()
	*old, a.coarser = Terrain{}, nil
}

// Complete returns the terrain. layMasks may call SetMasks, but on a device not with a lock.
// edited is what strokes have added to the source on this grid, beyond what they had on the coarser one.
func (a *Refinement) Complete(edited float64, layMasks func(*State)) *Terrain {
	t := &a.Terrain
	t.RefreshRim()
	t.refreshRock()
	if d := t.Device; d != nil {
		for _, f := range laterFields() {
			*t.Buffers.Of(f) = d.NewBuffer(t.Len())
		}
		d.Copy(t.Buffers.before, t.Buffers.Heights, t.Len())
	} else {
		t.openAccount(t.Pool)
	}
	now := t.survey()
	t.mapLand, t.marginLand, t.firstMargin, t.ceiling = now.land, now.marginLand, now.marginVolume, int64(now.highest)
	layMasks(&t.State)
	if t.Device != nil {
		t.sendCounters()
		t.attachMasks()
	}
	t.closed.Resampled += t.gain(&now.census, a.source) + t.Confine()
	t.closed.Edited += edited
	return t
}

// gain is how far the map lies above its uneroded ground, in metres times cells.
func (t *Terrain) gain(c *census, source grid.Map) float64 {
	rows := make([]float64, t.Height)
	t.Pool.Rows(t.Height, t.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			var sum float64
			for _, metres := range source.Values[y*t.Width:][:t.Width] {
				sum -= float64(metres)
			}
			for x := 0; t.first != nil && x < t.Width; x++ {
				if t.isHeld(x, y) {
					sum += float64(t.first[y*t.Width+x])
				}
			}
			rows[y] = sum
		}
	})
	gain := float64(float64(c.volume)*t.Quantum) + float64(float64(c.land)*t.Datum)
	for _, sum := range rows {
		gain += sum
	}
	return gain
}

// isHeld is for a cell of the map. On a device, no brush may have moved the coast.
func (t *Terrain) isHeld(x, y int) bool {
	if t.Device == nil {
		return t.Bedrock[t.Index(t.inset+x, t.inset+y)] == Held
	}
	return t.first[y*t.Width+x] < t.shore || t.Edges == Fixed && t.onBorder(x, y)
}

func (g *Grid) onBorder(x, y int) bool { return min(x, y) == 0 || x == g.Width-1 || y == g.Height-1 }
