package rivers

import (
	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// Reroute replaces the flow of a terrain in main memory with that of its present ground, and erodes nothing. The
// network must be freshly flooded.
func Reroute(g *terrain.Terrain, network *flow.Network, springs []process.Spring) {
	s := &solver{
		terrain: g,
		springs: springs,
		network: network,
		nodes:   make([]flow.Amounts, g.Len()),
		loads:   make([]int64, g.Len()),
	}
	passed := make([]flow.Passed, g.Pool.Size())
	network.Route(true, flow.Never)
	s.rain()
	network.Downstream(flow.Never, func(b *flow.Batch) {
		b.Split()
		for i, cell := range b.Cells {
			passed[b.Part][area][i] = s.nodes[cell][area]
		}
		network.PassAmounts(b, &passed[b.Part], s.nodes)
	})
	g.ClearFlow()
	s.recordFlow()
}
