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
)

// The sines and cosines of (i + ½) × 11.25°. The gradients point in 32 such directions, and the other quadrants mirror
// this one.
var (
	sines   = [8]float32{0.09801714, 0.29028466, 0.47139674, 0.6343933, 0.77301043, 0.8819213, 0.95694035, 0.9951847}
	cosines = [8]float32{0.9951847, 0.95694035, 0.8819213, 0.77301043, 0.6343933, 0.47139674, 0.29028466, 0.09801714}
)

// simplex is one octave of gradient noise on a triangular lattice.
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

// triangle is one of the two halves of the lattice's cell (i, j).
type triangle struct {
	i, j float32
	far  bool
}

// place is a point on the lattice, (dx, dy) from the first corner of its cell.
type place struct {
	triangle
	dx, dy float32
}

type gradient struct{ east, south float32 }

// at runs from about -1 to about 1.
func (s *simplex) at(x, y float32) float32 {
	p := s.locate(x, y)
	first, second, third := s.corners(p.triangle)
	return p.blend(gradientAt(first), gradientAt(second), gradientAt(third))
}

func (s *simplex) locate(x, y float32) place {
	u, v := s.i.at(x, y), s.j.at(x, y)
	i, j := portable.Floor(u), portable.Floor(v)
	di, dj := u-i, v-j
	return place{triangle{i, j, di+dj >= 1}, di + float32(0.5*dj), float32(dj * rowHeight)}
}

// corners returns the keys of the two corners that the halves of a cell share, and of the triangle's own.
func (s *simplex) corners(t triangle) (first, second, third uint32) {
	const mask = 1<<32 - 1
	half := t.i + t.i + t.j // the cell's x in half cells
	if s.rows > 0 {
		upper, lower := s.rowKey(modulo(t.j, s.rows, s.perRow)), s.rowKey(modulo(t.j+1, s.rows, s.perRow))
		ownHalf, ownRow := half, upper
		if t.far {
			ownHalf, ownRow = half+3, lower
		}
		return s.wrappedKey(half+2) + upper, s.wrappedKey(half+1) + lower, s.wrappedKey(ownHalf) + ownRow
	}
	var beyond uint32
	if t.far {
		beyond = (3*halfStride + rowStride) & mask
	}
	key := uint32(int32(half))*halfStride + s.rowKey(t.j)
	return key + 2*halfStride&mask, key + (halfStride+rowStride)&mask, key + beyond
}

func (s *simplex) rowKey(row float32) uint32 { return uint32(int32(row))*rowStride + s.key }

func (s *simplex) wrappedKey(half float32) uint32 {
	return uint32(int32(modulo(half, s.halves, s.perHalf))) * halfStride
}

// gradientAt takes a direction from the top five bits of a key's hash. The first turns it round, and the second mirrors
// it.
func gradientAt(key uint32) gradient {
	hash := portable.HashTop(key)
	mirrored := hash ^ uint32(int32(hash<<1)>>31)
	i := mirrored >> 27 & 7
	return gradient{flipSign(sines[i], hash), flipSign(cosines[i], mirrored)}
}

// flipSign negates a value if the top bit of a word is set.
func flipSign(value float32, word uint32) float32 {
	return math.Float32frombits(math.Float32bits(value) ^ word&(1<<31))
}

// blend takes the gradients in the order of corners.
func (p *place) blend(first, second, third gradient) float32 {
	var ownX, ownY float32
	if p.far {
		ownX, ownY = 1.5, rowHeight
	}
	sum := first.at(p.dx-1, p.dy) + second.at(p.dx-0.5, p.dy-rowHeight)
	return float32(amplitudeScale * (sum + third.at(p.dx-ownX, p.dy-ownY)))
}

// at is what a corner adds at a distance of (dx, dy).
func (g gradient) at(dx, dy float32) float32 {
	fade := portable.Greatest(reach-(float32(dx*dx)+float32(dy*dy)), 0)
	fade *= fade
	return float32(fade * fade * (float32(g.east*dx) + float32(g.south*dy)))
}

// isCoarse reports whether a row with that step stays in each triangle for long enough that a memory saves work.
func (s *simplex) isCoarse(step float32) bool {
	const leastCells = 48
	// The row crosses the lines of whole i, of whole j and of whole i + j: in all, twice as often as the most frequent
	// of them.
	return 2*max(s.i.x, -s.i.x, s.j.x, -s.j.x, s.i.x+s.j.x, -s.i.x-s.j.x)*step*leastCells < 1
}

// modulo is exact for whole numbers below 2²¹: the half keeps the quotient clear of a whole number.
func modulo(n, period, inverse float32) float32 {
	return n - float32(period*portable.Floor((n+0.5)*inverse))
}
