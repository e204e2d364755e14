// Package water finds where lakes, the sea and rivers show on a map. It knows no colours.
package water

import (
	"context"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/gridmath"
)

// Depths, as multiples of the hiding depth.
const (
	filmDepth = 0.2 // rain that is no deeper does not show
	halfDeep  = 40  // takes the middle colour, unless the water is far deeper elsewhere
)

// HidingDepth is the metres of water that hide the ground: 0.4 on cells of 20 m, and 0.04 on cells of 0.2 m.
// Streams shrink more slowly than the cells that drain into them.
func HidingDepth(cellSize float64) float32 { return float32(0.4 * math.Sqrt(cellSize/20)) }

// FilmDepth is the metres of rain that do not show.
func FilmDepth(cellSize float64) float32 { return filmDepth * HidingDepth(cellSize) }

// Cells is the water on each cell of a terrain.
type Cells struct {
	Ground, Surface grid.Map
	Depths          []float32
	FlatSea         bool // as IsSeaFlat reports
}

// Map is the water on each texel of a picture.
type Map struct {
	Foam float32 // from 0 on ponds to 1 on a sea

	hiding   float32
	halfDeep float32 // the metres that take the middle colour
	leastSea float32 // the least metres that the sea is coloured for
	depths   []float32
	// Lakes and the sea are drawn from their depth, which gives them exact shores. That would break
	// a stream one cell wide into beads, so the rest is drawn from how well it hides each cell.
	standing grid.Map // without values if texels are larger than cells
	wetness  grid.Map
}

// Resample returns the surface and the water with that many texels along the longer side.
func (c Cells) Resample(ctx context.Context, side int, workers *pool.Pool) (grid.Map, *Map) {
	resample := func(values []float32) grid.Map {
		return gridmath.Resample(ctx, gridmath.With(c.Ground, values), side, workers)
	}
	depths := resample(c.Depths)
	deepest := float32(depths.Range().High)
	m := &Map{hiding: HidingDepth(c.Ground.CellSize), depths: depths.Values}
	m.halfDeep = max(halfDeep*m.hiding, deepest/7)
	m.Foam = portable.Ease(deepest/(halfDeep*m.hiding) - 1)
	if c.FlatSea {
		m.leastSea = m.halfDeep
	}
	wetness := make([]float32, len(c.Depths))
	workers.Rows(c.Ground.Height, c.Ground.Width, func(_, from, to int) {
		for i := from * c.Ground.Width; i < to*c.Ground.Width; i++ {
			wetness[i] = portable.Clamp(m.wetnessOf(c.Depths[i]), 0, 1)
		}
	})
	cells := gridmath.Side(c.Ground)
	if side >= cells {
		shores, standing := c.traceShores(filmDepth*m.hiding, workers)
		c.keepStreams(wetness, standing)
		m.standing = resample(shores)
		if side > cells {
			c.dryFalseShores(m.standing, standing, workers)
		}
	}
	m.wetness = resample(wetness)
	if side <= cells {
		return resample(c.Surface.Values), m
	}

	// The ground and the water are magnified apart, as their sum would ripple beside each shore.
	surface := resample(c.Ground.Values)
	bed := float32(math.Inf(-1))
	var bedDepth float32
	if c.FlatSea {
		bed = float32(c.Ground.Range().Low)
		bedDepth = c.Depths[slices.Index(c.Ground.Values, bed)]
	}
	for i, depth := range m.standing.Values {
		// The filter stops the ground at a flat bed, so the water must not ring beyond that either.
		if surface.Values[i] == bed {
			depth = min(depth, bedDepth)
		}
		surface.Values[i] += max(depth, m.wetness.Values[i]*m.depths[i], 0)
	}
	return surface, m
}

// wetnessOf is 0 for a film and 1 for the hiding depth.
func (m *Map) wetnessOf(depth float32) float32 {
	return (depth/m.hiding - filmDepth) * (1 / (1 - filmDepth))
}

// CoverRow sets the share of each texel of row y that water hides.
func (m *Map) CoverRow(cover []float32, y int) {
	copy(cover, gridmath.Row(m.wetness, y))
	if m.standing.Values != nil {
		middle := gridmath.Row(m.standing, y)
		north, south := gridmath.Row(m.standing, y-1), gridmath.Row(m.standing, y+1)
		perChange := 1 / (2 * m.hiding)
		for x, depth := range middle {
			if depth == 0 {
				continue
			}
			// A shore, however steep, fades over one texel.
			across, down := middle[min(x+1, len(middle)-1)]-middle[max(x-1, 0)], south[x]-north[x]
			change := portable.Clamp(portable.Sqrt(across*across+down*down)*perChange, 1, math.MaxFloat32)
			if share := 0.5 + (m.wetnessOf(depth)-0.5)/change; share > cover[x] {
				cover[x] = share
			}
		}
	}
	for x, share := range cover {
		cover[x] = portable.Ease(share)
	}
}

// Deepness is how deep a texel looks, from 0 to 1.
func (m *Map) Deepness(texel int, inland bool) float32 {
	depth := max(m.depths[texel], 0)
	if !inland {
		depth = max(depth, m.leastSea)
	}
	return depth / (depth + m.halfDeep)
}

// RimDepths returns a grid of that size with the depths along its border, and 0 within.
func RimDepths(depths grid.Map, width, height int) []float32 {
	rim := make([]float32, width*height)
	film := FilmDepth(depths.CellSize)
	sample := func(x, y int) {
		column, row := (2*x+1)*depths.Width/(2*width), (2*y+1)*depths.Height/(2*height)
		if depth := depths.Values[row*depths.Width+column]; depth > film {
			rim[y*width+x] = depth
		}
	}
	for x := range width {
		sample(x, 0)
		sample(x, height-1)
	}
	for y := range height {
		sample(0, y)
		sample(width-1, y)
	}
	return rim
}
