package source

import (
	"sync"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/layout/waterway"
	"github.com/gully/gully/sim/internal/pyramid"
)

// waterways is what a Ground works out for its lakes and rivers when that is first needed. Takes share it.
type waterways struct {
	networkOnce, valleysOnce sync.Once
	network                  *waterway.Network
	valleys                  *waterway.Valleys // nil if the network is empty
}

func (g *Ground) checkWaterways() error {
	return waterway.CheckLength(g.objects, g.Grid(g.Size, nil).Size)
}

// Waterways returns the lakes and rivers that are not hidden.
func (g *Ground) Waterways() *waterway.Network {
	w := &g.waterways
	w.networkOnce.Do(func() { w.network = waterway.NewNetwork(g.objects, g.Grid(g.Size, nil).Size) })
	return w.network
}

// GuidedWaterways is Waterways with the valleys that lead on from rivers which end on dry land. There must be some.
func (g *Ground) GuidedWaterways(workers *pool.Pool) *waterway.Network {
	return g.valleys(workers).Guided
}

// WaterwayNotes says what is amiss with them on the ground as it was before it made room for them.
func (g *Ground) WaterwayNotes(workers *pool.Pool) []string {
	if v := g.valleys(workers); v != nil {
		return v.Notes
	}
	return nil
}

func (g *Ground) valleys(workers *pool.Pool) *waterway.Valleys {
	w := &g.waterways
	w.valleysOnce.Do(func() {
		if network := g.Waterways(); !network.IsEmpty() {
			size := pyramid.Shape(waterway.ValleyCells, g.Aspect())
			size = pyramid.Size{Width: max(size.Width, 2), Height: max(size.Height, 2)}
			w.valleys = network.Valleys(g.Grid(size, workers), g.sampleLandforms(size, workers).Values, g.Sea())
		}
	})
	return w.valleys
}

func (g *Ground) carveWaterways(m grid.Map, workers *pool.Pool) {
	if v := g.valleys(workers); v != nil {
		v.Carve(g.Grid(pyramid.Size{Width: m.Width, Height: m.Height}, workers), m.Values)
	}
}
