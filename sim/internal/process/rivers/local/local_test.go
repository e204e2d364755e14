package local

import (
	"math"
	"testing"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/terrain"
)

// plane falls to the east by 1 in 20, over 128 m.
func plane(size int) grid.Map {
	m := grid.Map{Width: size, Height: size, CellSize: 128 / float64(size), Values: make([]float32, size*size)}
	for i := range m.Values {
		m.Values[i] = float32(-0.05 * (float64(i%size) + 0.5) * m.CellSize)
	}
	return m
}

// cutBeside returns how much deeper a row of the plane is cut than its middle, if a large river has run along that row
// on the level before.
func cutBeside(row int) float64 {
	coarse, fine, workers := plane(64), plane(128), pool.New(1)
	defer workers.Close()
	state := terrain.NewState(64, 64, coarse.Values, coarse.CellSize, terrain.Open, math.Inf(-1), workers)
	old := terrain.New(state, terrain.Machine{Pool: workers})
	next := old.BeginRefinement(fine, false)
	cells := next.Quantiser()
	for i, metres := range fine.Values {
		cells.Set(i%128, i/128, metres, 0, 0)
	}
	flow := next.InheritedLayer(field.Flow).At
	for x := range 66 {
		flow[(row/2+1)*66+x] = 1e6
	}
	next.ReleaseCoarser(coarse)
	g := next.Complete(0, func(*terrain.State) {})
	Erode(g, Law{Power: 0.02, Exponent: 0.5, MaxArea: 500, Softness: 1, BedSlope: 0.3 / g.Quantum}, false)
	return float64(g.Heights[g.Cell(64, 64)]-g.Heights[g.Cell(64, row)]) * g.Quantum
}

// Such a river has left the map. If it were cut, each level would deepen a straight step along the border.
func TestARiverAlongAnOpenBorderCutsNoScarp(t *testing.T) {
	inland := cutBeside(20)
	if inland < 0.05 {
		t.Fatalf("a river in the map cuts only %g m", inland)
	}
	for _, row := range []int{0, 127} {
		if step := cutBeside(row); math.Abs(step) > inland/100 {
			t.Errorf("row %d is cut by %g m, and a river in the map by %g m", row, step, inland)
		}
	}
}
