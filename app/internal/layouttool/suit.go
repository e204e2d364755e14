package layouttool

import (
	"math"
	"slices"

	"github.com/gully/gully/sim"
)

// usualWidth is that of a peak or a stamp that is placed with a click: a good part of the map, or of what is in view.
func usualWidth(a *aim) float64 { return roughly(min(0.45*a.side(), 320*a.perPoint)) }

// suitedValues returns keys and values that make a new object stand out from the ground where it is put, and fit the
// map. width is that of a peak or a stamp. The heights are written out, so that they stay when the object is moved.
func (t *Tool) suitedValues(a *aim, kind string, points []sim.Point, width float64) (pairs []string) {
	sea := t.doc.Shown().Moment.SeaLevel()
	set := func(key string, value float64) { pairs = append(pairs, key, text(value)) }
	setHeight := func(height, size float64) { set("height", snapped(height, roundStep(size/50))) }
	outline := slices.Concat(points, points[:1])
	size := math.Sqrt(area(outline))
	switch kind {
	case peak:
		g := groundAround(a, points, width/3)
		set("width", width)
		setHeight(max(g.mean+0.3*width, g.high+0.1*width), width)
	case ridge:
		width = roughly(min(0.3*a.side(), 0.7*length(points)))
		g := groundAround(a, along(points, 12), width/4)
		set("width", width)
		setHeight((g.low+g.mean)/2+0.28*width, width) // so that a spur stays below the peak that it begins on
	case plateau:
		g := groundAround(a, along(outline, 12), size/4)
		setHeight(max(g.mean+min(0.3*size, 0.07*a.side()), g.high), size)
	case basin:
		g := groundAround(a, along(outline, 12), size/4)
		floor := min(g.low, g.mean-0.06*size)
		// One that is drawn over the map's edge near the sea's level is meant for a bay.
		if sea < floor && g.low-sea < 0.2*size && slices.ContainsFunc(points, a.isOff) {
			floor = sea - 0.01*size
		}
		setHeight(floor-0.01*size, size)
	case stamp:
		set("width", width)
		pairs = append(pairs, "preset", sim.Presets()[0])
	case road:
		set("width", roughly(min(max(8, a.side()/2000), a.side()/100)))
	case river:
		width = roughly(a.side() / 200)
		set("width", width)
		set("depth", roughly(min(width/10, 8)))
		set("meander", 0.3)
	case lake:
		set("depth", roughly(min(size/30, 100)))
	case region:
		set("feather", roughly(min(size/5, a.side()/12)))
	}
	return pairs
}

// groundHeights are in metres.
type groundHeights struct{ low, mean, high float64 }

// groundAround measures the ground within reach of some places.
func groundAround(a *aim, places []sim.Point, reach float64) groundHeights {
	const samples, goldenAngle = 64, 137.5
	g := groundHeights{low: math.Inf(1), high: math.Inf(-1)}
	for _, place := range places {
		for i := range samples {
			height := a.heightAt(around(place, reach*math.Sqrt(float64(i)/samples), goldenAngle*float64(i)))
			g.low = min(g.low, height)
			g.high = max(g.high, height)
			g.mean += height / float64(samples*len(places))
		}
	}
	return g
}
