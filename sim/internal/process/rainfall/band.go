package rainfall

import (
	"bytes"
	"iter"
	"sync/atomic"
	"time"
)

// padding keeps what different threads write two cache lines apart, as processors fetch them in pairs.
type padding [128]byte

// band is some rows of the map with the drops on them.
type band struct {
	_       padding
	stepped atomic.Int64 // the latest round in which it has done with reading the heights and with sending drops
	lost    int64        // the load that left the live cells in that round
	_       padding
	took    time.Duration // for the latest round that was timed, less the wait for the other bands
	_       padding

	stepping
	own      rowRange
	count    int   // of the drops
	changes  int   // the drops that stepped in the latest round
	finished int64 // the latest round
	steps    int64
	leaving  []drop // for other bands, in the latest round
	sorter
}

// filled gives each block that holds any of that many drops, and how many.
func (b *band) filled(drops int) iter.Seq2[*block, int] {
	return func(yield func(*block, int) bool) {
		for number := 0; number*blockDrops < drops; number++ {
			if !yield(&b.blocks[number], min(drops-number*blockDrops, blockDrops)) {
				return
			}
		}
	}
}

// add takes in a drop that is on the band's rows.
func (b *band) add(d *drop) {
	if b.count == len(b.blocks)*blockDrops {
		b.blocks = append(b.blocks, block{})
	}
	b.blocks[uint(b.count)/blockDrops].put(int(uint(b.count)%blockDrops), d, int32(b.cellAt(d.x, d.y)))
	b.count++
}

// step moves every drop, and returns the load that has left the live cells. It changes no height. It removes the
// strays, and lists those that go on as leaving.
//
// It goes from the last block to the first, so that the drop which fills a stray's place has made its step.
func (b *band) step(sampled bool) (lost int64) {
	for k, drops := range b.filled(b.count) {
		countOn(b.crowds, k.cell[:drops])
	}
	b.sampled = sampled
	b.leaving = b.leaving[:0]
	b.large = b.count > cachedDrops
	b.changes = b.count
	b.steps += int64(b.count)
	for number := (b.count+blockDrops-1)/blockDrops - 1; number >= 0; number-- {
		drops := min(b.count-number*blockDrops, blockDrops)
		lost += b.stepBlock(number, drops)
		lost += b.removeStrays(number, drops)
	}
	return lost
}

// removeStrays goes through a block that has just stepped with that many drops.
func (b *band) removeStrays(number, drops int) (lost int64) {
	k, strays := &b.blocks[number], b.strays[:drops]
	var d drop
	for i := 0; ; {
		further := bytes.IndexByte(strays[i:], 1)
		if further < 0 {
			return lost
		}
		i += further
		strays[i] = 0
		switch k.get(i, &d); {
		case d.water == ended:
			b.steps-- // ending was no step
			lost += int64(d.load)
		case !b.meetEdge(&d):
			lost += int64(d.load)
		case b.next.contains(d.y): // it has bounced
			k.put(i, &d, int32(b.cellAt(d.x, d.y)))
			continue
		default:
			b.leaving = append(b.leaving, drop{d.x, d.y, d.vx, d.vy, d.water, d.load})
		}
		b.count--
		last, place := b.count/blockDrops, b.count%blockDrops
		k.take(i, &b.blocks[last], place)
		if last == number { // so it may be a stray itself
			strays[i] = strays[place]
			strays = strays[:place]
		}
	}
}

// erode takes from the ground what step noted.
func (b *band) erode() {
	for k, drops := range b.filled(b.changes) {
		erodeOn(b.Heights.At, b.crowds, k.behind[:drops], k.taken[:drops])
	}
}

// rain adds the drops that are born on the band's next rows.
func (b *band) rain(r *round) {
	for n := range uint32(r.births) {
		number := r.firstBorn + n
		if x, y := b.birthplace(number); b.next.contains(y) && b.falls(number, b.cellAt(x, y)) {
			b.add(&drop{x: x, y: y, water: fullWater})
		}
	}
}
