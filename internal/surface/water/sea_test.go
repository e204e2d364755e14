package water

import (
	"slices"
	"testing"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

func TestAMagnifiedFlatSeaIsLevelWhereThereIsADeeperLake(t *testing.T) {
	workers := pool.New(1)
	defer workers.Close()
	const side, times = 32, 4
	ground := grid.Map{Width: side, Height: side, CellSize: 20, Values: make([]float32, side*side)}
	depths := make([]float32, side*side)
	for i := range depths {
		x, y := i%side, i/side
		ground.Values[i] = float32(20 * max(x-10, 0))
		if x >= 24 && x < 28 && y < 4 {
			ground.Values[i], depths[i] = 200, 50
		}
	}
	top := ground
	top.Values = slices.Clone(ground.Values)
	for i, depth := range depths {
		top.Values[i] += depth
	}
	cells := Cells{Ground: ground, Surface: top, Depths: depths, FlatSea: true}.WithSeaBed(0)
	surface, _ := cells.Resample(t.Context(), side*times, workers)
	for x, height := range surface.Values[side*times*side*times/2:][:10*times+times/2] {
		if height < -0.001 || height > 0.001 {
			t.Errorf("the sea stands at %g m in column %d", height, x)
		}
	}
}
