package waterway

import (
	"math"

	"github.com/gully/gully/sim/internal/layout"
)

const (
	// rimCells is how far from water a cell may be and still have a wet neighbour.
	rimCells = 1.5
	// reachSteps are enough to describe a bank that is wide.
	reachSteps = 10
	// leastDepth, in metres, keeps all cells within a shore wet.
	leastDepth = 0.004
	// wedgeSlope, in m/m, is how fast water that was there already may deepen away from a laid shore.
	wedgeSlope = 0.05
)

// canvas is the maps that a plan is put on.
type canvas struct {
	layout.Grid
	*Plan
	heights, water, flow []float32 // water is nil for a guide
	cell                 float64
}

// Lay changes heights, depths of water and flow in place. flow may be nil.
func (p *Plan) Lay(g layout.Grid, heights, water, flow []float32) {
	c := &canvas{Grid: g, Plan: p, heights: heights, water: water, flow: flow, cell: max(g.Step().East, g.Step().South)}
	c.shapeGround()
	var gathered [][]float32
	for _, r := range p.Rivers {
		gathered = append(gathered, c.gatherFlow(r))
	}
	for _, r := range p.Rivers {
		c.digChannel(r)
	}
	c.removeRises()
	for number, r := range p.Rivers {
		c.drawFlow(r, gathered[number])
	}
}

// EachBedCell visits the cells that the rivers' lines pass, with the height of the bed there. Cutting those is enough
// to keep the water in its course on a grid that is finer than the survey.
func (p *Plan) EachBedCell(g layout.Grid, visit func(x, y int, bed float64)) {
	c := &canvas{Grid: g, Plan: p}
	for _, r := range p.Rivers {
		c.eachLineCell(r, r.Bed, func(cell int, bed float64) { visit(cell%g.Width, cell/g.Width, bed) })
	}
}

// eachLineCell visits the cells that a river's line passes, with a profile's height at each.
func (c *canvas) eachLineCell(r *River, profile []float64, visit func(cell int, height float64)) {
	c.eachSquare(r.Line, 0, func(_, x, y int) {
		if cell, onMap := cellAt(c.Grid, x, y); onMap {
			spot, _ := r.Line.Nearest(c.Centre(x, y), math.Inf(1))
			visit(cell, spot.Of(profile))
		}
	})
}

// Guide changes heights in place so that the rivers' lines drain the land around them, and the lakes are hollows that
// spill at their level. The rivers get no channel, so that a plan of the result has the same surfaces.
func (p *Plan) Guide(g layout.Grid, heights []float32) {
	c := &canvas{Grid: g, Plan: p, heights: heights, cell: max(g.Step().East, g.Step().South)}
	c.shapeGround()
	for _, r := range p.Rivers { // the banks may have been interpolated across the line
		c.eachLineCell(r, r.Surface, func(cell int, level float64) { heights[cell] = min(heights[cell], float32(level)) })
	}
}

func (c *canvas) shapeGround() {
	for _, l := range c.Lakes {
		c.shapeShore(l)
	}
	for _, r := range c.Rivers {
		c.shapeBanks(r)
	}
	for _, l := range c.Lakes {
		c.digLake(l)
	}
}

// fit brings a cell within bounds. Water that lay there gives way to the new shore.
func (c *canvas) fit(cell int, _ layout.Point, s span) {
	was := c.heights[cell]
	if s.west.isIdle() && s.east.isIdle() ||
		float64(was) >= s.low() && float64(was) <= s.high() && (c.water == nil || c.water[cell] == 0) {
		return
	}
	b := s.bounds()
	height := float32(b.fit(float64(was)))
	if height > was && b.level <= c.sea { // the sea needs nothing to hold it
		return
	}
	c.heights[cell] = height
	switch {
	case c.water == nil || height == was && b.cut == 0:
	case float64(height) <= c.sea:
		c.water[cell] = float32(c.sea - float64(height))
	case c.water[cell] > 0:
		depth := max(c.water[cell]-max(height-was, 0), 0)
		room := float32(wedgeSlope * max(b.away-float64(2*rimCells*c.cell), 0))
		c.water[cell] = min(depth, room)
	}
}

func (c *canvas) shapeShore(l *Lake) {
	step := spacing{near: min(c.side/previewCells, l.radius/16), far: min(l.reach.most()/reachSteps, l.hold/4)}
	const leeway = 1.0 / 32 // of a cell. It is digLake that makes the shore exact
	shore := l.Shore.Simplified(leeway * min(c.cell, l.radius))
	c.fitAround(shore, l.reach, l.steepness, step, func(at layout.Point, limit float64) bounds {
		_, away := shore.Nearest(at, limit)
		if away >= limit {
			return unbounded
		}
		if shore.Contains(at) {
			away = -away
		}
		return l.bankAt(at, away).bounds()
	})
}

