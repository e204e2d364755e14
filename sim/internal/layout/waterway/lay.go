package waterway

import (
	"math"

	"github.com/gully/gully/sim/internal/layout"
)

const (
	// rimCells is how far from water a cell may be and still have a wet neighbour.
	rimCells = 1.5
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

// Guide changes heights in place so that the rivers' lines drain the land around them, and the lakes are hollows that
// spill at their level. The rivers get no channel, so that a plan of the result has the same surfaces.
func (p *Plan) Guide(g layout.Grid, heights []float32) {
	c := &canvas{Grid: g, Plan: p, heights: heights, cell: max(g.Step().East, g.Step().South)}
	c.shapeGround()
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
func (c *canvas) fit(cell int, b *bounds) {
	was := c.heights[cell]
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
	stride := strideFor(c.Grid, min(c.side/previewCells, l.radius/16))
	c.EachTile(l.Shore.Box().Grown(l.reach), func(t layout.Tile) {
		limit := l.reach + t.Radius()
		if depth := l.Shore.Depth(t.Box.Centre(), limit); depth > -limit && depth <= t.Radius() {
			eachBounds(t, stride, l.shoreAt, func(cell int, _ layout.Point, b bounds) { c.fit(cell, &b) })
		}
	})
}

func (c *canvas) shapeBanks(r *River) {
	narrowest := 0.75 * c.cell // which leaves no gap between the cells along a line
	if c.water != nil {
		narrowest = 1.3 * c.cell
	}
	stride := strideFor(c.Grid, min(c.side/previewCells, r.width/4))
	extent := r.reach + narrowest
	bankAt := func(at layout.Point) bounds {
		b, isPastEnd := r.bankAt(at, narrowest)
		if isPastEnd && c.water == nil { // the erosion's river has to run on
			b.low = min(b.low, b.level-float64(cutSlope*max(b.away+narrowest, 0)))
		}
		return b
	}
	c.EachTile(r.Axis.Box().Grown(extent), func(t layout.Tile) {
		limit := extent + t.Radius()
		if _, distance := r.Axis.Nearest(t.Box.Centre(), limit); distance < limit {
			eachBounds(t, stride, bankAt, func(cell int, _ layout.Point, b bounds) { c.fit(cell, &b) })
		}
	})
}

// digLake lays the bed and the water, and makes sure of the cells around them.
func (c *canvas) digLake(l *Lake) {
	stride := strideFor(c.Grid, min(c.side/previewCells, l.radius/16))
	rim, doubt := rimCells*c.cell, 0.75*float64(stride)*c.cell
	margin := rim + float64(2*doubt)
	bedAt := func(at layout.Point) bounds {
		inside := l.Shore.Depth(at, l.radius+margin)
		return bounds{away: -inside, low: math.Copysign(l.depthAt(at, math.Abs(inside), margin), inside)}
	}
	c.EachTile(l.Shore.Box().Grown(rim), func(t layout.Tile) {
		if limit := rim + t.Radius(); l.Shore.Depth(t.Box.Centre(), limit) <= -limit {
			return
		}
		eachBounds(t, stride, bedAt, func(cell int, at layout.Point, b bounds) {
			isInside := b.away < 0
			if stride > 1 && math.Abs(b.away) < doubt {
				isInside = l.Shore.Contains(at)
			}
			if isInside {
				c.flood(cell, l.Level-max(b.low, min(leastDepth, l.Depth)), l.Level, l == c.Lakes[l.body])
			} else if b.away < rim+doubt && c.water != nil {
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

// digChannel lays a river's bed and water. The bed is level across all the cells that its line is interpolated from,
// however narrow the river is. To make up for that, one that is narrower than a cell is shallower.
func (c *canvas) digChannel(r *River) {
	const shelfCells = 0.45 // the least width of the bed's sloping side
	step := c.Step()
	graded := c.gradedLine(r)
	shallowness := min(r.width/c.cell, 1)
	brook := float32(brookSides * c.side)
	reach := max(r.widest/2, (math.Sqrt2+shelfCells)*c.cell) + float64(rimCells*c.cell)
	c.EachTile(r.Line.Box().Grown(reach), func(t layout.Tile) {
		limit := reach + t.Radius()
		if _, distance := r.Line.Nearest(t.Box.Centre(), limit); distance >= limit {
			return
		}
		for cell, at := range t.Cells {
			spot, distance := r.Line.Nearest(at, reach)
			if distance >= reach {
				continue
			}
			across := sideways(r.Line.Points[spot.Segment], r.Line.Points[spot.Segment+1])
			half := spot.Of(r.Widths) / 2
			flat := max(flatShare*half, math.Abs(across.East*step.East)+math.Abs(across.South*step.South))
			edge := max(half, flat+float64(shelfCells*c.cell))
			if graded != r.Line {
				spot, _ = graded.Nearest(at, math.Inf(1))
			}
			surface := spot.Of(r.Surface)
			if distance >= edge {
				if distance < edge+float64(rimCells*c.cell) {
					// The water beside it may lie further upstream.
					c.holdWater(cell, graded.SpotAt(spot.Of(graded.Along)-float64(rimCells*c.cell)).Of(r.Surface))
				}
				continue
			}
			depth := (surface - spot.Of(r.Bed)) * shallowness * crossSection(distance, flat, edge)
			c.flood(cell, surface-max(depth, leastDepth), surface, false)
			if c.flow != nil {
				c.flow[cell] = min(c.flow[cell], brook)
			}
		}
	})
}
