package landform

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/noise"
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

// ripple is some octaves of noise in a frame. It runs from about -1 to about 1.
type ripple struct {
	frame
	waves      []*noise.Wave
	wavelength float64 // of the first, in metres
	gain       float64
	isCreased  bool // whether it has sharp crests between round hollows
}

func newRipple(f frame, key uint32, wavelength float64, octaves int, gain float64) ripple {
	r := ripple{frame: f, wavelength: wavelength, gain: gain}
	for n := range octaves {
		r.waves = append(r.waves, noise.NewWave(portable.Key(key, uint32(n)), 1, 1, 1, false))
	}
	return r
}

func (r ripple) creased() ripple {
	r.isCreased = true
	return r
}

// on returns the noise times an amount on a lattice, but for the octaves that are too fine for that.
func (r *ripple) on(t *tile, l *lattice, amount float64) []float32 {
	const farthest = 1e5 // wavelengths, beyond which float32 can hardly tell places apart
	sums, row := t.scratch(l.columns*l.rows), t.scratch(l.columns)
	clear(sums)
	frequency := 1 / r.wavelength
	amount *= 1 - float64(r.gain/2)
	for _, plain := range r.waves {
		// An octave has its full amplitude at three places to a wave, and none at one and a half.
		amplitude := float32(amount * min(2-float64(3*frequency*l.step.East), 1))
		first := r.local(l.at(0, 0)).Times(frequency)
		if amplitude <= 0 || first.Length() > farthest {
			break
		}
		across, down := r.axis.Times(frequency*l.step.East), r.axis.Times(frequency*l.step.South)
		wave := plain.Askew(first.East, first.South,
			[2]float64{across.East, -across.South}, [2]float64{down.South, down.East})
		for y := range l.rows {
			wave.Row(row, 0, y)
			out := sums[y*l.columns:][:len(row)]
			for x, value := range row {
				if r.isCreased {
					value = 0.7 - float32(2*math.Float32frombits(math.Float32bits(value)&^(1<<31)))
				}
				out[x] += float32(amplitude * value)
			}
		}
		frequency *= 2
		amount *= r.gain
	}
	return sums
}

// field is on for the cells of a window.
func (r *ripple) field(w *window, spacing, amount float64) []float32 {
	return w.field(spacing, func(l *lattice) []float32 { return r.on(w.tile, l, amount) })
}
