// Package waterway decides the levels of lakes and the profiles of rivers, and lays them on grids of any size.
//
// A Network has their shapes, and a Plan their heights on some ground. There are three uses: Valleys make room for them
// in the uneroded ground, Plan.Guide keeps them the main drains while that erodes, and Plan.Lay makes them exact.
package waterway

import (
	"fmt"
	"math"

	"github.com/gully/gully/sim/internal/layout"
)

// Plan is the lakes and rivers of a layout, with their heights decided. It never changes.
type Plan struct {
	Lakes  []*Lake
	Rivers []*River

	sea   float64
	side  float64 // the map's longer, in metres
	notes []string
}

// survey is the ground that a plan is made on.
type survey struct {
	layout.Grid
	heights []float32
	sea     float64
	isRaw   bool // whether it has no valleys for the rivers yet
}

func (s *survey) cell() float64 { return s.Step().East }

// nearest returns the centre and the height of the cell that a place lies in, or else of the nearest on the map.
func (s *survey) nearest(at layout.Point) (centre layout.Point, height float64, onMap bool) {
	step := s.Step()
	x, y := int(math.Floor(at.East/step.East)), int(math.Floor(at.South/step.South))
	cell, onMap := cellAt(s.Grid, x, y)
	return s.Centre(x, y), float64(s.heights[cell]), onMap
}

// cellAt returns the index of a cell. Beyond a map that does not wrap, it is that of the nearest.
func cellAt(g layout.Grid, x, y int) (cell int, onMap bool) {
	if g.Wrap {
		return (y%g.Height+g.Height)%g.Height*g.Width + (x%g.Width+g.Width)%g.Width, true
	}
	column, row := min(max(x, 0), g.Width-1), min(max(y, 0), g.Height-1)
	return row*g.Width + column, column == x && row == y
}

// New plans the lakes and rivers among some objects on the heights of a survey. sea is -Inf if there is none.
func New(objects []layout.Object, survey layout.Grid, heights []float32, sea float64) *Plan {
	return NewNetwork(objects, survey.Size).Plan(survey, heights, sea)
}

// Plan is New for a network that is planned many times.
func (n *Network) Plan(g layout.Grid, heights []float32, sea float64) *Plan {
	return n.plan(&survey{Grid: g, heights: heights, sea: sea})
}

func (n *Network) plan(s *survey) *Plan {
	p := &Plan{sea: s.sea, side: n.side}
	p.levelLakes(n, s)
	p.gradeRivers(n, s)
	for _, l := range p.Lakes {
		p.limitDepth(l)
	}
	p.fitBanks(s)
	for _, r := range p.Rivers {
		if lake := r.lakes[0]; lake >= 0 {
			p.Lakes[lake].addOutlet(r)
		}
	}
	return p
}

// fitBanks fits the shores and the banks to some ground, and keeps the levels.
func (p *Plan) fitBanks(s *survey) {
	s.Pool.Each(len(p.Lakes), func(_, i int) { p.Lakes[i].fitShore(s, p.side) })
	s.Pool.Each(len(p.Rivers), func(_, i int) { p.Rivers[i].fitBanks(s, p.side) })
}

// IsEmpty reports whether there is nothing to lay.
func (p *Plan) IsEmpty() bool { return len(p.Lakes)+len(p.Rivers) == 0 }

// At returns the heights of the bed and the surface at a place, if a lake or a river covers it.
func (p *Plan) At(place layout.Point) (bed, surface float64, wet bool) {
	bed, surface = math.Inf(1), math.Inf(1)
	for _, l := range p.Lakes {
		if l.Shore.Contains(place) {
			_, inside := l.Shore.Nearest(place, l.radius)
			bed, surface, wet = min(bed, l.Level-l.depthAt(place, inside, 0)), min(surface, l.Level), true
		}
	}
	for _, r := range p.Rivers {
		spot, distance := r.Line.Nearest(place, r.widest/2)
		if half := spot.Of(r.Widths) / 2; distance < half {
			level := spot.Of(r.Surface)
			bed = min(bed, layout.Mix(level, spot.Of(r.Bed), crossSection(distance, float64(flatShare*half), half)))
			surface, wet = min(surface, level), true
		}
	}
	if !wet {
		return 0, 0, false
	}
	return bed, surface, true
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
func (p *Plan) Notes() []string { return p.notes }

func (p *Plan) note(format string, values ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, values...))
}

// smoothed returns the means of values over a window, which shrinks towards the ends. So those stay as they are, and
// values that only fall still do.
func smoothed(values []float64, radius int) []float64 {
	sums := make([]float64, len(values)+1)
	for i, value := range values {
		sums[i+1] = sums[i] + (value - values[0])
	}
	means := make([]float64, len(values))
	for i := range means {
		means[i] = values[i]
		if reach := min(radius, i, len(values)-1-i); reach > 0 {
			means[i] = values[0] + (sums[i+reach+1]-sums[i-reach])/float64(2*reach+1)
		}
	}
	return means
}

// roughness is noise from -1 to 1 with forms of a size and smaller. It is tied to an object's origin.
func roughness(at, origin layout.Point, size float64) float64 {
	// Each octave is turned, so that their lattices do not show.
	turn := func(p layout.Point) layout.Point {
		return p.Times(0.8).Add(layout.Point{East: -p.South, South: p.East}.Times(0.6))
	}
	large := turn(at.Sub(origin).Times(1 / size))
	return float64(0.68*layout.Wobble(large, 4)) + float64(0.32*layout.Wobble(turn(large).Times(2.7), 5))
}
