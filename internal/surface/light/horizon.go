package light

import (
	"math"
	"slices"
)

// Horizon is how high the ground stands in one direction from each cell of a row, as a tangent. It begins level, at 0.
type Horizon []float32

// Sight is the ground at one offset from each cell of a row.
type Sight struct {
	Heights  []float32 // the row that it is in
	East     int       // cells
	PerMetre float32   // one over its distance
}

// span is the cells of a row from which the sight is on the map. It may end before it begins.
func (s Sight) span() (first, end int) {
	return max(0, -s.East), min(len(s.Heights), len(s.Heights)-s.East)
}

// raising has a few sights, as each pass over the horizon costs more than a sight does.
type raising struct {
	tangents, heights []float32
	sights            [4]Sight
}

// Raise lifts the horizon of a row of heights to some sights. It is quickest if they are in the order of their offsets.
func (h Horizon) Raise(heights []float32, sights []Sight) {
	r := raising{tangents: h, heights: heights}
	for group := range slices.Chunk(sights, len(r.sights)) {
		from, to := 0, len(h) // the cells that have all of the group on the map
		for n := range r.sights {
			r.sights[n] = group[min(n, len(group)-1)]
			first, end := r.sights[n].span()
			from, to = max(from, first), min(to, end)
		}
		to = max(from, to)
		raiseToFourRow(&r, from, to)
		for _, r.sights[0] = range group {
			first, end := r.sights[0].span()
			if first < from {
				raiseToOneRow(&r, first, min(from, end))
			}
			if to < end {
				raiseToOneRow(&r, to, end)
			}
		}
	}
}

//gully:kernel
func raiseToFour(r *raising, x int) { r.raise(x, len(r.sights)) }

//gully:kernel
func raiseToOne(r *raising, x int) { r.raise(x, 1) }

// raise compares bits, which have the order of floats that are not negative. Integers need no branch in plain Go.
func (r *raising) raise(x, count int) {
	highest := int32(math.Float32bits(r.tangents[x]))
	for n := range count {
		s := &r.sights[n]
		highest = max(highest, int32(math.Float32bits((s.Heights[x+s.East]-r.heights[x])*s.PerMetre)))
	}
	r.tangents[x] = math.Float32frombits(uint32(highest))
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
