package noise

import (
	"math"

	"github.com/gully/gully/internal/portable"
)

const (
	rowHeight      = 0.8660254037844386 // of a lattice of equilateral triangles with sides of 1
	reach          = 0.75               // rowHeight²: a corner's influence ends at the far side of its triangles
	amplitudeScale = 16.2               // brings the extremes near ±1

	halfStride, rowStride = 0x9e3779b1, 0x85ebca77 // what a step of half a cell, and of a row, adds to a point's key

	lanes = 8
)

// sines are those of (i + ½) × 11.25°. The gradients point in 32 such directions, and the other quadrants mirror this
// one.
var sines = [lanes]float32{0.09801714, 0.29028466, 0.47139674, 0.6343933, 0.77301043, 0.8819213, 0.95694035, 0.9951847}

var gradients = func() (table [32][2]float32) {
	for i, sin := range sines {
		cos := sines[7-i]
		table[i], table[15-i] = [2]float32{sin, cos}, [2]float32{sin, -cos}
		table[16+i], table[31-i] = [2]float32{-sin, -cos}, [2]float32{-sin, cos}
	}
	return table
}()

// simplex is one octave of gradient noise on a triangular lattice. Its fields are those of Wave in wave.glsl.
//
// A position is rounded to 2⁻²⁴ of the map, which is a thousandth of a cell on the largest grid.
type simplex struct {
	key             uint32
	i, j            axis
	halves, rows    float32 // the period in half cells and in rows, or 0
	perHalf, perRow float32 // their inverses
}

// axis gives a coordinate on the lattice from a position.
type axis struct{ x, y, origin float32 }

func (a axis) at(x, y float32) float32 { return float32(a.x*x) + (float32(a.y*y) + a.origin) }

// spaced is the axis whose position (0, 0) lies at (x, y) of this one, with units of stepX and stepY.
func (a axis) spaced(x, y, stepX, stepY float64) axis {
	east, south := float64(a.x), float64(a.y)
	return axis{
		float32(east * stepX), float32(south * stepY), float32(float64(east*x) + float64(south*y) + float64(a.origin)),
	}
}

// newSimplex lays that many lattice cells along the longer side of a map that is width × height, the longer being 1.
// The lattice is turned at random, unless it has to wrap: then it is stretched to a whole period.
func newSimplex(key uint32, frequency, width, height float64, wrap bool) simplex {
	random := func(n uint32) float64 { return float64(portable.Key(key, n)) / (1 << 32) }
	s, column, row := simplex{key: key}, [3]float64{2: random(1)}, [3]float64{2: random(2)}
	if wrap {
		columns := max(1, math.Round(frequency*width))
		rows := 2 * max(1, math.Round(frequency*height/rowHeight/2)) // odd rows are shifted by half a cell
		column[0], row[1] = columns/width, rows/height
		s.halves, s.rows, s.perHalf, s.perRow = float32(2*columns), float32(rows), float32(0.5/columns), float32(1/rows)
	} else {
		sin, cos := portable.SinCos(360 * random(0))
		column[0], column[1] = float64(frequency*cos), float64(frequency*sin)
		row[0], row[1] = -frequency*sin/rowHeight, frequency*cos/rowHeight
	}
	skewed := func(n int) float32 { return float32(column[n] - float64(0.5*row[n])) }
	s.i, s.j = axis{skewed(0), skewed(1), skewed(2)}, axis{float32(row[0]), float32(row[1]), float32(row[2])}
	return s
}

// at runs from about -1 to about 1.
func (s *simplex) at(x, y float32) float32 {
	u, v := s.i.at(x, y), s.j.at(x, y)
	i, j := floor(u), floor(v)
	di, dj := u-i, v-j
	dx := di + float32(0.5*dj)
	dy := float32(dj * rowHeight)
	half := i + i + j // the point's x in half cells
	sum := corner(s.point(half+2, j), dx-1, dy) + corner(s.point(half+1, j+1), dx-0.5, dy-rowHeight)
	if di+dj < 1 {
		return float32(amplitudeScale * (sum + corner(s.point(half, j), dx, dy)))
	}
	return float32(amplitudeScale * (sum + corner(s.point(half+3, j+1), dx-1.5, dy-rowHeight)))
}

// isCoarse reports whether a row with that step stays in each triangle for long enough that the assembly gains by
// keeping its gradients.
func (s *simplex) isCoarse(step float32) bool {
	const leastCells = 48
	// The row crosses the lines of whole i, of whole j and of whole i + j: in all, twice as often as the most frequent
	// of them.
	return 2*max(s.i.x, -s.i.x, s.j.x, -s.j.x, s.i.x+s.j.x, -s.i.x-s.j.x)*step*leastCells < 1
}

// point is the key of a point of the lattice.
func (s *simplex) point(half, row float32) uint32 {
	if s.rows > 0 {
		half, row = modulo(half, s.halves, s.perHalf), modulo(row, s.rows, s.perRow)
	}
	return uint32(int32(half))*halfStride + uint32(int32(row))*rowStride + s.key
}

// corner is what a point of the lattice adds at a distance of (dx, dy).
func corner(point uint32, dx, dy float32) float32 {
	fade := max(reach-(float32(dx*dx)+float32(dy*dy)), 0)
	g := &gradients[portable.Hash(point)>>27]
	fade *= fade
	return float32(fade * fade * (float32(g[0]*dx) + float32(g[1]*dy)))
}

// modulo is exact for whole numbers below 2²¹: the half keeps the quotient clear of a whole number.
func modulo(n, period, inverse float32) float32 { return n - float32(period*floor((n+0.5)*inverse)) }

func floor(x float32) float32 { return float32(math.Floor(float64(x))) }
