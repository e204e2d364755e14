// Package portable holds arithmetic that gives the same bits on every processor and in shaders.
//
// Only sums and products are rounded alike by every driver. The conversions around products
// keep the compiler from fusing them with a sum.
package portable

import (
	"math"
)

// rsqrtGuess less half a float's bits is within 3.5% of its inverse square root.
const rsqrtGuess = 0x5f375a86

// Rsqrt is 1/√x to a relative error of 5e-6, by two steps of Newton's method. It is large but finite at 0.
func Rsqrt(x float32) float32 {
	half := 0.5 * x
	y := math.Float32frombits(rsqrtGuess - math.Float32bits(x)>>1)
	y *= 1.5 - float32(half*y*y)
	return float32(y * (1.5 - float32(half*y*y)))
}

// Hash mixes the bits of x, one to one.
func Hash(x uint32) uint32 {
	x = HashTop(x)
	return x ^ x>>16
}

// HashTop has the top 16 bits of Hash, for less work.
func HashTop(x uint32) uint32 {
	x = (x ^ x>>16) * 0x7feb352d
	return (x ^ x>>15) * 0x846ca68b
}

// Key folds numbers into one hash, in which their order matters.
func Key(parts ...uint32) uint32 {
	key := uint32(0x9e3779b9)
	for _, part := range parts {
		key = Hash(Hash(key) + part)
	}
	return key
}

// SinCos sums the Taylor series, which has converged to 1e-13 for angles within a full turn of zero.
func SinCos(degrees float64) (sin, cos float64) {
	x := degrees * (math.Pi / 180)
	term := 1.0
	for n := 1.0; n < 44; n += 2 {
		cos += term
		term = term * x / n
		sin += term
		term = -term * x / (n + 1)
	}
	return sin, cos
}

// Recip is 1/x for x above 0, to a relative error of 2e-7. A driver's division may be off in the last two bits.
func Recip(x float32) float32 {
	y := math.Float32frombits(0x7ef311c7 - math.Float32bits(x))
	y *= 2 - float32(x*y)
	y *= 2 - float32(x*y)
	return float32(y * (2 - float32(x*y)))
}

// Sqrt is rounded correctly, as division is on every processor. Shaders get the same bits from squareRoot and quotient.
// Processors run both in parallel with sums and products, so they are cheap in kernels that have many of those.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Floor is the greatest whole number that is not above x.
func Floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// Abs is x without its sign.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Rcbrt is 1/∛x for x above 0, to a relative error of 2e-5.
func Rcbrt(x float32) float32 {
	third := x * (1.0 / 3)
	y := math.Float32frombits(uint32(0x54a21d2a - int32(float32(int32(math.Float32bits(x)))*(1.0/3))))
	y *= 4.0/3 - float32(third*y*y*y)
	return float32(y * (4.0/3 - float32(third*y*y*y)))
}

// Pow is x to the power y for x above 0, to a relative error of 1e-10.
func Pow(x, y float64) float64 {
	mantissa, exponent := math.Frexp(x * math.Sqrt2)
	mantissa *= math.Sqrt2
	t := (float64(mantissa) - 1) / (float64(mantissa) + 1)
	var atanh float64
	for n := 13.0; n > 0; n -= 2 {
		atanh = 1/n + float64(atanh*t*t)
	}
	power := float64(y * (float64(exponent-1) + float64(t*atanh*(2/math.Ln2))))
	whole := math.Round(power)
	exp := 1.0
	rest := (power - whole) * math.Ln2
	for n := 10.0; n > 0; n-- {
		exp = 1 + exp*rest/n
	}
	return math.Ldexp(exp, int(whole))
}

// Least is quicker than min, which has to handle NaN and -0.
func Least(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}

// Greatest is quicker than max, for the same reason.
func Greatest(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func Clamp(value, low, high float32) float32 { return Least(Greatest(value, low), high) }

// Log2 is the binary logarithm of x above 0, to within 2e-4. It is exact at powers of two.
func Log2(x float32) float32 {
	bits := math.Float32bits(x)
	t := math.Float32frombits(bits&0x7fffff|0x3f800000) - 1
	correction := 0.43807325 + float32(t*(-0.23669342+float32(t*0.0803073)))
	return float32(int32(bits>>23)-127) + t + float32(float32(t*(1-t))*correction)
}

// Exp2 is 2 to a power within ±126, to a relative error of 1e-5.
func Exp2(x float32) float32 {
	whole := Floor(x)
	t := x - whole
	correction := 0.3069967 + float32(t*(0.0654446+float32(t*0.0136862)))
	return math.Float32frombits(math.Float32bits(1+t-float32(float32(t*(1-t))*correction)) + uint32(int32(whole)<<23))
}
