package droplets

import (
	"math/bits"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	cellBits = process.CellBits
	oneCell  = 1 << cellBits
	// fullRunoff is what a fresh drop adds to the runoff in a step.
	fullRunoff = 128
	// tinySquare is the squared length below which a direction is too short to follow.
	tinySquare = 1e-14
	// turnedRound is the cosine of a turn that takes a drop back the way it came.
	turnedRound = -0.95
)

// The states of a drop.
const (
	gone = iota
	rolling
	returning // it has ended, and lays what it still has where it began
)

// motion is what a drop keeps from step to step.
type motion struct {
	x, y   int32 // in 1/oneCell of a live cell
	dx, dy float32
	energy float32 // the square of the speed
	load   int32   // units of height
}

// change is what a step does to the ground that the drop leaves.
type change struct {
	fromX, fromY int32
	dug          int32 // from the disc there, for each unit of weight; below 0 it is laid on the wide disc
	laid         int32 // on the four corners there
}

// drop is one drop of a shower, and what its last step did. The shader's Drop has the same layout.
type drop struct {
	motion
	state int32

	acted int32 // 1 if the fields below are valid
	change
	runoff int32 // what it added to the runoff
}

// rules are the constants of a round. The shaders read them as uniforms.
type rules struct {
	inertia, pull       float32 // pull turns a difference in units into (1 - inertia) times a slope
	gravity, minEnergy  float32 // gravity is for each unit of fall
	capacity, minFall   float32
	erosion, deposition float32
	softness, looseness float32
	maxLoad             float32
	maxPile             float32 // how far a deposit may rise above the ground around it
	mound               float32 // what the drops that end on one cell may lay down
	spread, perWeight   float32 // the disc's total weight over that of its centre, and 1 over it
	totalWeight, reach  int32
	wideWeight          int32
	nearLeeway          float32 // metres: a cell with more has no locked one within the wide disc

	water       float32
	runoff      int32
	age, ending int32 // ending is 1 when the shower's time is up

	columns, rows, stride int32
	spanX, spanY          int32 // the live cells, as a position
	edges                 terrain.Edges
	masks                 int32
	keyX, keyY            uint32
	drops                 int32  // in the shower, or on its tiles of one colour
	lane                  uint32 // the height of the band of its tile that each begins in, as a share of 2^32

	perTile, across uint32 // drops on each tile, and tiles in a row; the whole map may be one
	tileX, tileY    int32  // the size of one, as a position
	firstX, firstY  int32  // the north-west corner of the first
}

func newRules(s process.Inputs, values param.Values, b *disc) rules {
	g := &s.Terrain.Grid
	cell := g.CellSize / g.Quantum
	relief := max(s.Relief/g.Quantum, 1)
	spread := float64(b.total) / peakWeight
	r := rules{
		inertia:     float32(values["inertia"]),
		pull:        float32((1 - values["inertia"]) / cell),
		gravity:     float32(values["gravity"] / cell),
		minEnergy:   float32(values["min_speed"] * values["min_speed"]),
		capacity:    float32(values["capacity"]),
		minFall:     float32(values["min_slope"] * cell),
		erosion:     float32(values["erosion"]),
		deposition:  float32(values["deposition"]),
		maxLoad:     float32(relief / 8),
		maxPile:     float32(min(cell/32, relief/1024)),
		mound:       float32(min(cell/16, relief/256) * float64(wideDisc.total) / peakWeight),
		spread:      float32(spread),
		perWeight:   1 / float32(b.total),
		totalWeight: b.total,
		reach:       int32(b.reach),
		wideWeight:  wideDisc.total,
		nearLeeway:  float32((maxRadius + 1) * terrain.BankSlope * g.CellSize),
		columns:     int32(g.Columns),
		rows:        int32(g.Rows),
		stride:      int32(g.Stride),
		spanX:       int32(g.Columns * oneCell),
		spanY:       int32(g.Rows * oneCell),
		edges:       g.Edges,
		masks:       s.Terrain.MasksAt(),
	}
	r.softness, r.looseness = process.Loosening(values, values["erosion"])
	return r
}

// birthplace gives each drop a lane of its own in its tile, north to south, so that neighbours in a shower are near in
// memory.
func (r *rules) birthplace(number uint32) (x, y int32) {
	hash := portable.Hash(number)
	x, y = r.firstX, r.firstY
	if number >= r.perTile {
		x, y = r.tileCorner(number / r.perTile)
		number %= r.perTile
	}
	within, _ := bits.Mul32(portable.Hash(hash+r.keyY), r.lane)
	east, _ := bits.Mul32(portable.Hash(hash+r.keyX), uint32(r.tileX))
	south, _ := bits.Mul32(number*r.lane+within, uint32(r.tileY))
	return x + int32(east), y + int32(south)
}

// rainRoll is the random number that decides whether a drop falls where the rain is masked.
func (r *rules) rainRoll(number uint32) uint32 {
	return portable.Hash(portable.Hash(number) + (r.keyX ^ r.keyY))
}

func (r *rules) cellAt(x, y int32) int32 { return (y>>cellBits+1)*r.stride + x>>cellBits + 1 }

// corner returns the north-west one of the four cell centres around a position along one axis, and how far past it that
// is.
func corner(position int32) (cell int32, past float32) {
	position -= oneCell / 2
	return position >> cellBits, float32(position&(oneCell-1)) * (1.0 / oneCell)
}

