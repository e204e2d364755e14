package render

import (
	"math"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/surface/grain"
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

// terrainShader lights the ground and the water. waters is nil if all is dry.
func (m *litMap) terrainShader(s *scene, side int, waters *water.Map) func(*litRow) {
	p := s.palette
	sun := s.sun()
	land := s.terrain.Land()
	low, perMetre := float32(land.Low), float32(1/max(land.High-land.Low, 1e-9))
	sunlight, sky, bounce := s.lights()
	tones := colour.Filmic()

	return func(r *litRow) {
		if waters != nil {
			waters.CoverRow(r.wet, r.y)
			if p.Plain == nil {
				grain.Ripples(r.ripples, r.y, side)
			}
		}
		// The cosines have a loop of their own, in which the processor can overlap their roots and divisions.
		n := len(r.sites)
		easts, souths, facings, wets, suns := r.east[:n], r.south[:n], r.facing[:n], r.wet[:n], r.sunny[:n]
		for x := range facings {
			facings[x] = sun.Facing(easts[x], souths[x])
		}
		for x, t := range r.sites {
			var albedo colour.RGB
			facing := facings[x]
			if p.Plain != nil {
				albedo = p.Plain.At((r.heights[x] - low) * perMetre)
			} else {
				albedo = colour.New(r.red[x], r.green[x], r.blue[x])
				facing += r.bump[x]
			}
			sunny := float32(suns[x]) * (1.0 / 255)
			// Occlusion is overstated, or it would hardly show in the sun. The sky is brightest
			// around the sun, which keeps shapes readable in shadow.
			open := t.Sky * t.Sky * (1 - 0.16*t.Hollow)
			seen := albedo.Times(sunlight.Scaled(portable.Saturate(facing) * sunny * (0.78 + 0.22*open)).
				Plus(sky.Scaled(open * (0.9 + 0.45*facing))).Plus(bounce.Scaled(t.Sky * (1.15 - t.Sky))))

			i := r.y*m.width + x
			wet := wets[x]
			if hasRiver := len(m.rivers) > 0 && m.rivers[i] > 0; hasRiver || wet > 0 {
				// Water faces straight up, and mirrors enough of the sky to stay bright in a shadow.
				onWater := sunlight.Scaled(sun.Z * (0.25 + 0.55*sunny)).Plus(skylight)
				var river float32
				if hasRiver {
					river = water.RiverShare(m.rivers[i], easts[x], souths[x])
					seen = seen.Mix(p.River.Times(onWater), river)
				}
				if wet > 0 {
					inland := r.heights[x] > land.Sea
					body := p.WaterColour(waters.Deepness(i, inland), waters.Foam, r.ripples[x], inland, albedo)
					seen = seen.Mix(body.Times(onWater), wet)
				}
				wet = max(wet, river)
			}
			r.set(x, seen, tones, wet)
		}
	}
}

// quantityShader colours the ground from a scale. Its light is white and mild, and leaves open, level ground in the
// legend's own colours.
func (m *litMap) quantityShader(s *scene, side int, workers *pool.Pool) func(*litRow) {
	scale, values := s.quantity(workers)
	m.scale = scale
	low, high := float32(scale.Low), float32(scale.High)
	if scale.Logarithmic {
		logs := make([]float32, len(values))
		low, high = roughLog2(low), roughLog2(high)
		for i, value := range values {
			logs[i] = portable.Clamp(roughLog2(value), low, high)
		}
		values = logs
	}
	if values != nil {
		values = s.resample(values, side, workers)
	}
	sun := s.sun()
	perUnit := 1 / (high - low)
	land := s.terrain.Land()
	hidesSea := s.view.Show != field.Water.Name || land.FlatSea // which has no depth to show
	tones := colour.Exact()
	return func(r *litRow) {
		for x, east := range r.east {
			var value float32
			south := r.south[x]
			if values != nil {
				value = values[r.y*m.width+x]
			} else {
				value = float32(math.Atan(float64(portable.Sqrt(east*east+south*south))) * (180 / math.Pi))
			}
			ink := scale.Colours.At((value - low) * perUnit)
			if hidesSea && r.heights[x] < land.Sea {
				ink = seaColour
			}
			turned := sun.Facing(east, south) - sun.Z
			shade := portable.Clamp(1+0.8*turned, 0.25, 1.2) * (0.85 + 0.15/255*float32(r.sunny[x])) *
				(0.3 + 0.7*r.sites[x].Sky)
			r.set(x, ink.Scaled(shade), tones, 0)
		}
	}
}

// roughLog2 is within 0.008, which no colour shows. It gives -127 for 0.
func roughLog2(value float32) float32 {
	bits := int32(math.Float32bits(portable.Abs(value)))
	fraction := float32(float32(bits&(1<<23-1)) * (1.0 / (1 << 23)))
	return float32(bits>>23-127) + fraction + float32(0.3466*fraction*(1-fraction))
}
