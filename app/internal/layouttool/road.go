package layouttool

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gully/gully/app/internal/widget/hud"
	"github.com/gully/gully/app/internal/words"
	"github.com/gully/gully/sim"
)

// FindsWays reports whether a new road finds its own way between two clicks.
func (t *Tool) FindsWays() bool { return t.search.findsWays }

func (t *Tool) SetFindsWays(on bool) {
	t.search.findsWays = on
	t.revision++
}

// roadValue is that of a road in the recipe, or the usual one if it has no road of that name.
func (t *Tool) roadValue(name, key string) float64 {
	if value, isKnown := valueOf(t.recipe, t.doc.Shown(), name+"."+key); isKnown {
		return value
	}
	params := kinds[road].Params
	return params[slices.IndexFunc(params, func(p sim.Param) bool { return p.Key == key })].Default
}

func (t *Tool) maxGrade(name string) float64 { return t.roadValue(name, "max_grade") }

// Profile is that of a road as it is laid on the terrain that is shown, or as it would be.
func (t *Tool) Profile(o sim.Object) sim.Profile {
	terrain := t.doc.Shown().Snapshot
	for _, laid := range terrain.Roads() {
		if laid.Name == o.Name {
			return laid.Profile
		}
	}
	return terrain.RoadProfile(o.Points, t.maxGrade(o.Name))
}

// wayOf is the line that a road has found for itself in the frame, or nil if it is no such road.
func (o *Overlay) wayOf(s *shape) []sim.Point {
	if !s.isRouted {
		return nil
	}
	if o.ways == nil {
		o.ways = map[string][]sim.Point{}
		for _, laid := range o.aim.Scene.Snapshot.Roads() {
			o.ways[laid.Name] = laid.Points
		}
	}
	return o.ways[s.Name]
}

func describeProfile(p sim.Profile) string {
	return fmt.Sprintf("%s%sgrade %.0f%%\nGround up to %.0f%%%scut %s, fill %s", hud.Metres(p.Length), words.Separator,
		100*p.Grade, 100*p.GroundGrade, words.Separator, hud.Metres(math.Round(p.Cut)), hud.Metres(math.Round(p.Fill)))
}

// drawGrade reads a road out, and marks where the ground along it is steeper than it may be.
func (o *Overlay) drawGrade(p *picture, points []sim.Point, maxGrade float64) {
	a, terrain := o.aim, o.tool.doc.Shown().Snapshot
	p.readout = describeProfile(terrain.RoadProfile(points, maxGrade))
	// The snapshot has the road's own bed in it. A road with no limit and no heights lies on the ground without that.
	free := slices.Clone(points)
	for i := range free {
		free[i].HasHeight = false
	}
	const anyGrade = 100
	for _, stretch := range steepStretches(terrain.RoadProfile(free, anyGrade).Points, maxGrade, 8*a.perPoint) {
		p.alarms = append(p.alarms, pen{colour: alarmColour, width: 3}.trace(a.drape(stretch, a.spot))...)
	}
}

// steepStretches lists the parts of a path with heights that are steeper than a grade, measured over about some metres.
func steepStretches(path []sim.Point, grade, over float64) (steep [][]sim.Point) {
	start := 0
	run := 0.0
	for i := 1; i < len(path); i++ {
		if run += distance(path[i-1], path[i]); run < over && i < len(path)-1 {
			continue
		}
		if math.Abs(path[i].Height-path[start].Height) > grade*run {
			steep = append(steep, path[start:i+1])
		}
		start, run = i, 0
	}
	return steep
}

// findWay routes a road of some name through places, and passes its points on. For a place beyond the map, the way
// leads to the nearest one on its edge.
func (t *Tool) findWay(name string, places []sim.Point, then func(points []sim.Point)) {
	grade, width := t.maxGrade(name), t.roadValue(name, "width")
	t.await(func(ctx context.Context, ground *sim.Snapshot) func() {
		var points []sim.Point
		for i := 1; i < len(places); i++ {
			leg, err := ground.Route(ctx, onMap(ground, places[i-1]), onMap(ground, places[i]), grade, width)
			if err != nil {
				return func() { t.hooks.Say(words.Sentence(err.Error())) }
			}
			points = append(points[:max(len(points)-1, 0)], leg...)
		}
		return func() { then(points) }
	})
}

func onMap(ground *sim.Snapshot, p sim.Point) sim.Point {
	g := ground.Heightmap()
	const hair = 1e-6 // of a cell, so that rounding leaves it on the map
	p.East = min(max(p.East, 0), (float64(g.Width)-hair)*g.CellSize)
	p.South = min(max(p.South, 0), (float64(g.Height)-hair)*g.CellSize)
	return p
}

// drawWay ends the draft of a road that finds its own way. If there is none, the artist may try another end.
func (t *Tool) drawWay(d *draft, pairs []string) {
	places := d.points
	d.points = slices.Clone(places[:len(places)-1])
	t.findWay("", places, func(points []sim.Point) { t.add(points, pairs) })
}

// Reroute finds a new way between the ends of the selected road, through its selected point if it has one.
func (t *Tool) Reroute() {
	o, point, found := t.Selection()
	if !found || o.Kind != road {
		t.hooks.Say("Select a road to reroute.")
		return
	}
	places := []sim.Point{o.Points[0], o.Points[len(o.Points)-1]}
	if point > 0 && point < len(o.Points)-1 {
		places = slices.Insert(places, 1, o.Points[point])
	}
	t.findWay(o.Name, places, func(points []sim.Point) {
		e := edit{name: o.Name, points: points, pairs: []string{"route", "false"}}
		// The road may have been edited or deleted meanwhile.
		if i := t.indexOf(o.Name); i >= 0 && slices.Equal(t.objects[i].Points, o.Points) {
			t.once("Reroute "+o.Name, o.Name, e.apply)
		}
	})
}
