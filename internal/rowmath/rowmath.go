// Package rowmath has the arithmetic on whole rows that masks, materials and pictures share.
//
// The first row is the result. No other may be shorter, and any may be the same one.
package rowmath

import (
	"math"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

// Fill sets every cell.
func Fill(row []float32, value float32) {
	row[0] = value
	for done := 1; done < len(row); done *= 2 {
		copy(row[done:], row[:done])
	}
}

// operands is what most of the kernels take.
type operands struct {
	row, a, b      []float32
	offset, factor float32
}

// IsZero reports whether every cell is 0.
func IsZero(row []float32) bool {
	const stride = 64 // a few samples settle it for most rows
	for x := 0; x < len(row); x += stride {
		if row[x] != 0 {
			return false
		}
	}
	return magnitudeRow(&operands{a: row}, 0, len(row)) == 0
}

//gully:kernel interleave=2
func magnitude(o *operands, x int) kernel.Max { return kernel.MaxOfFloat(portable.Abs(o.a[x])) }

// Scale sets a row to (from + offset) × factor.
func Scale(row, from []float32, offset, factor float32) {
	scaleRow(&operands{row: row, a: from, offset: offset, factor: factor}, 0, len(row))
}

//gully:kernel
func scale(o *operands, x int) { o.row[x] = (o.a[x] + o.offset) * o.factor }

// AddScaled sets a row to base + other × factor.
func AddScaled(row, base, other []float32, factor float32) {
	addScaledRow(&operands{row: row, a: base, b: other, factor: factor}, 0, len(row))
}

//gully:kernel
func addScaled(o *operands, x int) { o.row[x] = o.a[x] + float32(o.b[x]*o.factor) }

// Multiply sets a row to a × b.
func Multiply(row, a, b []float32) { multiplyRow(&operands{row: row, a: a, b: b}, 0, len(row)) }

//gully:kernel
func multiply(o *operands, x int) { o.row[x] = o.a[x] * o.b[x] }

// AddProduct adds a × b to a row.
func AddProduct(row, a, b []float32) { addProductRow(&operands{row: row, a: a, b: b}, 0, len(row)) }

//gully:kernel
func addProduct(o *operands, x int) { o.row[x] += float32(o.a[x] * o.b[x]) }

type bounding struct {
	row       []float32
	low, high float32
}

// Clamp keeps a row within bounds. NaN becomes low.
func Clamp(row []float32, low, high float32) { clampRow(&bounding{row, low, high}, 0, len(row)) }

//gully:kernel
func clamp(b *bounding, x int) { b.row[x] = portable.Clamp(b.row[x], b.low, b.high) }

// Length sets a row to the lengths of the vectors (x, y).
func Length(row, x, y []float32) { lengthRow(&operands{row: row, a: x, b: y}, 0, len(row)) }

//gully:kernel
func length(o *operands, x int) { o.row[x] = portable.Length(o.a[x], o.b[x]) }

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

// Difference sets a row to (a - b) × factor.
func Difference(row, a, b []float32, factor float32) {
	differenceRow(&operands{row: row, a: a, b: b, factor: factor}, 0, len(row))
}

//gully:kernel
func difference(o *operands, x int) { o.row[x] = (o.a[x] - o.b[x]) * o.factor }

// Ease sets a row to a smooth step in some values, which is 0 at one value and 1 at 1/perWidth further on.
func Ease(row, values []float32, from, perWidth float32) {
	easeRow(&operands{row: row, a: values, offset: from, factor: perWidth}, 0, len(row))
}

//gully:kernel
func ease(o *operands, x int) { o.row[x] = portable.Ease((o.a[x] - o.offset) * o.factor) }
