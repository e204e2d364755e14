package droplets

import (
	"image"
	"sync/atomic"
	"time"

	"github.com/gully/gully/sim/internal/terrain"
)

// band is one thread's strips in a round. It steps the drops of one strip, applies the changes of the one before, and
// enforces the sea and the lock there, all while they are in its cache.
//
// The drops of the strips at its ends share cells with those of its neighbours. So it reads those first and writes them
// last, and by then the neighbours have mostly done their part.
type band struct {
	worker
	backend      *cpuBackend
	first, count int   // its strips
	northern     *band // nil if there is none
	southern     *band

	left    int // of its two ends, that are still to be written
	stepped int // drops
	busy    time.Duration

	// These hold the latest round in which it has done so, or its negative if the band has given up.
	hasReadEnds, hasWrittenSouth signal
	_                            [128]byte
}

// signal is on cache lines of its own.
type signal struct {
	_ [128]byte
	atomic.Int64
}

// await reports whether a signal comes in a round, and adds the time that it has waited to a sum.
func (s *signal) await(round int64, patience time.Duration, waited *time.Duration) (came bool) {
	if s.Load() == round {
		return true
	}
	began := time.Now()
	for s.Load() != round && s.Load() != -round && time.Since(began) < patience {
	}
	*waited += time.Since(began)
	return s.Load() == round
}

// run does the band's round. It leaves its ends to the caller if a neighbour is late, as that one may have no core.
func (b *band) run() {
	round, began := b.backend.rounds, time.Now()
	b.sweep()
	swept, waited := time.Since(began), time.Duration(0)
	if b.southern != nil && !b.southern.hasReadEnds.await(round, swept/8, &waited) {
		b.hasWrittenSouth.Store(-round)
	} else {
		b.writeSouthEnd()
		if b.northern == nil || b.northern.hasWrittenSouth.await(round, swept, &waited) {
			b.writeNorthEnd()
		}
	}
	b.busy = time.Since(began) - waited
}

// sweep steps all the drops, and does as much of the rest as no other band can see.
func (b *band) sweep() {
	s := b.backend
	b.prepare(s.disc)
	b.rules = *s.rules
	b.stepped = 0
	b.left = 2
	last := b.count - 1
	if last > 0 {
		b.readStrip(last)
	}
	b.readStrip(0)
	b.hasReadEnds.Store(s.rounds)
	for n := 1; n < last; n++ {
		b.readStrip(n)
		if n > 1 {
			b.writeInner(n - 1)
		}
	}
}

func (b *band) writeInner(n int) {
	b.apply(b.changesOf(n))
	if n > 1 {
		b.enforce(n)
	}
}

func (b *band) writeSouthEnd() {
	last := b.count - 1
	if last > 0 {
		b.apply(b.changesOf(last))
	}
	b.hasWrittenSouth.Store(b.backend.rounds)
	if last > 1 {
		b.writeInner(last - 1)
		b.enforce(last)
	}
	b.left--
}

func (b *band) writeNorthEnd() {
	b.apply(b.changesOf(0))
	for n := range min(b.count, 2) {
		b.enforce(n)
	}
	b.left--
}

func (b *band) changesOf(n int) *changes {
	switch n {
	case 0:
		return &b.waiting[2]
	case b.count - 1:
		return &b.waiting[3]
	}
	return &b.waiting[n%2]
}

// enforce does the rows that only the nth strip and the one before it can change: its own, moved north by the fringe.
func (b *band) enforce(n int) {
	s, i := b.backend, b.first+n
	area := image.Rect(0, s.tops[i]-fringe, b.ground.Columns, s.tops[i+1]-fringe)
	if i == len(s.strips)-1 && b.edges != terrain.Wrap {
		area.Max.Y = b.ground.Rows
	}
	b.enforceWrapped(area)
}

func (b *band) readStrip(n int) {
	s, i := b.backend, b.first+n
	here := &s.strips[i]
	if b.age == 0 {
		b.rain(&here.dropList, 0, b.firstOn(s.tops[i]), b.firstOn(s.tops[i+1]))
	}
	parity := s.rounds & 1
	here.admit(&s.beside(i, northwards).leaving[parity^1][southwards])
	here.admit(&s.beside(i, southwards).leaving[parity^1][northwards])
	b.stepped += here.count + len(here.returning)
	b.read(&here.dropList, b.changesOf(n), s.nextTops[i], s.nextTops[i+1], &here.leaving[parity])
}

// firstOn is the number of the first new drop on a row, or south of it.
func (r *rules) firstOn(row int) int {
	for number := max(int64(row)<<32/int64(r.rows)/int64(r.lane)-1, 0); number < int64(r.drops); number++ {
		if _, y := r.birthplaceOn(0, int32(number)); int(y>>cellBits) >= row {
			return int(number)
		}
	}
	return int(r.drops)
}
