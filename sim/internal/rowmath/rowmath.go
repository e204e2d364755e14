// Package rowmath has the arithmetic on whole rows that masks and materials are streamed with.
//
// Each function does eight cells at a time with AVX2, and the rest in Go, with the same bits. The first row is the
// result, and no other may be shorter.
package rowmath

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/simd"
)

const lanes = 8

// useAVX2 is asked for once, as that takes longer than a short row does.
var useAVX2 = simd.AVX2()

// vectored is how many cells of a row are left to AVX2. It panics if another row is shorter.
func vectored(row []float32, others ...[]float32) int {
	for _, other := range others {
		_ = other[len(row)-1]
	}
	if !useAVX2 {
		return 0
	}
	return len(row) &^ (lanes - 1)
}

// Fill sets every cell.
func Fill(row []float32, value float32) {
	row[0] = value
	for done := 1; done < len(row); done *= 2 {
		copy(row[done:], row[:done])
	}
}

// IsZero reports whether every cell is 0.
func IsZero(row []float32) bool {
	n := vectored(row)
	if n > 0 && anyAVX2(&row[0], n) {
		return false
	}
	for _, value := range row[n:] {
		if value != 0 {
			return false
		}
	}
	return true
}

// Scale sets a row to (from + offset) × factor.
func Scale(row, from []float32, offset, factor float32) {
	n := vectored(row, from)
	if n > 0 {
		scaleAVX2(&row[0], &from[0], n, offset, factor)
	}
	for i := n; i < len(row); i++ {
		row[i] = float32((from[i] + offset) * factor)
	}
}

// AddScaled sets a row to base + other × factor.
func AddScaled(row, base, other []float32, factor float32) {
	n := vectored(row, base, other)
	if n > 0 {
		addScaledAVX2(&row[0], &base[0], &other[0], n, factor)
	}
	for i := n; i < len(row); i++ {
		row[i] = base[i] + float32(other[i]*factor)
	}
}

// Multiply sets a row to a × b.
func Multiply(row, a, b []float32) {
	n := vectored(row, a, b)
	if n > 0 {
		multiplyAVX2(&row[0], &a[0], &b[0], n)
	}
	for i := n; i < len(row); i++ {
		row[i] = float32(a[i] * b[i])
	}
}

// Divide sets a row to a / b.
func Divide(row, a, b []float32) {
	n := vectored(row, a, b)
	if n > 0 {
		divideAVX2(&row[0], &a[0], &b[0], n)
	}
	for i := n; i < len(row); i++ {
		row[i] = a[i] / b[i]
	}
}

// AddProduct adds a × b to a row.
func AddProduct(row, a, b []float32) {
	n := vectored(row, a, b)
	if n > 0 {
		addProductAVX2(&row[0], &a[0], &b[0], n)
	}
	for i := n; i < len(row); i++ {
		row[i] += float32(a[i] * b[i])
	}
}

// Clamp keeps a row within bounds. NaN becomes low.
func Clamp(row []float32, low, high float32) {
	n := vectored(row)
	if n > 0 {
		clampAVX2(&row[0], n, low, high)
	}
	for i := n; i < len(row); i++ {
		row[i] = portable.Clamp(row[i], low, high)
	}
}

// Fraction takes the whole numbers out of a row, which leaves it from 0 to 1.
func Fraction(row []float32) {
	n := vectored(row)
	if n > 0 {
		fractionAVX2(&row[0], n)
	}
	for i := n; i < len(row); i++ {
		row[i] -= floor(row[i])
	}
}

// Darken lowers shades to a smooth step in some values, which is black at one value and white 1/perWidth further on.
func Darken(shades, values []float32, black, perWidth float32) {
	n := vectored(shades, values)
	if n > 0 {
		darkenAVX2(&shades[0], &values[0], n, black, perWidth)
	}
	for i := n; i < len(shades); i++ {
		t := portable.Clamp((values[i]-black)*perWidth, 0, 1)
		shades[i] = portable.Least(shades[i], t*t*(3-(t+t)))
	}
}

// Length sets a row to the lengths of the vectors (x, y).
func Length(row, x, y []float32) {
	n := vectored(row, x, y)
	if n > 0 {
		lengthAVX2(&row[0], &x[0], &y[0], n)
	}
	for i := n; i < len(row); i++ {
		row[i] = portable.Sqrt(float32(x[i]*x[i]) + float32(y[i]*y[i]))
	}
}

// Degrees turns a row of gradients, of which none is negative, into angles.
func Degrees(row []float32) {
	n := vectored(row)
	if n > 0 {
		degreesAVX2(&row[0], n)
	}
	for i := n; i < len(row); i++ {
		row[i] = Angle(row[i], 1)
	}
}

// Angle is the arctangent of a rise over a run in degrees, to within 0.001. Neither is negative, and one is not 0.
func Angle(rise, run float32) float32 {
	// With t = (rise - run) / (rise + run), the angle is 45° + atan t. The series is a minimax one on [-1, 1].
	const degrees = 180 / math.Pi
	t := (rise - run) / (rise + run)
	s := float32(t * t)
	series := float32(s*-0.01172120) + 0.05265332
	series = float32(s*series) - 0.11643287
	series = float32(s*series) + 0.19354346
	series = float32(s*series) - 0.33262347
	series = float32(s*series) + 0.99997726
	if rise == 0 {
		return 0
	}
	return 45 + float32(t*series*degrees)
}

func floor(x float32) float32 { return float32(math.Floor(float64(x))) }
