// Package water finds where lakes, the sea and rivers show on a map. It knows no colours.
package water

import (
	"context"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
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

// Look is how water of any depth looks on one map.
type Look struct {
	Foam float32 // from 0 on ponds to 1 on a sea

	halfDeep float32 // the metres that take the middle colour
	leastSea float32 // the least metres that the sea is coloured for
}

// Deepness is how deep some metres look, from 0 to 1.
func (l *Look) Deepness(depth float32, inland bool) float32 {
	depth = portable.Greatest(depth, 0)
	if !inland {
		depth = portable.Greatest(depth, l.leastSea)
	}
	return depth / (depth + l.halfDeep)
}

// Map is the water on each texel of a picture.
type Map struct {
	Look
	Depths grid.Map

	hiding float32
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
	m := &Map{hiding: HidingDepth(c.Ground.CellSize), Depths: depths}
	m.halfDeep = max(halfDeep*m.hiding, deepest/7)
	m.Foam = portable.Ease(deepest/(halfDeep*m.hiding) - 1)
	if c.FlatSea {
		m.leastSea = m.halfDeep
	}
	cells := gridmath.Side(c.Ground)
	var standing []bool
	if side >= cells {
		var shores []float32
		shores, standing = c.traceShores(filmDepth*m.hiding, workers)
		m.standing = resample(shores)
		if side > cells {
			c.dryFalseShores(m.standing, standing, workers)
		}
	}
	m.wetness = resample(c.wetness(m.hiding, standing, workers))
	if side <= cells {
		return resample(c.Surface.Values), m
	}

	// The ground and the water are magnified apart, as their sum would ripple beside each shore.
	surface := resample(c.Ground.Values)
	f := &filling{
		surface: surface.Values, standing: m.standing.Values, wetness: m.wetness.Values, depths: depths.Values,
		bed: -math.MaxFloat32,
	}
	if c.FlatSea {
		f.bed = float32(c.Ground.Range().Low)
		f.bedDepth = c.Depths[slices.Index(c.Ground.Values, f.bed)]
	}
	workers.Rows(surface.Height, surface.Width, func(_, from, to int) {
		fillRow(f, from*surface.Width, to*surface.Width)
	})
	return surface, m
}

// filling puts the water on the ground.
type filling struct {
	surface, standing, wetness, depths []float32
	bed, bedDepth                      float32 // of a flat sea
}

//gully:kernel
func fill(f *filling, i int) {
	depth := f.standing[i]
	// The filter stops the ground at a flat bed, so the water must not ring beyond that either.
	if f.surface[i] == f.bed {
		depth = portable.Least(depth, f.bedDepth)
	}
	f.surface[i] += portable.Greatest(portable.Greatest(depth, f.wetness[i]*f.depths[i]), 0)
}

// wetnessOf is 0 for a film and 1 for the hiding depth.
func wetnessOf(depth, hiding float32) float32 {
	return float32((depth/hiding - filmDepth) * (1 / (1 - filmDepth)))
}

// CoverRow sets the share of each texel of row y that water hides.
func (m *Map) CoverRow(cover []float32, y int) {
	if m.standing.Values == nil {
		rowmath.Ease(cover, gridmath.Row(m.wetness, y), 0, 1)
		return
	}
	c := covering{
		cover, gridmath.Row(m.wetness, y),
		gridmath.Row(m.standing, y-1), gridmath.Row(m.standing, y), gridmath.Row(m.standing, y+1), m.hiding,
	}
	last := len(cover) - 1
	c.set(0, 0, 1)
	coverShoreRow(&c, 1, last)
	c.set(last, last-1, last)
}

type covering struct {
	cover, wetness       []float32
	north, middle, south []float32 // depths of standing water
	hiding               float32
}

//gully:kernel
func coverShore(c *covering, x int) { c.set(x, x-1, x+1) }

func (c *covering) set(x, west, east int) {
	share := c.wetness[x]
	if depth := c.middle[x]; kernel.Clustered(depth != 0) {
		// A shore, however steep, fades over one texel.
		change := portable.Length(c.middle[east]-c.middle[west], c.south[x]-c.north[x]) * (1 / (2 * c.hiding))
		share = portable.Greatest(0.5+(wetnessOf(depth, c.hiding)-0.5)/portable.Greatest(change, 1), share)
	}
	c.cover[x] = portable.Ease(share)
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
