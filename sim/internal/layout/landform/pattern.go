package landform

import (
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/portable"
)

// frame is where an object lies, and which way it faces.
type frame struct {
	origin layout.Point
	axis   layout.Point // of length 1
}

// local returns a place in metres along the axis, and to the right of it.
func (f frame) local(at layout.Point) layout.Point {
	at = at.Sub(f.origin)
	return layout.Point{East: f.axis.Dot(at), South: f.axis.Cross(at)}
}

// frameOf ties a frame to the points of a line or an outline.
func frameOf(o layout.Object) frame {
	var centre, furthest layout.Point
	for _, k := range o.Knots {
		centre = centre.Add(k.Sub(o.Knots[0].Point))
	}
	centre = o.Knots[0].Add(centre.Times(1 / float64(len(o.Knots))))
	// One of the first two points is away from the centre.
	if furthest = o.Knots[0].Sub(centre); furthest.Length() < o.Knots[0].Distance(o.Knots[1].Point)/4 {
		furthest = o.Knots[1].Sub(centre)
	}
	return frame{centre, unit(furthest)}
}

func unit(p layout.Point) layout.Point {
	if p == (layout.Point{}) {
		return layout.Point{East: 1}
	}
	return p.Times(1 / p.Length())
}

// veered turns a direction to the right, by the angle with that tangent.
func veered(direction layout.Point, tangent float64) layout.Point {
	return unit(direction.Add(rightOf(direction).Times(tangent)))
}

func rightOf(direction layout.Point) layout.Point {
	return layout.Point{East: -direction.South, South: direction.East}
}

// dice gives the same numbers from the same key.
type dice uint32

// key sets a part's numbers apart, so that leaving it out changes no other.
func (d *dice) key() uint32 {
	*d = dice(portable.Hash(uint32(*d) + 0x9e3779b9))
	return portable.Hash(uint32(*d) ^ 0x51ed270b)
}

func (d *dice) between(low, high float64) float64 {
	return layout.Mix(low, high, float64(d.key())/(1<<32))
}

// ripple is some octaves of noise in a frame.
type ripple struct {
	frame
	waves      []*noise.Wave
	wavelength float64 // of the first, in metres
	gain       float64
}

func newRipple(f frame, key uint32, wavelength float64, octaves int, gain float64) ripple {
	r := ripple{frame: f, wavelength: wavelength, gain: gain}
	for n := range octaves {
		r.waves = append(r.waves, noise.NewWave(portable.Key(key, uint32(n)), 1, 1, 1, false))
	}
	return r
}

// at runs from about -1 to about 1. It leaves out the octaves that are too fine for places so many metres apart.
func (r *ripple) at(place layout.Point, spacing float64) float64 {
	return r.sum(place, spacing, false)
}

// creased is at with sharp crests between round hollows.
func (r *ripple) creased(place layout.Point, spacing float64) float64 {
	return r.sum(place, spacing, true)
}

func (r *ripple) sum(place layout.Point, spacing float64, folded bool) (sum float64) {
	const farthest = 1e6 // wavelengths, beyond which float32 cannot tell places apart
	place = r.local(place).Times(1 / r.wavelength)
	amplitude := 1 - float64(r.gain/2)
	fineness := spacing / r.wavelength
	if place.Dot(place) > farthest*farthest {
		return 0
	}
	for _, wave := range r.waves {
		// An octave has its full amplitude at three places to a wave, and none at one and a half.
		if fineness > 2.0/3 {
			break
		}
		value := wave.At(place.East, place.South)
		if folded {
			value = 0.7 - float64(2*max(value, -value))
		}
		if fineness > 1.0/3 {
			value *= 2 - float64(3*fineness)
		}
		sum += float64(amplitude * value)
		place = place.Times(2)
		fineness *= 2
		amplitude *= r.gain
	}
	return sum
}
