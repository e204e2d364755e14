package render

import "math"

// colour is in linear light.
type colour struct{ r, g, b float32 }

func (c colour) mix(other colour, share float32) colour {
	return colour{c.r + (other.r-c.r)*share, c.g + (other.g-c.g)*share, c.b + (other.b-c.b)*share}
}

const (
	rampSteps = 1024
	gamma     = 2.2
)

// ramp colours the ground by height, with one set of colours for gentle slopes and one for steep ones.
type ramp struct {
	name          string
	gentle, steep []stop
}

// stop is a colour, written 0xRRGGBB, at a share of the height range.
type stop struct {
	at  float64
	rgb uint32
}

var (
	clay     = []stop{{0, 0xbdb8b0}, {1, 0xbdb8b0}}
	contours = []stop{{0, 0x2f6f6a}, {0.2, 0x63a05e}, {0.45, 0xd6cd80}, {0.7, 0xb97c4c}, {0.88, 0x9a7f76}, {1, 0xf2f2f2}}
	greys    = []stop{{0, 0x303030}, {1, 0xf0f0f0}}

	ramps = []ramp{
		{
			"alpine",
			[]stop{{0, 0x55683c}, {0.22, 0x697545}, {0.44, 0x8b865d}, {0.6, 0x9a907c}, {0.68, 0xa8a49c}, {0.76, 0xe6eaee}, {1, 0xf2f5f8}},
			[]stop{{0, 0x675f4c}, {0.4, 0x7d7364}, {0.75, 0x87817b}, {1, 0xb4b4b8}},
		},
		{
			"desert",
			[]stop{{0, 0xd2bd98}, {0.35, 0xc9a678}, {0.7, 0xb88a60}, {1, 0xd4b48e}},
			[]stop{{0, 0xa07c5a}, {0.3, 0x9c6444}, {0.5, 0xb0805a}, {0.7, 0x8f5a40}, {1, 0xa8805f}},
		},
		{"clay", clay, clay},
		{"height", contours, contours},
		{"grey", greys, greys},
	}
)

// Ramps lists the names of the colour ramps.
func Ramps() []string {
	names := make([]string, len(ramps))
	for i, r := range ramps {
		names[i] = r.name
	}
	return names
}

// tabulate blends the stops as they look, not as light adds up.
func tabulate(stops []stop) (table [rampSteps]colour) {
	for i := range table {
		at := float64(i) / (rampSteps - 1)
		for at > stops[1].at {
			stops = stops[1:]
		}
		share := (at - stops[0].at) / (stops[1].at - stops[0].at)
		channel := func(shift int) float32 {
			from, to := float64(stops[0].rgb>>shift&0xff), float64(stops[1].rgb>>shift&0xff)
			return float32(math.Pow((from+(to-from)*share)/255, gamma))
		}
		table[i] = colour{channel(16), channel(8), channel(0)}
	}
	return table
}

const toneSteps = 4096 // for each unit of light

// tones turns up to two units of light into a screen value. Highlights roll off, so that sunlit snow keeps its shape.
var tones = func() (table [2 * toneSteps]uint8) {
	const knee = 0.6
	for i := range table {
		light := (float64(i) + 0.5) / toneSteps
		if light > knee {
			light = knee + (1-knee)*math.Tanh((light-knee)/(1-knee))
		}
		table[i] = uint8(255*math.Pow(light, 1/gamma) + 0.5)
	}
	return table
}()

func tone(light float32) uint8 { return tones[min(int(light*toneSteps), len(tones)-1)] }
