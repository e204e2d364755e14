package pyramid

import (
	"slices"
	"testing"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

func TestLandRaisedFromAFlatSeaDigsNoHoleInIt(t *testing.T) {
	workers := pool.New(1)
	defer workers.Close()
	// The western half is a flat sea at 0 m, and the eastern a plateau.
	source := func(side int) grid.Map {
		m := grid.Map{Width: side, Height: side, CellSize: 1024 / float64(side), Values: make([]float32, side*side)}
		for i := range m.Values {
			m.Values[i] = float32(100 * (i % side / (side / 2)))
		}
		return m
	}
	step := Step{Coarse: source(16), Fine: source(64), Pool: workers, Sculpted: true}
	heights := slices.Clone(step.Coarse.Values)
	heights[8*16+4] = 30  // an islet, around which a cubic rings
	heights[8*16+12] = 50 // a pit in the plateau
	fine := step.Enlarge(heights)
	if lowest, islet := slices.Min(fine), fine[34*64+18]; lowest != 0 || islet < 20 {
		t.Errorf("the lowest ground is at %g m and the islet at %g m, want 0 and nearly 30", lowest, islet)
	}
}
