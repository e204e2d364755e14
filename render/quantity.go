package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/internal/surface"
	"github.com/gully/gully/internal/surface/colour"
	"github.com/gully/gully/internal/surface/gridmath"
	"github.com/gully/gully/internal/surface/water"
	"github.com/gully/gully/render/internal/legend"
)

var slopeColours = colour.NewRamp(0xf0f2e4, 0xb5dba0, 0xf2dd6e, 0xf29e4a, 0xd9523c, 0x96246a, 0x3f1a66)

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
		c := &legend.Scale{Title: "Height (m)", Low: low, High: high, Colours: surface.HeightColours()}
		return c, s.terrain.Ground.Values
	case "slope":
		return &legend.Scale{Title: "Slope (degrees)", High: 60, Clipped: true, Colours: slopeColours}, nil
	case field.Flow.Name:
		return s.drainedArea(workers)
	}
	return s.layerQuantity(field.Layer(s.view.Show))
}

// layerQuantity shows a layer as the table of fields says, on a scale that is fitted to the anchor's values.
func (s *scene) layerQuantity(f *field.Field) (*legend.Scale, []float32) {
	values, fitted := s.shownLayer(), s.anchor.shownLayer()
	c := &legend.Scale{Title: f.Label, Colours: colour.NewRamp(f.Colours...)}
	if f.Unit != "" {
		c.Title += " (" + f.Unit + ")"
	}
	powerAbove := func(least float64) float64 {
		return math.Pow(10, math.Ceil(math.Log10(max(float64(slices.Max(fitted)), least))))
	}
	switch {
	case f == field.Water: // a lake can be hundreds of times as deep as its river
		c.Logarithmic = true
		c.Low, c.High = 0.01, powerAbove(1)
		if s.terrain.Water != nil {
			values = s.terrain.WithSeaBed().Depths
		}
	case f.Scale == field.Logarithmic:
		c.Logarithmic = true
		c.High = powerAbove(0.1)
		c.Low = c.High / 1e4
	default:
		c.Clipped = true
		c.High = typicalLimit(fitted)
		if f.Scale == field.Signed {
			c.Low = -c.High
		}
	}
	return c, values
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
	title := field.Flow.Label
	flow := gridmath.With(ground, s.terrain.Recorded(field.Flow.Name))
	if flow.Values == nil {
		title += ", estimated"
		side := min(s.terrain.Side(), cmp.Or(2*s.draftSide, surface.MaxSites))
		flow = gridmath.Resample(s.ctx, s.terrain.Top(), side, workers)
		flow.Values = water.EstimateFlow(flow, false)
	}
	cell := ground.CellSize * ground.CellSize
	whole := cell * float64(len(ground.Values))
	unit, size := "m²", 1.0
	if whole >= squareKilometre {
		unit, size = "km²", squareKilometre
	}
	areas := slices.Clone(gridmath.Average(flow, ground.Width, ground.Height, workers))
	rowmath.Scale(areas, areas, 0, float32(flow.CellSize/size))
	return &legend.Scale{
		Title: title + ": area drained (" + unit + ")", Colours: colour.NewRamp(field.Flow.Colours...),
		Low: cell / size, High: whole / size, Logarithmic: true,
	}, areas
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
