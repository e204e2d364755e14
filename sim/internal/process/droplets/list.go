package droplets

import "slices"

// batchDrops is the drops that the AVX2 kernels take at once: one for each bit of a word.
const batchDrops = 64

// allOf has a bit for each drop of a batch of that size.
func allOf(size int) uint64 { return ^uint64(0) >> (batchDrops - size) }

// numberedDrop is a drop outside a batch.
type numberedDrop struct {
	motion
	number uint32
}

// batch holds rolling drops field by field.
type batch struct {
	x, y           [batchDrops]int32
	dx, dy, energy [batchDrops]float32
	load           [batchDrops]int32
	number         [batchDrops]uint32

	// These are as of the last count of the crowds.
	cell, spot [batchDrops]int32 // in the grid, and in the window
	corner     [batchDrops]int32 //nolint:unused // the north-west one of the four cells around a drop, for the assembly
}

// get fills in m in place: a copy of fields that were just stored one by one would stall.
func (b *batch) get(i int, m *motion) (number uint32) {
	m.x, m.y, m.dx, m.dy, m.energy, m.load = b.x[i], b.y[i], b.dx[i], b.dy[i], b.energy[i], b.load[i]
	return b.number[i]
}

func (b *batch) set(i int, m *motion, number uint32) {
	b.x[i], b.y[i], b.dx[i], b.dy[i] = m.x, m.y, m.dx, m.dy
	b.energy[i], b.load[i], b.number[i] = m.energy, m.load, number
}

// The ways out of a strip.
const (
	northwards = iota
	southwards
)

// outbox holds the drops that have left a strip. It fills a cache line, as another thread may use the next.
type outbox struct {
	drops []numberedDrop
	_     [40]byte
}

func (e *outbox) take(b *batch, i int) {
	e.drops = append(e.drops, numberedDrop{})
	t := &e.drops[len(e.drops)-1]
	t.number = b.get(i, &t.motion)
}

// dropList holds drops that are near each other, in no order.
type dropList struct {
	count     int // that roll
	batches   []batch
	returning []numberedDrop
}

// at returns the batch of drop i, and its place there.
func (f *dropList) at(i int) (*batch, int) {
	return &f.batches[uint(i)/batchDrops], int(uint(i) % batchDrops)
}

func (f *dropList) add(m *motion, number uint32) {
	if n := len(f.batches); f.count == n*batchDrops {
		f.batches = slices.Grow(f.batches, 1)[:n+1]
	}
	b, i := f.at(f.count)
	b.set(i, m, number)
	f.count++
}

// remove puts the last drop in the place of one.
func (f *dropList) remove(b *batch, i int) {
	f.count--
	last, j := f.at(f.count)
	b.x[i], b.y[i], b.dx[i], b.dy[i] = last.x[j], last.y[j], last.dx[j], last.dy[j]
	b.energy[i], b.load[i], b.number[i] = last.energy[j], last.load[j], last.number[j]
}

func (f *dropList) admit(e *outbox) {
	for i := range e.drops {
		f.add(&e.drops[i].motion, e.drops[i].number)
	}
	e.drops = e.drops[:0]
}
