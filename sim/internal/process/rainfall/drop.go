package rainfall

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// This file is the law of a drop, in the order of a step. The CPU and a device call the same functions.

const (
	cellBits       = process.CellBits
	oneCell        = 1 << cellBits
	fullWater      = 1 << 30
	normalZSquared = 1.359556      // 1.166², the square of the normal's vertical part
	tinySquare     = 1e-12         // added to the square of the speed, so that it has an inverse root
	ended          = math.MinInt32 // the water of a drop that has dried or drowned
	// fullRunoff is what a fresh drop adds to the runoff for each cell that it moves, up to longestRun cells.
	fullRunoff = 64
	longestRun = 16
)

// drop is one drop in flight.
type drop struct {
	x, y   int32   // in 1/oneCell of a live cell
	vx, vy float32 // cells a step
	water  int32
	load   int32 // units of height
}

// birthplace returns where the drop of that number is due.
func (r *rules) birthplace(number uint32) (x, y int32) {
	hash := portable.Hash(number)
	return process.Below(portable.Hash(hash+r.keyX), r.spanX), process.Below(portable.Hash(hash+r.keyY), r.spanY)
}

// falls reports whether the rain mask lets the drop of that number fall on a cell.
func (r *rules) falls(number uint32, cell int) bool {
	return r.RainsOn(cell, portable.Hash(portable.Hash(number)+(r.keyX^r.keyY)))
}

// cellAt is the index of the cell under a position.
func (r *rules) cellAt(x, y int32) int {
	return int(y>>cellBits)*r.Stride + int(x>>cellBits) + (r.Stride + 1)
}

// site is what a drop senses of the nine cells around it, in units of height.
type site struct {
	slopeX, slopeY int32 // Sobel's sums, downhill
	here           int32
	rise           int32 // to the highest of them
	dip            int32 // to the lowest of the four that share a face
}

func (r *rules) sense(cell int) (s site) {
	heights, west := r.Heights.At, cell-1
	north := [4]int32(heights[west-r.Stride:])
	south := [4]int32(heights[west+r.Stride:])
	falling, rising := north[0]-south[2], south[0]-north[2] // along the diagonals
	highest := max(max(north[0], north[1], north[2]), max(south[0], south[1], south[2]))
	middle := [4]int32(heights[west:])
	across, along := middle[0]-middle[2], north[1]-south[1]
	s.slopeX = falling + rising + (across + across)
	s.slopeY = falling - rising + (along + along)
	s.here = middle[1]
	s.rise = max(highest, max(middle[0], s.here, middle[2])) - s.here
	s.dip = s.here - min(north[1], south[1], middle[0], middle[2])
	return s
}

func volumeOf(water int32) float32 { return float32(float32(water) * (1.0 / fullWater)) }

// push is what a slope adds to the velocity of a drop with that much water.
func (r *rules) push(water, slopeX, slopeY int32) (x, y float32) {
	mass := volumeOf(water) * r.density
	forceX, forceY := float32(slopeX)*r.steepness, float32(slopeY)*r.steepness
	scale := portable.Rsqrt((float32(forceX*forceX) + float32(forceY*forceY) + normalZSquared) * (mass * mass))
	return float32(forceX * scale), float32(forceY * scale)
}

// move returns a drop's position and velocity on one axis after a push.
func (r *rules) move(position int32, velocity, push float32, span int32, wraps bool) (int32, float32) {
	velocity = portable.Clamp(velocity+push, -r.maxSpeed, r.maxSpeed)
	position += int32(velocity * oneCell)
	if wraps {
		position = wrap(position, span)
	}
	return position, float32(velocity * r.keep)
}

// cellAhead is the cell that a drop which has moved to a position is heading for.
func (r *rules) cellAhead(x, y int32) int {
	return r.cellAt(min(max(x, r.minReach), r.maxReachX), min(max(y, r.minReach), r.maxReachY))
}

func speedOf(vx, vy float32) float32 {
	square := float32(vx*vx) + float32(vy*vy) + tinySquare
	return float32(square * portable.Rsqrt(square))
}

