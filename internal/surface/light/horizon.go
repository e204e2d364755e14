package light

import "math"

// Horizon is how high the ground stands in one direction from each cell of a row, as a tangent. It begins level, at 0.
type Horizon []float32

type raising struct {
	tangents, near, far []float32
	perMetre            float32
}

// Raise lifts the horizon to the heights far, which lie 1/perMetre away from the heights near.
func (h Horizon) Raise(near, far []float32, perMetre float32) {
	raiseRow(&raising{h, near, far, perMetre}, 0, len(h))
}

// raise compares bits, which have the order of floats that are not negative. Integers need no branch in plain Go.
//
//gully:kernel
func raise(r *raising, x int) {
	tangent := int32(math.Float32bits((r.far[x] - r.near[x]) * r.perMetre))
	r.tangents[x] = math.Float32frombits(uint32(max(tangent, int32(math.Float32bits(r.tangents[x])))))
}

type admitting struct {
	light, tangents []float32
	share           float32
}

// Admit adds to light the part of a share of the sky's that passes the horizon, and then levels the horizon again.
func (h Horizon) Admit(light []float32, share float32) {
	admitRow(&admitting{light, h, share}, 0, len(h))
}

//gully:kernel
func admit(a *admitting, x int) {
	a.light[x] += a.share / (1 + float32(a.tangents[x]*a.tangents[x]))
	a.tangents[x] = 0
}
