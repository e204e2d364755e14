package surface

import (
	"context"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/light"
	"github.com/gully/gully/sim"
)

// MaxSites is the most along the longer side.
const MaxSites = 2049

// Site is what the surroundings do to the light at a point.
type Site struct {
	Sky    float32 // the share that is open
	Hollow float32 // how far it lies below the ground close by: about 1 in a marked valley, and -1 on a ridge
}

// sitesKey is all that the sites depend on, beside the terrain.
type sitesKey struct {
	side, source int // the longer side of the sites, and of the heights that they are shrunk from
	exaggeration float64
}

// Sites describes the surroundings of each point. It does not depend on the sun or the materials, so a renderer keeps it
// while those change.
type Sites struct {
	terrain       *sim.Snapshot
	key           sitesKey
	width, height int
	sites         []Site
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
	s.width, s.height = heights.Width, heights.Height
	s.sites = gridmath.Reuse(s.sites, len(heights.Values))

	radius := max(1, side/300)
	near := gridmath.Blur(heights.Values, s.width, radius, workers)
	perNear := 3.5 / (float32(radius) * float32(heights.CellSize) * max(gridmath.MeanSlope(heights), 0.1))
	workers.Rows(s.height, s.width, func(_, from, to int) {
		sky := make([]float32, s.width)
		for y := from; y < to && ctx.Err() == nil; y++ {
			light.OpenSky(sky, heights, y, exaggeration, growth)
			for x, height := range gridmath.Row(heights, y) {
				i := y*s.width + x
				s.sites[i] = Site{Sky: sky[x], Hollow: portable.Clamp((near[i]-height)*perNear, -1.5, 1.5)}
			}
		}
	})
	if ctx.Err() != nil {
		s.key = sitesKey{}
	}
}

// RowsFor interpolates the sites onto the rows of a map. Each thread needs a function of its own.
func (s *Sites) RowsFor(m grid.Map) func(y int) []Site {
	return gridmath.Magnify(s.sites, s.width, m.Width, m.Height, mixSites)
}

func mixSites(out, from, to []Site, taps []gridmath.Tap) {
	for x, tap := range taps {
		a, b := from[tap.First], to[tap.Second]
		share := float32(tap.Share) * (1.0 / 256)
		out[x] = Site{Sky: a.Sky + (b.Sky-a.Sky)*share, Hollow: a.Hollow + (b.Hollow-a.Hollow)*share}
	}
}
