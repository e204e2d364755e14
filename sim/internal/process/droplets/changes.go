package droplets

import (
	"slices"

	"github.com/gully/gully/internal/simd"
)

// batchChanges is what the drops of a batch do to the ground, if they are not unusual.
type batchChanges struct {
	cell, corner, earlierRunoff column[int32]

	rise                                       column[int32] // of the disc around the cell, for each unit of weight
	northWest, northEast, southWest, southEast column[int32] // of the corners

	size            int
	digging, laying dropSet
}

// changes are what a list of drops does to the ground in a round. They are sums of whole units, so their order does not
// matter.
type changes struct {
	batches []*batchChanges
	disc    *disc    // of the batches
	special []change // at an edge of the map, beside a lock, or of a drop that has ended early
}

// reset makes room for that many drops.
func (c *changes) reset(drops int, d *disc) {
	count := batchesFor(drops)
	all := c.batches[:cap(c.batches)]
	c.batches = slices.Grow(all, max(count-len(all), 0))[:count]
	for n := range c.batches {
		if c.batches[n] == nil {
			c.batches[n] = new(batchChanges)
		}
		c.batches[n].size = min(drops-n*batchDrops, batchDrops)
	}
	c.disc = d
	c.special = c.special[:0]
}

// wet adds to the runoff under each drop.
func (c *changes) wet(runoffs []int32, water int32) {
	for _, b := range c.batches {
		if simd.On() {
			wetVector(&runoffs[0], &b.cell[0], b.size, water)
			continue
		}
		for _, cell := range b.cell[:b.size] {
			runoffs[cell] += water
		}
	}
}

// apply is where the drops' work reaches the heights.
func (w *worker) apply(c *changes) {
	heights := w.ground.Heights.At
	whole := c.disc.stamp(w.ground.Stride)
	for _, b := range c.batches {
		for word, set := range &b.digging {
			whole.press(heights, -c.disc.reach*(w.ground.Stride+1), b.cell[64*word:], b.rise[64*word:], set)
		}
		b.lay(heights, w.ground.Stride)
	}
	for i := range c.special {
		w.applySpecial(&c.special[i])
	}
}

func (b *batchChanges) lay(heights []int32, stride int) {
	if simd.On() {
		layVector(b, &heights[0], stride)
	} else {
		b.layPlainly(heights, stride)
	}
}

func (b *batchChanges) layPlainly(heights []int32, stride int) {
	for i := range b.laying.backwards {
		corner := int(b.corner[i])
		heights[corner] += b.northWest[i]
		heights[corner+1] += b.northEast[i]
		heights[corner+stride] += b.southWest[i]
		heights[corner+stride+1] += b.southEast[i]
	}
}

func (w *worker) applySpecial(c *change) {
	d := w.disc
	if c.dug < 0 {
		d = wideDisc
	}
	switch x, y := int(c.fromX>>cellBits), int(c.fromY>>cellBits); {
	case c.dug == 0:
	case w.besideLock(&w.ground, w.cellOf(c)):
		w.raiseFree(d, x, y, -c.dug)
	default:
		d.raise(&w.terrain.State, x, y, -c.dug)
	}
	if c.laid != 0 {
		for corner, part := range splitAmongCorners(c.laid, c.fromX, c.fromY) {
			w.ground.Heights.At[w.foldedCorner(c.fromX, c.fromY, corner)] += part
		}
	}
}
