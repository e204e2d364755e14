package project

import (
	"fmt"
	"math"

	"github.com/gully/gully/sim"
)

// Difference says in words how far a replay is from a stored terrain, as in "by up to 14 m (0.2 m on average)".
// It is "" if their heights are the same.
func Difference(stored, replay *sim.Snapshot) string {
	a, b := stored.Heightmap(), replay.Heightmap()
	if a.Width != b.Width || a.Height != b.Height {
		return fmt.Sprintf("in size, with %dx%d cells for %dx%d", b.Width, b.Height, a.Width, a.Height)
	}
	var sum, most float64
	for i, height := range a.Values {
		gap := math.Abs(float64(height) - float64(b.Values[i]))
		sum += gap
		most = max(most, gap)
	}
	if most == 0 {
		return ""
	}
	return fmt.Sprintf("by up to %s (%s on average)", Metres(most), Metres(sum/float64(len(a.Values))))
}

// Metres gives a height to three digits or a millimetre, and never with an exponent.
func Metres(height float64) string {
	switch {
	case height >= 100:
		return fmt.Sprintf("%.0f m", height)
	case height > 0 && height < 0.001:
		return "under 1 mm"
	case height < 0.1:
		height = math.Round(height*1000) / 1000
	}
	return fmt.Sprintf("%.3g m", height)
}
