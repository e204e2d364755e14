package waterway

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

const (
	// flatShare of a river's width has its full depth.
	flatShare = 0.45
	// freeboard is the height of the floor of the valley above the water, in depths of the river.
	freeboard = 0.2
	// floorSlope, in m/m, is the least that the floor falls towards the river.
	floorSlope = 0.012
)

// River is water along a line. Its slices have a value in metres for each of the line's points, from the source on.
type River struct {
	Name         string
	Line         *layout.Path
	Widths       []float64
	Surface, Bed []float64 // the heights in its middle. Neither ever rises

	*channel
	ground    []float64 // the height that suits the ground at each station
	mouth     int       // the first station in the sea, or their count
	gradients []float64 // the fall for each metre, over some widths
	floors    []float64 // half the width of the valley's floor
	widest    float64
	reach     float64 // how far from the floor the ground may be changed
	hasShoal  bool    // whether the lake that it leaves is no deeper than it along its line
}

// surveyRiver finds the height that the ground offers at each station.
func (p *Plan) surveyRiver(c *channel, s *survey) *River {
	r := &River{Name: c.name, Line: c.Line, channel: c, ground: make([]float64, len(c.sizes)), mouth: len(c.sizes)}
	last := len(r.ground) - 1
	stride := max(c.stations(s.cell()/2), 1)
	for i := 0; i < last+stride; i += stride {
		station := min(i, last)
		r.ground[station] = p.lowGround(c, station, s)
		for from, k := max(i-stride, 0), max(i-stride, 0)+1; k < station; k++ {
			r.ground[k] = layout.Mix(r.ground[from], r.ground[station], float64(k-from)/float64(station-from))
		}
	}
	for i := 0; i < r.mouth && !math.IsInf(s.sea, -1); i++ {
		if c.lakes[i] < 0 && s.Sample(s.heights, c.Line.Points[i]) <= s.sea {
			r.mouth = i
		}
	}
	r.ground = smoothed(r.ground, c.stations(s.cell()))
	return r
}

// lowGround is the height at a station, or less if the ground beside it is so much lower that the river would be
// perched on a hillside. On raw ground it looks further, and goes deeper, to make a valley.
func (p *Plan) lowGround(c *channel, i int, s *survey) float64 {
	const rawSight, rawDeepening = 0.05, 0.12 // of the map's side, and of the height of the ground around
	sight, steps, allowed := c.width+c.Swings[i]+float64(2*s.cell()), 2, 0.15
	if s.isRaw {
		sight, steps, allowed = max(2*sight, rawSight*p.side), 6, 0.08
	}
	// The bed of a lake or of the sea is no low ground.
	dry := func(at layout.Point, height float64) float64 {
		for _, number := range c.nearLakes {
			if l := p.Lakes[number]; height < l.Level && l.covers(at, 1.5*s.cell()) {
				height = l.Level
			}
		}
		return max(height, s.sea)
	}
	_, own, _ := s.nearest(c.Line.Points[i])
	own = dry(c.Line.Points[i], own)
	lowest, sum := own, 0.0
	span := max(c.stations(sight/2), 1)
	across := sideways(c.Axis.Points[max(i-span, 0)], c.Axis.Points[min(i+span, len(c.sizes)-1)])
	for step := -steps; step <= steps; step++ {
		away := sight * float64(step) / float64(steps)
		at := c.Axis.Points[i].Add(across.Times(away))
		height, allowance := s.Sample(s.heights, at), float64(allowed*math.Abs(away))
		sum += height
		if step != 0 && height+allowance < lowest {
			lowest = min(lowest, dry(at, height)+allowance)
		}
	}
	if s.isRaw {
		around := max(sum/float64(2*steps+1)-lowest, 0)
		lowest -= float64(c.sizes[i] * (c.depth + float64(rawDeepening*around)))
	}
	return lowest
}

