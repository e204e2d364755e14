package terrain

import (
	_ "embed"
	"strings"

	"github.com/gully/gully/internal/gpu"
)

// Legacy is a map that a level leaves to the next.
type Legacy int32

// The kinds of legacy, in the order of legacy.glsl.
const (
	Ground   Legacy = iota // heights in metres; in the sea, those of its floor
	Sediment               // this and the next three as NetLayer gives them
	Wear
	Deposit
	Flow
	Softness // the erodibility that the hardness mask leaves
	Lakes    // only in main memory
)

var (
	//go:embed legacy.glsl
	legacySource string
	legacyKernel = NewKernel("legacy", strings.Replace(legacySource, `#include "inherit.glsl"`, InheritedGLSL, 1))
)

// HasHardness reports whether there is a hardness mask.
func (s *State) HasHardness() bool { return s.Masks != nil && s.Masks.hardening != 0 }

// LegacyRow gives a row of the map from main memory. It comes between turns.
func (t *Terrain) LegacyRow(kind Legacy, y int, out []float32) {
	cell := t.Index(t.inset, t.inset+y)
	switch kind {
	case Ground:
		quantum, datum, bedrock := float32(t.Quantum), float32(t.Datum), t.Bedrock[cell:][:len(out)]
		for x, height := range t.Heights[cell:][:len(out)] {
			out[x] = float32(height)*quantum + datum
			if bedrock[x] == Held { // the product is exact, so fusing changes nothing
				out[x] = t.first[y*t.Width+x]
			}
		}
	case Softness:
		rock := t.Rock()
		for x := range out {
			out[x] = rock.Yielding(t.Masks, cell+x)
		}
	case Lakes:
		copy(out, t.Water[cell:])
	default:
		t.netRow(kind, y, out)
	}
}

// Bequeath is LegacyRow on the device, for all rows. They go to planes, from the word `plane` on and stride apart.
// For the Ground, they must hold the uneroded ground beforehand, and no brush may have changed it.
func (t *Terrain) Bequeath(kind Legacy, planes gpu.Buffer, plane, stride int) {
	b := &t.Buffers
	own, other := b.Flow, b.Inherited
	switch kind {
	case Wear:
		own, other = b.wear, b.deposit
	case Deposit:
		other = b.oldDeposit
	}
	t.Dispatch(legacyKernel, t.Width, t.Height, &struct {
		Uniforms
		Inheritance
		kind                       Legacy
		plane, planeStride, storms int32
		perStorm                   float32
	}{*t.Uniforms(), t.Inheritance, kind, int32(plane), int32(stride), int32(t.storms), t.perStorm()}, b.Bedrock, own, other, planes)
}
