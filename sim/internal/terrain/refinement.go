package terrain

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// Refinement builds a terrain on a finer grid, on the coarser one's machine. It allocates in two parts, and releases
// the coarser terrain in between. Call its methods in the order of this file.
type Refinement struct {
	Terrain
	coarser     *Terrain
	coarseStats mapStats
	source      grid.Map
}

// BeginRefinement begins the next level, whose uneroded ground is source. Neither that nor the terrain
// may change afterwards. sculpted says that the floor of the sea may be other than the source's. It comes between turns.
func (t *Terrain) BeginRefinement(source grid.Map, sculpted bool) *Refinement {
	old := t.measure(theLand) // no change is pending between turns
	lowest, highest := old.land.span()
	span := source.Range()
	low, high := min(t.metres(lowest), span.Low), max(t.metres(highest), span.High)
	state := emptyState(source.Width, source.Height, source.CellSize, t.Edges, t.seaLevel, low, high)
	r := &Refinement{Terrain: Terrain{State: state, Machine: t.Machine}, coarser: t, coarseStats: old, source: source}
	r.Datum = float64(float32(r.Datum)) // which shaders can subtract
	r.placeSea()
	if r.Edges == Fixed || span.Low < float64(r.shore) {
		r.heldMetres = source.Values
	}
	if sculpted && !math.IsInf(r.seaLevel, 0) {
		r.heldMetres = slices.Clone(source.Values)
		r.owned.held = true
	}
	r.FullUplift, r.Lakes = t.FullUplift, t.Lakes
	r.CoarseGrid = r.coarseGrid(t.Width, t.Height)
	for axis, rise := range t.tilt {
		r.tilt[axis] = int32(float64(rise) * (t.Quantum / t.CellSize) * (r.CellSize / r.Quantum))
	}

	if d := r.Device; d != nil {
		r.newBuffers()
		for _, f := range refinedFields() {
			*r.Buffers.Of(f) = d.NewBuffer(r.Len())
		}
		r.Need(t.Interpolated()...)
		return r
	}
	r.inheritedFlow, r.inheritedDeposit = NewArray[float32](r.coarseCells()), NewArray[float32](r.coarseCells())
	r.initialRim = make([]int32, r.rimLen())
	r.allocate(r.Pool, refinedFields()...)
	r.Need(t.Interpolated()...)
	return r
}

// InheritedLayer returns where the Flow or the Deposit goes: on the coarser grid, with a ring of one cell.
func (r *Refinement) InheritedLayer(f *field.Field) kernel.Array[float32] {
	if f == field.Flow {
		return r.CoarseFlow().values
	}
	return r.coarseMap(r.CoarseGrid, r.inheritedDeposit, r.Buffers.inheritedDeposit).values
}

// Quantiser is how a kernel sets the cells of a refinement, on the CPU or on a device.
type Quantiser struct {
	grid             *Grid
	datum            float32
	heights, bedrock kernel.Array[int32]
	wear             kernel.Array[float32] // empty if nothing will read it
	heldMetres       []float32             // nil unless a brush may have shaped the floor of the sea
}

// Quantiser returns what a kernel needs to set each cell of the map once.
func (r *Refinement) Quantiser() Quantiser {
	t := &r.Terrain
	q := Quantiser{
		grid: &t.Grid, datum: float32(t.Datum),
		heights: ArrayOf(t, t.Heights, t.Buffers.Heights), bedrock: ArrayOf(t, t.Bedrock, t.Buffers.Bedrock),
	}
	if !t.HeightsOnly {
		q.wear = ArrayOf(t, t.wear, t.Buffers.wear)
	}
	if r.owned.held {
		q.heldMetres = r.heldMetres
	}
	return q
}

// Set gives a cell of the map its height, its sediment and its wear, all in metres.
func (q *Quantiser) Set(x, y int, metres, sediment, wear float32) {
	g := q.grid
	cell := g.Cell(x, y)
	height := max(int32(portable.Clamp((metres-q.datum)*g.perQuantum, -maxHeight/2, maxHeight/2)), g.Sea+1)
	bedrock := height - int32(portable.Least(sediment*g.perQuantum, maxHeight))
	isHeld := metres < g.shore
	if isHeld {
		height = g.Sea
	}
	if g.Edges == Fixed && g.onBorder(x, y) {
		isHeld = true
	}
	if isHeld {
		bedrock, wear = Held, 0
	}
	q.heights.At[cell], q.bedrock.At[cell] = height, bedrock
	if len(q.wear.At) > 0 {
		q.wear.At[cell] = wear
	}
	if len(q.heldMetres) > 0 && isHeld {
		q.heldMetres[y*g.Width+x] = metres
	}
}

// Carry gives a cell of the map its value of a layer, unless it is held. Its height must be set.
func (q *Quantiser) Carry(layer kernel.Array[float32], x, y int, value float32) {
	if cell := q.grid.Cell(x, y); q.bedrock.At[cell] != Held {
		layer.At[cell] = value
	}
}

// ReleaseCoarser takes the margin and the ledger from the coarser terrain, whose uneroded ground was source, and closes
// it. The ledger counts metres times cells, and what a terrain has gained over its source on the same grid.
func (r *Refinement) ReleaseCoarser(source grid.Map) {
	old := r.coarser
	r.holdRim()
	if r.Edges == Open {
		r.copyMargin(old)
	}
	ratio := old.CellSize / r.CellSize
	ratio *= ratio
	r.earlier = old.ledger(&r.coarseStats).times(ratio)
	r.earlier.Resampled -= float64(ratio * old.volumeOver(&r.coarseStats.land, source))
	old.Close()
	*old = Terrain{}
	r.coarser = nil
}

// Complete returns the terrain. setMasks may call SetMasks, but on a device not with a lock.
// edited is what strokes have added to the source on this grid, beyond what they had on the coarser one.
func (r *Refinement) Complete(edited float64, setMasks func(*State)) *Terrain {
	t := &r.Terrain
	t.RefreshRim()
	t.refreshBedrockRim()
	if d := t.Device; d != nil {
		for _, f := range remainingFields() {
			*t.Buffers.Of(f) = d.NewBuffer(t.Len())
		}
	} else {
		t.allocate(t.Pool, remainingFields()...)
	}
	now := t.beginAccounts()
	setMasks(&t.State)
	if t.Device != nil {
		t.uploadCounters()
		t.attachMasks()
	}
	t.earlier.Resampled += t.volumeOver(&now.land, r.source) + t.Confine()
	t.earlier.Edited += edited
	t.confineCovers()
	return t
}
