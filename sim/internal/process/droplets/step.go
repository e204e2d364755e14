package droplets

import (
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

// A step is sense, advance, interrupt if need be, exchange, what the masks allow, and carry. The CPU takes many drops
// through each in turn, and a device takes each drop through all.

const (
	// tinySquare is the squared length below which a direction is too short to follow.
	tinySquare = 1e-14
	// turnedRound is the cosine of a turn that takes a drop back the way it came.
	turnedRound = -0.95
)

// What becomes of a drop in a step.
const (
	rollsOn = iota
	stops
	drowns    // it is in the sea
	leavesMap // after it has crossed its cell
)

// motion is what a drop keeps from step to step.
type motion struct {
	x, y   int32 // in 1/oneCell of a live cell
	dx, dy float32
	energy float32 // the square of the speed
	load   int32   // units of height
}

// site is the ground under a drop.
type site struct {
	origin    int32   // the height of its cell
	here, top float32 // that of its position and of the highest corner, above origin
}

// corners are the heights of the four cells around a position, west first.
type corners struct{ north, south [2]int32 }

func cornersFrom(g *terrain.Ground, first int32) corners {
	return corners{[2]int32(g.Heights.At[first:]), [2]int32(g.Heights.At[int(first)+g.Stride:])}
}

// sample returns the height at a position, above origin, and the gradient there.
func (c *corners) sample(x, y, origin int32) (height, slopeX, slopeY float32) {
	u := pastCorner(x)
	northRise := float32(c.north[1] - c.north[0])
	upper := float32(c.north[0]-origin) + float32(u*northRise)
	southRise := float32(c.south[1] - c.south[0])
	lower := float32(c.south[0]-origin) + float32(u*southRise)
	v := pastCorner(y)
	slopeY = lower - upper
	return upper + float32(v*slopeY), northRise + float32(v*(southRise-northRise)), slopeY
}

// nearest is the height of the cell that a position is on.
func (c *corners) nearest(x, y int32) int32 {
	north, south := c.north[0], c.south[0]
	if x&(oneCell/2) == 0 {
		north, south = c.north[1], c.south[1]
	}
	if y&(oneCell/2) == 0 {
		return south
	}
	return north
}

// push is a drop's next direction, at any length.
type push struct{ x, y float32 }

func (p push) square() float32 { return float32(p.x*p.x) + float32(p.y*p.y) }

func (r *rules) sense(d *motion, c *corners) (site, push) {
	origin := c.nearest(d.x, d.y)
	top := float32(max(c.north[0], c.north[1], c.south[0], c.south[1]) - origin)
	here, slopeX, slopeY := c.sample(d.x, d.y, origin)
	return site{origin, here, top},
		push{float32(d.dx*r.inertia) - float32(slopeX*r.pull), float32(d.dy*r.inertia) - float32(slopeY*r.pull)}
}

// advance turns a drop, and moves it by one cell.
func advance(d motion, p push) motion {
	scale := portable.Rsqrt(p.square())
	if (float32(p.x*d.dx)+float32(p.y*d.dy))*scale < turnedRound {
		d.energy *= 0.5 // or a drop would swing in a pit for all its life
	}
	d.dx = p.x * scale
	d.dy = p.y * scale
	d.x += int32(d.dx * oneCell)
	d.y += int32(d.dy * oneCell)
	return d
}

func (r *rules) isStuck(d *motion, p push) bool {
	return d.energy < r.minEnergy || p.square() < tinySquare
}

// isInterrupted reports whether a drop cannot simply advance from one place to another. rock is the bedrock under it.
func (r *rules) isInterrupted(from, to *motion, p push, rock int32) bool {
	return rock == terrain.Held || r.isStuck(from, p) || isOutside(to.x, 0, r.spanX) || isOutside(to.y, 0, r.spanY)
}

// interrupt returns what becomes of such a drop. One that ends stays where it was.
func (r *rules) interrupt(from, to motion, p push, rock int32) (d motion, fate int32) {
	d = motion{x: from.x, y: from.y, load: from.load}
	switch {
	case rock == terrain.Held:
		return d, drowns
	case r.timeIsUp || r.isStuck(&from, p):
		return d, stops
	case r.edges != terrain.Closed && r.edges != terrain.Wrap:
		return d, leavesMap
	}
	to.x, to.dx = r.meetEdge(to.x, to.dx, r.spanX)
	to.y, to.dy = r.meetEdge(to.y, to.dy, r.spanY)
	return to, rollsOn
}

// meetEdge brings a drop back to the live cells along one axis, if the edges are closed or wrap.
func (r *rules) meetEdge(position int32, direction float32, span int32) (int32, float32) {
	switch {
	case !isOutside(position, 0, span):
		return position, direction
	case r.edges != terrain.Wrap:
		return min(max(position, 0), span-1), -direction
	case position < 0:
		return position + span, direction
	}
	return position - span, direction
}

// trade is what a drop would take from the ground that it has left, or lay on it. One of the two is 0.
type trade struct{ fall, taken, given float32 }

func (d *motion) speed() float32 { return d.energy * portable.Rsqrt(d.energy) }

// exchange is for a drop that has moved to a height, there, above the origin of the site that it has left.
func (r *rules) exchange(s site, rock int32, there, speed, share float32, carried int32) (t trade) {
	t.fall = s.here - there
	capacity := float32(0)
	if t.fall > 0 {
		capacity = portable.Least(r.capacity*portable.Greatest(t.fall, r.minFall)*speed*r.water, r.maxLoad)
	}
	if load := float32(carried); load < capacity {
		wanted := terrain.Loosen(float32(r.erosion*(capacity-load)),
			float32(s.origin-rock)*r.spread*share, r.softness, r.looseness)
		// The drops on a cell must not together dig it below where they are heading.
		t.taken = portable.Least(wanted, portable.Least(t.fall, portable.Clamp(-there, 0, t.fall)*r.spread*share))
	} else {
		room := portable.Greatest(s.top, there) - s.here + r.maxPile
		t.given = portable.Least(r.deposition*(load-capacity), room*share)
	}
	return t
}

// allowTaken is what the masks leave of what a drop would take from a cell.
func (r *rules) allowTaken(g *terrain.Ground, t trade, cell, origin int32, share float32) float32 {
	return g.Allow(int(cell), origin, t.taken, t.fall, r.spread*share)
}

// allowGiven is what a lock leaves of what a drop would lay at a position: the least that any of the four corners takes.
func (r *rules) allowGiven(g *terrain.Ground, given, share float32, x, y int32) (least float32) {
	least = given
	for corner := range 4 {
		cell := int(r.foldedCorner(x, y, corner))
		_, above := g.Room(cell, g.Heights.At[cell])
		least = portable.Least(least, allowOnCorner(given, share, g.Levels.At[cell], above))
	}
	return least
}

// allowGivenInland is allowGiven where the four corners are live cells, which lets it read them in pairs.
func allowGivenInland(g *terrain.Ground, given, share float32, corner int32) (least float32) {
	least = given
	for row := range 2 {
		west := int(corner) + row*g.Stride
		kept, heights := [2]int32(g.LockHeights.At[west:]), [2]int32(g.Heights.At[west:])
		leeway, levels := [2]float32(g.Leeway.At[west:]), [2]terrain.Levels(g.Levels.At[west:])
		for i := range 2 {
			above := max(kept[i]+g.LeewayUnits(leeway[i])-heights[i], 0)
			least = portable.Least(least, allowOnCorner(given, share, levels[i], above))
		}
	}
	return least
}

func allowOnCorner(given, share float32, levels terrain.Levels, room int32) float32 {
	return portable.Least(given*terrain.Share(levels.Freedom), float32(room)*share)
}

// carry makes a trade, in whole units.
func (r *rules) carry(d *motion, t trade) (dug, laid int32) {
	dug = int32(t.taken * r.perWeight)
	laid = min(int32(t.given), d.load)
	d.load += dug*r.totalWeight - laid
	d.energy += float32(r.gravity * t.fall)
	return dug, laid
}

// splitAmongCorners shares what is laid at a position among the four cells around it, from north-west to south-east.
func splitAmongCorners(laid, x, y int32) (parts [4]int32) {
	south := int32(float32(laid) * pastCorner(y))
	north := laid - south
	u := pastCorner(x)
	parts[1] = int32(float32(north) * u)
	parts[0] = north - parts[1]
	parts[3] = int32(float32(south) * u)
	parts[2] = south - parts[3]
	return parts
}
