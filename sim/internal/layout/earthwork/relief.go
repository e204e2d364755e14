package earthwork

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
)

// relief is the unevenness of dug and tipped earth. It goes by the place, so a preview and its builds share it.
type relief struct {
	height  float64 // the most that it adds or takes, in metres
	octaves []octave
}

// octave is smooth noise on a lattice that fits the map, so that it can wrap.
type octave struct {
	columns, rows int
	perMetre      layout.Point
	height        float64
}

func newRelief(g layout.Grid, scale float64) (r relief) {
	for _, o := range []struct{ spacing, height float64 }{{3.1, 0.13}, {1.23, 0.055}} {
		spacing := o.spacing * scale
		if spacing < 1.2*cellOf(g) { // which would alias
			break
		}
		columns, rows := math.Ceil(g.Size.East/spacing), math.Ceil(g.Size.South/spacing)
		perMetre := layout.Point{East: columns / g.Size.East, South: rows / g.Size.South}
		r.octaves = append(r.octaves, octave{int(columns), int(rows), perMetre, o.height * scale})
		r.height += float64(o.height * scale)
	}
	return r
}

// at takes a place on the map.
func (r *relief) at(place layout.Point) (height float64) {
	for i := range r.octaves {
		o := &r.octaves[i]
		east, south := float64(place.East*o.perMetre.East), float64(place.South*o.perMetre.South)
		x, y := int(east), int(south)
		u, v := east-float64(x), south-float64(y)
		nextX, nextY := x+1, y+1
		if nextX == o.columns {
			nextX = 0
		}
		if nextY == o.rows {
			nextY = 0
		}
		// Each corner has a slope, and no height: heights alone would show the lattice.
		corner := func(x, y int, u, v float64) float64 {
			way := &compass[portable.Hash(uint32(y*o.columns+x))%uint32(len(compass))]
			return float64(way.East*u) + float64(way.South*v)
		}
		across := layout.SmoothStep(u)
		north := layout.Mix(corner(x, y, u, v), corner(nextX, y, u-1, v), across)
		below := layout.Mix(corner(x, nextY, u, v-1), corner(nextX, nextY, u-1, v-1), across)
		height += float64(math.Sqrt2 * o.height * layout.Mix(north, below, layout.SmoothStep(v)))
	}
	return height
}
