package droplets

import (
	"math"

	"github.com/gully/gully/sim/internal/terrain"
)

// The states of a drop.
const (
	gone = iota
	rolling
	returning // it has ended, and lays what it still has where it began
	ending    // only within a step, until settle
)

// change is what a step does to the ground that the drop leaves.
type change struct {
	fromX, fromY int32
	dug          int32 // from the disc there, for each unit of weight; below 0 it is laid on the wide disc
	laid         int32 // on the four corners there
}

func (r *rules) cellOf(c *change) int32 { return r.cellAt(c.fromX, c.fromY) }

// drop is one drop of a shower, and what its last step did.
type drop struct {
	motion
	state, was int32 // after the step and before it
	change
	runoff int32 // what it added to the runoff
}

// mostLaid is what a drop may lay down where it stops.
func (r *rules) mostLaid(share float32) int32 { return int32(r.mound * share) }

// end offers up to that much of the load to the wide disc.
func (d *drop) end(most int32) {
	d.state = gone
	if d.load != 0 {
		d.state = ending
		d.laid = min(d.load, most)
	}
}

// isUnsettled reports whether a drop has dug or ended, so that the room on its disc matters.
func (d *drop) isUnsettled() bool { return d.state == ending || d.dug > 0 }

// discRoom is what a lock leaves of a disc. Other drops may use the same room, which enforcing the lock then corrects.
type discRoom struct {
	weight int32 // in all
	most   int32 // that may be dug, or laid on the wide disc, for each unit of weight
}

// besideLock reports whether a disc around a cell may reach locked ground. Its weights are then scaled by each
// cell's freedom.
func (r *rules) besideLock(g *terrain.Ground, cell int32) bool {
	return g.HasLock() && g.Leeway.At[cell] < r.nearLeeway
}

func freeWeight(weight int32, levels terrain.Levels) int32 {
	// This divides by White, for any product that there can be.
	scaled := weight*int32(levels.Freedom) + terrain.White/2
	return (scaled + scaled>>8 + 1) >> 8
}

// roomOn is the part of a disc's room that is on one cell.
func roomOn(g *terrain.Ground, cell int, weight int32, lays bool) discRoom {
	room := discRoom{freeWeight(weight, g.Levels.At[cell]), math.MaxInt32}
	free, above := g.Room(cell, g.Heights.At[cell])
	if lays {
		free = above
	}
	if room.weight > 0 {
		room.most = free / room.weight
	}
	return room
}

// settleBesideLock fits what an unsettled drop digs or lays to the room on its disc.
func (r *rules) settleBesideLock(d *drop, number int32, room discRoom) {
	if d.state != ending {
		d.load -= d.dug * r.totalWeight
		d.dug = min(d.dug, room.most)
		d.load += d.dug * room.weight
		return
	}
	if d.was == rolling { // the free part of the disc gets no more than its share
		d.laid = min(d.laid/r.wideWeight, room.most) * room.weight
	}
	r.settle(d, number, room.weight)
}

// settle lays what an ending drop has offered on a wide disc of that weight, and sends the rest of its load back.
func (r *rules) settle(d *drop, number, weight int32) {
	d.load -= d.laid
	if weight > 0 {
		d.dug, d.laid = spreadOver(weight, d.laid)
	}
	d.state = gone
	if d.load > 0 {
		d.state = returning
		d.x, d.y = r.birthplace(number)
	}
}

// spreadOver lays as much of an amount as it can on a disc of that weight, and the rest on the corners.
func spreadOver(weight, amount int32) (dug, laid int32) {
	depth := amount / weight
	return -depth, amount - depth*weight
}