// sample returns the height at a position and that of its highest corner, above base, and the gradient there.
func (r *rules) sample(heights []int32, x, y, origin int32) (height, top, slopeX, slopeY float32) {
	column, u := corner(x)
	row, v := corner(y)
	cell := (row+1)*r.stride + column + 1
	north, south := heights[cell:][:2], heights[cell+r.stride:][:2]
	northRise, southRise := float32(north[1]-north[0]), float32(south[1]-south[0])
	upper, lower := float32(north[0]-origin)+float32(u*northRise), float32(south[0]-origin)+float32(u*southRise)
	slopeX = northRise + float32(v*(southRise-northRise))
	slopeY = lower - upper
	return upper + float32(v*slopeY), float32(max(north[0], north[1], south[0], south[1]) - origin), slopeX, slopeY
}

// step moves a drop that is not gone, and notes what it does to the ground. share is its part of the cell.
// changes.apply makes those changes later. It returns the load that leaves the land.
func (r *rules) step(d *drop, number uint32, b *disc, g *terrain.State, m *masks, share float32) (lost int32) {
	d.acted = 1
	d.fromX, d.fromY = d.x, d.y
	d.dug, d.laid, d.runoff = 0, 0, 0
	if d.state == returning {
		r.end(d, number, g, m, d.load)
		return 0
	}
	cell := r.cellAt(d.x, d.y)
	heights := g.Heights
	rock := g.Bedrock[cell]
	if rock == terrain.Held {
		d.state = gone
		return d.load
	}
	if r.ending == 1 || d.energy < r.minEnergy {
		r.stop(d, number, g, m, share)
		return 0
	}

	// Turn, and move.
	origin := heights[cell]
	here, top, slopeX, slopeY := r.sample(heights, d.x, d.y, origin)
	dx, dy := float32(d.dx*r.inertia)-float32(slopeX*r.pull), float32(d.dy*r.inertia)-float32(slopeY*r.pull)
	square := float32(dx*dx) + float32(dy*dy)
	if square < tinySquare {
		r.stop(d, number, g, m, share)
		return 0
	}
	scale := portable.Rsqrt(square)
	if (float32(dx*d.dx)+float32(dy*d.dy))*scale < turnedRound {
		d.energy *= 0.5 // or a drop would swing in a pit for all its life
	}
	d.dx, d.dy = dx*scale, dy*scale
	d.runoff = r.runoff
	d.x += int32(d.dx * oneCell)
	d.y += int32(d.dy * oneCell)
	if (uint32(d.x) >= uint32(r.spanX) || uint32(d.y) >= uint32(r.spanY)) && !r.meetEdge(d) {
		d.state = gone
		return d.load
	}

	// Exchange material with the ground left behind.
	there, _, _, _ := r.sample(heights, d.x, d.y, origin)
	fall := here - there
	load := float32(d.load)
	capacity := float32(0)
	weight := r.totalWeight
	if fall > 0 {
		speed := d.energy * portable.Rsqrt(d.energy)
		capacity = portable.Least(r.capacity*portable.Greatest(fall, r.minFall)*speed*r.water, r.maxLoad)
	}
	if load < capacity {
		wanted := terrain.Loosen(float32(r.erosion*(capacity-load)),
			float32(origin-rock)*r.spread*share, r.softness, r.looseness)
		// The drops on a cell must not together dig it below where they are heading.
		allowed := portable.Least(fall, portable.Clamp(-there, 0, fall)*r.spread*share)
		allowed = portable.Least(wanted, allowed)
		if r.masks != 0 {
			allowed = g.Allow(&m.Rock, int(cell), origin, allowed, fall, r.spread*share)
		}
		d.dug = int32(allowed * r.perWeight)
		if d.dug > 0 && g.HasLock() {
			total, deepest := r.discWeight(b, g, m, d)
			weight = total
			d.dug = min(d.dug, deepest)
		}
	} else {
		room := portable.Greatest(top, there) - here + r.maxPile
		laid := portable.Least(r.deposition*(load-capacity), room*share)
		if g.HasLock() {
			laid = limitDeposit(g, d, laid, share)
		}
		d.laid = min(int32(laid), d.load)
	}
	d.load += d.dug*weight - d.laid
	d.energy += float32(r.gravity * fall)
	return 0
}

// stop ends a drop that was rolling.
func (r *rules) stop(d *drop, number uint32, g *terrain.State, m *masks, share float32) {
	r.end(d, number, g, m, min(d.load, int32(r.mound*share)))
}

// end lays some of the load on the wide disc, and sends the rest back.
func (r *rules) end(d *drop, number uint32, g *terrain.State, m *masks, amount int32) {
	if d.load == 0 {
		d.state = gone
		return
	}
	weight, highest := r.discWeight(wideDisc, g, m, d)
	if d.state != returning && r.besideLock(g, r.cellAt(d.fromX, d.fromY)) {
		amount = min(amount/r.wideWeight, highest) * weight // the free part of the disc gets no more than its share
	}
	d.dug = 0
	d.laid = amount
	if weight > 0 {
		d.dug, d.laid = -(amount / weight), amount%weight
	}
	d.load -= amount
	d.state = gone
	if d.load > 0 {
		d.state = returning
		d.x, d.y = r.birthplace(number)
	}
}

// meetEdge brings a drop that has left the live cells back, if the edges are closed or wrap.
func (r *rules) meetEdge(d *drop) (stays bool) {
	meet := func(position *int32, direction *float32, span int32) {
		switch {
		case uint32(*position) < uint32(span):
		case r.edges == terrain.Wrap:
			*position = (*position + span) % span
		default:
			*position = min(max(*position, 0), span-1)
			*direction = -*direction
		}
	}
	meet(&d.x, &d.dx, r.spanX)
	meet(&d.y, &d.dy, r.spanY)
	return r.edges == terrain.Closed || r.edges == terrain.Wrap
}

// split shares an amount between two cells: the second gets the part `past`.
func split(amount int32, past float32) (first, second int32) {
	second = int32(float32(amount) * past)
	return amount - second, second
}