func (c *canvas) shapeBanks(r *River) {
	narrowest := 0.75 * c.cell // which leaves no gap between the cells along a line
	if c.water != nil {
		narrowest = 1.3 * c.cell
	}
	step := spacing{near: min(c.side/previewCells/2, r.width/4), far: r.reach.most() / reachSteps}
	step.floor = r.reach.cut - r.cutReach
	c.fitAround(r.spine, r.reach.plus(narrowest), r.steepness, step, func(at layout.Point, limit float64) bounds {
		spot, distance := r.spine.Nearest(at, limit)
		if distance >= limit {
			return unbounded
		}
		s := r.locate(at, spot, distance)
		b := r.bankAt(at, s, narrowest)
		// Towards the sea the banks narrow to nothing.
		sunk := 1 - layout.SmoothStep((b.level-c.sea)/r.depth)
		b.low -= float64(sunk * (max(b.low-b.level, 0) + float64(fillSlope*max(b.away, 0))))
		if s.isPastEnd && c.water == nil { // the erosion's river has to run on
			b.low = min(b.low, b.level-float64(cutSlope*max(b.away+narrowest, 0)))
		}
		return b
	})
}

// spacing is how far apart bounds may be worked out, in metres.
type spacing struct {
	near, far float64 // on a floor and at its edge, where they bend sharply, and beyond that
	floor     float64 // how far that reaches from the path
}

// fitAround fits the ground within reach of a path to some bounds. They may be unbounded at a limit from the path.
func (c *canvas) fitAround(path *layout.Path, within reach, steepness float64, step spacing,
	boundsAt func(at layout.Point, limit float64) bounds,
) {
	const partSteps = 4 // of the stride, across the parts of a tile that are passed over one by one
	nearStride, stride := strideFor(c.Grid, step.near), strideFor(c.Grid, max(step.near, step.far))
	limit := within.most() + float64(float64(2*stride-2)*c.cell)
	withinLimit := func(at layout.Point) bounds { return boundsAt(at, limit) }
	mayChange := func(t layout.Tile) bool {
		radius := float64(t.Radius())
		_, distance := path.Nearest(t.Box.Centre(), within.most()+radius)
		if distance >= within.most()+radius {
			return false
		}
		middle := boundsAt(t.Box.Centre(), math.Inf(1))
		if middle.away < -radius && c.water != nil { // it is all flooded
			return false
		}
		const steepest = 1.5 // times the usual slope of a bound
		low, high, run := math.Inf(-1), math.Inf(1), steepest*steepness*radius
		if distance-radius < within.fill {
			low = middle.low + float64(fillSlope*run)
		}
		if distance-radius < within.cut {
			high = middle.high - float64(cutSlope*run)
		}
		return middle.grip > 0 || middle.away < radius || !c.isDryBetween(t, float32(low), float32(high))
	}
	c.EachTile(path.Box().Grown(within.most()), func(t layout.Tile) {
		if !mayChange(t) {
			return
		}
		stride := stride
		edge := step.floor + float64(t.Radius()) + float64(float64(stride)*c.cell)
		if _, distance := path.Nearest(t.Box.Centre(), edge); distance < edge {
			stride = nearStride
		}
		for part := range t.Parts(partSteps * stride) {
			if partSteps*stride >= layout.TileSide || mayChange(part) {
				eachSpan(part, stride, withinLimit, c.fit)
			}
		}
	})
}

// isDryBetween reports whether all of a tile lies between two heights, and has no water but the sea.
func (c *canvas) isDryBetween(t layout.Tile, low, high float32) bool {
	for y := range t.Rows {
		heights := t.Row(c.heights, y)
		for _, height := range heights {
			if height < low || height > high {
				return false
			}
		}
		if c.water == nil {
			continue
		}
		for x, depth := range t.Row(c.water, y) {
			if depth > 0 && float64(heights[x]) > c.sea {
				return false
			}
		}
	}
	return true
}

