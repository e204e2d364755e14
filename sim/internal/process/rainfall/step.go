package rainfall

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/process"
)

// blockDrops is many enough to make up for starting a kernel, and few enough for a block, its notes and its cells to
// stay in the first-level cache.
const blockDrops = 256

// block holds drops field by field, as vectors want them.
type block struct {
	x, y        [blockDrops]int32
	vx, vy      [blockDrops]float32
	water, load [blockDrops]int32
	cell        [blockDrops]int32 // under the drop
	// These are the changes that a step leaves for the ground. They stay in their place when a drop is given another.
	behind, taken [blockDrops]int32
}

func (k *block) get(i int) drop { return drop{k.x[i], k.y[i], k.vx[i], k.vy[i], k.water[i], k.load[i]} }

func (k *block) put(i int, d drop, cell int32) {
	k.x[i], k.y[i] = d.x, d.y
	k.vx[i], k.vy[i] = d.vx, d.vy
	k.water[i], k.load[i] = d.water, d.load
	k.cell[i] = cell
}

// notes are what one kernel hands to the next about the drops of a block.
type notes struct {
	slopeX, slopeY, here, rise, dip [blockDrops]int32
	pushX, pushY                    [blockDrops]float32
	fall, speed, share, sediment    [blockDrops]float32
}

// rowRange is a range of y, from included and to not.
type rowRange struct{ from, to int32 }

func (s rowRange) contains(y int32) bool { return uint32(y-s.from) < uint32(s.to-s.from) }

// stepping is what one thread's kernels work on. Each of them takes a drop's place in a block, and the block's number.
type stepping struct {
	rules
	blocks []block
	notes  []notes           // one; as an element, it needs only one pointer
	strays [blockDrops]uint8 // 1 for each drop that has ended, or has left the live cells or the kept rows
	kept   rowRange
	crowds []uint8 // drops on each cell, up to process.Jammed
	runoff []int32
}

// stepBlock moves the first drops of a block, notes what each takes and returns the load that they spill.
//
// A step is a chain of some 200 cycles, and a processor does not look far enough ahead to overlap one vector's with the
// next one's. So it is cut into short kernels, which take little more than half the time of a single one.
func (s *stepping) stepBlock(number, drops int, sampled bool) (spilt int64) {
	senseDropRow(s, 0, drops, number)
	pushDropRow(s, 0, drops, number)
	moveDropRow(s, 0, drops, number)
	measureDropRow(s, 0, drops, number)
	loadDropRow(s, 0, drops, number)
	if s.Resists() {
		spilt = int64(restrainDropRow(s, 0, drops, number))
	}
	if sampled {
		sampleDropRow(s, 0, drops, number)
	}
	return spilt
}

//gully:kernel
func senseDrop(s *stepping, i, number int) {
	n, cell := &s.notes[0], int(s.blocks[number].cell[i])
	site := s.sense(cell)
	n.slopeX[i], n.slopeY[i] = site.slopeX, site.slopeY
	n.here[i], n.rise[i] = site.here, site.rise
	if s.Resists() {
		n.dip[i] = site.dip
	}
}

//gully:kernel
func pushDrop(s *stepping, i, number int) {
	n, k := &s.notes[0], &s.blocks[number]
	n.pushX[i], n.pushY[i] = s.push(k.water[i], n.slopeX[i], n.slopeY[i])
}

//gully:kernel
func moveDrop(s *stepping, i, number int) {
	n, k := &s.notes[0], &s.blocks[number]
	n.share[i] = process.CrowdShare(int32(s.crowds[k.cell[i]]))
	x, vx := s.move(k.x[i], k.vx[i], n.pushX[i], s.spanX)
	k.x[i], k.vx[i] = x, vx
	y, vy := s.move(k.y[i], k.vy[i], n.pushY[i], s.spanY)
	k.y[i], k.vy[i] = y, vy
	k.behind[i] = k.cell[i]
	k.cell[i] = int32(s.cellAhead(x, y))
}

//gully:kernel
func measureDrop(s *stepping, i, number int) {
	n, k := &s.notes[0], &s.blocks[number]
	n.fall[i] = s.fall(n.here[i], int(k.cell[i]))
	n.speed[i] = speedOf(k.vx[i], k.vy[i])
	if s.looseness > 0 {
		n.sediment[i] = s.sediment(int(k.behind[i]), n.here[i], n.share[i])
	}
}

//gully:kernel
func loadDrop(s *stepping, i, number int) {
	n, k := &s.notes[0], &s.blocks[number]
	load := k.load[i]
	taken, water := s.exchange(k.water[i], load,
		passage{n.here[i], n.rise[i], n.fall[i], n.speed[i], n.share[i], n.sediment[i]})
	k.taken[i], k.water[i] = taken, water
	k.load[i] = load + taken

	// Any of these terms is negative for a stray.
	x, y := k.x[i], k.y[i]
	signs := x | (s.spanX - 1 - x) | (y - s.kept.from) | (s.kept.to - 1 - y) | (water + fullWater)
	s.strays[i] = uint8(uint32(signs) >> 31)
}

//gully:kernel
func restrainDrop(s *stepping, i, number int) kernel.Sum {
	n, k := &s.notes[0], &s.blocks[number]
	asked := k.taken[i]
	taken, spilt := s.restrain(k.water[i], k.load[i], asked, int(k.behind[i]), n.here[i], n.dip[i], n.share[i])
	k.taken[i] = taken
	k.load[i] += taken - asked - spilt
	return kernel.Sum(spilt)
}

//gully:kernel
func sampleDrop(s *stepping, i, number int) {
	k := &s.blocks[number]
	kernel.Add(&s.runoff[k.behind[i]], runoff(k.water[i], s.notes[0].speed[i]))
}
