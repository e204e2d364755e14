package droplets

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// passes is what the CPU's kernels take. Each does a part of a step for a batch of drops, as a processor overlaps the
// rounds of a short loop far better than those of a long one.
//
// The runoff also counts the drops on a cell: they are its rise in a round, over what each has added.
type passes struct {
	rules
	ground  terrain.Ground
	runoffs []int32
	drops   *batch
	out     *batchChanges
	// The cells of these are fetched into the cache meanwhile: the ground for one, and the runoff for the other.
	next, ahead *batchChanges

	wetting    int32 // what each drop adds to the runoff meanwhile; never 0
	north, end int32 // the positions between which a drop stays on its list
	tile       int32 // that new drops fall on
	first      int32 // the number of the batch's first new drop

	// These pass values on, in the order in which they are found.
	northWest, northEast, southWest, southEast column[int32] // heights
	rock, laterRunoff, origin                  column[int32]
	here, top, pushX, pushY, share             column[float32]
	fromX, fromY, nextCorner, fate             column[int32]
	there, speed, fall, taken, given           column[float32]
	laid                                       column[int32]
	// unusual is not 0 for a drop that the worker must see to.
	unusual column[int32]
}

//gully:kernel whole
func rainPass(p *passes, i int) {
	number := p.first + int32(i)
	d := motion{energy: 1}
	d.x, d.y = p.birthplaceOn(p.tile, number)
	p.drops.setCourse(i, &d)
	p.drops.load[i] = 0
	p.drops.number[i] = number
	if len(p.ground.Levels.At) > 0 {
		p.unusual[i] = flag(!p.falls(&p.ground, number, d.x, d.y))
	}
}

// flag is all ones or 0, as a vector has a condition anyway.
func flag(set bool) int32 {
	if set {
		return -1
	}
	return 0
}

//gully:kernel whole
func locatePass(p *passes, i int) {
	x, y := p.drops.x[i], p.drops.y[i]
	p.out.cell[i] = p.cellAt(x, y)
	p.out.corner[i] = p.cornerAt(x, y)
}

// recallPass must have run for all the drops of a list before any adds to the runoff, and fetchPass after all have.
//
//gully:kernel whole unchecked
func recallPass(p *passes, i int) { p.out.earlierRunoff[i] = p.runoffs[p.out.cell[i]] }

//gully:kernel whole unchecked
func fetchPass(p *passes, i int) {
	p.setCorners(i, p.out.corner[i])
	p.rock[i] = p.ground.Bedrock.At[p.out.cell[i]]
	p.laterRunoff[i] = p.runoffs[p.out.cell[i]]
}

func (p *passes) setCorners(i int, first int32) {
	c := cornersFrom(&p.ground, first)
	p.northWest[i], p.northEast[i] = c.north[0], c.north[1]
	p.southWest[i], p.southEast[i] = c.south[0], c.south[1]
}

func (p *passes) cornersAt(i int) corners {
	return corners{[2]int32{p.northWest[i], p.northEast[i]}, [2]int32{p.southWest[i], p.southEast[i]}}
}

func (p *passes) shareAt(i int) float32 {
	if p.age == 0 { // a device counts drops as they arrive on a cell, and new ones have not
		return 1
	}
	rise := float32(p.laterRunoff[i] - p.out.earlierRunoff[i])
	return process.CrowdShare(int32(float32(rise*(1/float32(p.wetting))) + 0.5))
}

//gully:kernel whole unchecked
func sensePass(p *passes, i int) {
	kernel.Prefetch(p.ground.Heights.At, int(p.next.corner[i]))
	around := p.cornersAt(i)
	d := p.drops.get(i)
	s, push := p.sense(&d, &around)
	p.origin[i] = s.origin
	p.here[i] = s.here
	p.top[i] = s.top
	p.pushX[i] = push.x
	p.pushY[i] = push.y
	p.share[i] = p.shareAt(i)
}

//gully:kernel whole unchecked
func movePass(p *passes, i int) {
	kernel.Prefetch(p.ground.Bedrock.At, int(p.next.cell[i]))
	from := p.drops.get(i)
	push := push{p.pushX[i], p.pushY[i]}
	to := advance(from, push)
	p.fromX[i] = from.x
	p.fromY[i] = from.y
	rock := p.rock[i]
	p.place(i, &to, rollsOn)
	if kernel.Clustered(p.isInterrupted(&from, &to, push, rock)) {
		d, fate := p.interrupt(from, to, push, rock)
		p.place(i, &d, fate)
	}
}

