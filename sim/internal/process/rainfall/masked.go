package rainfall

import (
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// restrain cuts what the drops have noted down to what hard rock and the lock allow.
// A dry drop that has no room for its load ends with it, and so exports it.
func (b *band) restrain(g *terrain.State, crowds []uint8) {
	rock := g.Rock()
	for n := range b.count {
		k, lane := &b.blocks[n/lanes], n%lanes
		cell, asked := int(k.behind[lane]), k.taken[lane]
		if asked == 0 || asked < 0 && !g.HasLock() {
			continue
		}
		here, share := g.Heights[cell], process.Shares[crowds[cell]]
		var taken int32
		if k.water[lane] == spent {
			_, above := g.Room(cell, here)
			taken = max(asked, -int32(float32(above)*share))
		} else {
			fall := here - min(g.Heights[cell-1], g.Heights[cell+1], g.Heights[cell-g.Stride], g.Heights[cell+g.Stride])
			taken = terrain.Within(int32(g.Allow(&rock, cell, here, float32(asked), float32(fall), share)), asked)
		}
		k.taken[lane], k.load[lane] = taken, k.load[lane]+taken-asked
	}
}
