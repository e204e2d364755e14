package grid

import (
	"math"
	"testing"

	"github.com/gully/gully/internal/pool"
)

// A straight coast that is enlarged stays straight. Cell by cell it would stray by up to half a cell.
func TestAnEnlargedCoastHasNoSteps(t *testing.T) {
	workers := pool.New(1)
	defer workers.Close()
	const side, times = 48, 8
	for _, degrees := range []float64{8, 17, 27, 38} {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		inland := func(x, y float64) float64 { return (y-side/2)*cos + (x-side/2)*sin }
		m := Map{Width: side, Height: side, Values: make([]float32, side*side)}
		for i := range m.Values {
			m.Values[i] = float32(max(12*inland(float64(i%side)+0.5, float64(i/side)+0.5), 0))
		}
		large := m.ResampleBeside(0, side*times, side*times, side, side, Extend, workers)
		var farthest float64
		for y := 6 * times; y < (side-6)*times; y++ {
			for x := 6 * times; x < (side-6)*times; x++ {
				truth := inland((float64(x)+0.5)/times, (float64(y)+0.5)/times)
				if (large[y*side*times+x] > 0) != (truth > 0) {
					farthest = max(farthest, math.Abs(truth))
				}
			}
		}
		if farthest > 0.25 {
			t.Errorf("a coast at %g° strays by %.2f cells", degrees, farthest)
		}
	}
}
