package terrain

import (
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/pool"
)

func TestConfineRestoresLockedGroundAndCountsNoWear(t *testing.T) {
	const side = 16
	start, moved := slices.Repeat([]float32{0.1}, side*side), slices.Repeat([]float32{5}, side*side)
	moved[0] = -5
	maps := &MaskMaps{
		LockMetres: start, Freedom: slices.Repeat([]uint8{White}, side*side),
		Leeway: slices.Repeat([]float32{Boundless}, side*side),
	}
	const locked, feathered = 5*side + 5, 5*side + 6
	maps.Freedom[locked], maps.Leeway[locked], maps.Freedom[feathered], maps.Leeway[feathered] = 0, 0, 51, 2
	workers := pool.New(1)
	defer workers.Close()
	maps.Pool = workers
	for edges := range Edges(len(EdgeNames)) {
		state := NewState(side, side, moved, 1, edges, math.Inf(-1), nil)
		state.SetMasks(maps)
		gained := state.Confine()
		g := New(state, Machine{Pool: workers})
		after := g.Metres()
		if after[locked] != 0.1 || math.Abs(float64(after[feathered])-2.1) > 1e-6 || after[feathered+1] != 5 {
			t.Errorf("%s: the heights are %v", EdgeNames[edges], after[locked:][:3])
		}
		if math.Abs(gained+4.9+2.9) > 1e-6 || g.Ledger() != (Ledger{}) {
			t.Errorf("%s: it gained %g, and the ledger is %+v", EdgeNames[edges], gained, g.Ledger())
		}
		ground := g.Ground()
		cell := g.Index(5+g.inset, 5+g.inset)
		if ground.Freedom(cell) != 0 || math.Abs(float64(ground.Freedom(cell+1))-0.2) > 1e-6 || ground.Freedom(cell+2) != 1 {
			t.Errorf("%s: the freedom is not 0, 0.2 and 1", EdgeNames[edges])
		}
	}
}
