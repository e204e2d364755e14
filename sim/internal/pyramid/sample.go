package pyramid

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// point is a place on a plane: the cell to the north-west of it, and how far past that it is.
type point struct {
	cell int
	u, v float32
}

// locate takes a place in 1/2^PlaceBits of a cell.
func (l *layout) locate(across, down int32) point {
	cell := int(down>>terrain.PlaceBits)*l.stride() + int(across>>terrain.PlaceBits) + l.cell(0, 0)
	return point{cell, terrain.Fraction(across), terrain.Fraction(down)}
}

func (l *layout) linear(p *plane, at point) float32 {
	north := [2]float32(p.At[at.cell:])
	upper := portable.Mix(north[0], north[1], at.u)
	south := [2]float32(p.At[at.cell+l.stride():])
	return portable.Mix(upper, portable.Mix(south[0], south[1], at.u), at.v)
}

// sample is a value between cells, with the least and the greatest of the four cells around it.
type sample struct{ value, low, high float32 }

// within holds a value between those of the four cells, so that a cliff gets no lip and a floor no pit.
func (s sample) within(value float32) float32 { return portable.Clamp(value, s.low, s.high) }

func (s sample) held() float32 { return s.within(s.value) }

// creased is cubic, but for ridges and valleys that run along a diagonal: a cubic alone would make them strings of
// beads. It folds the square between four cells along the diagonal on which the ground is straighter.
func (l *layout) creased(p *plane, at point) sample { return l.section(p, at).at(at.u, at.v) }

// section is what creased has in common for the points from north to south across a square.
type section struct {
	rows      [4]float32 // the splines along the four rows around
	choice    float32    // of the diagonal: above 0 for the one that falls to the east
	twist     float32
	low, high float32
}

func (l *layout) section(p *plane, at point) (s section) {
	var cells [4][4]float32
	for j := range cells {
		cells[j] = [4]float32(p.At[at.cell+((j-1)*l.stride()-1):])
		s.rows[j] = spline(cells[j], at.u)
	}
	above, north, south, below := &cells[0], &cells[1], &cells[2], &cells[3]
	falling := crookedness(above[0], north[1], south[2], below[3])
	rising := crookedness(above[3], north[2], south[1], below[0])
	s.twist = north[1] - north[2] + south[2] - south[1]
	s.low = portable.Least(portable.Least(north[1], north[2]), portable.Least(south[1], south[2]))
	s.high = portable.Greatest(portable.Greatest(north[1], north[2]), portable.Greatest(south[1], south[2]))
	s.choice = float32((rising - falling) * portable.Recip(rising+falling+1e-20))
	return s
}

func (s section) at(u, v float32) sample {
	fold := portable.Least(u, v) - float32(u*v)
	if s.choice < 0 {
		fold = float32(u*v) - portable.Greatest(u+v-1, 0)
	}
	return sample{spline(s.rows, v) + float32(s.choice*s.twist*fold), s.low, s.high}
}

// spline is Catmull and Rom's between the middle two of four.
func spline(row [4]float32, t float32) float32 {
	b := row[1]
	a, c, d := row[0]-b, row[2]-b, row[3]-b
	higher := float32(t*(d-a-float32(3*c))) + float32(2*a) + float32(4*c) - d
	return b + float32(0.5*t*(c-a+float32(t*higher)))
}

// crookedness is the sum of the squared second differences along four cells.
func crookedness(before, a, b, after float32) float32 {
	first, second := before-a+b-a, a-b+after-b
	return float32(first*first) + float32(second*second)
}
