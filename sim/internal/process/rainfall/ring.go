package rainfall

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// ringColumns is the width of a dispatch that has an invocation for each slot.
const ringColumns = 1024

// slotFields is the arrays of a ring.
const slotFields = 9

// ring holds drops field by field, in slots that they take in the order of their birth.
type ring struct {
	x, y          kernel.Array[int32]
	vx, vy        kernel.Array[float32]
	water, load   kernel.Array[int32]
	behind, taken kernel.Array[int32] // the cell is 0, which is no live one, if nothing is to be taken
	age           kernel.Array[int32] // 0 in a free slot, else 1 more than the steps made
}

func (g *ring) get(slot int) drop {
	return drop{g.x.At[slot], g.y.At[slot], g.vx.At[slot], g.vy.At[slot], g.water.At[slot], g.load.At[slot]}
}

func (g *ring) put(slot int, d drop, age int32) {
	g.x.At[slot], g.y.At[slot] = d.x, d.y
	g.vx.At[slot], g.vy.At[slot] = d.vx, d.vy
	g.water.At[slot], g.load.At[slot] = d.water, d.load
	g.age.At[slot] = age
}

// flight is what a device's kernels work on.
type flight struct {
	rules
	round
	ring
	slots              int
	firstSlot          int                 // where the first drop that is born goes
	crowds, nextCrowds kernel.Array[int32] // drops on each cell, in this round and the next
	runoff             kernel.Array[int32]
}

// land puts a drop in a slot for the next round.
func (f *flight) land(slot int, d drop, age int32) {
	f.put(slot, d, age)
	kernel.Add(&f.nextCrowds.At[f.cellAt(d.x, d.y)], 1)
}

// departures are the load that leaves the live cells, and the steps of the drops that end.
type departures struct{ lost, steps kernel.Sum }

// stepSlot moves a drop, and notes what it takes. It changes no height.
//
//gully:kernel device single
func stepSlot(f *flight, x, y int) departures {
	slot := y*ringColumns + x
	age := f.age.At[slot]
	if age == 0 {
		return departures{}
	}
	d := f.get(slot)
	cell := f.cellAt(d.x, d.y)
	s := f.sense(cell)
	pushX, pushY := f.push(d.water, s.slopeX, s.slopeY)
	d.x, d.vx = f.move(d.x, d.vx, pushX, f.spanX, f.edges == terrain.Wrap)
	d.y, d.vy = f.move(d.y, d.vy, pushY, f.spanY, f.edges == terrain.Wrap)
	p := passage{
		here: s.here, rise: s.rise, fall: f.fall(s.here, f.cellAhead(d.x, d.y)),
		speed: speedOf(d.vx, d.vy), share: process.CrowdShare(f.crowds.At[cell]),
	}
	if f.looseness > 0 {
		p.sediment = sediment(&f.Ground, cell, s.here, p.share)
	}
	var taken, lost int32
	taken, d.water = f.exchange(d.water, d.load, p)
	if f.Resists() {
		q := request{d.water, d.load + taken, taken, float32(taken), s.here, s.dip, p.share}
		taken, lost = f.restrain(&f.Ground, cell, q)
	}
	d.load += taken - lost
	f.behind.At[slot], f.taken.At[slot] = int32(cell), taken
	if f.sampled {
		kernel.Add(&f.runoff.At[cell], runoff(d.water, p.speed))
	}

	if d.water == ended {
		age-- // ending is no step
	} else if f.meetEdge(&d) {
		f.land(slot, d, age+1)
		return departures{lost: kernel.Sum(lost)}
	}
	f.age.At[slot] = 0
	return departures{kernel.Sum(lost + d.load), kernel.Sum(age)}
}

// erodeSlot takes from the ground what stepSlot noted, and puts a drop in the slot if it is its turn.
//
//gully:kernel device
func erodeSlot(f *flight, x, y int) {
	slot := y*ringColumns + x
	if behind := f.behind.At[slot]; behind != 0 {
		kernel.Add(&f.Heights.At[behind], -f.taken.At[slot])
		f.crowds.At[behind] = 0
		f.behind.At[slot] = 0
	}
	birth := slot - f.firstSlot
	if birth < 0 {
		birth += f.slots
	}
	if birth < int(f.births) {
		number := f.firstBorn + uint32(birth)
		if x, y := f.birthplace(number); f.falls(number, f.cellAt(x, y)) {
			f.land(slot, drop{x: x, y: y, water: fullWater}, 1)
		}
	}
}
