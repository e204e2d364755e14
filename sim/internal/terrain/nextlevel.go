package terrain

import (
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/gpu"
)

// MaskErodibility is the erodibility that the hardness mask leaves. A finer level reads it like a field.
var MaskErodibility = &field.Field{Name: "softness", Storage: field.Derived}

// nextLevelFields are the fields that nextlevel.glsl can read, in its order.
var nextLevelFields = []*field.Field{
	field.Heights, field.Sediment, field.Wear, field.Deposit, field.Flow, MaskErodibility,
}

var nextLevelKernel = NewKernel("next level", InheritedGLSL(4)+glsl("nextlevel.glsl"))

func (s *State) HasHardness() bool { return s.Masks != nil && s.Masks.hardening != 0 }

// NextLevelRow gives a row of a field for the next level, from main memory. It comes between turns.
// Heights are in metres, and in the sea those of its floor. Layers are as NetLayer gives them.
func (t *Terrain) NextLevelRow(f *field.Field, y int, out []float32) {
	cell := t.Cell(0, y)
	switch f {
	case field.Heights:
		quantum, datum := float32(t.Quantum), float32(t.Datum)
		bedrock := t.Bedrock[cell:][:len(out)]
		for x, height := range t.Heights[cell:][:len(out)] {
			out[x] = float32(height)*quantum + datum
			if bedrock[x] == Held { // the product is exact, so fusing changes nothing
				out[x] = t.heldMetres[y*t.Width+x]
			}
		}
	case MaskErodibility:
		rock := t.Rock()
		for x := range out {
			out[x] = rock.MaskErodibility(t.Masks, cell+x)
		}
	case field.Water: // also over held cells, which netRow would clear
		copy(out, t.Water[cell:])
	default:
		t.netRow(f, y, out)
	}
}

// NextLevelOnDevice is NextLevelRow on the device, for all rows. It writes them to planes, from the word plane on and
// stride apart. For the heights, planes must hold the uneroded ground beforehand, and no brush may have changed it.
func (t *Terrain) NextLevelOnDevice(f *field.Field, planes gpu.Buffer, plane, stride int) {
	b := &t.Buffers
	own, other := b.Flow, b.InheritedFlow
	switch f {
	case field.Wear:
		own, other = b.wear, b.deposit
	case field.Deposit:
		other = b.inheritedDeposit
	}
	kind := int32(slices.Index(nextLevelFields, f))
	uniforms := &struct {
		Uniforms
		CoarseGrid
		kind, plane, planeStride, flowTurns int32
		perFlowTurn                         float32
	}{*t.Uniforms(), t.CoarseGrid, kind, int32(plane), int32(stride), int32(t.flowTurns), t.perFlowTurn()}
	t.Dispatch(nextLevelKernel, t.Width, t.Height, uniforms, b.Bedrock, own, other, planes)
}
