package rainfall

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// notes are what one kernel hands to the next about the drops of a block.
type notes struct {
	slopeX, slopeY, here, rise, dip [blockDrops]int32
	pushX, pushY                    [blockDrops]float32
	fall, speed, share, amount      [blockDrops]float32
}

// rowRange is a range of y, from included and to not.
type rowRange struct{ from, to int32 }

func (s rowRange) contains(y int32) bool { return uint32(y-s.from) < uint32(s.to-s.from) }

// stepping is what one thread's kernels work on. Each of them takes a drop's place in a block, and the block's number.
// Their indices need no checks, as a drop is on a live cell and heads for one within the rim.
type stepping struct {
	rules
	blocks  []block
	notes   []notes           // one; as an element, it needs only one pointer
	strays  [blockDrops]uint8 // 1 for each drop that has ended, or has left the live cells or the next rows
	next    rowRange          // the rows for the next round
	crowds  []uint8           // drops on each cell, up to process.Jammed
	runoff  []int32
	beneath beneath
	sampled bool // whether this round adds to the runoff
	fetching
}

func (s *stepping) tune(r *rules, runoff []int32) {
	s.rules = *r
	s.runoff = runoff
	s.beneath = newBeneath(r)
	s.fetching = newFetching(s.beneath.lookUps)
}

// stepBlock moves the first drops of a block, notes what each takes and returns the load that they spill.
//
// A step is a long chain of instructions, and a processor does not look far enough ahead to overlap one vector's with
// the next one's. So it is cut into short kernels, which take about three fifths of the time of a single one.
func (s *stepping) stepBlock(number, drops int) (spilt int64) {
	k := &s.blocks[number]
	padded := k.pad(drops)
	s.coming = s.blocks[max(number-1, 0)].cell[:]
	if s.Resists() {
		senseRockRow(s, 0, padded, number)
	} else {
		senseDropRow(s, 0, padded, number)
	}
	pushDropRow(s, 0, padded, number)
	if s.edges == terrain.Wrap {
		moveAroundRow(s, 0, padded, number)
	} else {
		moveDropRow(s, 0, padded, number)
	}
	measureDropRow(s, 0, padded, number)
	s.beneath.fill(k.behind[:padded])
	loadDropRow(s, 0, padded, number)
	if s.Resists() {
		hardenDropRow(s, 0, padded, number)
		spilt = int64(restrainDropRow(s, 0, padded, number))
	}
	if s.sampled {
		sampleDropRow(s, 0, padded, number)
	}
	return spilt
}

//gully:kernel whole unchecked
func senseDrop(s *stepping, i, number int) { s.noteSite(i, number) }

//gully:kernel whole unchecked
func senseRock(s *stepping, i, number int) { s.notes[0].dip[i] = s.noteSite(i, number) }

func (s *stepping) noteSite(i, number int) (dip int32) {
	n, site := &s.notes[0], s.sense(int(s.blocks[number].cell[i]))
	n.slopeX[i], n.slopeY[i] = site.slopeX, site.slopeY
	n.here[i], n.rise[i] = site.here, site.rise
	return site.dip
}

//gully:kernel whole unchecked
func pushDrop(s *stepping, i, number int) {
	n, k := &s.notes[0], &s.blocks[number]
	s.fetchAhead(0, i, k.cell[i])
	if s.sampled {
		kernel.Prefetch(s.runoff, int(k.cell[i]))
	}
	n.pushX[i], n.pushY[i] = s.push(k.water[i], n.slopeX[i], n.slopeY[i])
}

//gully:kernel whole unchecked
func moveDrop(s *stepping, i, number int) { s.moveIn(i, number, false) }

//gully:kernel whole unchecked
func moveAround(s *stepping, i, number int) { s.moveIn(i, number, true) }

func (s *stepping) moveIn(i, number int, wraps bool) {
	n, k := &s.notes[0], &s.blocks[number]
	s.fetchAhead(1, i, k.cell[i])
	n.share[i] = process.CrowdShare(int32(s.crowds[k.cell[i]]))
	x, vx := s.move(k.x[i], k.vx[i], n.pushX[i], s.spanX, wraps)
	k.x[i], k.vx[i] = x, vx
	y, vy := s.move(k.y[i], k.vy[i], n.pushY[i], s.spanY, wraps)
	k.y[i], k.vy[i] = y, vy
	k.behind[i] = k.cell[i]
	k.cell[i] = int32(s.cellAhead(x, y))
}

//gully:kernel whole unchecked
func measureDrop(s *stepping, i, number int) {
	n, k := &s.notes[0], &s.blocks[number]
	s.fetchAhead(2, i, k.behind[i])
	n.fall[i] = s.fall(n.here[i], int(k.cell[i]))
	n.speed[i] = speedOf(k.vx[i], k.vy[i])
}

//gully:kernel whole unchecked
func loadDrop(s *stepping, i, number int) {
	n, k := &s.notes[0], &s.blocks[number]
	if s.large {
		kernel.Prefetch(s.crowds, int(s.coming[i]))
	}
	load := k.load[i]
	p := passage{here: n.here[i], rise: n.rise[i], fall: n.fall[i], speed: n.speed[i], share: n.share[i]}
	if s.looseness > 0 {
		p.sediment = sediment(&s.beneath.rock, i, p.here, p.share)
	}
	taken, water := s.exchange(k.water[i], load, p)
	k.taken[i], k.water[i] = taken, water
	k.load[i] = load + taken

	// Any of these terms is negative for a stray.
	x, y := k.x[i], k.y[i]
	signs := x | (s.spanX - 1 - x) | (y - s.next.from) | (s.next.to - 1 - y) | (water + fullWater)
	s.strays[i] = uint8(uint32(signs) >> 31)
}

//gully:kernel whole unchecked
func hardenDrop(s *stepping, i, number int) {
	n, k := &s.notes[0], &s.blocks[number]
	n.amount[i] = s.beneath.rock.Allow(i, n.here[i], float32(k.taken[i]), float32(n.dip[i]), n.share[i])
}

//gully:kernel whole unchecked
func restrainDrop(s *stepping, i, number int) kernel.Sum {
	n, k := &s.notes[0], &s.blocks[number]
	asked := k.taken[i]
	q := request{k.water[i], k.load[i], asked, n.amount[i], n.here[i], n.dip[i], n.share[i]}
	taken, spilt := s.restrain(&s.beneath.lock, i, q)
	k.taken[i] = taken
	k.load[i] += taken - asked - spilt
	return kernel.Sum(spilt)
}

//gully:kernel whole unchecked
func sampleDrop(s *stepping, i, number int) {
	k := &s.blocks[number]
	kernel.Add(&s.runoff[k.behind[i]], runoff(k.water[i], s.notes[0].speed[i]))
}
