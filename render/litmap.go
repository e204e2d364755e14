package render

import (
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/light"
	"github.com/gully/gully/internal/surface/material"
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
	sunny  []uint8 // the share of the sun that each texel sees, out of 255
	rivers []uint8 // the share of each that rivers cover; empty if there are none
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
	heights, waters := t.Resample(s.ctx, side, workers)
	m.width, m.height = heights.Width, heights.Height
	m.pixels = gridmath.Reuse(m.pixels, 4*len(heights.Values))
	m.sunny = gridmath.Reuse(m.sunny, len(heights.Values))
	m.sites.Update(s.ctx, t, heights, v.Exaggeration, s.draftSide, workers)
	if s.ctx.Err() != nil {
		return s.ctx.Err()
	}

	// Shadows and rivers each take one thread, so they run side by side.
	sunward := space.Compass(v.SunBearing, 0)
	workers.Rows(2, len(heights.Values), func(_, from, to int) {
		if from == 0 {
			light.CastShadows(s.ctx, m.sunny, heights, sunward.X, sunward.Y, v.SunHeight, v.Exaggeration)
		}
		if to == 2 {
			m.rivers = m.sites.Rivers(m.rivers, t, heights)
		}
	})
	texels := m.sites.Texels(t, heights, sunward.X, sunward.Y, s.draftSide, workers)
	var shade func(*litRow)
	if v.Show == showTerrain {
		shade = m.terrainShader(s, side, waters)
	} else {
		shade = m.quantityShader(s, side, workers)
	}
	workers.Rows(m.height, m.width, func(_, from, to int) {
		floats := func() []float32 { return make([]float32, m.width) }
		row := litRow{east: floats(), south: floats(), facing: floats(), wet: floats(), ripples: floats()}
		texelsOf := texels()
		for row.y = from; row.y < to && s.ctx.Err() == nil; row.y++ {
			row.heights = gridmath.Row(heights, row.y)
			row.texels = texelsOf(row.y)
			row.sunny = m.sunny[row.y*m.width:][:m.width]
			row.pixels = m.pixels[4*row.y*m.width:][:4*m.width]
			gridmath.Slopes(row.east, row.south, heights, row.y)
			shade(&row)
		}
	})
	m.overlay(s, side, workers)
	if s.ctx.Err() == nil {
		m.key = key
	}
	return s.ctx.Err()
}

// litRow is one row of a lit map, whose pixels a shader fills in.
type litRow struct {
	y                    int
	heights, east, south []float32
	texels               []material.Texel
	sunny, pixels        []uint8
	facing, wet, ripples []float32 // scratch for the shader
}

func (r *litRow) set(x int, seen colour.RGB, tones *colour.Curve, mirror float32) {
	pixel := r.pixels[4*x:][:4]
	pixel[0], pixel[1], pixel[2], pixel[3] = tones.Of(seen.R), tones.Of(seen.G), tones.Of(seen.B), uint8(255*mirror)
}
