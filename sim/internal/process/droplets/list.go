package droplets

// batchDrops is the most drops that go through a kernel at once. Their scratch stays in the first cache.
const batchDrops = 256

// widestVector is the most drops that any of the kernels takes at once.
const widestVector = 8

// column has a value for each drop of a batch. Its spare cache line keeps columns out of each other's cache sets.
type column[T any] = [batchDrops + 16]T

// numberedDrop is a drop outside a batch.
type numberedDrop struct {
	motion
	number int32
}

// batch holds rolling drops field by field.
type batch struct {
	x, y           column[int32]
	dx, dy, energy column[float32]
	load, number   column[int32]
}

func (b *batch) get(i int) motion {
	return motion{b.x[i], b.y[i], b.dx[i], b.dy[i], b.energy[i], b.load[i]}
}

// setCourse sets all but the load.
func (b *batch) setCourse(i int, m *motion) {
	b.x[i], b.y[i] = m.x, m.y
	b.dx[i], b.dy[i] = m.dx, m.dy
	b.energy[i] = m.energy
}

// copyTo fills in a drop in place: a copy of fields that were just stored one by one would stall.
func (b *batch) copyTo(d *numberedDrop, i int) {
	d.x, d.y = b.x[i], b.y[i]
	d.dx, d.dy = b.dx[i], b.dy[i]
	d.energy, d.load, d.number = b.energy[i], b.load[i], b.number[i]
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

func (o *outbox) take(b *batch, i int) {
	o.drops = append(o.drops, numberedDrop{})
	b.copyTo(&o.drops[len(o.drops)-1], i)
}

// dropList holds drops that are near each other, in no order.
type dropList struct {
	count     int // that roll
	batches   []*batch
	returning []numberedDrop
}

func batchesFor(drops int) int { return (drops + batchDrops - 1) / batchDrops }

// at returns the batch of drop i, and its place there.
func (l *dropList) at(i int) (*batch, int) {
	return l.batches[uint(i)/batchDrops], int(uint(i) % batchDrops)
}

// grow makes room for more drops at the end.
func (l *dropList) grow(drops int) {
	l.count += drops
	for len(l.batches)*batchDrops < l.count {
		l.batches = append(l.batches, new(batch))
	}
}

func (l *dropList) add(d *numberedDrop) {
	l.grow(1)
	b, i := l.at(l.count - 1)
	b.setCourse(i, &d.motion)
	b.load[i], b.number[i] = d.load, d.number
}

// remove puts the last drop in the place of one.
func (l *dropList) remove(b *batch, i int) {
	l.count--
	last, j := l.at(l.count)
	b.x[i], b.y[i] = last.x[j], last.y[j]
	b.dx[i], b.dy[i] = last.dx[j], last.dy[j]
	b.energy[i], b.load[i], b.number[i] = last.energy[j], last.load[j], last.number[j]
}

// pad fills up the last vector with drops that carry nothing, so that kernels need no care at the end.
func (b *batch) pad(size int) {
	for i := size; i < padded(size); i++ {
		b.setCourse(i, &motion{x: b.x[0], y: b.y[0], energy: 1})
		b.load[i] = 0
	}
}

// padded is that many drops in whole vectors.
func padded(drops int) int { return (drops + widestVector - 1) &^ (widestVector - 1) }

func (l *dropList) admit(o *outbox) {
	for i := range o.drops {
		l.add(&o.drops[i])
	}
	o.drops = o.drops[:0]
}
