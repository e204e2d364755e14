package derived

import (
	"math"
	"slices"
	"testing"

	"github.com/gully/gully/internal/grid"
)

func TestOcclusionHasTheSameBitsWithoutAVX2(t *testing.T) {
	m := grid.Map{Width: 101, Height: 40, CellSize: 2, Values: make([]float32, 101*40)}
	for i := range m.Values {
		m.Values[i] = float32(9 * math.Sin(float64(i*i)))
	}
	for _, wraps := range []bool{false, true} {
		t.Setenv("GULLY_SIMD", "off")
		plain := Heights{m, wraps}.Occlusion()
		t.Setenv("GULLY_SIMD", "")
		fast := Heights{m, wraps}.Occlusion()
		for y := range m.Height {
			if !slices.Equal(fast(y), plain(y)) {
				t.Fatalf("wraps %t: row %d differs", wraps, y)
			}
		}
	}
}
