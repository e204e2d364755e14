package droplets

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// birthplace is where a drop of the shower falls.
func (r *rules) birthplace(number int32) (x, y int32) {
	return r.birthplaceOn(number/r.perTile, number)
}

// birthplaceOn gives each drop a lane of its own in its tile, north to south, so that neighbours in a shower are near
// in memory.
func (r *rules) birthplaceOn(tile, number int32) (x, y int32) {
	hash := portable.Hash(uint32(number))
	x, y = r.tileCorner(tile)
	within := uint32(process.Below(portable.Hash(hash+r.keyY), int32(r.lane)))
	x += process.Below(portable.Hash(hash+r.keyX), r.tileX)
	y += process.Below(uint32(number-tile*r.perTile)*r.lane+within, r.tileY)
	return x, y
}

// falls reports whether the rain's mask lets a drop fall at its birthplace.
func (r *rules) falls(g *terrain.Ground, number, x, y int32) bool {
	roll := portable.Hash(portable.Hash(uint32(number)) + (r.keyX ^ r.keyY))
	return g.RainsOn(int(r.cellAt(x, y)), roll)
}
