package mend

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
)

// Half floats have this many steps between one power of two and the next, and their least step is 2^leastHalfExponent.
const halfSteps, leastHalfExponent = 1024, -24

// halfStep returns the finest step between heights that were stored as half floats, if their steps grow with the
// height. Otherwise it is 0. even is the step that all the heights are whole numbers of apart, or 0.
func halfStep(values []float32, unit, even float64, span grid.Range) float64 {
	if !AreHalves(values, unit) {
		return 0
	}
	step := math.Ldexp(unit, leastHalfExponent)
	if even > 0 {
		step = math.Ldexp(unit, int(math.Round(math.Log2(even/unit))))
	}
	if max(-span.Low, span.High) <= 2*halfSteps*step {
		return 0
	}
	return step
}

// AreHalves reports whether every value could have been stored as a half float, in a unit of that many metres.
func AreHalves(values []float32, unit float64) bool {
	const tolerance = 1e-3 // of a step, for the rounding of a change of unit
	least := math.Ldexp(unit, leastHalfExponent)
	return !slices.ContainsFunc(values, func(value float32) bool {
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
func smoothHalves(values []float32, width int, step float64, isNoisy bool, workers *pool.Pool) (moved bool) {
	for i, value := range values {
		values[i] = float32(halfRank(float64(value) / step))
	}
	moved = Smooth(values, width, 1, isNoisy, workers)
	for i, rank := range values {
		values[i] = float32(halfValue(float64(rank)) * step)
	}
	return moved
}
