package terrain

import (
	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// Window is where a map goes in an array: the index of its first cell, and the step from row to row.
type Window struct {
	Values        kernel.Array[float32]
	First, Stride int
}

// formula says how a layer follows from the terrain's arrays.
type formula int32

const (
	storedOnLand formula = iota
	storedAnywhere
	groundHeight
	softness
	sedimentDepth
	partOfSediment
	grossWear
	grossDeposit
	netWear
	netDeposit
	meanFlow
	coarserFlow
)

// layerReader has only the arrays that its formula needs, as a shader reaches few buffers.
type layerReader struct {
	formula formula
	out     Window
	ground  Ground
	inset   int

	// values are the field's own, or for groundHeight the map's held heights.
	values, deposit   kernel.Array[float32]
	accounted, runoff kernel.Array[int32]
	inherited         CoarseMap

	keepsHeld                               bool // whether the window has the held heights already
	width                                   int
	risen                                   int32
	quantum, datum, runoffUnit, perFlowTurn float32
}

// Layer returns a map of a field, including what has not been recorded or accounted for yet. Call Sync first.
func (t *Terrain) Layer(f *field.Field) []float32 {
	host := t.hostView()
	r := host.netReader(f)
	switch f {
	case field.Wear:
		r.formula = grossWear
	case field.Deposit:
		r.formula = grossDeposit
		r.accounted.At = t.accounted
		r.deposit.At = t.deposit
	}
	return host.readMap(&r)
}

// NetLayer is Layer for a pyramid, which cuts and refills the same ground many times. Wear is net of
// refilling, and deposit is the sediment that lies on a cell, or that lay there on a coarser level.
func (t *Terrain) NetLayer(f *field.Field) []float32 {
	host := t.hostView()
	r := host.netReader(f)
	return host.readMap(&r)
}

// hostView shares the arrays in main memory, even if the terrain is on a device.
func (t *Terrain) hostView() *Terrain {
	host := &Terrain{State: t.State, Machine: t.Machine}
	host.Device = nil
	return host
}

func (t *Terrain) readMap(r *layerReader) []float32 {
	r.out = Window{Values: kernel.InMemory(NewArray[float32](t.Width * t.Height)), Stride: t.Width}
	Run(t, readLayerKernel, r, t.mapArea())
	return r.out.Values.At
}

func (t *Terrain) netReader(f *field.Field) layerReader {
	r := layerReader{
		ground: t.Ground(), inset: t.inset, width: t.Width, risen: t.risen,
		quantum: float32(t.Quantum), datum: float32(t.Datum), runoffUnit: t.RunoffUnit, perFlowTurn: t.perFlowTurn(),
	}
	b := &t.Buffers
	switch {
	case f == field.Sediment:
		r.formula = sedimentDepth
	case f == field.Wear:
		r.formula = netWear
		r.values, r.deposit = ArrayOf(t, t.wear, b.wear), ArrayOf(t, t.deposit, b.deposit)
		r.accounted = ArrayOf(t, t.accounted, b.accounted)
	case f == field.Deposit:
		r.formula = netDeposit
		r.inherited = t.coarseMap(t.CoarseGrid, t.inheritedDeposit, b.inheritedDeposit)
	case f == field.Flow && t.flowTurns == 0:
		r.formula = coarserFlow
		r.inherited = t.CoarseFlow()
	case f == field.Flow:
		r.formula = meanFlow
		r.values, r.runoff = ArrayOf(t, t.Flow, b.Flow), ArrayOf(t, t.Runoff, b.Runoff)
	case f != field.Heights && t.Has(f):
		r.values = t.Array(f)
		if f.IsSediment {
			r.formula = partOfSediment
		}
	}
	return r
}

func (s *State) perFlowTurn() float32 { return 1 / float32(max(s.flowTurns, 1)) }

// readLayer takes a cell of the map.
//
//gully:kernel
func readLayer(r *layerReader, x, y int) {
	g := &r.ground
	cell := g.Index(x+r.inset, y+r.inset)
	out := &r.out.Values.At[r.out.First+y*r.out.Stride+x]
	switch r.formula {
	case storedAnywhere:
		*out = r.values.At[cell]
	case softness:
		*out = g.MaskErodibility(cell)
	case groundHeight:
		metres := r.metres(g.Heights.At[cell]) + r.datum
		if len(r.values.At) > 0 {
			if held := r.values.At[y*r.width+x]; g.Bedrock.At[cell] == Held {
				metres = held
			}
		} else if r.keepsHeld && g.Bedrock.At[cell] == Held {
			metres = *out
		}
		*out = metres
	case coarserFlow:
		*out = r.inherited.At(x+r.inset, y+r.inset, true)
	case netDeposit:
		*out = portable.Greatest(r.onLand(cell, r.sediment(cell)), r.inherited.At(x+r.inset, y+r.inset, true))
	default:
		*out = r.onLand(cell, r.ofLand(cell))
	}
}

func (r *layerReader) onLand(cell int, value float32) float32 {
	if r.ground.Bedrock.At[cell] == Held {
		return 0
	}
	return value
}

// ofLand has the formulas that give 0 where the ground is held.
func (r *layerReader) ofLand(cell int) float32 {
	switch r.formula {
	case sedimentDepth:
		return r.sediment(cell)
	case partOfSediment:
		return portable.Least(r.values.At[cell], r.sediment(cell))
	case grossWear:
		return r.worn(cell)
	case grossDeposit:
		return r.deposited(cell)
	case netWear:
		return portable.Greatest(r.worn(cell)-r.deposited(cell), 0)
	case meanFlow:
		flow := r.values.At[cell]
		if len(r.runoff.At) > 0 {
			flow = addRunoff(flow, r.runoff.At[cell], r.runoffUnit)
		}
		return flow * r.perFlowTurn
	}
	if len(r.values.At) == 0 {
		return 0
	}
	return r.values.At[cell]
}

func (r *layerReader) metres(units int32) float32 { return float32(float32(units) * r.quantum) }

func (r *layerReader) sediment(cell int) float32 {
	return r.metres(max(r.ground.Heights.At[cell]-r.ground.Bedrock.At[cell]-r.risen, 0))
}

// fall is what a cell of land has lost since the last Account.
func (r *layerReader) fall(cell int) int32 {
	return r.accounted.At[cell] + r.risen - r.ground.Heights.At[cell]
}

func (r *layerReader) worn(cell int) float32 {
	return r.values.At[cell] + r.metres(max(r.fall(cell), 0))
}

func (r *layerReader) deposited(cell int) float32 {
	return r.deposit.At[cell] + r.metres(max(-r.fall(cell), 0))
}
