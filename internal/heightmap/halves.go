package heightmap

import (
	"cmp"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/heightmap/mend"
	"github.com/gully/gully/internal/pool"
)

// Half floats have this many steps between one power of two and the next, and their least step is 2^leastHalfExponent.
const halfSteps, leastHalfExponent = 1024, -24

// halfStep returns the finest step between heights that were stored as half floats, if their steps grow with the height. Otherwise it is 0.
// even is the step that all the heights are whole numbers of apart, or 0.
func (f *File) halfStep(even float64, span grid.Range) float64 {
	if !f.holdsHalves() {
		return 0
	}
	unit := cmp.Or(f.Unit, 1)
	step := math.Ldexp(unit, leastHalfExponent)
	if even > 0 {
		step = math.Ldexp(unit, int(math.Round(math.Log2(even/unit))))
	}
	if max(-span.Low, span.High) <= 2*halfSteps*step {
		return 0
	}
	return step
}

// holdsHalves reports whether every value could have been stored as a half float.
func (f *File) holdsHalves() bool {
	const tolerance = 1e-3 // of a step, for the rounding of a change of unit
	least := math.Ldexp(cmp.Or(f.Unit, 1), leastHalfExponent)
	return !slices.ContainsFunc(f.Values, func(value float32) bool {
		rank := halfRank(float64(value) / least)
		return math.Abs(rank-math.Round(rank)) > tolerance
	})
}

// halfRank counts the steps of half floats from 0 to a value, which is given in their finest step.
func halfRank(value float64) float64 {
	_, exponent := math.Frexp(value / (2 * halfSteps))
	doublings := max(exponent, 0)
	return math.Copysign(float64(doublings*halfSteps), value) + math.Ldexp(value, -doublings)
}

// halfValue is the inverse of halfRank.
func halfValue(rank float64) float64 {
	doublings := max(int(math.Abs(rank)/halfSteps)-1, 0)
	return math.Ldexp(rank-math.Copysign(float64(doublings*halfSteps), rank), doublings)
}

// smoothHalves smooths the ranks of the heights, whose steps are all 1.
func (f *File) smoothHalves(step float64, workers *pool.Pool) (moved bool) {
	for i, value := range f.Values {
		f.Values[i] = float32(halfRank(float64(value) / step))
	}
	moved = mend.Smooth(f.Values, f.Width, 1, f.isLossy, workers)
	for i, rank := range f.Values {
		f.Values[i] = float32(halfValue(float64(rank)) * step)
	}
	return moved
}