// passage is what a drop's move means for the cell that it has left.
type passage struct {
	here, rise int32   // as the drop sensed them
	fall       float32 // to where it is heading
	speed      float32
	share      float32 // its part of the cell
	sediment   float32 // its part of that on the cell, if the rules loosen any
}

func (r *rules) fall(here int32, ahead int) float32 {
	return float32(max(here-max(r.Heights.At[ahead], r.Sea+1), 0))
}

func sediment(g *terrain.Ground, cell int, here int32, share float32) float32 {
	return float32(float32(here-g.Bedrock.At[cell]) * share)
}

// mostLoad is what a drop with that much water can hold, or it could dry with a heap to lay down.
func (r *rules) mostLoad(water int32) float32 { return float32(volumeOf(water) * r.maxLoad * 4) }

// exchange returns what a drop takes from the cell that it has left, and the water that it keeps.
// A drop in the sea ends with its load. A dry one only lays its load down.
func (r *rules) exchange(water, load int32, p passage) (taken, left int32) {
	volume := volumeOf(water)
	capacity := portable.Least(volume*p.speed*p.fall, r.maxLoad)
	wanted := float32(volume * r.deposition * (capacity - float32(load)))
	if r.looseness > 0 {
		wanted = terrain.Loosen(wanted, p.sediment, r.softness, r.looseness)
	}
	bite := p.share * r.bite
	wanted = portable.Clamp(wanted, (-r.maxPile-float32(p.rise))*bite, p.fall*bite)
	taken, left = int32(portable.Least(wanted, r.mostLoad(water)-float32(load))), water-r.evaporation
	if water < r.dryBelow {
		taken, left = -load, ended
	}
	if p.here < r.Sea+1 {
		taken, left = 0, ended
	}
	return taken, left
}

// request is a drop after the exchange, with what it has asked of a cell.
type request struct {
	water, load, asked int32
	amount             float32 // what is left of that after any masks that have been heeded
	here, dip          int32   // as the drop sensed them
	share              float32
}

// restrain cuts a request down to what hard rock and the lock allow. A drying drop spills what it can neither hold nor
// lay down, or it would leave a heap on the first free ground.
func (r *rules) restrain(g *terrain.Ground, cell int, q request) (taken, spilt int32) {
	taken = terrain.ClampToAsked(int32(g.Allow(cell, q.here, q.amount, float32(q.dip), q.share)), q.asked)
	switch {
	case !g.HasLock():
		if q.asked < 0 || q.water == ended {
			taken = q.asked
		}
	case q.water == ended:
		_, above := g.Room(cell, q.here)
		taken = max(q.asked, -int32(float32(above)*q.share))
	case taken > q.asked:
		spilt = max(q.load+(taken-q.asked)-int32(r.mostLoad(q.water+r.evaporation)), 0)
	}
	return taken, spilt
}

// runoff is what a drop adds to the cell that it has just left.
func runoff(water int32, speed float32) int32 {
	return int32(float32(max(water, 0)) * (1.0 * fullRunoff / fullWater) * portable.Least(speed, longestRun))
}

// meetEdge reports whether a drop is still on the live cells after a step, and turns it back at a closed edge.
func (r *rules) meetEdge(d *drop) (stays bool) {
	outX, outY := uint32(d.x) >= uint32(r.spanX), uint32(d.y) >= uint32(r.spanY)
	if r.edges != terrain.Closed {
		return !outX && !outY
	}
	if outX {
		d.x = bounce(d.x, r.spanX)
		d.vx = -d.vx
	}
	if outY {
		d.y = bounce(d.y, r.spanY)
		d.vy = -d.vy
	}
	return true
}

// bounce mirrors a position in the edge that it has crossed. Stopping at the edge would gather fast drops in the
// corners.
func bounce(position, span int32) int32 {
	edge := min(max(position, 0), span-1)
	return edge - (position - edge)
}

// wrap brings a position within one span of the live cells onto them.
func wrap(position, span int32) int32 {
	p, s := uint32(position), uint32(span)
	return int32(min(p, p+s, p-s))
}
