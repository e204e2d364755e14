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
// The drops of its first strip share cells with those of the last strip of the band to the north. So it reads the first
// strip first, and writes it last. By then the neighbours have mostly done their part, and nobody has to wait.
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
	hasReadNorth, hasWrittenSouth signal
	_                             [128]byte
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
	if b.southern != nil && !b.southern.hasReadNorth.await(round, swept/8, &waited) {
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
	b.locateStrip(0)
	for n := range b.count {
		ahead := b.changesOf(n)
		if n+1 < b.count {
			ahead = b.locateStrip(n + 1)
		}
		i := b.first + n
		here := &s.strips[i]
		b.read(&here.dropList, b.changesOf(n), ahead, s.nextTops[i], s.nextTops[i+1], &here.leaving[s.rounds&1])
		if n == 0 {
			b.hasReadNorth.Store(s.rounds)
		} else if n > 1 && n < b.count-1 {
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
	if n == 0 {
		return &b.waiting[0]
	}
	return &b.waiting[1+n%3]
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

// locateStrip gathers the drops of the nth strip, and returns their changes, which have only their cells so far.
func (b *band) locateStrip(n int) *changes {
	s, i := b.backend, b.first+n
	here := &s.strips[i]
	if b.age == 0 {
		b.rain(&here.dropList, 0, b.firstOn(s.tops[i]), b.firstOn(s.tops[i+1]))
	}
	parity := s.rounds & 1
	here.admit(&s.beside(i, northwards).leaving[parity^1][southwards])
	here.admit(&s.beside(i, southwards).leaving[parity^1][northwards])
	b.stepped += here.count + len(here.returning)
	b.locate(&here.dropList, b.changesOf(n))
	return b.changesOf(n)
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
