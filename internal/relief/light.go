package relief

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim"
)

var (
	highSun  = colour{1.72, 1.56, 1.34}
	lowSun   = colour{1.9, 1.32, 0.8}
	skylight = colour{0.22, 0.31, 0.48}
	bounced  = colour{0.32, 0.28, 0.22} // from the slopes that hide the sky
)

// lighting is all that the lit map depends on.
type lighting struct {
	snapshot, anchor                    *sim.Snapshot
	side                                int
	sunBearing, sunHeight, exaggeration float64
	show, palette, overlay              string
	low, high                           float64
}

// litMap is the terrain as a picture from straight above. Every view drapes or samples this one
// picture, so they all agree, and moving the camera costs one texture lookup a pixel.
type litMap struct {
	lighting
	width, height int
	pixels        []uint8 // RGB, and how much water there is to mirror the sky
	scale         *scale  // of the quantity that is shown; nil for the terrain

	survey survey
	sunny  []uint8
	rivers []uint8
}

// update relights the map if the scene needs it, with that many texels along its longer side.
func (m *litMap) update(s *scene, side int, workers *pool.Pool) error {
	wanted := lighting{s.snapshot, s.Anchor, side, s.SunBearing, s.SunHeight, s.Exaggeration, s.Show, s.Palette, s.Overlay, s.Low, s.High}
	if wanted == m.lighting {
		return nil
	}
	m.lighting, m.scale = lighting{}, nil
	var ground grid.Map
	var water waterMap
	if s.water == nil {
		ground = s.resampled(s.ground.Values, side, workers)
	} else {
		ground, water = s.mapWater(side, workers)
	}
	m.width, m.height = ground.Width, ground.Height
	m.pixels, m.sunny = resize(m.pixels, 4*len(ground.Values)), resize(m.sunny, len(ground.Values))
	m.survey.update(s, ground, workers)
	if s.ctx.Err() != nil {
		return s.ctx.Err()
	}

	workers.Rows(2, len(ground.Values), func(_, from, to int) {
		if from == 0 {
			castShadows(s.ctx, m.sunny, ground, s.SunBearing, s.SunHeight, ground.CellSize/s.Exaggeration)
		}
		if to == 2 {
			m.mapRivers(s)
		}
	})
	coater := s.coater(&m.survey, ground, workers)
	var shade func(*texelRow)
	if s.Show == showTerrain {
		shade = m.terrainShader(s, side, &water)
	} else {
		shade = m.quantityShader(s, side, workers)
	}
	workers.Rows(m.height, m.width, func(_, from, to int) {
		floats := func() []float32 { return make([]float32, m.width) }
		row, coats := texelRow{east: floats(), south: floats(), facing: floats(), wet: floats(), ripples: floats()}, coater()
		for row.y = from; row.y < to && s.ctx.Err() == nil; row.y++ {
			first := row.y * m.width
			row.heights, row.coats, row.sunny, row.pixels = rowOf(ground, row.y), coats(row.y), m.sunny[first:][:m.width], m.pixels[4*first:][:4*m.width]
			slopes(row.east, row.south, ground, row.y)
			shade(&row)
		}
	})
	m.overlay(s, side, workers)
	if s.ctx.Err() == nil {
		m.lighting = wanted
	}
	return s.ctx.Err()
}

func (m *litMap) mapRivers(s *scene) {
	m.rivers = m.rivers[:0]
	if s.isLandscape() && s.palette.spring > 0 {
		area := float64(len(s.ground.Values)) * s.ground.CellSize * s.ground.CellSize
		m.rivers = resize(m.rivers, m.width*m.height)
		drawRivers(m.rivers, m.width, traceRivers(m.survey.bed, m.survey.flow, s.palette.spring*area))
	}
}

// texelRow is one row of a lit map, for a shader to fill in the pixels.
type texelRow struct {
	y                    int
	heights, east, south []float32
	coats                []coat
	sunny, pixels        []uint8
	facing, wet, ripples []float32 // for a shader's own use
}

