package filter

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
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

// spline has how far the ground rises at each knot, and how that changes from one to the next.
type spline struct {
	rises, slopes [knotCount]float32
	low, perMetre float32 // these turn a height into a place among the knots
}

// newSpline takes the heights of the knots, for ground from low to high. The slope at a knot is the harmonic mean of the
// chords, which cannot overshoot (Fritsch and Butland).
func newSpline(heights [knotCount]float64, low, high float64) *spline {
	spacing := float64((high - low) / (knotCount - 1))
	s := &spline{low: float32(low), perMetre: float32(1 / spacing)}
	for i, height := range heights {
		before, after := max(i-1, 0), min(i, knotCount-2)
		a, b := heights[before+1]-heights[before], heights[after+1]-heights[after]
		var slope float64
		if a*b > 0 {
			slope = 2 * a * b / (a + b)
		}
		s.rises[i] = float32(height - mix(low, high, float64(i)/(knotCount-1)))
		s.slopes[i] = float32(slope - spacing)
	}
	return s
}

func (s *spline) riseAt(height float32) float32 {
	place := portable.Clamp(float32((height-s.low)*s.perMetre), 0, knotCount-1)
	i := min(int(place), knotCount-2)
	t := place - float32(i)
	rises, slopes := [2]float32(s.rises[i:]), [2]float32(s.slopes[i:])
	chord := rises[1] - rises[0]
	bend := portable.Mix(slopes[0]-chord, chord-slopes[1], t)
	return rises[0] + float32(t*(chord+float32((1-t)*bend)))
}

type curving struct {
	*shaping
	*spline
}

//gully:kernel
func curveCell(c *curving, x, y int) { c.raise(x, c.riseAt(c.metres(x, y))) }

func curve(in process.FilterInputs) {
	g := newGround(in)
	low, high := in.Values["low"]-g.Datum, in.Values["high"]-g.Datum
	if high-low < g.Quantum {
		return
	}
	var knots [knotCount]float64
	for i, key := range knotKeys {
		knots[i] = mix(low, high, in.Values[key])
	}
	line := newSpline(knots, low, high)
	step := float32((high - low) / 256)
	g.dull(func(height float32) float32 {
		return portable.Abs(1 + (line.riseAt(height+step)-line.riseAt(height))/step)
	})
	g.Reshape(g.byShare(func(s *shaping) func(y int) {
		c := &curving{s, line}
		return func(y int) { curveCellRow(c, 0, g.Columns, y) }
	}))
}
