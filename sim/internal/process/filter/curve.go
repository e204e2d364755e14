package filter

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
)

// Curve gives each height another, by a cubic spline through five points that is monotone between any two of them.
// Ground beyond the curve's range moves as its end does.
var Curve = declare(process.Process{
	Name:  "curve",
	Label: "Curve",
	Help:  "Moves each height to another: broad lowlands under steep peaks, or high ground cut by gorges.",
	Params: []param.Param{
		knot(0, "Bottom", 0, "the bottom of the range"),
		knot(1, "Lower quarter", 0.12, "ground a quarter of the way up"),
		knot(2, "Middle", 0.33, "ground halfway up"),
		knot(3, "Upper quarter", 0.63, "ground three quarters of the way up"),
		knot(4, "Top", 1, "the top of the range"),
		height("low", "Range from", "the lowest ground, or the sea's level", "The height at which the curve begins."),
		height("high", "Range to", "the highest ground", "The height at which the curve ends."),
	},
	Filter: process.Filter{Apply: curve, Fit: func(values param.Values, heights grid.Range) {
		values.Suggest("low", heights.Low)
		values.Suggest("high", heights.High)
	}},
}, 16)

const knotCount = 5

var knotKeys = [knotCount]string{"bottom", "lower", "middle", "upper", "top"}

func knot(number int, label string, usual float64, ground string) param.Param {
	return param.Param{Key: knotKeys[number], Label: label, Unit: "of the range",
		Min: -1, Max: 4, SliderMin: 0, SliderMax: 1.25, Default: usual,
		Help: "Where " + ground + " ends up."}
}

// spline has heights and slopes at knots that are 1 apart.
type spline struct{ heights, slopes [knotCount]float64 }

// newSpline takes the harmonic mean of the chords as the slope at a knot, which cannot overshoot (Fritsch and Butland).
func newSpline(heights [knotCount]float64) *spline {
	s := &spline{heights: heights}
	for i := range heights {
		before, after := max(i-1, 0), min(i, knotCount-2)
		a, b := heights[before+1]-heights[before], heights[after+1]-heights[after]
		if a*b > 0 {
			s.slopes[i] = 2 * a * b / (a + b)
		}
	}
	return s
}

// at takes a place from 0 to the last knot's.
func (s *spline) at(place float64) float64 {
	i := min(int(place), knotCount-2)
	t := place - float64(i)
	chord := s.heights[i+1] - s.heights[i]
	bend := mix(s.slopes[i]-chord, chord-s.slopes[i+1], t)
	return s.heights[i] + float64(t*(chord+float64((1-t)*bend)))
}

func curve(in process.FilterInputs) {
	g := newGround(in)
	low, high := in.Values["low"]-g.Datum, in.Values["high"]-g.Datum
	span := high - low
	if span < g.Quantum {
		return
	}
	var knots [knotCount]float64
	for i, key := range knotKeys {
		knots[i] = mix(low, high, in.Values[key])
	}
	s := newSpline(knots)
	moved := func(_ int, height float64) float64 {
		inside := within(height, low, high)
		return s.at(float64((inside-low)/span*(knotCount-1))) + (height - inside)
	}
	g.dull(func(height float64) float64 {
		step := float64(span / 256)
		return math.Abs(moved(0, height+step)-moved(0, height)) / step
	})
	g.reshape(func(int) cellRule { return moved })
}