func (r *texelRow) set(x int, light colour, tones *curve, mirror float32) {
	pixel := r.pixels[4*x:][:4]
	pixel[0], pixel[1], pixel[2], pixel[3] = tones.of(light.r), tones.of(light.g), tones.of(light.b), uint8(255*mirror)
}

// sun is the direction of the light, in the terms of slopes that are not exaggerated.
type sun struct{ x, y, z, stretch float32 }

func (s *scene) sun() sun {
	to := compass(s.SunBearing, s.SunHeight)
	return sun{float32(to.x * s.Exaggeration), float32(to.y * s.Exaggeration), float32(to.z), float32(s.Exaggeration * s.Exaggeration)}
}

// facing is the cosine of the angle between the sun and the normal of a slope.
func (u sun) facing(east, south float32) float32 {
	return (u.z - east*u.x - south*u.y) / sqrt(1+(east*east+south*south)*u.stretch)
}

// terrainShader lights the ground and the water.
func (m *litMap) terrainShader(s *scene, side int, water *waterMap) func(*texelRow) {
	p, sun, land := s.palette, s.sun(), s.land()
	foot, perMetre := float32(land.foot), float32(1/max(land.top-land.foot, 1e-9))
	// A low sun is warmer. It and the light in deep valleys are turned up, as the eye would adapt to them.
	sunlight := lowSun.mix(highSun, ease(float32(s.SunHeight/36))).scaled(1 / (0.42 + sun.z))
	ambient := 1 + 0.6*(1-land.easing)
	sky, bounce := skylight.scaled(ambient), bounced.scaled(ambient)

	return func(r *texelRow) {
		if water.depths != nil {
			water.coverRow(r.wet, r.y)
			if p.plain == nil {
				mottles().mapRow(r.ripples, r.y, side, 2*mottleSamples, vector{})
			}
		}
		// The cosines have a loop of their own, in which their roots and divisions overlap.
		count := len(r.coats)
		easts, souths, facings, wets, suns := r.east[:count], r.south[:count], r.facing[:count], r.wet[:count], r.sunny[:count]
		for x := range facings {
			facings[x] = sun.facing(easts[x], souths[x])
		}
		for x := range r.coats {
			c, texel := &r.coats[x], r.y*m.width+x
			paint, sunny, facing := c.paint, float32(suns[x])*(1.0/255), facings[x]+c.bump
			if p.plain != nil {
				paint = p.plain.at((r.heights[x] - foot) * perMetre)
			}
			// Occlusion is overstated, or it would hardly show in the sun. The sky is brightest
			// around the sun, which keeps shapes readable in shadow.
			open := c.sky * c.sky * (1 - 0.16*c.hollow)
			seen := paint.times(sunlight.scaled(saturate(facing) * sunny * (0.78 + 0.22*open)).
				plus(sky.scaled(open * (0.9 + 0.45*facing))).plus(bounce.scaled(c.sky * (1.15 - c.sky))))

			wet := wets[x]
			if hasRiver := len(m.rivers) > 0 && m.rivers[texel] > 0; hasRiver || wet > 0 {
				// Water faces straight up, and mirrors enough of the sky to stay bright in a shadow.
				light, stream := sunlight.scaled(sun.z*(0.25+0.55*sunny)).plus(skylight), float32(0)
				if hasRiver {
					// Water does not climb its banks, and a torrent is hidden among its rocks.
					stream = float32(m.rivers[texel]) * (1.0 / 255) / (1 + 5*(easts[x]*easts[x]+souths[x]*souths[x]))
					seen = seen.mix(p.river.times(light), stream)
				}
				if wet > 0 {
					seen = seen.mix(water.colour(p, texel, r.heights[x] > land.sea, r.ripples[x]).times(light), wet)
				}
				wet = max(wet, stream)
			}
			r.set(x, seen, film, wet)
		}
	}
}
