package mask

import (
	"context"
	"slices"
	"sync"

	"github.com/gully/gully/internal/field"
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/terrain"
)

// Evaluator works out masks of every kind on one terrain. The heights may be nil if no rule follows the ground.
type Evaluator struct {
	Builder
	Library Library
	Cells   layout.Grid          // the Builder's, as objects see them
	Layers  map[string][]float32 // one that is missing is 0 everywhere
	// Paint puts the strokes of a named mask on its shades.
	Paint func(name string, white []float32)

	// The rest is for the measures that give way, and for a Plan. All of it may be left out.

	Sea     *float64               // its level in metres, if there is one
	Works   func() []layout.Object // the roads and the pads
	Streams float64                // the share of the map that must drain through a place for a stream to show; 0 for none
	// Beds returns the strata of each part of the map, on a grid without heights.
	Beds  func(on *Builder) []Beds
	Coats Coats
	// Estimates is set if a rule of flow or sediment is to have an estimate, where no process has left any.
	Estimates bool
	IsDraft   bool       // whether broad measures may be coarser
	Whole     *Evaluator // that of the terrain on its own grid, if this one has it shrunk
	Anchor    *Fit       // that of another terrain, to use in place of its own
	Preview   *Preview   // that the terrain has gone on from, if it is a build
	Cache     *Cache

	estimates map[*field.Field][]float32
}

// Preview is a finished terrain on a coarser grid.
type Preview struct {
	grid.Map
	Layers map[string][]float32
}

// Coats is the paint of named masks, in a form that a Plan can keep.
type Coats interface {
	// Strokes lists pointers to those on a mask.
	Strokes(name string) []any
	// Cells is nil if they have no dabs. It is valid until the next call.
	Cells(name string) []CellPaint
}

// CellPaint is what any number of dabs do to a cell: they add to its shade, and keep that within bounds.
// So paint does not depend on the rules under it, and a change to those need not repeat the strokes.
type CellPaint struct{ Added, Low, High float32 }

func (e *Evaluator) strokesOn(name string) []any {
	if e.Coats == nil {
		return nil
	}
	return e.Coats.Strokes(name)
}

// Masks returns named masks and objects by name, from 0 to 1. A name that is neither, or a hidden object's, is black.
// The values are the caller's.
func (e *Evaluator) Masks(names ...string) map[string][]float32 {
	p := e.newPass(NeedsOf(e.Library, names...))
	for _, name := range names {
		p.uses[measure{of: name}]++
	}
	all := map[string][]float32{}
	for _, name := range names {
		// A later mask may still read these values, and none changes what it has not made.
		all[name], _ = p.take(measure{of: name})
		p.uses[measure{of: name}]++
		p.kept[measure{of: name}] = all[name]
	}
	return all
}

// IsBlack reports a mask that would leave every cell of a terrain at level 0.
func IsBlack(white []float32) bool {
	return !slices.ContainsFunc(white, func(shade float32) bool { return shade*terrain.White >= 0.5 })
}

// mostKept bounds the measures, images and objects that wait for another rule. Any more are worked out again.
const mostKept = 3

// pass is one evaluation. It works each named mask out once, and drops it after the last rule that is of it.
type pass struct {
	*Evaluator
	needs   Needs
	terms   map[string][]term // of each named mask
	uses    map[measure]int   // that are still to come
	kept    map[measure][]float32
	waiting map[measure]bool // those of the kept that count towards mostKept
	rows    func() *Plan     // of the measures that give way, and of what sways a limit
}

func (e *Evaluator) newPass(needs Needs) *pass {
	p := &pass{
		Evaluator: e, needs: needs, terms: map[string][]term{},
		uses: map[measure]int{}, kept: map[measure][]float32{}, waiting: map[measure]bool{},
	}
	p.rows = sync.OnceValue(func() *Plan { return e.NewPlan(context.Background(), 0) })
	for name, m := range needs.masks {
		for _, rule := range m.Rules {
			p.terms[name] = append(p.terms[name], e.termOf(rule))
		}
		p.expect(p.terms[name])
	}
	return p
}

