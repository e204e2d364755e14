package relief

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/internal/pool"
)

var (
	heightColours  = newRamp(0x2f6f6a, 0x4f945f, 0x93b468, 0xd6cd80, 0xc9a262, 0xb0764e, 0xa08a80, 0xf2f2f2)
	slopeColours   = newRamp(0xf0f2e4, 0xb5dba0, 0xf2dd6e, 0xf29e4a, 0xd9523c, 0x96246a, 0x3f1a66)
	flowColours    = newRamp(0xeeeadb, 0xd3e4c4, 0x84ccbe, 0x35a0c4, 0x1f62b0, 0x14308a, 0x0b1550)
	wearColours    = newRamp(0xeeebe4, 0xf7d08a, 0xf0934a, 0xd14a32, 0x7e1430)
	depositColours = newRamp(0xeeebe4, 0xc3e09a, 0x62bb80, 0x1f8a88, 0x174a78)
	waterColours   = newRamp(0xe8e4da, 0x9fd4e0, 0x4aa0d0, 0x2262b0, 0x102a6c)
	changeColours  = newRamp(0x8a1226, 0xd4553c, 0xf4b08a, 0xf0eeea, 0x96c6e0, 0x3f88c0, 0x123f80)
)

// seaInk is in none of the scales.
var seaInk = rgb(0x56626e)

// scale turns a quantity into colours, and is all that its legend needs.
type scale struct {
	title       string // with the unit
	low, high   float64
	logarithmic bool
	clipped     bool // whether values may lie beyond the ends that are not 0
	colours     *ramp
}

// share places a value between the ends.
func (c *scale) share(value float64) float64 {
	if c.logarithmic {
		return math.Log(value/c.low) / math.Log(c.high/c.low)
	}
	return (value - c.low) / (c.high - c.low)
}

// quantity returns the scale of what the scene shows, and its value on each cell. Slopes come from the lit map, and are nil here.
func (s *scene) quantity(workers *pool.Pool) (c *scale, values []float32) {
	switch s.Show {
	case "height":
		low, high := s.snapshot.Range()
		return &scale{title: "Height (m)", low: min(low, s.Low), high: max(high, s.High, min(low, s.Low)+0.01), colours: heightColours}, s.ground.Values
	case "slope":
		return &scale{title: "Slope (degrees)", high: 60, clipped: true, colours: slopeColours}, nil
	case "flow":
		return s.drainedArea(workers)
	}
	values, fitted := s.shown(), s.anchor.shown()
	switch s.Show {
	case "water":
		deepest := max(float64(slices.Max(fitted)), 1)
		return &scale{title: "Water depth (m)", low: 0.01, high: math.Pow(10, math.Ceil(math.Log10(deepest))), logarithmic: true, colours: waterColours}, s.withSeaBed().shown()
	case "wear":
		return &scale{title: "Wear (m)", high: usualLimit(fitted), clipped: true, colours: wearColours}, values
	case "deposit":
		return &scale{title: "Deposit (m)", high: usualLimit(fitted), clipped: true, colours: depositColours}, values
	}
	limit := usualLimit(fitted)
	return &scale{title: "Change in height (m)", low: -limit, high: limit, clipped: true, colours: changeColours}, values
}

// shown is the layer that the scene shows, which is 0 if the snapshot lacks it.
func (s *scene) shown() []float32 {
	if s.Show == "water" && s.water != nil {
		return s.water
	}
	if values := s.layer(s.Show); values != nil {
		return values
	}
	return make([]float32, len(s.ground.Values))
}

// drainedArea runs from one cell to the whole map.
func (s *scene) drainedArea(workers *pool.Pool) (*scale, []float32) {
	const squareKilometre = 1e6
	cell := s.ground.CellSize
	c := &scale{title: "Flow: area drained (m²)", low: cell * cell, high: cell * cell * float64(len(s.ground.Values)), logarithmic: true, colours: flowColours}
	flow := s.ground
	if flow.Values = s.recorded("flow"); flow.Values == nil {
		limit := fullSurvey
		if s.Draft {
			limit = 2 * s.draftSide
		}
		flow = s.resampled(s.surface().Values, min(s.cells(), limit), workers)
		flow.Values, c.title = estimateFlow(flow), "Flow, estimated: area drained (m²)"
	}
	perFlow := flow.CellSize
	if c.high >= squareKilometre {
		c.title, c.low, c.high, perFlow = c.title[:len(c.title)-len("m²)")]+"km²)", c.low/squareKilometre, c.high/squareKilometre, perFlow/squareKilometre
	}
	areas := slices.Clone(averaged(flow, s.ground.Width, s.ground.Height, workers))
	for i := range areas {
		areas[i] *= float32(perFlow)
	}
	return c, areas
}

// usualLimit is a round number that the size of 99% of the values other than 0 stays within, so that a few pits do not pale the rest.
func usualLimit(values []float32) float64 {
	size := percentile(values, 99, func(value float32) (float32, bool) { return max(value, -value), value != 0 })
	if math.IsNaN(size) {
		size = cmp.Or(float64(max(slices.Max(values), -slices.Min(values))), 1)
	}
	return roundUp(max(size, 0.001), 1, 1.5, 2, 3, 4, 6, 8)
}

// roundUp returns the least multiple of a power of ten that is not below value.
func roundUp(value float64, multiples ...float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(value)))
	for _, multiple := range multiples {
		if multiple*power >= value*(1-1e-6) {
			return multiple * power
		}
	}
	return 10 * power
}

// quantityShader colours the ground from the scale. Its light is white and mild, and leaves open, level ground as the legend has it.
func (m *litMap) quantityShader(s *scene, side int, workers *pool.Pool) func(*texelRow) {
	c, values := s.quantity(workers)
	m.scale = c
	low, high := float32(c.low), float32(c.high)
	if c.logarithmic {
		logs := make([]float32, len(values))
		low, high = log2(low), log2(high)
		for i, value := range values {
			logs[i] = clamp(log2(value), low, high)
		}
		values = logs
	}
	if values != nil {
		values = s.resampled(values, side, workers).Values
	}
	sun, perUnit := s.sun(), 1/(high-low)
	sea, hidesSea := s.land().sea, s.Show != "water" || s.land().flatSea // which has no depth to show
	return func(r *texelRow) {
		for x, east := range r.east {
			var value float32
			south := r.south[x]
			if values != nil {
				value = values[r.y*m.width+x]
			} else {
				value = float32(math.Atan(float64(sqrt(east*east+south*south))) * (180 / math.Pi))
			}
			turned := sun.facing(east, south) - sun.z
			light := clamp(1+0.8*turned, 0.25, 1.2) * (0.85 + 0.15/255*float32(r.sunny[x])) * (0.3 + 0.7*r.coats[x].sky)
			ink := c.colours.at((value - low) * perUnit)
			if hidesSea && r.heights[x] < sea {
				ink = seaInk
			}
			r.set(x, ink.scaled(light), faithful, 0)
		}
	}
}
