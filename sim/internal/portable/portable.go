// Package portable holds arithmetic that gives the same bits on every processor and in shaders.
//
// Only sums and products are rounded alike everywhere. The conversions around products
// keep the compiler from fusing them with a sum.
package portable

import (
	_ "embed"
	"math"
)

// GLSL defines rsqrt and hash for shaders.
//
//go:embed portable.glsl
var GLSL string

// RsqrtGuess less half a float's bits is within 3.5% of its inverse square root.
const RsqrtGuess = 0x5f375a86

// Rsqrt is 1/√x to a relative error of 5e-6, by two steps of Newton's method. It is large but finite at 0.
func Rsqrt(x float32) float32 {
	half := 0.5 * x
	y := math.Float32frombits(RsqrtGuess - math.Float32bits(x)>>1)
	y *= 1.5 - float32(half*y*y)
	return y * (1.5 - float32(half*y*y))
}

// Hash mixes the bits of x, one to one.
func Hash(x uint32) uint32 {
	x = (x ^ x>>16) * 0x7feb352d
	x = (x ^ x>>15) * 0x846ca68b
	return x ^ x>>16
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
