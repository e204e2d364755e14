package droplets

import (
	"math"

	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// colours is the sets of tiles, in which no two touch: two along each axis.
	colours = 4
	// A tile of at most this side stays in a core's cache with all that its drops can reach. Below the least, its
	// fringe is most of that.
	leastTile, usualTile = 96, 128
	// fewestTiles of a colour keep as many threads busy.
	fewestTiles = 16
	// fewestTileDrops are worth a tile.
	fewestTileDrops = 8
	// longestTiledLife bounds the time of a step, and the runoff that gathers on a cell between two records.
	longestTiledLife = 256
	// fringe is the cells beyond a drop's way that it reads or changes.
	fringe = maxRadius
)

// tiling divides a large map for one shower, which then falls on the tiles of one colour after another. Those are
// further apart than their drops can reach, so a thread can see one tile's drops to their end, while a device moves all
// in each round. The zero tiling is the whole map at once.
type tiling struct {
	across, down int   // tiles of one colour
	lifetime     int64 // the longest that they allow for
}

func newTiling(g *terrain.Grid, drops, lifetime int64) tiling {
	side := min(max(int(math.Sqrt(float64(g.Columns*g.Rows/(colours*fewestTiles)))), leastTile), usualTile)
	side = max(side, 2*(int(lifetime)+fringe)+narrowStamp) // a stamp may be wider than its disc
	t := tiling{g.Columns / (2 * side), g.Rows / (2 * side), lifetime}
	if t.tiles() < fewestTiles || lifetime > longestTiledLife || drops < int64(colours*t.tiles()*fewestTileDrops) {
		return tiling{}
	}
	return t
}

func (t tiling) tiles() int { return t.across * t.down }

// fit is the most of some drops that the tiles can share equally.
func (t tiling) fit(drops int64) int64 { return drops - drops%int64(max(colours*t.tiles(), 1)) }

// placeDrops makes the rules rain some drops on the tiles of a colour.
func (t tiling) placeDrops(r *rules, drops, colour int64) {
	r.drops = int32(drops)
	r.perTile = int32(drops) / int32(max(t.tiles(), 1))
	r.lane = math.MaxUint32 / uint32(r.perTile)
	r.across = 1
	r.tileX, r.tileY = r.spanX, r.spanY
	if t.tiles() > 0 {
		r.across = int32(t.across)
		r.tileX, r.tileY = r.spanX/int32(2*t.across), r.spanY/int32(2*t.down)
	}
	r.firstX, r.firstY = int32(colour%2)*r.tileX, int32(colour/2)*r.tileY
}

// tileCorner is the north-west corner of a tile, as a position.
func (r *rules) tileCorner(tile int32) (x, y int32) {
	return r.firstX + 2*(tile%r.across)*r.tileX, r.firstY + 2*(tile/r.across)*r.tileY
}
