package kernelgen

import (
	"math"
	"slices"
)

// vector is the result of a step for one of the interleaved vectors, and where it is.
type vector struct {
	register int     // -1 if it is in none
	home     address // where memory has it too; nowhere if it does not
	uniform  bool
	pinned   bool  // it has its register for the whole row
	born     int   // the instruction that makes it
	uses     []int // the instructions that are still to read it
}

// registers gives vectors their registers and their slots in the frame, in the order of the instructions.
type registers struct {
	machine   machine
	held      []*vector
	slots     int
	freeSlots []int
}

func (r *registers) newSlot() address {
	if last := len(r.freeSlots) - 1; last >= 0 {
		offset := r.freeSlots[last]
		r.freeSlots = r.freeSlots[:last]
		return address{base: inFrame, offset: offset}
	}
	r.slots++
	return address{base: inFrame, offset: (r.slots - 1) * r.machine.lanes() * 4}
}

// save makes sure that memory has a vector.
func (r *registers) save(v *vector) address {
	if v.home.base == nowhere {
		v.home = r.newSlot()
		r.machine.store(v.register, v.home)
	}
	return v.home
}

func (r *registers) hold(v *vector, register int) {
	v.register = register
	r.held[register] = v
}

func (r *registers) release(v *vector) {
	if v.register >= 0 && !v.pinned {
		r.held[v.register] = nil
		v.register = -1
	}
}

// take gives a vector a free register. If there is none, it frees that of the one whose next use is farthest off.
func (r *registers) take(v *vector, now int, busy []*vector) {
	if !slices.Contains(r.held, nil) {
		var victim *vector
		farthest := math.MinInt
		for _, other := range r.held {
			if other.pinned || slices.Contains(busy, other) {
				continue
			}
			distance := other.uses[0] - now
			if other.home.base != nowhere { // it needs no store
				distance *= 3
			}
			if distance > farthest {
				victim, farthest = other, distance
			}
		}
		r.save(victim)
		r.release(victim)
	}
	r.hold(v, slices.Index(r.held, nil))
}

// fetch makes sure that a register has a vector.
func (r *registers) fetch(v *vector, now int, busy []*vector) {
	if v.register < 0 {
		r.take(v, now, busy)
		r.machine.load(v.home, v.register)
	}
}

// retire frees what no instruction after this one reads.
func (r *registers) retire(vectors []*vector, now int) {
	for _, v := range vectors {
		for len(v.uses) > 0 && v.uses[0] <= now {
			v.uses = v.uses[1:]
		}
		if len(v.uses) > 0 {
			continue
		}
		r.release(v)
		if !v.uniform && v.home.base == inFrame {
			r.freeSlots = append(r.freeSlots, v.home.offset)
			v.home = address{}
		}
	}
}

// moment is what the registers held at an instruction.
type moment struct {
	at      int
	held    []*vector
	unsaved []bool
}

func (r *registers) moment(now int) moment {
	m := moment{at: now, held: slices.Clone(r.held)}
	for _, v := range r.held {
		m.unsaved = append(m.unsaved, v != nil && v.home.base == nowhere)
	}
	return m
}

// catchUp emits what a jump from an earlier moment must do for the older vectors to be where they now are. It clears
// the newer ones. They are never chosen, but the processor would wait for whatever had their registers before.
func (r *registers) catchUp(then moment) {
	for register, v := range then.held {
		if then.unsaved[register] && len(v.uses) > 0 && v.home.base != nowhere {
			r.machine.store(register, v.home)
		}
	}
	for register, v := range r.held {
		switch {
		case v == nil || v == then.held[register]:
		case v.born < then.at:
			r.machine.load(v.home, register)
		default:
			r.machine.clear(register)
		}
	}
}
