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
	stepped atomic.Int64 // the latest round in which the band has done with the heights, its crowds and its mail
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
func (b *band) add(d drop) {
	if b.count == len(b.blocks)*blockDrops {
		b.blocks = append(b.blocks, block{})
	}
	cell := int32(b.cellAt(d.x, d.y))
	b.blocks[b.count/blockDrops].put(b.count%blockDrops, d, cell)
	b.count++
	join(b.crowds, cell)
}

// step moves every drop, and returns the load that has left the live cells. It changes no height. It removes the strays,
// and gives those that go on to send.
//
// It goes from the last block to the first, so that the drop which fills a stray's place has made its step and stays.
func (b *band) step(sampled bool, send func(drop)) (lost int64) {
	b.changes = b.count
	b.steps += int64(b.count)
	for number := (b.count+blockDrops-1)/blockDrops - 1; number >= 0; number-- {
		drops := min(b.count-number*blockDrops, blockDrops)
		lost += b.stepBlock(number, drops, sampled)
		lost += b.removeStrays(&b.blocks[number], drops, send)
	}
	for k, drops := range b.filled(b.changes) {
		k.disperse(drops, b.crowds)
	}
	return lost
}

func (b *band) removeStrays(k *block, drops int, send func(drop)) (lost int64) {
	// The search is quick only forwards, but the last must go first.
	var places [blockDrops]uint16
	found := places[:0]
	for i := 0; ; i++ {
		further := bytes.IndexByte(b.strays[i:drops], 1)
		if further < 0 {
			break
		}
		i += further
		found = append(found, uint16(i))
	}
	for n := len(found) - 1; n >= 0; n-- {
		i := int(found[n])
		switch d := k.get(i); {
		case d.water == ended:
			b.steps-- // ending was no step
			lost += int64(d.load)
		case b.meetEdge(&d):
			send(d)
		default:
			lost += int64(d.load)
		}
		b.count--
		last, place := &b.blocks[b.count/blockDrops], b.count%blockDrops
		k.put(i, last.get(place), last.cell[place])
	}
	return lost
}

// countCrowds counts the drops that have stayed, for the next round.
func (b *band) countCrowds() {
	for k, drops := range b.filled(b.count) {
		k.count(drops, b.crowds)
	}
}

// erode takes from the ground what step noted.
func (b *band) erode() {
	for k, drops := range b.filled(b.changes) {
		k.erode(drops, b.Heights.At)
	}
}

// rain adds the drops that are born on the band's rows.
func (b *band) rain(r *round) {
	for n := range uint32(r.births) {
		number := r.firstBorn + n
		if x, y := b.birthplace(number); b.own.contains(y) && b.falls(number, b.cellAt(x, y)) {
			b.add(drop{x: x, y: y, water: fullWater})
		}
	}
}
