package render

import (
	"cmp"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/light"
	"github.com/gully/gully/internal/surface/water"
	"github.com/gully/gully/render/internal/legend"
	"github.com/gully/gully/render/internal/space"
	"github.com/gully/gully/sim"
)

// litKey is all that a lit map depends on.
type litKey struct {
	snapshot, anchor                    *sim.Snapshot
	side                                int
	sunBearing, sunHeight, exaggeration float64
	show, palette, overlay              string
	low, high                           float64
}

// litMap is the terrain as a picture from straight above. Every view drapes or samples this one
// picture, so they all agree, and moving the camera costs one texture lookup a pixel.
type litMap struct {
	key           litKey
	revision      int // counts the updates
	width, height int
	pixels        []uint8       // RGB, and how much water there is to mirror the sky
	scale         *legend.Scale // of the quantity that is shown; nil for the terrain

	sites  surface.Sites
	shape  shape
	sunny  []uint8 // the share of the sun that each texel sees, out of 255
	rivers []uint8 // the share of each that rivers cover; empty if there are none
}

// shape is the terrain on a lit map's texels. It is kept while only the materials change.
type shape struct {
	terrain *sim.Snapshot
	side    int
	heights grid.Map
	waters  *water.Map // nil if all is dry
	sun     [3]float64 // the bearing, the height and the exaggeration that the shadows are cast with; 0 until they are
}

// mostKeptTexels lie along the side of a shape that is kept. A larger one would hold hundreds of megabytes.
const mostKeptTexels = 2049

// crispDraft is the most texels along the side of a draft whose materials are painted in full, while its terrain stays.
const crispDraft = 640

// reshape brings the shape, the sites, the shadows and the rivers up to date. It reports whether the terrain is new.
func (m *litMap) reshape(s *scene, side int, workers *pool.Pool) (isNew bool, err error) {
	v, t := &s.view, s.terrain
	if isNew = side != m.shape.side || !t.Snapshot.HasTerrainOf(m.shape.terrain); isNew {
		m.shape = shape{terrain: t.Snapshot, side: side}
		m.shape.heights, m.shape.waters = t.Resample(s.ctx, side, workers)
	}
	heights := m.shape.heights
	m.width, m.height = heights.Width, heights.Height
	m.pixels = gridmath.Reuse(m.pixels, 4*len(heights.Values))
	m.sunny = gridmath.Reuse(m.sunny, len(heights.Values))
	m.sites.Update(s.ctx, t, heights, v.Exaggeration, s.draftSide, workers)
	m.rivers = nil

	// Shadows and rivers each take one thread, so they run side by side.
	sun, sunward := [3]float64{v.SunBearing, v.SunHeight, v.Exaggeration}, space.Compass(v.SunBearing, 0)
	workers.Rows(2, len(heights.Values), func(_, from, to int) {
		if from == 0 && sun != m.shape.sun {
			light.CastShadows(s.ctx, m.sunny, heights, sunward.X, sunward.Y, v.SunHeight, v.Exaggeration)
		}
		if to == 2 && s.isLandscape() && s.ctx.Err() == nil {
			m.rivers, err = t.Snapshot.Streams(s.stackOptions(side))
		}
	})
	m.shape.sun = sun
	if s.ctx.Err() != nil {
		m.shape = shape{}
	}
	return isNew, cmp.Or(s.ctx.Err(), err)
}

// update relights the map if the scene needs it, with that many texels along its longer side.
func (m *litMap) update(s *scene, side int, workers *pool.Pool) error {
	v := &s.view
	t := s.terrain
	key := litKey{
		t.Snapshot, v.Anchor, side, v.SunBearing, v.SunHeight, v.Exaggeration,
		v.Show, v.Palette, v.Overlay, v.Low, v.High,
	}
	if key == m.key {
		return nil
	}
	m.key = litKey{}
	m.scale = nil
	m.revision++
	isNew, err := m.reshape(s, side, workers)
	if err != nil {
		return err
	}
	heights, waters := m.shape.heights, m.shape.waters
	if side > mostKeptTexels {
		m.shape = shape{}
	}
	var newShader func() shader
	switch {
	case s.isLandscape():
		painted := side
		if v.Draft && (isNew || side > crispDraft) { // materials cost far more than light
			painted = gridmath.Halved(t.Ground, min(2*s.draftSide, side))
		}
		ground, err := s.ground(heights, painted, workers)
		if err != nil {
			return err
		}
		newShader = func() shader { return m.landscapeShader(s, side, waters, ground()) }
	case v.Show == showTerrain:
		newShader = func() shader { return m.plainShader(s, waters) }
	default:
		newShader = m.quantityShaders(s, side, workers)
	}
	workers.Rows(m.height, m.width, func(_, from, to int) {
		row := litRow{east: make([]float32, m.width), south: make([]float32, m.width)}
		shade, sitesOf := newShader(), m.sites.RowsFor(heights)
		for y := from; y < to && s.ctx.Err() == nil; y++ {
			row.heights = gridmath.Row(heights, y)
			row.sky, row.hollows = sitesOf(y)
			row.sunny = m.sunny[y*m.width:][:m.width]
			row.pixels = pixelsOf(m.pixels)[y*m.width:][:m.width]
			gridmath.Slopes(row.east, row.south, heights, y)
			shade(&row, y)
		}
	})
	m.overlay(s, side, workers)
	if s.ctx.Err() == nil {
		m.key = key
	}
	return s.ctx.Err()
}

// litRow is one row of a lit map.
type litRow struct {
	pixels               []pixel
	heights, east, south []float32
	sky, hollows         []float32 // of its sites
	sunny                []uint8
}

// shader fills in the pixels of row y. Each thread needs its own.
type shader func(r *litRow, y int)

func (r *litRow) set(x int, seen colour.RGB, tones *colour.Curve, mirror float32) {
	r.pixels[x] = newPixel(tones.Of(seen.R), tones.Of(seen.G), tones.Of(seen.B), uint8(255*mirror))
}
