package export

import (
	"fmt"
	"math"
	"slices"
)

const (
	waterMap = "water"

	// leastSeaDepth is the metres that a sea has where its bed is at its level, so that every wet cell is above 0.
	leastSeaDepth = 0.01
	// streamDepth is the metres at which the scale of a water map turns from linear to logarithmic.
	streamDepth = 0.1
)

// waterSource fits its scale to the land's water, and has the sea white, however deep or shallow that is.
// The scale is logarithmic, as a lake can be hundreds of times as deep as the river that feeds it.
func (e *exporter) waterSource() mapSource {
	depths := slices.Clone(e.terrain.Layer(waterMap))
	if depths == nil {
		depths = make([]float32, len(e.heights.Values))
	}
	level := float32(e.terrain.SeaLevel())
	var deepest float32
	for i, height := range e.heights.Values {
		if height > level && depths[i] > deepest {
			deepest = depths[i]
		}
	}
	white := max(deepest, streamDepth)
	inMetres := e.plan.isFloatMap(waterMap)
	for i, height := range e.heights.Values {
		switch {
		case height > level:
		case !inMetres:
			depths[i] = white
		case depths[i] == 0:
			depths[i] = leastSeaDepth
		}
	}
	meaning := fmt.Sprintf("black to white is 0 to %.6g m, as log(1 + depth/%g m)", white, streamDepth)
	if !math.IsInf(float64(level), -1) {
		meaning += "; the sea is white"
	}
	perLog := 1 / math.Log1p(float64(white)/streamDepth)
	shade := func(depth float64) float64 { return math.Log1p(depth/streamDepth) * perLog }
	return e.grey(rowsOf(depths, e.heights.Width), metres, meaning, shade)
}