func (p *pass) expect(terms []term) {
	for _, t := range terms {
		p.uses[t.measure]++
	}
}

// take returns a measure for one of its uses, and whether its values may be overwritten.
func (p *pass) take(m measure) (values []float32, isOwn bool) {
	p.uses[m]--
	switch {
	case m.of == ofHeight:
		return p.Values, false
	case m.radius == 0 && LayerOf(m.of) != nil:
		if layer := p.layer(LayerOf(m.of)); layer != nil {
			return layer, false
		}
	}
	values = p.kept[m]
	if values == nil {
		values = p.workOut(m)
	}
	switch {
	case p.uses[m] == 0:
		delete(p.kept, m)
		delete(p.waiting, m)
	case p.needs.Has(m.of):
		p.kept[m] = values
	case p.kept[m] == nil && len(p.waiting) < mostKept:
		p.kept[m] = values
		p.waiting[m] = true
	}
	return values, p.kept[m] == nil
}

func (p *pass) workOut(m measure) []float32 {
	switch m.of {
	case ofSlope:
		return p.slopes(m.radius)
	case ofBroadGradient:
		return p.broadGradient()
	case ofAspect:
		return p.aspects(m.radius)
	case ofCurvature:
		return p.curvatures(m.radius)
	case ofOcclusion:
		return p.occlusion(m.radius)
	case ofNoise:
		return p.fill(p.noise(m.pattern))
	case ofImage:
		if image, extent := p.Library.MaskImage(m.image); image != nil {
			return p.resample(image, extent, m.kept)
		}
	case field.Flow.Name:
		if p.Preview != nil && p.layer(field.Flow) != nil { // as a build's plain faces would have less than its preview's
			return p.fill(p.rows().node(m).Open)
		}
		if flow := p.layer(field.Flow); flow != nil {
			return p.meanFlow(flow, m.radius)
		}
	default:
		if fittedOf(m.of) != nil {
			return p.fill(p.rows().node(m).Open)
		}
		if p.needs.Has(m.of) {
			return p.named(p.needs.masks[m.of])
		}
		if object, found := p.Library.ShownObject(m.of); found {
			return object.Cover(p.Cells)
		}
	}
	return p.newMap()
}

func (p *pass) named(m Named) []float32 {
	p.prepareDeepest(m)
	white := p.combine(p.terms[m.Name])
	if (m.Values["invert"] == 1) != (m.StartsWhite && len(m.Rules) == 0) {
		p.invert(white)
	}
	p.Paint(m.Name, white)
	if feather := m.Values["feather"]; feather > 0 {
		p.blurMetres(white, feather)
		p.clamp(white) // the filter's sums are rounded
	}
	return white
}

// prepareDeepest works out the most deeply nested of the masks that a mask uses, before that has a map of its own.
// So a long chain of masks holds no more maps than a short one.
func (p *pass) prepareDeepest(m Named) {
	var deepest measure
	for _, rule := range m.Rules {
		if p.needs.nesting[rule.Of] > p.needs.nesting[deepest.of] {
			deepest.of = rule.Of
		}
	}
	if deepest.of != "" && p.kept[deepest] == nil {
		p.kept[deepest] = p.workOut(deepest)
	}
}

// combine returns what some terms come to, which is black if there are none.
func (p *pass) combine(terms []term) (white []float32) {
	if len(terms) == 0 {
		return p.newMap()
	}
	for i, t := range terms {
		values, isOwn := p.take(t.measure)
		if i == 0 {
			white = values
			if !isOwn {
				white = p.newMap()
			}
			t = t.asFirst()
		}
		if t.sway == (sway{}) {
			p.apply(t, values, white)
		} else {
			p.applySwayed(t, values, white)
		}
	}
	return white
}

// applySwayed is apply for a term whose limits move.
func (p *pass) applySwayed(t term, values, white []float32) {
	open := p.rows().shading(t, values)
	p.Pool.Rows(p.Height, p.Width, func(_, from, to int) {
		shade := open(NewReader())
		for y := from; y < to; y++ {
			t.combineWith(p.row(white, y), shade(p.row(values, y), y))
		}
	})
}
