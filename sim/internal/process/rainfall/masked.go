package rainfall

import (
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// restrain cuts what a drop has asked of a cell in its step down to what hard rock and the lock allow.
// A drying drop spills what it can neither hold nor lay down, or it would leave a heap on the first free ground.
func (r *rules) restrain(d *drop, g *terrain.State, rock *terrain.Rock, cell int,
	crowd uint8, asked int32) (taken, spilt int32) {
	if asked == 0 || asked < 0 && !g.HasLock() {
		return asked, 0
	}
	here, share := g.Heights[cell], process.Shares[crowd]
	if d.water == ended {
		_, above := g.Room(cell, here)
		taken = max(asked, -int32(float32(above)*share))
	} else {
		fall := here - min(g.Heights[cell-1], g.Heights[cell+1], g.Heights[cell-g.Stride], g.Heights[cell+g.Stride])
		taken = terrain.ClampToAsked(int32(g.Allow(rock, cell, here, float32(asked), float32(fall), share)), asked)
	}
	d.load += taken - asked
	if taken > asked && d.water != ended {
		most := int32(float32(d.water+r.evaporation) * (1.0 / fullWater) * r.maxLoad * 4)
		spilt = max(d.load-most, 0)
		d.load -= spilt
	}
	return taken, spilt
}
