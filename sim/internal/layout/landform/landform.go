// Package landform blends peaks, ridges, plateaus, basins and stamps into the ground, and holds them while it erodes.
//
// Each is a function of position in a frame of its own, so it is the same at any size, and its pattern moves, turns and
// scales with it. docs/developers/landforms.md has the method.
package landform

import (
	"maps"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/param"
)

// Kinds are the objects that are landforms.
var Kinds = []*layout.Kind{layout.Peak, layout.Ridge, layout.Plateau, layout.Basin, layout.Stamp}

// Site is the ground that landforms are set into.
type Site struct {
	Grid    layout.Grid // a small one, which is the same at any output size
	Heights []float32   // on it, without landforms
	Seed    uint32
	// Pictures has those of the stamps that have a file, by their names. A stamp that is not in it is of noise.
	Pictures map[string]*Picture
	Earlier  *Set // whose work on stamps may be reused, or nil
}

// form is one landform, with all its values worked out.
type form interface {
	// clear lowers the ground where that would bury it. This comes before any landform is built.
	clear(w *window)
	build(w *window)
	// grip says how the eroded ground is tied to it.
	grip(w *window)
	extent() *footprint
}

// footprint is what every form says about itself.
type footprint struct {
	origin  layout.Point // that its lattices are tied to
	box     layout.Box   // around all that it changes
	size    float64      // the metres across it
	heights grid.Range   // that it may be expected to span, wherever it is put
	pins    []pin
	// object has the automatic values filled in. With level, that of the ground below, it decides the form.
	object  layout.Object
	level   float64
	picture *Picture // of a stamp that has a file
}

func (f *footprint) extent() *footprint { return f }

// isSame is for two forms on one site.
func (f *footprint) isSame(other *footprint) bool {
	a, b := &f.object, &other.object
	return f.box == other.box && f.level == other.level && f.picture == other.picture && a.Kind == b.Kind &&
		slices.Equal(a.Knots, b.Knots) && maps.Equal(a.Values, b.Values)
}

// Set is the landforms of one map, in order. Any goroutine may use it.
type Set struct {
	forms  []form
	values map[string]param.Values
	span   grid.Range

	stamps  map[string]*stamp // by their names
	patches patches
}

// planner works the landforms out one by one, as an automatic height depends on those before.
type planner struct {
	Site
	span   grid.Range // of the site
	floors []floor
}

// floor is the level ground of a plateau or a basin.
type floor struct {
	outline *layout.Path
	height  float64
}

// New works out those of some objects that are landforms.
func New(objects []layout.Object, site Site) *Set {
	p := &planner{Site: site, span: grid.Map{Values: site.Heights}.Range()}
	s := &Set{values: map[string]param.Values{}, stamps: map[string]*stamp{}, span: p.span}
	for _, o := range layout.OfKind(objects, Kinds...) {
		o.Values = maps.Clone(o.Values)
		f := p.plan(o)
		f.extent().object = o
		if landscape, ok := f.(*stamp); ok {
			s.stamps[o.Name] = landscape
		}
		s.values[o.Name] = o.Values
		if len(copies(site.Grid, f.extent().box)) > 0 {
			s.forms = append(s.forms, f)
			s.span = s.span.Union(f.extent().heights)
		}
	}
	return s
}

// plan also fills in the object's automatic values.
func (p *planner) plan(o layout.Object) form {
	key := portable.Key(p.Seed, uint32(o.Values["seed"]), uint32(slices.Index(Kinds, o.Kind)))
	switch o.Kind {
	case layout.Peak:
		return p.peak(o, key)
	case layout.Ridge:
		return p.ridge(o, key)
	case layout.Plateau:
		return p.plateau(o, key)
	case layout.Basin:
		return p.basin(o, key)
	}
	return p.stamp(o, key)
}

// IsEmpty reports whether no landform reaches the map.
func (s *Set) IsEmpty() bool { return len(s.forms) == 0 }

// Values has those of each landform by its name, with the automatic ones filled in. They must not be changed.
func (s *Set) Values() map[string]param.Values { return s.values }

// Span is about the lowest and the highest ground. It does not depend on where on the map the landforms are.
func (s *Set) Span() grid.Range { return s.span }

// groundAround returns the site's heights at some places around each of some points, from low to high.
func (p *planner) groundAround(radius float64, points ...layout.Point) (heights []float64) {
	const mostPoints = 32
	offsets := [...]layout.Point{{East: 0.5}, {South: 0.5}, {East: -0.5}, {South: -0.5},
		{East: 0.7, South: 0.7}, {East: -0.7, South: 0.7}, {East: -0.7, South: -0.7}, {East: 0.7, South: -0.7}}
	for i := 0; i < len(points); i += len(points)/mostPoints + 1 {
		for _, offset := range offsets {
			heights = append(heights, p.Grid.Sample(p.Heights, points[i].Add(offset.Times(radius))))
		}
	}
	slices.Sort(heights)
	return heights
}

// levelAt is the mean of some heights, unless an earlier plateau or basin has levelled a place.
func (p *planner) levelAt(at layout.Point, heights []float64) float64 {
	for _, f := range slices.Backward(p.floors) {
		if f.outline.Contains(at) {
			return f.height
		}
	}
	var sum float64
	for _, height := range heights {
		sum += height
	}
	return sum / float64(len(heights))
}

// settle returns an object's height, which lies rise above a level if it is automatic, and the heights that it spans.
// Those are from the middle of the site in that case, so that they do not follow its position.
func (p *planner) settle(o layout.Object, level, rise float64) (height float64, span grid.Range) {
	if height, stated := o.Values["height"]; stated {
		return height, grid.Range{Low: height, High: height}
	}
	usual := p.middle() + rise
	return o.Values.Suggest("height", withinLimits(level+rise)), grid.Range{Low: usual, High: usual}
}

func (p *planner) middle() float64 { return layout.Mix(p.span.Low, p.span.High, 0.5) }

func withinLimits(metres float64) float64 { return min(max(metres, -grid.MaxMetres), grid.MaxMetres) }

// tallest is the most that an automatic height rises or falls, in metres.
const tallest = 5000

// naturalRise is a share of an object's size, but ever less as that grows beyond real mountains.
func naturalRise(size, share float64) float64 {
	rise := size * share / tallest
	return tallest * rise / math.Sqrt(1+float64(rise*rise))
}