// cutShort ends the river before a station.
func (r *River) cutShort(count int) {
	c := *r.channel
	c.Axis, c.Line = layout.NewPath(c.Axis.Points[:count]), layout.NewPath(c.Line.Points[:count])
	c.Swings, c.sizes, c.lakes = c.Swings[:count], c.sizes[:count], slices.Clone(c.lakes[:count])
	c.lakes[count-1] = c.lakes[count-2]
	r.channel, r.Line, r.ground, r.mouth = &c, c.Line, r.ground[:count], min(r.mouth, count)
}

// fitBanks decides the widths of the water and of the floor, and how far the banks reach.
func (r *River) fitBanks(s *survey, grain float64) {
	const flood = 1.1  // widths of floor on each side, on level ground
	const steep = 0.03 // the gradient that halves it
	count := len(r.Surface)
	r.Widths, r.gradients, r.floors = make([]float64, count), make([]float64, count), make([]float64, count)
	span := max(r.stations(max(2*r.width, 2*s.cell())), 1)
	var above, below float64
	for i, along := range r.Axis.Along {
		from, to := max(i-span, 0), min(i+span, count-1)
		r.gradients[i] = (r.Surface[from] - r.Surface[to]) / max(r.Axis.Along[to]-r.Axis.Along[from], 1e-9)
		pools := layout.Wobble(layout.Point{East: along / (3 * r.width)}, 6)
		r.Widths[i] = r.width * r.sizes[i] * (1 + float64(0.09*pools))
		r.floors[i] = float64(0.7*r.Swings[i]) + float64(r.Widths[i]*(0.5+flood/(1+r.gradients[i]/steep)))
		if r.lakes[i] < 0 && i < r.mouth {
			above = max(above, s.Sample(s.heights, r.Line.Points[i])-r.Surface[i])
			below = max(below, r.Surface[i]-r.ground[i])
		}
	}
	r.widest = slices.Max(r.Widths)
	r.reach = min(r.width+bankReach(above, below, s.cell()), mostReach*previewCells*grain)
}

// crossSection is the share of its depth that a river has at a distance from its line.
func crossSection(distance, flat, edge float64) float64 {
	out := min(max((distance-flat)/(edge-flat), 0), 1)
	return 1 - layout.Mix(out*out, layout.SmoothStep(out), 0.5)
}

// bankAt returns what the river asks of the ground at a place. Its water is at least narrowest metres from its line.
// extent is the furthest from its axis that it asks anything.
func (r *River) bankAt(at layout.Point, cell, narrowest, extent float64) (_ bounds, isPastEnd bool) {
	spot, fromAxis := r.Axis.Nearest(at, 2*extent)
	near, fromLine := spot, fromAxis
	if r.Line != r.Axis {
		near, fromLine = r.Line.Nearest(at, 3*extent)
	}
	width := near.Of(r.Widths)
	away := fromLine - max(width/2, narrowest)
	// Further from the water the floor falls with the valley, which has no steps between the bends.
	level := layout.Mix(near.Of(r.Surface), spot.Of(r.Surface), layout.SmoothStep(away/max(r.width, cell)))
	rough := roughness(at, r.Axis.Points[0], max(4*r.width, 4*cell))
	out := max(min(away-width/5, fromAxis-float64(spot.Of(r.floors)*(1+float64(0.6*rough)))), 0)
	floor := max(away-out, 0)
	lip := float64(freeboard * r.depth * near.Of(r.sizes) * layout.SmoothStep(away/max(width/5, cell/2)))
	gradient := min(spot.Of(r.gradients), 0.3)
	b := bank{
		level: level, away: away, out: out, reach: r.reach, rough: rough,
		lowFloor:  lip + float64(floor*(floorSlope+float64(0.4*gradient))),
		highFloor: lip + float64(floor*(floorSlope+float64(1.2*gradient))),
		hold:      max(width/2, 1.5*cell), toe: max(r.width/2, cell/2),
	}.bounds()
	return b, spot.Segment == len(r.Surface)-2 && spot.Share == 1
}
