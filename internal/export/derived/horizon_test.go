package derived

import (
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/simd"
)

func TestOcclusionHasTheSameBitsInPlainGo(t *testing.T) {
	m := grid.Map{Width: 101, Height: 40, CellSize: 2, Values: make([]float32, 101*40)}
	for i := range m.Values {
		m.Values[i] = float32(9 * math.Sin(float64(i*i)))
	}
	for _, wraps := range []bool{false, true} {
		plain, fast := Heights{m, wraps}.Occlusion(), Heights{m, wraps}.Occlusion()
		for y := range m.Height {
			var want []float32
			simd.Without(func() { want = plain(y) })
			if !slices.Equal(fast(y), want) {
				t.Fatalf("wraps %t: row %d differs", wraps, y)
			}
		}
	}
}