func (p *passes) place(i int, d *motion, fate int32) {
	p.drops.setCourse(i, d)
	p.nextCorner[i] = p.cornerAt(d.x, d.y)
	p.fate[i] = fate
}

//gully:kernel whole unchecked
func arrivePass(p *passes, i int) { p.setCorners(i, p.nextCorner[i]) }

//gully:kernel whole
func samplePass(p *passes, i int) {
	d := p.drops.get(i)
	around := p.cornersAt(i)
	p.there[i], _, _ = around.sample(d.x, d.y, p.origin[i])
	p.speed[i] = d.speed()
}

//gully:kernel whole unchecked
func exchangePass(p *passes, i int) {
	kernel.Prefetch(p.runoffs, int(p.ahead.cell[i]))
	s := site{p.origin[i], p.here[i], p.top[i]}
	t := p.exchange(s, p.rock[i], p.there[i], p.speed[i], p.share[i], p.drops.load[i])
	p.fall[i] = t.fall
	p.taken[i] = t.taken
	p.given[i] = t.given
}

func (p *passes) tradeAt(i int) trade { return trade{p.fall[i], p.taken[i], p.given[i]} }

//gully:kernel whole unchecked
func allowTakenPass(p *passes, i int) {
	p.taken[i] = p.allowTaken(&p.ground, p.tradeAt(i), p.out.cell[i], p.origin[i], p.share[i])
}

//gully:kernel whole unchecked
func allowGivenPass(p *passes, i int) {
	allowed := allowGivenInland(&p.ground, p.given[i], p.share[i], p.out.corner[i])
	if x, y := p.fromX[i], p.fromY[i]; kernel.Clustered(p.isNearEdge(x, y, 1)) {
		allowed = p.allowGiven(&p.ground, p.given[i], p.share[i], x, y)
	}
	p.given[i] = allowed
}

//gully:kernel whole unchecked
func carryPass(p *passes, i int) {
	kernel.Prefetch(p.ground.Heights.At, int(p.next.corner[i])+p.ground.Stride)
	d := p.drops.get(i)
	t := p.tradeAt(i)
	rolls := p.fate[i] == rollsOn
	if !rolls { // it has not moved, so it takes nothing
		t.given = 0
	}
	dug, laid := p.carry(&d, t)
	p.drops.load[i] = d.load
	p.drops.energy[i] = d.energy
	c := change{p.fromX[i], p.fromY[i], dug, laid}
	p.note(i, &c)
	p.unusual[i] = flag(!rolls || isOutside(d.y, p.north, p.end) || p.isNearEdge(c.fromX, c.fromY, max(p.reach, 1)) ||
		p.besideLock(&p.ground, p.out.cell[i]) && dug > 0)
}

// stopPass ends the drops whose time is up, if all their load goes on a plain disc.
//
//gully:kernel whole
func stopPass(p *passes, i int) {
	d := p.drops.get(i)
	p.fromX[i] = d.x
	p.fromY[i] = d.y
	share := p.shareAt(i)
	p.share[i] = share
	fate := int32(stops)
	if p.rock[i] == terrain.Held {
		fate = drowns
	}
	p.fate[i] = fate
	unusual := fate == drowns || d.load > p.mostLaid(share) || p.isNearEdge(d.x, d.y, wideReach) ||
		p.besideLock(&p.ground, p.out.cell[i])
	p.unusual[i] = flag(unusual)
	c := change{fromX: d.x, fromY: d.y}
	if !unusual {
		c.dug, c.laid = spreadOver(p.wideWeight, d.load)
	}
	p.note(i, &c)
}

func (p *passes) note(i int, c *change) {
	p.out.rise[i] = -c.dug
	p.laid[i] = c.laid
	parts := splitAmongCorners(c.laid, c.fromX, c.fromY)
	p.out.northWest[i] = parts[0]
	p.out.northEast[i] = parts[1]
	p.out.southWest[i] = parts[2]
	p.out.southEast[i] = parts[3]
}
