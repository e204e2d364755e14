package water

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// sides is something that crosses a cell's faces, to the east or the south.
type sides struct{ west, east, north, south float32 }

// outwards adds up what leaves the cell.
func (q sides) outwards() float32 {
	return portable.Greatest(q.east, 0) - portable.Least(q.west, 0) +
		portable.Greatest(q.south, 0) - portable.Least(q.north, 0)
}

func (s *sheet) dischargesAround(cell int) sides {
	q := s.discharges.At
	return sides{q[cell-1], q[cell], q[s.plane+cell-s.Stride], q[s.plane+cell]}
}

// column is what a cell has.
type column struct {
	height, load int32
	depth        float32
}

func (s *sheet) columnAt(cell int) column {
	return column{s.Heights.At[cell], s.loads.At[cell], s.depths.At[cell]}
}

func (s *sheet) setColumn(cell int, c column) {
	s.Heights.At[cell], s.loads.At[cell], s.depths.At[cell] = c.height, c.load, c.depth
}

// receive gives a cell the load that has moved in, the bed that has slid in, and its water. The sea keeps none of them.
func (s *sheet) receive(c column, moved, slid int32, q sides) (next column, toSea int32) {
	next = column{c.height + slid, c.load + moved, 0}
	if c.height <= s.Sea {
		next, toSea = column{c.height, 0, 0}, next.load+slid
	}
	depth := c.depth + (float32(s.perCell*(q.west-q.east+q.north-q.south)) + s.gain)
	if depth > trickle && next.height > s.Sea {
		next.depth = depth
	}
	return next, toSea
}

func (s *sheet) recordFlow(cell int, q sides) {
	if s.keepsFlow {
		east, south := q.west+q.east, q.north+q.south
		s.flow.At[cell] += float32(portable.Sqrt(float32(east*east)+float32(south*south)+trickle*trickle) * s.flowUnit)
	}
}

// ask returns what the water would take from its bed; below 0 it gives. descent and outflow are what leaves the cell.
// The sea has no depth and no load, and so does neither.
func (s *sheet) ask(cell int, c column, descent, outflow float32) int32 {
	most := portable.Least(float32(c.depth*s.loadPerDepth), s.maxLoad)
	carrying, cover := s.depthFactors(c.depth)
	exposed, deepestCut := s.erosion/cover, descent*s.cut/(outflow+trickle)
	spare := portable.Least(float32(descent*s.capacity*carrying), most) - float32(c.load)
	wanted := portable.Least(spare*s.deposition, most-float32(c.load)) - s.dither
	if spare > 0 {
		wanted = terrain.Loosen(float32(spare*exposed), float32(c.height-s.Bedrock.At[cell]), s.softness, s.looseness)
		wanted = portable.Least(portable.Least(wanted, spare), deepestCut) + s.dither
	}
	return min(max(int32(wanted), -c.load), max(c.height-s.Sea-1, 0))
}

// isLimited reports whether hard rock or the lock may refuse some of what is asked.
func (s *sheet) isLimited(asked int32) bool { return asked > 0 || asked < 0 && s.HasLock() }

// limitBed returns the part that they allow.
func (s *sheet) limitBed(cell int, height, asked int32) int32 {
	dither := s.maskDither
	if asked < 0 {
		dither = -dither
	}
	return terrain.ClampToAsked(int32(s.Allow(cell, height, float32(asked), 0, 1)+dither), asked)
}
