package grid

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gully/gully/internal/pool"
)

// A cubic filter reproduces a plane, to the map's edges where the result stays within the source's range.
func TestResamplingKeepsAPlane(t *testing.T) {
	workers := pool.New(2)
	defer workers.Close()
	plane := func(u, v float64) float64 { return 1000 + 300*u - 170*v }
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(16, 90)
		w, h, newW, newH := side.Draw(t, "w"), side.Draw(t, "h"), side.Draw(t, "newW"), side.Draw(t, "newH")
		sampled := func(w, h int) Map {
			m := Map{Width: w, Height: h, Values: make([]float32, w*h)}
			for i := range m.Values {
				m.Values[i] = float32(plane((float64(i%w)+0.5)/float64(w), (float64(i/w)+0.5)/float64(h)))
			}
			return m
		}
		source := sampled(w, h)
		span := source.Range()
		got := source.Resample(newW, newH, float64(w), float64(h), Extend, workers)
		for i, want := range sampled(newW, newH).Values {
			if math.Abs(float64(got[i])-min(max(float64(want), span.Low), span.High)) > 0.001 {
				t.Fatalf("cell %d is %g, want %g", i, got[i], want)
			}
		}
	})
}
