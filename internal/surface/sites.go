package surface

import (
	"context"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/light"
	"github.com/gully/gully/sim"
)

// MaxSites is the most along the longer side.
const MaxSites = 2049

// sitesKey is all that the sites depend on, beside the terrain.
type sitesKey struct {
	side, source int // the longer side of the sites, and of the heights that they are shrunk from
	exaggeration float64
}

// Sites is what the surroundings do to the light at each point. It does not depend on the sun or the materials, so a
// renderer keeps it while those change.
type Sites struct {
	terrain *sim.Snapshot
	key     sitesKey
	sky     grid.Map // the share that is open
	hollows grid.Map // how far a point lies below the ground close by: about 1 in a marked valley, and -1 on a ridge
}

// Update works the sites out, unless it has them already. heights come from [Terrain.Resample].
// draftSide is the most sites along the side of a draft, or 0 for full detail.
func (s *Sites) Update(
	ctx context.Context, t *Terrain, heights grid.Map, exaggeration float64, draftSide int, workers *pool.Pool,
) {
	limit := MaxSites
	growth := 2.0
	if draftSide > 0 {
		limit = draftSide
		growth = 3
	}
	texels := gridmath.Side(heights)
	side := gridmath.Halved(t.Ground, min(limit, texels))
	key := sitesKey{side, min(texels, t.Side()), exaggeration}
	if key == s.key && t.Snapshot.HasTerrainOf(s.terrain) {
		return
	}
	if texels > t.Side() {
		heights = t.Top()
	}
	heights = t.Shrink(heights, side, workers)
	s.terrain, s.key = t.Snapshot, key
	radius := max(1, side/300)
	s.sky = gridmath.With(heights, gridmath.Reuse(s.sky.Values, len(heights.Values)))
	s.hollows = grid.Map{} // so that it can be freed meanwhile
	s.hollows = gridmath.With(heights, gridmath.Blur(heights.Values, heights.Width, radius, workers))
	perNear := 3.5 / (float32(radius) * float32(heights.CellSize) * max(gridmath.MeanSlope(heights), 0.1))
	workers.Rows(heights.Height, heights.Width, func(_, from, to int) {
		for y := from; y < to && ctx.Err() == nil; y++ {
			light.OpenSky(gridmath.Row(s.sky, y), heights, y, exaggeration, growth)
			hollows := gridmath.Row(s.hollows, y)
			rowmath.Difference(hollows, hollows, gridmath.Row(heights, y), perNear)
			rowmath.Clamp(hollows, -1.5, 1.5)
		}
	})
	if ctx.Err() != nil {
		s.key = sitesKey{}
	}
}

// RowsFor interpolates the sites onto the rows of a map. Each thread needs a function of its own.
func (s *Sites) RowsFor(m grid.Map) func(y int) (sky, hollows []float32) {
	sky, hollows := gridmath.Magnify(s.sky, m.Width, m.Height), gridmath.Magnify(s.hollows, m.Width, m.Height)
	return func(y int) (_, _ []float32) { return sky(y), hollows(y) }
}
