package water

import (
	"slices"

	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

const maxSprings = 64

// placeSprings returns the cell of each spring, sorted. They are in the same places in every turn and at any resolution.
func placeSprings(grid *terrain.Grid, values param.Values, seed uint32) (cells []int32) {
	east, south := values["spring_east"], values["spring_south"]
	for i := range uint32(values["springs"]) {
		cells = append(cells, int32(grid.Place(east, south)))
		east, south = float64(portable.Key(seed, i, 0))/(1<<32), float64(portable.Key(seed, i, 1))/(1<<32)
	}
	slices.Sort(cells)
	return cells
}

// fillLakes raises the water in each hollow to where it spills.
func fillLakes(g *terrain.Terrain) {
	g.OnHost(func() {
		network := flow.New(g)
		network.Flood()
		for _, cell := range network.Order {
			g.Water[cell] = max(g.Water[cell], float32(float64(network.Level[cell]-g.Heights[cell])*g.Quantum))
		}
	})
}
