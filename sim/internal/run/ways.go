package run

import (
	"context"
	"fmt"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
	"github.com/gully/gully/sim/internal/layout/earthwork"
	"github.com/gully/gully/sim/internal/layout/route"
	"github.com/gully/gully/sim/internal/mask"
)

const (
	// mostLegs is how many stretches between two points may find their own way in one recipe.
	mostLegs = 500
	// fullSearches is how many legs get a full search. More share the effort.
	fullSearches = 12
	// draftEffort is the share of a full search for a frame of a run whose ground is still changing.
	draftEffort = 0.06
)

// findWays returns some pads and roads, with the points that they find for those that find their own way.
func (s *site) findWays(objects []layout.Object) (_ []layout.Object, notes []string) {
	var routed []*layout.Object
	var legs int
	objects = slices.Clone(objects)
	for i, o := range objects {
		switch {
		case o.Values["route"] != 1:
		case legs+len(o.Knots)-1 > mostLegs:
			notes = append(notes, fmt.Sprintf("%s keeps to its points, as roads find their way along at most %d "+
				"stretches in all; give them fewer points", o.Name, mostLegs))
		default:
			routed = append(routed, &objects[i])
			legs += len(o.Knots) - 1
		}
	}
	if len(routed) == 0 {
		return objects, notes
	}
	effort := 1.0
	for shared := fullSearches; shared < legs; shared *= 4 { // in steps, so that one more road seldom moves the others
		effort /= 4
	}
	if !s.isFinal {
		effort *= draftEffort
	}
	pads := earthwork.New(layout.OfKind(objects, layout.Pad), s.survey)
	land := route.Land{Grid: s.grid, Heights: s.survey.Heights, WaterGrid: s.grid, Water: s.water, Sea: s.sea,
		Cell: s.grid.Step().East}
	keys := make([]string, len(routed))
	s.grid.Pool.Each(len(routed), func(_, i int) {
		o := routed[i]
		road := route.Road{MaxGrade: o.Values["max_grade"], Width: o.Values["width"], Effort: effort}
		stops := pads.OnPads(o.Knots)
		keys[i] = fmt.Sprint(road, stops)
		way := s.ways[keys[i]]
		if way == nil {
			way = findWay(land, road, o.Knots, stops)
		}
		o.Knots = way
	})
	s.ways = map[string][]layout.Knot{}
	for i, o := range routed {
		s.ways[keys[i]] = o.Knots
	}
	return objects, notes
}

// findWay joins some knots. stops are the same, with the heights of the pads that they lie on.
func findWay(land route.Land, road route.Road, knots, stops []layout.Knot) []layout.Knot {
	way := slices.Clone(knots[:1])
	for i := 1; i < len(knots); i++ {
		road.From, road.To = stops[i-1], stops[i]
		road.Onward = knots[min(i+1, len(knots)-1)].Sub(knots[i].Point)
		road.Before = road.Before[:0]
		for _, k := range way {
			road.Before = append(road.Before, k.Point)
		}
		points, _ := route.Find(context.Background(), land, road) // which fails only if that ends
		for _, p := range points[1 : len(points)-1] {
			way = append(way, layout.Knot{Point: p})
		}
		way = append(way, knots[i])
	}
	if tidy, err := layout.Road.Tidy(way); err == nil {
		return tidy
	}
	return knots // as the way has more points than a road may
}

// laidLibrary is a library in which each road has the way that it was laid on.
type laidLibrary struct {
	mask.Library
	laid []layout.Object
}

func (l laidLibrary) ShownObject(name string) (_ layout.Object, found bool) {
	if i := slices.IndexFunc(l.laid, func(o layout.Object) bool { return o.Name == name }); i >= 0 {
		return l.laid[i], true
	}
	return l.Library.ShownObject(name)
}
