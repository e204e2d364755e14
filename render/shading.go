package render

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/surface/grain"
	"github.com/gully/gully/internal/surface/light"
	"github.com/gully/gully/internal/surface/water"
)

var (
	highSun  = colour.New(1.72, 1.56, 1.34)
	lowSun   = colour.New(1.9, 1.32, 0.8)
	skylight = colour.New(0.22, 0.31, 0.48)
	bounced  = colour.New(0.32, 0.28, 0.22) // from the slopes that hide the sky
)

// lights gives those of a landscape. A low sun is warmer. It and the light in deep valleys are turned up, as the eye
// would adapt to them.
func (s *scene) lights() (sunlight, sky, bounce colour.RGB) {
	sunlight = lowSun.Mix(highSun, portable.Ease(float32(s.view.SunHeight/36))).Scaled(1 / (0.42 + s.sun().Z))
	ambient := 1 + 0.6*(1-s.terrain.Land().Easing)
	return sunlight, skylight.Scaled(ambient), bounced.Scaled(ambient)
}

// terrainShading is a row of ground and water, with the light on it.
type terrainShading struct {
	litRow
	waters                              surface.Waters
	sun                                 light.Sun
	sunlight, ambient, bounce, mirrored colour.RGB
	tones                               *colour.Curve

	red, green, blue, bump, ripples []float32 // of a landscape

	plain         *colour.Ramp // of a plain palette
	low, perMetre float32
}

func (s *scene) newTerrainShading() *terrainShading {
	t := &terrainShading{sun: s.sun(), mirrored: skylight, tones: colour.Filmic()}
	t.sunlight, t.ambient, t.bounce = s.lights()
	return t
}

// landscapeShader takes pools that are nil if all is dry.
func (m *litMap) landscapeShader(s *scene, side int, pools *water.Map, ground groundRows) shader {
	t, waters := s.newTerrainShading(), s.palette.WaterRows(m.width, s.terrain.Land(), pools, m.rivers)
	ripples := grain.Ripples(m.width, side)
	return func(r *litRow, y int) {
		t.litRow, t.waters = *r, waters(y)
		t.red, t.green, t.blue, t.bump = ground(y)
		if pools != nil {
			t.ripples = ripples(y)
		}
		shadeLandscapeRow(t, 0, m.width)
	}
}

// plainShader is that for a palette that follows the height alone.
func (m *litMap) plainShader(s *scene, pools *water.Map) shader {
	land := s.terrain.Land()
	t, waters := s.newTerrainShading(), s.palette.WaterRows(m.width, land, pools, nil)
	t.plain, t.low, t.perMetre = s.palette.Plain, float32(land.Low), float32(1/max(land.High-land.Low, 1e-9))
	return func(r *litRow, y int) {
		t.litRow, t.waters = *r, waters(y)
		shadePlainRow(t, 0, m.width)
	}
}

//gully:kernel
func shadeLandscape(t *terrainShading, x int) {
	albedo := colour.New(t.red[x], t.green[x], t.blue[x])
	seen := albedo.Times(t.onGround(x, t.sun.Facing(t.east[x], t.south[x])+t.bump[x]))
	wet := t.waters.RiverShare(x, t.east[x], t.south[x])
	if kernel.Clustered(wet > 0) {
		seen = seen.Mix(t.waters.River.Times(t.onWater(x)), wet)
	}
	if cover := t.waters.Cover; len(cover) > 0 {
		if kernel.Clustered(cover[x] > 0) {
			seen = seen.Mix(t.waters.Colour(x, t.heights[x], t.ripples[x], albedo).Times(t.onWater(x)), cover[x])
			wet = portable.Greatest(wet, cover[x])
		}
	}
	t.set(x, seen, t.tones, wet)
}

//gully:kernel
func shadePlain(t *terrainShading, x int) {
	albedo := t.plain.At((t.heights[x] - t.low) * t.perMetre)
	seen := albedo.Times(t.onGround(x, t.sun.Facing(t.east[x], t.south[x])))
	var wet float32
	if len(t.waters.Cover) > 0 {
		if wet = t.waters.Cover[x]; kernel.Clustered(wet > 0) {
			seen = seen.Mix(t.waters.PlainColour(x, t.heights[x]).Times(t.onWater(x)), wet)
		}
	}
	t.set(x, seen, t.tones, wet)
}

func (t *terrainShading) sunShare(x int) float32 { return float32(float32(t.sunny[x]) * (1.0 / 255)) }

// onGround is the light on a texel that faces the sun with some cosine. Occlusion is overstated, or it would hardly
// show in the sun. The sky is brightest around the sun, which keeps shapes readable in shadow.
func (t *terrainShading) onGround(x int, facing float32) colour.RGB {
	sky := t.sky[x]
	open := sky * sky * (1 - float32(0.16*t.hollows[x]))
	return t.sunlight.Scaled(portable.Saturate(facing) * t.sunShare(x) * (0.78 + float32(0.22*open))).
		Plus(t.ambient.Scaled(open * (0.9 + float32(0.45*facing)))).Plus(t.bounce.Scaled(sky * (1.15 - sky)))
}

// onWater is the light on water, which faces straight up, and mirrors enough of the sky to stay bright in a shadow.
func (t *terrainShading) onWater(x int) colour.RGB {
	return t.sunlight.Scaled(t.sun.Z * (0.25 + float32(0.55*t.sunShare(x)))).Plus(t.mirrored)
}
