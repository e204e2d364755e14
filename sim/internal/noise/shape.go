package noise

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
)

const (
	none = iota
	mountainRange
	island
	plateau
	basin
	volcano
	valley
	plain
)

// plainRelief is the share of the heights that a plain takes up. The rest is room for what is painted on it.
const plainRelief = 0.04

const wanderOctaves = 3

var shapeNames = []string{
	none: "none", mountainRange: "range", island: "island", plateau: "plateau", basin: "basin", volcano: "volcano",
	valley: "valley", plain: "plain",
}

// outline lays noise over a landform. Each repeats across the edges if the noise does.
type outline struct {
	shape              int
	size               float64
	perSize            float64
	perHalfX, perHalfY float64 // the inverses of half the map's sides
	longX, longY       float64 // each side over the shorter one
	sin, cos           float64 // of the direction across a range
	wrap               bool
	wander             [2][]octave // of x and of y, so that no outline is a circle or a line
}

func newOutline(values param.Values, seed uint32, width, height float64, wrap bool) outline {
	const kind = 3 // after the fractal's own
	o := outline{shape: int(values["shape"]), size: values["shape_size"], wrap: wrap}
	o.perSize, o.perHalfX, o.perHalfY = 1/o.size, 2/width, 2/height
	o.longX, o.longY = max(width/height, 1), max(height/width, 1)
	// A range or a valley runs along a long or wrapping map, and across a square one at any angle.
	bearing := 360 * (float64(portable.Key(seed, kind)) / (1 << 32))
	if wrap || min(width, height) < 0.75 {
		bearing = 0
		if width < height {
			bearing = 90
		}
	}
	o.sin, o.cos = portable.SinCos(bearing)
	for axis := range o.wander {
		for n := range wanderOctaves {
			frequency := 1.3 * float64(int(1)<<n) / math.Sqrt(width*height)
			lattice := newSimplex(portable.Key(seed, kind, uint32(axis), uint32(n)), frequency, width, height, wrap)
			o.wander[axis] = append(o.wander[axis], octave{simplex: lattice, amplitude: 0.3 / float32(int(1)<<n)})
		}
	}
	return o
}

// least and most are quicker than min and max, which have to handle NaN and -0.
func least(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func most(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// fadeOut goes smoothly from 1 at `from` to 0 at `to`.
func fadeOut(value, from, to float64) float64 {
	t := least(most((to-value)*(1/(to-from)), 0), 1)
	return float64(t * t * (3 - float64(2*t)))
}

// ease flattens a coordinate towards ±1 if the map wraps, or the shape would have a crease along the seam.
func (o *outline) ease(u float64) float64 {
	if !o.wrap {
		return u
	}
	u = least(most(u, -1), 1)
	square := u * u
	return u - float64(u*square*square*square*(1.0/7))
}

// height returns the shape's height at a position, given the noise there, from about 0 to 1, and the wander.
func (o *outline) height(x, y float64, wander [2]float64, noise float64) float64 {
	// The map's edges are at ±1. The wandering dies out towards them, so that an island stays clear and a seam closes.
	u, v := float64(x*o.perHalfX), float64(y*o.perHalfY)
	displaced := func(amount float64) (float64, float64) {
		return o.ease(u+float64(amount*wander[0]*(1-float64(u*u)))) * o.perSize,
			o.ease(v+float64(amount*wander[1]*(1-float64(v*v)))) * o.perSize
	}
	radius := func(amount float64) float64 {
		u, v := displaced(amount)
		return math.Sqrt(float64(u*u) + float64(v*v))
	}

	switch o.shape {
	case mountainRange:
		u, v := displaced(1)
		// It stands on a plain with a clear foot, where fans can spread.
		across := math.Abs(float64(u*o.sin) + float64(v*o.cos))
		ridge := most(1-float64(math.Sqrt(float64(across*across)+0.01)*(1.7-float64(0.7*noise))), 0)
		return float64(ridge*(1.9-ridge)*(0.35+float64(0.8*noise))) + float64(0.015*noise) - float64(0.03*across)
	case valley:
		u, v := displaced(1.6)
		across, along := float64(u*o.sin)+float64(v*o.cos), float64(u*o.cos)-float64(v*o.sin)
		if o.wrap {
			along = 0
		}
		// Its floor falls one way, so that one river runs the whole length.
		trough := fadeOut(float64(math.Abs(across)*(0.8+float64(0.4*noise))), -0.05, 0.45)
		floor := 0.12 + float64(0.1*along*o.size)
		top := 0.9 + float64(0.1*noise)
		return top + float64(trough*(floor-top))
	case plain:
		if o.wrap {
			return noise
		}
		return noise + float64(0.6*u) // it falls to the west, so that its rivers have a way to go
	case island:
		// Low noise makes bays, and high noise headlands and islets.
		land := most(1-radius(1.5), 0)
		shelf := fadeOut(radius(0), 0.6, 1.1)
		return float64(land*land*(0.75+float64(0.5*noise))) + float64(noise*(0.03+float64(0.3*shelf)))
	case plateau:
		top := fadeOut(radius(1.5)-float64(0.5*(noise-0.5)), 0.6, 1)
		return float64(top*(0.85+float64(0.13*noise))) + float64(0.02*noise)
	case basin:
		r := radius(1.3)
		wall := 1 - fadeOut(r, 0.35, 1.1)
		return float64(wall*(0.25+float64(0.9*noise))) + float64(0.06*noise) + float64(0.08*least(r, 1.5))
	}
	const crater = 0.085
	// A cone is round on any map.
	u, v = displaced(0.3)
	u *= o.longX
	v *= o.longY
	r := math.Sqrt(float64(u*u) + float64(v*v))
	flank := most(1-float64(most(r, crater)*0.8), 0)
	cone := float64(flank*flank*(0.45+float64(0.55*flank))) - float64(0.11*fadeOut(r, 0.2*crater, crater))
	return cone + float64(0.12*noise*(0.3+least(r, 0.7)))
}
