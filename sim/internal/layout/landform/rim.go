package landform

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
)

// rim is an outline that is made ragged: branching notches cut into it, and between them tongues reach out.
type rim struct {
	frame
	outline          *layout.Path
	breadth          float64 // in metres: the diameter of a disc, and twice the width of a strip
	notches, tongues []spur
	swell            ripple
	rugged           float64
}

// Shares of the breadth.
const (
	notchSpacing = 0.45
	rimReach     = 0.55 // that no tongue passes
)

const mostNotches = 256

// newRim takes how far the notches and the tongues go at the usual ruggedness, as shares of the breadth.
func newRim(o layout.Object, key uint32, notch, tongue float64) rim {
	r := rim{frame: frameOf(o), rugged: 2 * o.Values["ruggedness"]}
	r.outline, _ = o.Path()
	length, area := r.outline.Length(), r.outline.Area()
	r.breadth = max(4*math.Abs(area)/length, length*1e-6)
	random := dice(key)
	r.swell = newRipple(r.frame, random.key(), r.breadth/2.5, 2, 0.5)
	count := min(int(length/r.breadth/notchSpacing+0.377), mostNotches)
	for n := 0; n < 2*count && r.rugged > 0; n++ {
		spot := r.outline.SpotAt(length * (float64(n) + random.between(0.1, 0.9)) / float64(2*count))
		along := unit(r.outline.Points[spot.Segment+1].Sub(r.outline.Points[spot.Segment]))
		inwards := veered(rightOf(along).Times(math.Copysign(1, area)), random.between(-0.5, 0.5))
		share := random.between(0.45, 1)
		size := r.breadth * math.Sqrt(r.rugged) * share
		// A spur's top is its half width here, as its flanks fall by 1.
		s := spur{from: r.outline.At(spot), fall: 1, bumps: 1, steps: 3, key: random.key()}
		if n%2 == 0 {
			s.direction, s.length = inwards, float64(size*share*notch)
		} else {
			s.direction, s.length = inwards.Times(-1), size*share*tongue
		}
		s.top = float64(0.095 * size)
		s.end = 0.35 * s.top
		if n%2 == 0 {
			// It begins outside, so that its mouth is open.
			s.from = s.from.Sub(inwards.Times(s.top))
			s.length += s.top
			r.notches = append(r.notches, s)
		} else {
			s.top, s.end = 1.2*s.top, 0.7*s.top
			r.tongues = append(r.tongues, s)
		}
	}
	return r
}

// isBeyond reports whether all of a window lies more than some metres outside the plain outline.
func (r *rim) isBeyond(w *window, metres float64) bool {
	box := w.box()
	metres += radiusOf(box)
	return r.outline.Depth(box.Centre(), metres) <= -metres
}

// addDepths adds Path.Depth of the plain outline on a lattice. It finds the sides that a row crosses only once.
func (r *rim) addDepths(l *lattice, values []float32, limit float64) {
	var crossings []float64
	for row := range l.rows {
		first := l.at(0, row)
		crossings = crossings[:0]
		r.outline.EachSegmentIn(layout.Box{Min: first, Max: layout.Point{East: math.Inf(1), South: first.South}},
			func(i int) {
				a, b := r.outline.Points[i], r.outline.Points[i+1]
				if (a.South > first.South) != (b.South > first.South) {
					crossings = append(crossings, layout.Mix(a.East, b.East, (first.South-a.South)/(b.South-a.South)))
				}
			})
		slices.Sort(crossings)
		ahead, bound := crossings, limit
		for column := range l.columns {
			at := l.at(column, row)
			for len(ahead) > 0 && ahead[0] <= at.East {
				ahead = ahead[1:]
			}
			_, depth := r.outline.Nearest(at, bound)
			bound = min(depth+float64(1.01*l.step.East), limit) // which speeds the next search up
			if len(ahead)%2 == 0 {
				depth = -depth
			}
			values[row*l.columns+column] += float32(depth)
		}
	}
}

// depth is how far each place of a lattice lies inside the ragged rim, in metres. It is right from -outer to inner.
func (r *rim) depth(w *window, l *lattice, inner, outer float64) []float32 {
	const swell = 0.05 // of the breadth
	amount := swell * r.breadth * r.rugged
	limit := max(inner, outer) + float64(0.3*r.breadth)
	depth := w.over(l).field(r.breadth/14, func(l *lattice) []float32 {
		depth := r.swell.on(w.tile, l, amount)
		r.addDepths(l, depth, limit)
		return depth
	})
	surface := func(spurs []spur, floor float64) []float32 {
		s := w.skeleton(l, floor)
		for _, p := range spurs {
			s.grow(p)
		}
		return s.fill(w.tile)
	}
	// What lies below the least that is needed of it changes nothing.
	span := grid.Map{Values: depth}.Range()
	tongues := surface(r.tongues, max(-outer, span.Low))
	for i := range depth {
		depth[i] = portable.Greatest(depth[i], tongues[i])
	}
	span = grid.Map{Values: depth}.Range()
	for i, notch := range surface(r.notches, -min(inner, span.High)) {
		depth[i] = portable.Least(depth[i], -notch)
	}
	return depth
}
