package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/testbed"
)

const degree = math.Pi / 180

// sampleAt interpolates a square map at a point measured from its centre.
func sampleAt(values []float32, side int, x, y float64) float64 {
	x, y = x+float64(side-1)/2, y+float64(side-1)/2
	i, fx, fy := int(y)*side+int(x), x-math.Floor(x), y-math.Floor(y)
	along := func(i int) float64 { return float64(values[i])*(1-fx) + float64(values[i+1])*fx }
	return along(i)*(1-fy) + along(i+side)*fy
}

func TestThermalSettlesAColumnToACone(t *testing.T) {
	t.Parallel()
	const side, radius, tall = 129, 6.0, 400.0
	column := shape(side, side, func(x, y float64) float64 {
		if math.Hypot(x, y) <= radius {
			return tall
		}
		return 0
	})
	volume, talus := 0.0, math.Tan(33*degree)
	for _, height := range column.Values {
		volume += float64(height)
	}
	peak := math.Cbrt(3 * volume * talus * talus / math.Pi)

	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		after := erode(on(backend), with(stages("thermal angle=33 rate=1 iterations=8000"), "terrain.edges", "closed"), column).after
		within(t, "height over the cone's", float64(slices.Max(after))/peak, 0.99, 1.01)
		within(t, "roundness", roundness(after, side, peak/2), 1, 1.02)
	})
}

func TestThermalSettlesCliffsOfAnyAspect(t *testing.T) {
	t.Parallel()
	const side = 129
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		for _, facing := range []float64{0, 22.5, 45} {
			sin, cos := math.Sincos(facing * degree)
			cliff := shape(side, side, func(x, y float64) float64 { return 20 * min(max(0.5-(x*cos+y*sin), 0), 1) })
			after := erode(on(backend), with(stages("thermal angle=33 rate=1 iterations=3000"), "terrain.edges", "closed"), cliff).after
			fall := sampleAt(after, side, -8*cos, -8*sin) - sampleAt(after, side, 8*cos, 8*sin)
			within(t, fmt.Sprintf("the slope facing %g°", facing), math.Atan(fall/16)/degree, 32.5, 33.5)
		}
	})
}

func TestThermalLeavesStableGroundAlone(t *testing.T) {
	slope := shape(40, 33, func(x, y float64) float64 { return 3000 + 0.375*x + 0.5*y }) // 32°
	testbed.OnBothBackends(t, func(t *testing.T, backend string) {
		for _, edges := range allEdges[:3] {
			sameBits(t, edges, erode(on(backend), with(stages("thermal angle=33"), "terrain.edges", edges), slope).after, slope.Values)
		}
	})
}
