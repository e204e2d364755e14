package noise

import (
	"math"

	"github.com/gully/gully/sim/internal/portable"
)

const (
	rowHeight = 0.8660254037844386 // of a lattice of equilateral triangles with sides of 1
	reach     = 0.75               // rowHeight²: a corner's influence ends at the far side of its triangles
	loudness  = 16.2               // brings the extremes near ±1
)

var gradients = func() (table [32][2]float64) {
	for i := range table {
		table[i][0], table[i][1] = portable.SinCos((float64(i) + 0.5) * 360 / float64(len(table)))
	}
	return table
}()

// simplex is one octave of gradient noise on a triangular lattice.
// Every product is converted, so that no processor fuses it with a sum.
type simplex struct {
	key           uint32
	column, row   [3]float64 // each from the map's x, y and 1
	columns, rows int        // the period, or 0
}

// newSimplex lays that many lattice cells along the longer side of a map that is width × height, the longer being 1.
// The lattice is turned at random, unless it has to wrap: then it is stretched to a whole period.
func newSimplex(key uint32, frequency, width, height float64, wrap bool) simplex {
	random := func(n uint32) float64 { return float64(portable.Key(key, n)) / (1 << 32) }
	s := simplex{key: key}
	if wrap {
		s.columns = max(1, int(math.Round(frequency*width)))
		s.rows = 2 * max(1, int(math.Round(frequency*height/rowHeight/2))) // odd rows are shifted by half a cell
		s.column[0], s.row[1] = float64(s.columns)/width, float64(s.rows)/height
	} else {
		sin, cos := portable.SinCos(360 * random(0))
		s.column[0], s.column[1] = frequency*cos, frequency*sin
		s.row[0], s.row[1] = -frequency*sin/rowHeight, frequency*cos/rowHeight
	}
	s.column[2], s.row[2] = random(1), random(2)
	return s
}

// at is within ±1.
func (s *simplex) at(x, y float64) float64 {
	u := float64(s.column[0]*x) + float64(s.column[1]*y) + s.column[2]
	v := float64(s.row[0]*x) + float64(s.row[1]*y) + s.row[2]
	skewed := u - float64(0.5*v)
	floorI, floorJ := math.Floor(skewed), math.Floor(v)
	i, j, di, dj := int(floorI), int(floorJ), skewed-floorI, v-floorJ
	sum := s.corner(i+1, j, di-1, dj) + s.corner(i, j+1, di, dj-1)
	if di+dj < 1 {
		return loudness * (sum + s.corner(i, j, di, dj))
	}
	return loudness * (sum + s.corner(i+1, j+1, di-1, dj-1))
}

// corner is what the lattice point (i, j) adds at a distance of (di, dj) along the lattice's axes.
func (s *simplex) corner(i, j int, di, dj float64) float64 {
	dx, dy := di+float64(0.5*dj), dj*rowHeight
	fade := reach - float64(dx*dx) - float64(dy*dy)
	fade = (fade + math.Abs(fade)) / 2
	halves := 2*i + j // the point's x in half cells
	if s.rows > 0 {
		halves, j = modulo(halves, 2*s.columns), modulo(j, s.rows)
	}
	g := &gradients[portable.Hash(uint32(halves)*0x9e3779b1+uint32(j)*0x85ebca77+s.key)>>27]
	fade *= fade
	return float64(fade * fade * (float64(g[0]*dx) + float64(g[1]*dy)))
}

func modulo(n, period int) int { return (n%period + period) % period }
