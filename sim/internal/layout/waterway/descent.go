package waterway

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

// descent is two neighbouring cells, of which the second may not be the higher.
type descent struct {
	from, to int32
	isOpen   bool // whether they lie in a lake that the river leaves again, whose bed may rise
}

// removeRises lowers the few cells by which a river would still rise where it bends or meets another.
//
// Between the centres of four cells, interpolated heights fall along a line if both rows fall the way that it goes
// east or west, and both columns the way that it goes north or south. The nearest cell then never rises either.
func (c *canvas) removeRises() {
	const mostPasses = 12 // each but the first mends a little upstream of a bend or a junction
	var descents []descent
	for changed, pass := true, 0; changed && pass < mostPasses; pass++ {
		changed = false
		for _, r := range c.Rivers {
			descents = c.appendDescents(descents[:0], r)
			for again := 0; again < mostPasses && c.descend(descents); again++ {
				changed = len(c.Rivers) > 1
			}
		}
	}
}

func (c *canvas) descend(descents []descent) (changed bool) {
	for _, d := range descents {
		height, surface := c.heights[d.to], c.heights[d.to]+c.water[d.to]
		bed, level := min(height, c.heights[d.from]), min(surface, c.heights[d.from]+c.water[d.from])
		if d.isOpen {
			bed = min(height, level)
		}
		if bed < height || level < surface && level-bed != c.water[d.to] {
			c.heights[d.to], c.water[d.to], changed = bed, level-bed, true
		}
	}
	return changed
}

func (c *canvas) appendDescents(descents []descent, r *River) []descent {
	lastDry := len(r.lakes) - 1
	for lastDry >= 0 && r.lakes[lastDry] >= 0 {
		lastDry--
	}
	firstDry := slices.Index(r.lakes, -1)
	line := c.gradedLine(r)
	type square struct{ x, y, east, south int }
	var last square
	first := len(descents)
	c.eachSquare(line, 0.5, func(segment, x, y int) {
		way := line.Points[segment+1].Sub(line.Points[segment])
		s := square{x, y, sign(way.East), sign(way.South)}
		if s == last {
			return
		}
		isOpen := r.lakes[segment] >= 0 && (segment < lastDry || lastDry < 0) && (segment > firstDry || !r.hasShoal)
		// A river that comes back to the map is no higher than where it left.
		if len(descents) > first && max(x-last.x, last.x-x, y-last.y, last.y-y) > 1 {
			for corners := range 16 {
				from, _ := cellAt(c.Grid, last.x+corners&1, last.y+corners>>1&1)
				to, _ := cellAt(c.Grid, x+corners>>2&1, y+corners>>3)
				descents = append(descents, descent{int32(from), int32(to), isOpen})
			}
		}
		last = s
		add := func(x, y, across, down, sense int) {
			from, _ := cellAt(c.Grid, x, y)
			to, _ := cellAt(c.Grid, x+across, y+down)
			if sense < 0 {
				from, to = to, from
			}
			if sense != 0 {
				descents = append(descents, descent{int32(from), int32(to), isOpen})
			}
		}
		add(x, y, 1, 0, s.east)
		add(x, y+1, 1, 0, s.east)
		add(x, y, 0, 1, s.south)
		add(x+1, y, 0, 1, s.south)
	})
	return descents
}

func sign(value float64) int {
	switch {
	case value > 0:
		return 1
	case value < 0:
		return -1
	}
	return 0
}

// eachSquare visits in order the squares that a line passes on the map. They are the cells, moved south-east by a share
// of one.
func (c *canvas) eachSquare(line *layout.Path, shift float64, visit func(segment, x, y int)) {
	step := c.Step()
	box := layout.Box{Max: c.Size}
	if c.Wrap {
		box = layout.Box{Min: c.Size.Times(-1), Max: c.Size.Times(2)}
	}
	inCells := func(p layout.Point) layout.Point {
		return layout.Point{East: p.East/step.East - shift, South: p.South/step.South - shift}
	}
	line.EachSegmentIn(box, func(segment int) {
		from, to, found := clip(line.Points[segment], line.Points[segment+1], box)
		if !found {
			return
		}
		from, to = inCells(from), inCells(to)
		way := to.Sub(from)
		x, y := int(math.Floor(from.East)), int(math.Floor(from.South))
		lastX, lastY := int(math.Floor(to.East)), int(math.Floor(to.South))
		east, south := sign(way.East), sign(way.South)
		for visit(segment, x, y); x != lastX || y != lastY; visit(segment, x, y) {
			nextX := (float64(x+max(east, 0)) - from.East) / way.East
			nextY := (float64(y+max(south, 0)) - from.South) / way.South
			if y == lastY || x != lastX && nextX < nextY {
				x += east
			} else {
				y += south
			}
		}
	})
}

// clip returns the part of a segment that lies in a box.
func clip(from, to layout.Point, box layout.Box) (_, _ layout.Point, found bool) {
	enters, leaves := 0.0, 1.0
	limit := func(from, to, low, high float64) {
		if from != to {
			a, b := (low-from)/(to-from), (high-from)/(to-from)
			enters, leaves = max(enters, min(a, b)), min(leaves, max(a, b))
		} else if from < low || from > high {
			leaves = -1
		}
	}
	limit(from.East, to.East, box.Min.East, box.Max.East)
	limit(from.South, to.South, box.Min.South, box.Max.South)
	return from.Towards(to, enters), from.Towards(to, leaves), enters <= leaves
}
