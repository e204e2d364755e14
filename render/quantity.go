package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/material"
	"github.com/gully/gully/internal/surface/water"
	"github.com/gully/gully/render/internal/legend"
)

var (
	slopeColours   = colour.NewRamp(0xf0f2e4, 0xb5dba0, 0xf2dd6e, 0xf29e4a, 0xd9523c, 0x96246a, 0x3f1a66)
	flowColours    = colour.NewRamp(0xeeeadb, 0xd3e4c4, 0x84ccbe, 0x35a0c4, 0x1f62b0, 0x14308a, 0x0b1550)
	wearColours    = colour.NewRamp(0xeeebe4, 0xf7d08a, 0xf0934a, 0xd14a32, 0x7e1430)
	depositColours = colour.NewRamp(0xeeebe4, 0xc3e09a, 0x62bb80, 0x1f8a88, 0x174a78)
	waterColours   = colour.NewRamp(0xe8e4da, 0x9fd4e0, 0x4aa0d0, 0x2262b0, 0x102a6c)
	changeColours  = colour.NewRamp(0x8a1226, 0xd4553c, 0xf4b08a, 0xf0eeea, 0x96c6e0, 0x3f88c0, 0x123f80)
)

// seaColour is in none of the ramps.
var seaColour = colour.Hex(0x56626e)

// quantity returns the scale of what the scene shows, and its value on each cell. For slopes, which come from the
// lit map, the values are nil.
func (s *scene) quantity(workers *pool.Pool) (*legend.Scale, []float32) {
	switch s.view.Show {
	case "height":
		low, high := s.terrain.Snapshot.Range()
		low = min(low, s.view.Low)
		high = max(high, s.view.High, low+0.01)
		c := &legend.Scale{Title: "Height (m)", Low: low, High: high, Colours: material.HeightColours}
		return c, s.terrain.Ground.Values
	case "slope":
		return &legend.Scale{Title: "Slope (degrees)", High: 60, Clipped: true, Colours: slopeColours}, nil
	case "flow":
		return s.drainedArea(workers)
	}
	values, fitted := s.shownLayer(), s.anchor.shownLayer()
	switch s.view.Show {
	case "water":
		deepest := max(float64(slices.Max(fitted)), 1)
		if s.terrain.Water != nil {
			values = s.terrain.WithSeaBed().Depths
		}
		high := math.Pow(10, math.Ceil(math.Log10(deepest)))
		return &legend.Scale{Title: "Water depth (m)", Low: 0.01, High: high, Logarithmic: true, Colours: waterColours}, values
	case "wear":
		return &legend.Scale{Title: "Wear (m)", High: typicalLimit(fitted), Clipped: true, Colours: wearColours}, values
	case "deposit":
		return &legend.Scale{Title: "Deposit (m)", High: typicalLimit(fitted), Clipped: true, Colours: depositColours}, values
	}
	limit := typicalLimit(fitted)
	return &legend.Scale{Title: "Change in height (m)", Low: -limit, High: limit, Clipped: true, Colours: changeColours}, values
}

// shownLayer is all 0 if the snapshot lacks it.
func (s *scene) shownLayer() []float32 {
	if values := s.terrain.Layer(s.view.Show); values != nil {
		return values
	}
	return make([]float32, len(s.terrain.Ground.Values))
}

// drainedArea shows the flow as an area, on a scale from one cell to the whole map.
func (s *scene) drainedArea(workers *pool.Pool) (*legend.Scale, []float32) {
	const squareKilometre = 1e6
	ground := s.terrain.Ground
	title := "Flow"
	flow := gridmath.With(ground, s.terrain.Recorded("flow"))
	if flow.Values == nil {
		title = "Flow, estimated"
		side := min(s.terrain.Side(), cmp.Or(2*s.draftSide, surface.MaxSites))
		flow = gridmath.Resample(s.ctx, s.terrain.Top(), side, workers)
		flow.Values = water.EstimateFlow(flow)
	}
	cell := ground.CellSize * ground.CellSize
	whole := cell * float64(len(ground.Values))
	unit, size := "m²", 1.0
	if whole >= squareKilometre {
		unit, size = "km²", squareKilometre
	}
	areas := slices.Clone(gridmath.Average(flow, ground.Width, ground.Height, workers))
	for i := range areas {
		areas[i] *= float32(flow.CellSize / size)
	}
	title += ": area drained (" + unit + ")"
	c := &legend.Scale{Title: title, Low: cell / size, High: whole / size, Logarithmic: true, Colours: flowColours}
	return c, areas
}

// typicalLimit is a round number that bounds 99% of the values other than 0, so that a few pits do not pale the rest.
func typicalLimit(values []float32) float64 {
	magnitude := func(value float32) (float32, bool) { return max(value, -value), value != 0 }
	size := gridmath.Percentile(values, 99, magnitude)
	if math.IsNaN(size) {
		size = cmp.Or(float64(max(slices.Max(values), -slices.Min(values))), 1)
	}
	return legend.RoundUp(max(size, 0.001), 1, 1.5, 2, 3, 4, 6, 8)
}
