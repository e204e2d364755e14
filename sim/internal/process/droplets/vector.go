package droplets

import "math/bits"

// lanes is the drops in an AVX2 register.
const lanes = 8

// scratch passes a batch from one AVX2 kernel to the next. The names are those of rules.step.
//
//nolint:unused // only the assembly touches most fields
type scratch struct {
	northWest, northEast, southWest, southEast [batchDrops]int32

	origin, rock, index [batchDrops]int32 // index is for a look-up
	share, here, top    [batchDrops]float32
	dx, dy, scale       [batchDrops]float32
	x, y                [batchDrops]int32 // where it goes, and at last where it came from
	energy, speed       [batchDrops]float32
	there, fall         [batchDrops]float32
	allowed, toLay      [batchDrops]float32 // one of them is 0
	dug, laid           [batchDrops]int32

	// The sign of scalar marks a drop that is left to rules.step, and that of border one whose disc may be off the map.
	scalar, border [batchDrops]int32

	// These have a bit for each drop. borderBits has only those with a change, which is on no list yet.
	scalarBits, borderBits, movedBits uint64
}

// packing gives, for each set of lanes, the order that brings those to the front.
var packing = func() (table [1 << lanes][lanes]uint8) {
	for set := range table {
		for n, left := 0, uint8(set); left != 0; n, left = n+1, left&(left-1) {
			table[set][n] = uint8(bits.TrailingZeros8(left))
		}
	}
	return table
}()

// locateAVX2 is the loop of countCrowds for a batch, and returns how many drops it has counted.
// It fills up the last register with empty drops that are too slow to move.
func (w *worker) locateAVX2(drops *batch, size int) (counted int) {
	for i := size; i%lanes != 0; i++ {
		drops.x[i], drops.y[i] = drops.x[0], drops.y[0]
		drops.energy[i], drops.load[i] = -1, 0
	}
	placeAVX2(w.rules, drops, &w.scratch, size, &w.window)
	if size >= lanes {
		crowdAVX2(&drops.spot[0], size&^(lanes-1), &w.crowds[0])
	}
	return size &^ (lanes - 1)
}

// stepAVX2 is rules.step for the drops of a batch that just roll on. It returns a bit for each that it has
// left as it was, and for each that it has moved beyond the rows between two positions.
func (w *worker) stepAVX2(drops, next *batch, size int, from, to int32, out *changes) (scalar, moved uint64) {
	g, r, scratch := w.terrain, w.rules, &w.scratch
	senseAVX2(r, drops, scratch, size, &g.Heights[0], &g.Bedrock[0], &w.crowds[0])
	moveAVX2(r, drops, scratch, size, next, &g.Bedrock[0], &g.Runoff[0])
	exchangeAVX2(r, drops, scratch, size, next, &g.Heights[0])
	if g.IsHard() {
		resistAVX2(r, drops, scratch, size, &w.masks)
	}
	if g.HasLock() {
		lockAVX2(r, drops, scratch, size, &w.masks, &g.Heights[0])
	}
	commitAVX2(r, drops, scratch, size, &g.Runoff[0], from, to)
	w.list(drops, size, &out.narrow, out)
	return scratch.scalarBits & allOf(size), scratch.movedBits & allOf(size)
}

// stopAll ends all the drops of a list whose time is up. There must be no lock.
func (w *worker) stopAll(f *dropList, out *changes) {
	for first := 0; first < f.count; first += batchDrops {
		drops := &f.batches[first/batchDrops]
		size := min(f.count-first, batchDrops)
		stopAVX2(w.rules, drops, &w.scratch, size, &w.terrain.Bedrock[0], &w.crowds[0])
		w.list(drops, size, &out.wide, out)
		scalar := w.scratch.scalarBits & allOf(size)
		w.ended += int64(w.rules.age) * int64(size-bits.OnesCount64(scalar))
		for ; scalar != 0; scalar &= scalar - 1 {
			w.step(drops, bits.TrailingZeros64(scalar), out)
		}
	}
	f.count = 0
}

// list adds the changes in the scratch to the lists, of which discs is one.
func (w *worker) list(drops *batch, size int, discs *digs, out *changes) {
	scratch := &w.scratch
	listAVX2(w.rules, drops, scratch, size, discs, &out.deposits, &packing[0][0])
	for left := scratch.borderBits & allOf(size); left != 0; left &= left - 1 {
		lane := bits.TrailingZeros64(left)
		out.add(w, &change{scratch.x[lane], scratch.y[lane], scratch.dug[lane], scratch.laid[lane]})
	}
}
