package mask

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/rowmath"
	"github.com/gully/gully/sim/internal/param"
)

// In the masks of Kinds, ground within a limit is white, and fades to black over this much beyond it.
const (
	heightFade = 0.04 // of the relief
	slopeFade  = 4    // degrees
)

// slopeReach is the standard deviation of the ground that their slope is measured over, as a share of the longer side.
// A grid of 128 cells still holds it.
const slopeReach = 1.0 / 100

// Use is a named mask or an object that something is kept to. The zero value is none.
type Use struct {
	Name string
	Needs
}

// Source is what one of Kinds is made from.
type Source struct {
	Values param.Values
	Image  *grid.Map // nil if there is none
	Use              // which multiplies the rest
}

func (s Source) IsOn() bool { return s.Image != nil || s.Name != "" || s.HasRules() }

// HasRules reports whether the mask depends on the heights.
func (s Source) HasRules() bool {
	return s.FollowsGround || s.hasAny("above", "below", "steeper", "gentler")
}

func (s Source) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { _, ok := s.Values[key]; return ok })
}

// Bytes is the most memory for each cell that working the mask out takes, beside what a terrain keeps of it.
func (s Source) Bytes() int64 {
	const whiteness, slopes = 4 + Count, 8 // with the levels of all masks
	switch {
	case !s.IsOn():
		return 0
	case s.Name != "":
		return whiteness + s.Needs.Bytes()
	case s.hasAny("steeper", "gentler"):
		return whiteness + slopes
	}
	return whiteness
}

// Whiteness is one of Kinds that is on, from 0 to 1, before its paint and its feather.
func (e *Evaluator) Whiteness(kind int, s Source) []float32 {
	terms := e.fixedTerms(kind, s)
	p := e.newPass(s.Needs)
	p.expect(terms)
	white := p.combine(terms)
	if s.Values["invert"] == 1 {
		e.invert(white)
	}
	return white
}

// fixedTerms has one term for each limit. Of the lock, a cell is white if any of its pixels is.
func (b *Builder) fixedTerms(kind int, s Source) (terms []term) {
	if s.Image != nil {
		image := measure{of: ofImage, image: Kinds[kind].Name, kept: noShade}
		if kind == Lock {
			image.kept = 1 - float32(s.Values["invert"])
		}
		terms = append(terms, term{measure: image})
	}
	limit := func(of measure, key string, fade float64, inUnits func(float64) float64) {
		if limit, ok := s.Values[key]; ok {
			r := ramp{black: inUnits(limit + fade), white: inUnits(limit)}
			if r.black == r.white { // the fade was lost in rounding
				r.black = math.Nextafter(r.black, 0)
			}
			terms = append(terms, term{measure: of, ramps: []ramp{r}})
		}
	}
	metres := func(height float64) float64 { return height }
	tan := func(degrees float64) float64 {
		sin, cos := portable.SinCos(min(degrees, 89.9))
		return sin / cos
	}
	fade := float64(heightFade * max(b.Relief, b.side()/1e6))
	limit(measure{of: ofHeight}, "above", -fade, metres)
	limit(measure{of: ofHeight}, "below", fade, metres)
	limit(measure{of: ofBroadGradient}, "steeper", -slopeFade, tan)
	limit(measure{of: ofBroadGradient}, "gentler", slopeFade, tan)
	if s.Name != "" {
		terms = append(terms, term{measure: measure{of: s.Name}})
	}
	return terms
}

// ofBroadGradient is the measure of their slopes. No mask or object can have its name.
const ofBroadGradient = "broad gradient"

// broadGradient is in m/m, without what is finer than slopeReach.
func (b *Builder) broadGradient() []float32 {
	reach := slopeReach * float64(max(b.Width, b.Height))
	east, south := b.gradient(float64(reach*reach) - 1.0/3) // a central difference has that much variance of its own
	b.eachPart(func(from, to int) { rowmath.Length(east[from:to], east[from:], south[from:]) })
	return east
}
