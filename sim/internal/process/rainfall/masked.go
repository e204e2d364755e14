package rainfall

import (
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// restrain cuts what the drops have noted down to what hard rock and the lock allow.
// A drying drop exports what it can neither hold nor lay down, or it would leave a heap on the first free ground.
func (b *band) restrain(r *rules, g *terrain.State, crowds []uint8) {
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
		load := k.load[lane] + taken - asked
		if taken > asked && k.water[lane] != spent {
			most := int32(float32(k.water[lane]+r.evaporation) * (1.0 / fullWater) * r.maxLoad * 4)
			load, b.spilt = min(load, most), b.spilt+int64(max(load-most, 0))
		}
		k.taken[lane], k.load[lane] = taken, load
	}
}
