// Package waterway decides the levels of lakes and the profiles of rivers, and lays them on grids of any size.
package waterway

import (
	"math"

	"github.com/gully/gully/sim/internal/layout"
)

// Plan is the lakes and rivers of a layout, with their heights decided. It never changes.
type Plan struct{ Lakes []*Lake }

// Lake is level water within an outline.
type Lake struct {
	Name         string
	Shore        *layout.Path
	Level, Depth float64
}

// New plans the lakes and rivers among some objects on the heights of a survey. sea is -Inf if there is none.
func New(objects []layout.Object, survey layout.Grid, heights []float32, sea float64) *Plan {
	p := &Plan{}
	for _, o := range layout.OfKind(objects, layout.Lake) {
		shore, _ := o.Path()
		level, given := o.Values["height"]
		if !given {
			level = math.Inf(1)
			for _, at := range shore.Points {
				level = min(level, survey.Sample(heights, at))
			}
		}
		p.Lakes = append(p.Lakes, &Lake{o.Name, shore, max(level, sea), o.Values["depth"]})
	}
	return p
}

// IsEmpty reports whether there is nothing to lay.
func (p *Plan) IsEmpty() bool { return len(p.Lakes) == 0 }

// Lay changes heights, depths of water and flow in place. flow may be nil.
func (p *Plan) Lay(g layout.Grid, heights, water, flow []float32) {
	for _, l := range p.Lakes {
		g.EachWithin(l.Shore, g.Step().East/2, func(cell int, _ layout.Point, _ float64) {
			heights[cell], water[cell] = float32(l.Level-l.Depth), float32(l.Depth)
		})
	}
}

// At returns the heights of the bed and the surface at a place, if a lake or a river covers it.
func (p *Plan) At(place layout.Point) (bed, surface float64, wet bool) {
	for _, l := range p.Lakes {
		if l.Shore.Contains(place) {
			return l.Level - l.Depth, l.Level, true
		}
	}
	return 0, 0, false
}

// Values returns the heights of the lakes, by keys such as "tarn.height".
func (p *Plan) Values() map[string]float64 {
	values := map[string]float64{}
	for _, l := range p.Lakes {
		values[l.Name+".height"] = l.Level
	}
	return values
}

// Notes says what may not be as the artist meant it.
func (p *Plan) Notes() []string { return nil }
