package render

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/crew"
	"github.com/gully/gully/internal/heightmap"
	"github.com/gully/gully/sim"
)

var (
	sunlight = colour{1.42, 1.31, 1.12}
	skylight = colour{0.24, 0.28, 0.35}
)

// lighting is all that the lit map depends on.
type lighting struct {
	snapshot                            *sim.Snapshot
	side                                int
	sunBearing, sunHeight, exaggeration float64
	ramp                                string
	low, high                           float64
}

// litMap is the terrain as a picture from straight above. Every view drapes or samples this one
// picture, so they all agree, and moving the camera costs one texture lookup a pixel.
type litMap struct {
	lighting
	width, height int
	pixels        []uint8 // RGBA

	gentle, steep [rampSteps]colour
	foot          float64 // the metres at the ramp's low end: above a sea, so that a coast has the colours of lowland
	shadows       []float32
	hollows       hollows
	water         waterMap
}

// update relights the map if the scene needs it, with that many texels along its longer side.
func (m *litMap) update(s *scene, side int, workers *crew.Crew) {
	wanted := lighting{s.snapshot, side, s.SunBearing, s.SunHeight, s.Exaggeration, s.Ramp, s.Low, s.High}
	if wanted == m.lighting {
		return
	}
	if wanted.ramp != m.ramp {
		r := ramps[slices.Index(Ramps(), wanted.ramp)]
		m.gentle, m.steep = tabulate(r.gentle), tabulate(r.steep)
	}
	m.lighting = wanted
	low, high := s.snapshot.Range()
	ground, span := heightmap.Map{}, heightmap.Range{Low: low, High: high}
	if m.water, m.foot = (waterMap{}), m.low; s.water == nil {
		ground = s.resampled(s.ground.Values, side, workers)
	} else {
		ground, m.water = s.mapWater(side, workers)
		span = ground.Range()
		if lowest := s.surface().Range().Low; lowest > m.low && lowest < m.high {
			m.foot = lowest
		}
	}
	m.width, m.height = ground.Width, ground.Height
	m.pixels, m.shadows = resize(m.pixels, 4*len(ground.Values)), resize(m.shadows, len(ground.Values))

	sun := compass(m.sunBearing, m.sunHeight)
	workers.Rows(2, len(ground.Values), func(_, from, to int) {
		if from == 0 {
			castShadows(m.shadows, ground, sun, ground.CellSize/m.exaggeration)
		}
		if to == 2 {
			m.hollows.measure(ground, span)
		}
	})
	workers.Rows(m.height, m.width, func(_, from, to int) { m.light(ground, sun, from, to) })
}

func (m *litMap) light(ground heightmap.Map, sun vector, from, to int) {
	const (
		penumbra              = 0.0025 // of the map's side
		gentlest, steepest    = 0.3, 0.75
		hollowing, leastOfSky = 1.7, 0.25
	)
	// A low sun is turned up, as the eye would adapt to it.
	exposure := float32(1 / (0.45 + sun.z))
	sunX, sunY, sunZ := float32(sun.x)*exposure, float32(sun.y)*exposure, float32(sun.z)*exposure
	perCell, stretch := float32(1/ground.CellSize), float32(m.exaggeration)
	fade := perCell * stretch / (penumbra * float32(m.side))
	low, perStep := float32(m.foot), float32((rampSteps-1)/max(m.high-m.foot, 1e-9))
	sunken := make([]float32, m.width)
	var cover []float32
	if m.water.depths != nil {
		cover = make([]float32, m.width)
	}
	row := func(y int) []float32 { return ground.Values[y*m.width:][:m.width] }

	for y := from; y < to; y++ {
		up, down := max(y-1, 0), min(y+1, m.height-1)
		north, middle, south := row(up), row(y), row(down)
		perRows := perCell / float32(down-up)
		clear(sunken)
		for _, radius := range []int{max(1, m.side/170), min(max(2, m.side/40), maxHollowRadius)} {
			m.hollows.add(sunken, middle, y, radius, hollowing*perCell*stretch/float32(radius))
		}
		shadows, pixels := m.shadows[y*m.width:][:m.width], m.pixels[4*y*m.width:][:4*m.width]
		if cover != nil {
			m.water.coverRow(cover, y)
		}
		for x, height := range middle {
			west, east := max(x-1, 0), min(x+1, m.width-1)
			slopeX, slopeY := (middle[east]-middle[west])*perCell, (south[x]-north[x])*perRows
			if east-west == 2 {
				slopeX *= 0.5
			}
			square := slopeX*slopeX + slopeY*slopeY
			upright := 1 / float32(math.Sqrt(float64(1+square*stretch*stretch)))

			step := int(clamp((height-low)*perStep, 0, rampSteps-1))
			rock := clamp((square-gentlest*gentlest)*(1/(steepest*steepest-gentlest*gentlest)), 0, 1)
			paint := m.gentle[step].mix(m.steep[step], rock*(2-rock))

			facing := (sunZ - (slopeX*sunX+slopeY*sunY)*stretch) * upright
			open := clamp(1-sunken[x], leastOfSky, 1.3)
			direct := clamp(facing, 0, 2) * clamp(1-shadows[x]*fade, 0, 1) * (0.75 + 0.25*open)
			// Some light bounces towards the sun's side, which keeps shapes readable in shadow.
			sky := open * (0.45 + 0.4*upright + 0.3*clamp(facing, -1, 1))
			seen := paint.lit(direct, sky)
			if cover != nil && cover[x] > 0 {
				// Water faces straight up, and mirrors enough of the sky to stay bright in a shadow.
				direct, sky := sunZ*(0.35+0.65*clamp(1-shadows[x]*fade, 0, 1)), 0.85+0.3*sunZ
				seen = seen.mix(m.water.colour(y*m.width+x).lit(direct, sky), cover[x])
			}
			pixel := pixels[4*x:][:4]
			pixel[0], pixel[1], pixel[2], pixel[3] = tone(seen.r), tone(seen.g), tone(seen.b), 255
		}
	}
}

// lit is the light that a paint gives back under those shares of the sun's and the sky's.
func (c colour) lit(direct, sky float32) colour {
	return colour{c.r * (direct*sunlight.r + sky*skylight.r), c.g * (direct*sunlight.g + sky*skylight.g), c.b * (direct*sunlight.b + sky*skylight.b)}
}

// clamp turns NaN into low.
func clamp(value, low, high float32) float32 {
	if !(value > low) {
		return low
	}
	if value > high {
		return high
	}
	return value
}
