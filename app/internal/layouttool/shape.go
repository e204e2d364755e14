package layouttool

import (
	"slices"

	"github.com/gully/gully/internal/document"
	"github.com/gully/gully/internal/recipes"
	"github.com/gully/gully/sim"
)

// The kinds that the tool treats in a way of their own.
const (
	peak    = "peak"
	ridge   = "ridge"
	plateau = "plateau"
	basin   = "basin"
	stamp   = "stamp"
	pad     = "pad"
	road    = "road"
	river   = "river"
	lake    = "lake"
	region  = "region"
)

var kinds = func() map[string]sim.Section {
	all := map[string]sim.Section{}
	for _, kind := range sim.ObjectKinds() {
		all[kind.Kind] = kind
	}
	return all
}()

func isSingle(kind string) bool  { return kinds[kind].Shape == "point" }
func isLine(kind string) bool    { return kinds[kind].Shape == "line" }
func isOutline(kind string) bool { return kinds[kind].Shape == "outline" }

// isLandform reports a kind that takes its heights along when it is moved.
func isLandform(kind string) bool {
	return slices.Contains([]string{peak, ridge, plateau, basin, stamp}, kind)
}

// TakesHeights reports a kind whose points may have heights of their own.
func TakesHeights(kind string) bool { return kind == ridge || kind == road }

func hasKey(kind, key string) bool {
	return slices.ContainsFunc(kinds[kind].Params, func(p sim.Param) bool { return p.Key == key })
}

// fewestPoints is what an object of a kind needs.
func fewestPoints(kind string) int {
	return map[string]int{"point": 1, "line": 2, "outline": 3}[kinds[kind].Shape]
}

// shape is an object as it lies on the map.
type shape struct {
	sim.Object
	path            []sim.Point // its line or its outline, or the footprint of a peak or a stamp
	width, rotation float64     // of a footprint
	top             float64     // of a plateau
	hasTop          bool
	isRouted        bool // whether it is a road that finds its own way from point to point
}

// valueOf goes by a recipe that may be ahead of the state, which knows the automatic values.
func valueOf(recipe *sim.Recipe, state *document.State, key string) (value float64, isKnown bool) {
	if value, isNumber := recipes.Number(recipe, key); isNumber {
		return value, true
	}
	value, isKnown = state.Values[key]
	return value, isKnown
}

func newShape(o sim.Object, recipe *sim.Recipe, state *document.State) *shape {
	s := &shape{Object: o}
	if !isSingle(o.Kind) {
		s.path = recipe.Path(o.Name)
		s.isRouted = o.Kind == road && recipe.Get(o.Name+".route") == "true"
		if o.Kind == plateau && !o.Hidden {
			s.top, s.hasTop = valueOf(recipe, state, o.Name+".height")
		}
		return s
	}
	s.width, _ = valueOf(recipe, state, o.Name+".width")
	s.rotation, _ = valueOf(recipe, state, o.Name+".rotation")
	depth := s.width
	for _, m := range state.Moment.Masks() {
		if m.Name == o.Name {
			depth *= float64(m.Image.Height) / float64(m.Image.Width)
		}
	}
	s.path = footprint(o.Kind, o.Points[0], s.width, depth, s.rotation)
	return s
}

// footprint is a circle for a peak, and a rectangle for a stamp, whose depth is at right angles to its width.
func footprint(kind string, centre sim.Point, width, depth, rotation float64) (path []sim.Point) {
	if kind != stamp {
		const pieces = 72
		for i := range pieces + 1 {
			path = append(path, around(centre, width/2, 360*float64(i)/pieces))
		}
		return path
	}
	for _, corner := range [][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}} {
		path = append(path, sim.Point{East: centre.East + corner[0]*width/2, South: centre.South + corner[1]*depth/2})
	}
	return turned(path, centre, rotation, 1)
}

// heightAt is that at which a place of the shape is drawn. A plateau's outline lies on its top, as on the ground it
// would run up and down the cliffs.
func (s *shape) heightAt(a *aim, p sim.Point) float64 {
	if s.hasTop {
		return s.top
	}
	return a.heightAt(p)
}

// anchor is where its name goes.
func (s *shape) anchor() sim.Point {
	if isLine(s.Kind) {
		return along(s.path, 3)[1]
	}
	return Centre(s.Points)
}

// middles returns the place half-way along the path from each point to the next.
func (s *shape) middles() (middles []sim.Point) {
	const hair = 1e-6 // metres
	start := 0
	for i, p := range s.path {
		next := s.Points[(len(middles)+1)%len(s.Points)]
		if i > start && len(middles) < len(s.Points) && distance(p, next) < hair {
			middles = append(middles, along(s.path[start:i+1], 3)[1])
			start = i
		}
	}
	return middles
}
