package rainfall

import (
	"math/bits"

	"github.com/gully/gully/sim/internal/process"
)

const lanes = 8

// block holds eight drops field by field, as AVX2 wants them.
type block struct {
	x, y        [lanes]int32
	vx, vy      [lanes]float32
	water, load [lanes]int32
	cell        [lanes]int32 // under the drop
	behind      [lanes]int32 // the cell that the last step left
	taken       [lanes]int32 // from that cell
}

func (k *block) get(lane int) drop {
	return drop{k.x[lane], k.y[lane], k.vx[lane], k.vy[lane], k.water[lane], k.load[lane]}
}

func (k *block) put(r *rules, lane int, d drop) {
	k.x[lane], k.y[lane], k.vx[lane], k.vy[lane], k.water[lane], k.load[lane] = d.x, d.y, d.vx, d.vy, d.water, d.load
	k.cell[lane] = r.cellAt(d.x, d.y)
}

// rows is a range of y, from included and to not.
type rows struct{ from, to int32 }

func (s rows) hold(y int32) bool { return uint32(y-s.from) < uint32(s.to-s.from) }

// band is some rows of the map with the drops on them.
type band struct {
	own, next rows   // in this round and the next
	leaving   []drop // for other bands, which pick them up in the next round
	lost      int64  // the load that left the live cells in the last round
	_         [64]byte

	blocks []block
	strays []uint8 // for each block, a bit for each drop that ended, or left the live cells or the next rows
	count  int
	steps  int64
	spilt  int64 // the load that a lock left no room for in this round
	_      [64]byte
}

func (b *band) add(r *rules, d drop) {
	if b.count == len(b.blocks)*lanes {
		b.blocks, b.strays = append(b.blocks, block{}), append(b.strays, 0)
	}
	b.blocks[b.count/lanes].put(r, b.count%lanes, d)
	b.count++
}

// vectored is how many whole blocks go to the assembly. The Go kernel takes the other drops.
func (b *band) vectored(avx2 bool) int {
	if avx2 {
		return b.count / lanes
	}
	return 0
}

// step moves every drop, and notes what each takes.
func (b *band) step(r *rules, heights, bedrock []int32, crowds []uint8, avx2 bool) {
	whole := b.vectored(avx2)
	for n := whole * lanes; n < b.count; n++ {
		if crowd := &crowds[b.blocks[n/lanes].cell[n%lanes]]; *crowd < process.Jammed {
			*crowd++
		}
	}
	clear(b.strays[whole:])
	stepBlocks(r, b.next, b.blocks[:whole], b.strays, heights, bedrock, crowds)
	for n := whole * lanes; n < b.count; n++ {
		k, lane := &b.blocks[n/lanes], n%lanes
		d, cell := k.get(lane), k.cell[lane]
		k.behind[lane], k.taken[lane] = cell, r.step(&d, heights, bedrock, cell, crowds[cell])
		k.put(r, lane, d)
		if d.water == spent || uint32(d.x) >= uint32(r.spanX) || !b.next.hold(d.y) {
			b.strays[n/lanes] |= 1 << lane
		}
	}
	b.steps += int64(b.count)
}

// erode takes from the ground what step noted.
func (b *band) erode(heights []int32, crowds []uint8, avx2 bool) {
	whole := b.vectored(avx2)
	erodeBlocks(b.blocks[:whole], heights, crowds)
	for n := whole * lanes; n < b.count; n++ {
		k, lane := &b.blocks[n/lanes], n%lanes
		heights[k.behind[lane]] -= k.taken[lane]
		crowds[k.behind[lane]] = 0
	}
}

// sample adds the last step of each drop to the runoff, once erode is done with what they took.
// The counts are seldom in the cache, and a short loop of their own lets the misses overlap.
func (b *band) sample(counts []int32) {
	for n := range b.count {
		k, lane := &b.blocks[n/lanes], n%lanes
		k.taken[lane] = runoff(k.water[lane], k.vx[lane], k.vy[lane])
	}
	for i := 0; i*lanes < b.count; i++ {
		k := &b.blocks[i]
		for lane, cell := range k.behind[:min(lanes, b.count-i*lanes)] {
			counts[cell] += k.taken[lane]
		}
	}
}

// release removes the strays, last first, so that the drop that fills each gap is one that stays.
func (b *band) release(r *rules) {
	b.leaving, b.lost, b.spilt = b.leaving[:0], b.spilt, 0
	for i := (b.count+lanes-1)/lanes - 1; i >= 0; i-- {
		for strays := b.strays[i]; strays != 0; {
			lane := bits.Len8(strays) - 1
			strays &^= 1 << lane
			switch d := b.blocks[i].get(lane); {
			case d.water == spent:
				b.steps, b.lost = b.steps-1, b.lost+int64(d.load) // ending was no step
			case r.meetEdge(&d):
				b.leaving = append(b.leaving, d)
			default:
				b.lost += int64(d.load)
			}
			b.count--
			b.blocks[i].put(r, lane, b.blocks[b.count/lanes].get(b.count%lanes))
		}
	}
}
