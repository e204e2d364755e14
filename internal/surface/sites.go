package surface

import (
	"context"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/surface/f32"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/light"
	"github.com/gully/gully/internal/surface/material"
	"github.com/gully/gully/internal/surface/water"
	"github.com/gully/gully/sim"
)

// MaxSites is the most along the longer side.
const MaxSites = 2049

// sitesKey is all that the sites depend on.
type sitesKey struct {
	snapshot, anchor *sim.Snapshot
	side, source     int // the longer side of the sites, and of the heights that they are shrunk from
	exaggeration     float64
	landscape        bool // whether more than Sky and Hollow is wanted
}

// Sites describes the surroundings of each point. It does not depend on the sun or the palette, so a renderer keeps it
// while those change.
type Sites struct {
	key           sitesKey
	width, height int
	sites         []material.Site
	// The flow that rivers follow, and the ground under it.
	flow []float32
	bed  grid.Map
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
	side := t.halved(min(limit, texels))
	key := sitesKey{t.Snapshot, t.anchor.Snapshot, side, min(texels, t.Side()), exaggeration, t.landscape != nil}
	if key == s.key {
		return
	}
	if texels > t.Side() {
		heights = t.Top()
	}
	heights = t.Shrink(heights, side, workers)
	s.key = key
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
				s.sites[i] = material.Site{Sky: sky[x], Hollow: f32.Clamp((near[i]-height)*perNear, -1.5, 1.5)}
			}
		}
	})
	if key.landscape && ctx.Err() == nil {
		s.addLandscape(t, heights, workers)
	}
	if ctx.Err() != nil {
		s.key = sitesKey{}
	}
}

// addLandscape fills in what only materials need.
func (s *Sites) addLandscape(t *Terrain, heights grid.Map, workers *pool.Pool) {
	side := s.key.side
	shrink := func(layer []float32) []float32 { return t.Shrink(gridmath.With(t.Ground, layer), side, workers).Values }
	var flow, sediment []float32
	if layer := t.Recorded(field.Flow.Name); layer != nil {
		flow = shrink(layer)
		s.flow, s.bed = layer, t.Ground
	} else {
		flow = water.EstimateFlow(heights)
		s.flow, s.bed = flow, heights
	}
	if layer := t.Recorded(field.Sediment.Name); layer != nil {
		sediment = shrink(layer)
	}

	extent := float32(heights.CellSize) * float32(side)
	wet := make([]float32, len(flow))
	for i, amount := range flow {
		wet[i] = f32.Clamp(f32.Log2(1+amount*(60/extent))*(1.0/9), 0, 1.2)
	}
	banks := max(1, side/150)
	wide := max(2, side/50)
	damp := gridmath.Blur(gridmath.Blur(wet, s.width, banks, workers), s.width, banks, workers)
	far := gridmath.Blur(heights.Values, s.width, wide, workers)
	perFar := 3.5 / (float32(wide) * float32(heights.CellSize) * max(gridmath.MeanSlope(heights), 0.05))

	steepness := make([]float32, len(flow))
	eachRow := func(use func(y int, east, south []float32)) {
		workers.Rows(s.height, s.width, func(_, from, to int) {
			east, south := make([]float32, s.width), make([]float32, s.width)
			for y := from; y < to; y++ {
				gridmath.Slopes(east, south, heights, y)
				use(y, east, south)
			}
		})
	}
	eachRow(func(y int, east, south []float32) {
		for x := range east {
			steepness[y*s.width+x] = f32.Sqrt(east[x]*east[x] + south[x]*south[x])
		}
	})
	stride := max(1, float32(side)/170) // cells to each sample uphill
	halfLoose := extent / 2500          // metres of sediment
	slopeScale := t.Land().SlopeScale
	eachRow(func(y int, east, south []float32) {
		for x, height := range gridmath.Row(heights, y) {
			i := y*s.width + x
			at := &s.sites[i]
			slope := steepness[i]
			at.Basin = f32.Clamp((far[i]-height)*perFar, -1.5, 1.5)
			at.Flow = wet[i]
			at.Damp = f32.Saturate(3*damp[i] - 0.3)
			if sediment != nil {
				at.Loose = sediment[i] / (sediment[i] + halfLoose)
			} else {
				at.Loose = f32.Ease(0.75 + 0.5*at.Basin - 3*slope)
			}
			dx, dy := east[x]*stride/(slope+0.01), south[x]*stride/(slope+0.01)
			for steps := float32(1); steps <= 2; steps++ {
				column := min(max(int(float32(x)+0.5+steps*dx), 0), s.width-1)
				row := min(max(int(float32(y)+0.5+steps*dy), 0), s.height-1)
				at.Uphill += steepness[row*s.width+column] * slopeScale / 2
			}
		}
		patches := east // its slopes have been used
		material.Patches(patches, y, side)
		for x, noise := range patches {
			s.sites[y*s.width+x].Patch = noise
		}
	})
}

