package droplets

import (
	"math"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// shower is what a device's kernels take. Each has a drop's number for x.
type shower struct {
	*rules
	ground          terrain.Ground
	all             kernel.Array[drop]
	crowds, runoffs kernel.Array[int32]    // crowds counts the rolling drops on each cell, but for new ones
	weights         kernel.Array[int32]    // the padded ones of the wide disc, and then of the disc that digs
	rooms           kernel.Array[discRoom] // for each drop
}

// stepTotals are in the order of their counters.
type stepTotals struct{ lost, endedSteps kernel.Sum }

// stepDrop takes a step, and notes what it does to the ground. It leaves a drop beside a lock unsettled.
//
//gully:kernel device single
func stepDrop(s *shower, number int) (totals stepTotals) {
	old := s.all.At[number]
	if s.age == 0 {
		old = drop{motion: motion{energy: 1}}
		old.x, old.y = s.birthplace(int32(number))
		if s.falls(&s.ground, int32(number), old.x, old.y) {
			old.state = rolling
		}
	}
	d := drop{motion: old.motion, state: old.state, was: old.state, change: change{fromX: old.x, fromY: old.y}}
	switch d.was {
	case rolling:
		totals.lost = kernel.Sum(s.roll(&d))
		if d.state != rolling {
			totals.endedSteps = kernel.Sum(s.age)
		}
	case returning:
		d.end(d.load)
	}
	if d.state == ending && !s.besideLock(&s.ground, s.cellOf(&d.change)) {
		s.settle(&d, int32(number), s.wideWeight)
	}
	s.all.At[number] = d
	return totals
}

// roll returns the load that leaves the land.
func (s *shower) roll(d *drop) (lost int32) {
	g, from := &s.ground, d.motion
	cell := s.cellAt(d.x, d.y)
	rock := g.Bedrock.At[cell]
	share := process.CrowdShare(max(s.crowds.At[cell], 1))
	around := cornersFrom(g, s.cornerAt(d.x, d.y))
	site, push := s.sense(&from, &around)
	d.motion = advance(from, push)
	fate := int32(rollsOn)
	if s.timeIsUp || s.isInterrupted(&from, &d.motion, push, rock) {
		d.motion, fate = s.interrupt(from, d.motion, push, rock)
	}
	if fate == rollsOn || fate == leavesMap {
		d.runoff = s.runoff
	}
	switch fate {
	case stops:
		d.end(s.mostLaid(share))
		return 0
	case drowns, leavesMap:
		d.state = gone
		return d.load
	}
	around = cornersFrom(g, s.cornerAt(d.x, d.y))
	there, _, _ := around.sample(d.x, d.y, site.origin)
	t := s.exchange(site, rock, there, d.speed(), share, d.load)
	t.taken = s.allowTaken(g, t, cell, site.origin, share)
	if g.HasLock() {
		t.given = s.allowGiven(g, t.given, share, from.x, from.y)
	}
	d.dug, d.laid = s.carry(&d.motion, t)
	return 0
}

// discOf returns the reach of a drop's disc, and where its weights begin.
func (s *shower) discOf(d *drop) (reach, weights int32) {
	if d.state == ending || d.dug < 0 {
		return wideReach, wideStamp
	}
	return s.reach, paddedWeights + wideStamp
}

// under returns the live cell under a column and a row of a drop's disc, and the weight there.
func (s *shower) under(d *drop, i, j int32) (cell int, weight int32) {
	reach, weights := s.discOf(d)
	cell = int(s.foldedCell(d.fromX>>cellBits-reach+i, d.fromY>>cellBits-reach+j))
	return cell, s.weights.At[weights+j*paddedStride+i]
}

// sideIf is the side of a drop's disc, or 0. A driver may go through a loop that it should jump over, but only once.
func (s *shower) sideIf(needed bool, d *drop) int32 {
	reach, _ := s.discOf(d)
	return (2*reach + 1) & flag(needed)
}

// settleDrop settles the drops beside a lock.
//
//gully:kernel device
func settleDrop(s *shower, number int) {
	d, room := s.all.At[number], &s.rooms.At[number]
	unsettled := d.isUnsettled() && s.besideLock(&s.ground, s.cellOf(&d.change))
	*room = discRoom{most: math.MaxInt32}
	side := s.sideIf(unsettled, &d)
	for j := range side {
		for i := range side {
			cell, weight := s.under(&d, i, j)
			part := roomOn(&s.ground, cell, weight, d.state == ending)
			*room = discRoom{room.weight + part.weight, min(room.most, part.most)}
		}
	}
	if unsettled {
		s.settleBesideLock(&d, int32(number), *room)
		s.all.At[number] = d
	}
}

// applyDrop makes a drop's changes.
//
//gully:kernel device
func applyDrop(s *shower, number int) {
	d := s.all.At[number]
	if d.was != gone {
		s.leaveCell(&d)
	}
	scaled := s.besideLock(&s.ground, s.cellOf(&d.change))
	side := s.sideIf(d.dug != 0, &d)
	for j := range side {
		for i := range side {
			cell, weight := s.under(&d, i, j)
			if s.ground.HasLock() && scaled {
				weight = freeWeight(weight, s.ground.Levels.At[cell])
			}
			kernel.Add(&s.ground.Heights.At[cell], -d.dug*weight)
		}
	}
}

func (s *shower) leaveCell(d *drop) {
	cell := s.cellOf(&d.change)
	kernel.Add(&s.runoffs.At[cell], d.runoff)
	if d.was == rolling && s.age > 0 {
		kernel.Add(&s.crowds.At[cell], -1)
	}
	if d.state == rolling {
		kernel.Add(&s.crowds.At[s.cellAt(d.x, d.y)], 1)
	}
	if d.laid != 0 {
		for corner, part := range splitAmongCorners(d.laid, d.fromX, d.fromY) {
			kernel.Add(&s.ground.Heights.At[s.foldedCorner(d.fromX, d.fromY, corner)], part)
		}
	}
}

//gully:kernel device single
func countRollingDrop(s *shower, number int) kernel.Sum {
	return kernel.Sum(-flag(s.all.At[number].state == rolling))
}
