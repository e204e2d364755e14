package droplets

import (
	"image"
	"sync/atomic"
)

// stripRows is over twice the reach of the widest disc, so the drops of two strips never touch the same cell of one
// between them.
const stripRows = 2 * maxRadius

// strip is some rows, and the drops on them.
type strip struct {
	dropList
	area image.Rectangle

	// leaving has a list for each way out, for even and for odd rounds: a neighbour empties one while the other fills.
	leaving [2][2]outbox
}

// band is one thread's strips in a round. It steps the drops of one strip, applies the changes of the one before, and
// enforces the sea and the lock on the one before that, all while they are in its cache. The strips at its ends wait
// for the other bands.
//
// Two bands begin at the two ends of a stretch of strips and go on until they meet, so the quicker takes more.
type band struct {
	worker
	backend    *cpuBackend
	first, way int // the strip that it begins with, and 1 or -1
	count      int // the strips that it has read

	unclaimed *atomic.Int32 // the strips of the stretch that neither has taken
	counter   struct {      // for unclaimed to point at, on a cache line of its own
		_ [64]byte
		atomic.Int32
		_ [64]byte
	}
}

// leastStrips is what a band takes in any case, so that its two ends differ.
const leastStrips = 2

// strip is the number of the band's nth strip.
func (b *band) strip(n int) int { return b.first + n*b.way }

func (b *band) changesOf(n int) *changes {
	if n == 0 {
		return &b.waiting[2]
	}
	return &b.waiting[n%2]
}

// sweep steps all the drops, and does as much of the rest as no other band can see.
func (b *band) sweep() {
	n := 0
	for ; n < min(leastStrips, len(b.backend.strips)) || b.unclaimed.Add(-1) >= 0; n++ {
		b.readStrip(b.strip(n), b.changesOf(n))
		if n-1 > 0 {
			b.write(n - 1)
		}
		if n-2 > 1 {
			b.enforce(n - 2)
		}
	}
	b.count = n
}

// ends returns which of the band's strips lie furthest north and south.
func (b *band) ends() (north, south int) {
	if b.way < 0 {
		return b.count - 1, 0
	}
	return 0, b.count - 1
}

func (b *band) writeNorthEnd() {
	north, _ := b.ends()
	b.write(north)
}

func (b *band) writeSouthEnd() {
	if north, south := b.ends(); south != north {
		b.write(south)
	}
}

func (b *band) enforceEnds() {
	for n := range b.count {
		if n < 2 || n >= b.count-2 {
			b.enforce(n)
		}
	}
}

func (b *band) write(n int)   { b.changesOf(n).apply(&b.worker) }
func (b *band) enforce(n int) { b.lost += b.terrain.EnforceArea(b.backend.strips[b.strip(n)].area) }

func (b *band) readStrip(i int, out *changes) {
	s := b.backend
	here := &s.strips[i]
	if b.rules.age == 0 {
		b.rain(&here.dropList, b.firstOn(here.area.Min.Y), b.firstOn(here.area.Max.Y))
	}
	here.admit(&s.beside(i, northwards).leaving[s.parity^1][southwards])
	here.admit(&s.beside(i, southwards).leaving[s.parity^1][northwards])
	b.read(&here.dropList, here.area, out, &here.leaving[s.parity])
}

// firstOn is the number of the first new drop on a row, or south of it.
func (b *band) firstOn(row int) int {
	r := b.rules
	for number := max(int64(row)<<32/int64(r.rows)/int64(r.lane)-1, 0); number < int64(r.drops); number++ {
		if _, y := r.birthplace(uint32(number)); int(y>>cellBits) >= row {
			return int(number)
		}
	}
	return int(r.drops)
}