// Rivers returns the share of each of the heights that rivers cover, out of 255, in the memory of an earlier result.
// It is empty if the terrain shows none.
func (s *Sites) Rivers(cover []uint8, t *Terrain, heights grid.Map) []uint8 {
	if t.landscape == nil || t.landscape.Spring == 0 {
		return cover[:0]
	}
	area := float64(len(t.Ground.Values)) * t.Ground.CellSize * t.Ground.CellSize
	cover = gridmath.Reuse(cover, len(heights.Values))
	water.DrawRivers(cover, heights.Width, s.bed, s.flow, t.landscape.Spring*area)
	return cover
}

// Texels gives the unlit texel of each of the heights. Each thread calls the result for a function of its own, which
// returns row y, valid until its next call. sunX and sunY are as for [material.NewPainter].
//
// A draft paints a smaller map and interpolates, as materials cost far more than light.
func (s *Sites) Texels(
	t *Terrain, heights grid.Map, sunX, sunY float64, draftSide int, workers *pool.Pool,
) func() func(y int) []material.Texel {
	paint := func(heights grid.Map) func(int) []material.Texel {
		sitesOf := s.rowsFor(heights)
		texels := make([]material.Texel, heights.Width)
		var painter *material.Painter
		if t.landscape != nil {
			painter = material.NewPainter(t.landscape, t.Land(), heights, sunX, sunY, draftSide > 0)
		}
		return func(y int) []material.Texel {
			sites := sitesOf(y)
			for x := range sites {
				texels[x].Sky, texels[x].Hollow = sites[x].Sky, sites[x].Hollow
			}
			if painter != nil {
				painter.Paint(texels, sites, y)
			}
			return texels
		}
	}
	full := gridmath.Side(heights)
	if draftSide == 0 || t.halved(min(2*draftSide, full)) == full {
		return func() func(int) []material.Texel { return paint(heights) }
	}
	small := t.Shrink(heights, t.halved(min(2*draftSide, full)), workers)
	texels := make([]material.Texel, len(small.Values))
	workers.Rows(small.Height, small.Width, func(_, from, to int) {
		row := paint(small)
		for y := from; y < to; y++ {
			copy(texels[y*small.Width:], row(y))
		}
	})
	return func() func(int) []material.Texel {
		return gridmath.Magnify(texels, small.Width, heights.Width, heights.Height, mixTexels)
	}
}

// rowsFor interpolates the sites onto the rows of a map.
func (s *Sites) rowsFor(m grid.Map) func(y int) []material.Site {
	return gridmath.Magnify(s.sites, s.width, m.Width, m.Height, mixSites)
}

func mixSites(out, from, to []material.Site, taps []gridmath.Tap) {
	for x, tap := range taps {
		s, a, b := &out[x], &from[tap.First], &to[tap.Second]
		share := float32(tap.Share) * (1.0 / 256)
		s.Sky = a.Sky + (b.Sky-a.Sky)*share
		s.Hollow = a.Hollow + (b.Hollow-a.Hollow)*share
		s.Basin = a.Basin + (b.Basin-a.Basin)*share
		s.Flow = a.Flow + (b.Flow-a.Flow)*share
		s.Damp = a.Damp + (b.Damp-a.Damp)*share
		s.Loose = a.Loose + (b.Loose-a.Loose)*share
		s.Uphill = a.Uphill + (b.Uphill-a.Uphill)*share
		s.Patch = a.Patch + (b.Patch-a.Patch)*share
	}
}

func mixTexels(out, from, to []material.Texel, taps []gridmath.Tap) {
	for x, tap := range taps {
		a, b := &from[tap.First], &to[tap.Second]
		share := float32(tap.Share) * (1.0 / 256)
		out[x] = material.Texel{
			Albedo: a.Albedo.Mix(b.Albedo, share),
			Sky:    a.Sky + (b.Sky-a.Sky)*share,
			Hollow: a.Hollow + (b.Hollow-a.Hollow)*share,
		}
	}
}