// digLake lays the bed and the water, and makes sure of the cells around them.
func (c *canvas) digLake(l *Lake) {
	stride := strideFor(c.Grid, min(c.side/previewCells, l.radius/16))
	rim, doubt := float64(rimCells*c.cell), float64(0.75*float64(stride)*c.cell)
	margin := rim + float64(2*doubt)
	bedAt := func(at layout.Point) bounds {
		inside := l.Shore.Depth(at, l.radius+margin)
		if inside < -2*margin { // too far out for any wet cell to be interpolated from
			return bounds{away: -inside}
		}
		return bounds{away: -inside, low: math.Copysign(l.depthAt(at, math.Abs(inside), margin), inside)}
	}
	c.EachTile(l.Shore.Box().Grown(rim), func(t layout.Tile) {
		if limit := rim + float64(t.Radius()); l.Shore.Depth(t.Box.Centre(), limit) <= -limit {
			return
		}
		eachSpan(t, stride, bedAt, func(cell int, at layout.Point, s span) {
			away := s.away()
			isInside := away < 0
			if stride > 1 && math.Abs(away) < doubt {
				isInside = l.Shore.Contains(at)
			}
			if isInside {
				c.flood(cell, l.Level-max(s.low(), min(leastDepth, l.Depth)), l.Level, l == c.Lakes[l.body])
			} else if away < rim+doubt && c.water != nil {
				c.holdWater(cell, l.Level)
			}
		})
	})
}

// flood puts a cell under water. Unless it is to replace what is there, the lower bed and the lower surface count.
func (c *canvas) flood(cell int, bed, surface float64, replace bool) {
	height, level := float32(bed), float32(surface)
	if !replace && (c.water == nil || c.water[cell] > 0) {
		height = min(height, c.heights[cell])
		if c.water != nil {
			level = min(level, c.heights[cell]+c.water[cell])
		}
	}
	c.heights[cell] = height
	if c.water != nil {
		c.water[cell] = level - height
	}
}

// holdWater raises a dry cell to the level of the water beside it.
func (c *canvas) holdWater(cell int, level float64) {
	if level > c.sea && c.water[cell] == 0 {
		c.heights[cell] = max(c.heights[cell], float32(level))
	}
}

// gradedLine is the line along which a river falls on this grid. That cannot follow bends of a few cells.
func (c *canvas) gradedLine(r *River) *layout.Path {
	const leastBendCells = 6
	if r.Wavelength < leastBendCells*c.cell {
		return r.Axis
	}
	return r.Line
}

// eachNear is EachNear with the centres of the cells, for a reach so short that most of a tile lies beyond it.
func (c *canvas) eachNear(line *layout.Path, reach float64, visit func(int, layout.Point, layout.Spot, float64)) {
	const partSide = 4
	isNear := func(t layout.Tile) bool {
		limit := reach + float64(t.Radius())
		_, distance := line.Nearest(t.Box.Centre(), limit)
		return distance < limit
	}
	c.EachTile(line.Box().Grown(reach), func(t layout.Tile) {
		if !isNear(t) {
			return
		}
		for part := range t.Parts(partSide) {
			if !isNear(part) {
				continue
			}
			for cell, at := range part.Cells {
				if spot, distance := line.Nearest(at, reach); distance < reach {
					visit(cell, at, spot, distance)
				}
			}
		}
	})
}

// digChannel lays a river's bed and water. The bed is level across all the cells that its line is interpolated from,
// however narrow the river is. To make up for that, one that is narrower than a cell is shallower.
func (c *canvas) digChannel(r *River) {
	const shelfCells = 0.45 // the least width of the bed's sloping side
	step := c.Step()
	graded := c.gradedLine(r)
	shallowness := min(r.width/c.cell, 1)
	brook := float32(brookSides * c.side)
	reach := max(r.widest/2, (math.Sqrt2+shelfCells)*c.cell) + float64(rimCells*c.cell)
	c.eachNear(r.Line, reach, func(cell int, centre layout.Point, spot layout.Spot, distance float64) {
		across := sideways(r.Line.Points[spot.Segment], r.Line.Points[spot.Segment+1])
		half := spot.Of(r.Widths) / 2
		flat := max(float64(flatShare*half), math.Abs(across.East*step.East)+math.Abs(across.South*step.South))
		edge := max(half, flat+float64(shelfCells*c.cell))
		if graded != r.Line {
			spot, _ = graded.Nearest(centre, math.Inf(1))
		}
		isPastEnd := spot.Segment == len(r.Surface)-2 && spot.Share == 1 // where the erosion's river runs on
		if c.flow != nil && !isPastEnd && distance < edge+float64(rimCells*c.cell) {
			c.flow[cell] = min(c.flow[cell], brook)
		}
		surface := spot.Of(r.Surface)
		if distance >= edge {
			if distance < edge+float64(rimCells*c.cell) {
				// The water beside it may lie further upstream.
				c.holdWater(cell, graded.SpotAt(spot.Of(graded.Along)-float64(rimCells*c.cell)).Of(r.Surface))
			}
			return
		}
		depth := (surface - spot.Of(r.Bed)) * shallowness * crossSection(distance, flat, edge)
		c.flood(cell, surface-max(depth, leastDepth), surface, false)
	})
}
