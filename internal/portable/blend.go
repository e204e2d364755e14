package portable

import "math"

// Mix goes a share of the way from a to b.
func Mix(a, b, share float32) float32 { return a + float32((b-a)*share) }

// Saturate clamps to 0 to 1. It compares the bits, which have the order of positive floats, as noisy ground would make
// a branch hard to predict.
func Saturate(value float32) float32 {
	const one = 0x3f800000
	return math.Float32frombits(uint32(min(max(int32(math.Float32bits(value)), 0), one)))
}

// Ease is a smooth step: it rises from 0 at 0 to 1 at 1, and is level beyond both.
func Ease(share float32) float32 {
	share = Clamp(share, 0, 1)
	return float32(share * share * (3 - (share + share)))
}

// Length is that of the vector (x, y).
func Length(x, y float32) float32 { return Sqrt(float32(x*x) + float32(y*y)) }
