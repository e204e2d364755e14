// Package pool shares short jobs among threads.
//
// A round of drops takes some tens of microseconds, less than waking a sleeping goroutine, so workers
// spin for a moment between jobs. The caller takes any part that its worker is slow to begin, so a worker
// that has lost its core does not hold the others up. A cache line takes up to half a microsecond to pass
// between cores, so a job moves only two: one with the order, and one back from each worker.
package pool

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/gully/gully/internal/crash"
)

// partBits is the low bits of an order, which hold its number of parts. The rest is its round.
const partBits = 16

// padding keeps what different threads write two cache lines apart, as processors fetch them in pairs.
type padding [128]byte

// Pool is a fixed set of threads, of which the caller of Run is one. One goroutine may use it at a time.
type Pool struct {
	threads []thread
	workers sync.WaitGroup
	drain   func(part int) // queue.drain, bound once
	closed  atomic.Bool
	errand  atomic.Pointer[Errand]
	_       padding

	order atomic.Uint64  // the round and the number of parts of the latest job
	job   func(part int) // a worker may read it only while it holds a part
	_     padding

	round uint64 // the latest
	late  []bool // for each thread, whether it was asleep or missed its last part
	_     padding

	queue queue
}

type thread struct {
	_       padding
	begun   atomic.Uint64 // the latest round in which someone took this thread's part
	_       padding
	done    atomic.Uint64 // and finished it
	_       padding
	sleeper sleeper
}

// New starts a pool of that many threads.
func New(size int) *Pool {
	p := &Pool{threads: make([]thread, size), late: make([]bool, size)}
	p.queue.shares = make([]share, size)
	p.drain = p.queue.drain
	for i := range p.threads {
		p.threads[i].sleeper.wake = make(chan struct{}, 1)
	}
	for i := 1; i < size; i++ {
		p.workers.Go(func() {
			defer crash.Guard()
			p.work(i)
		})
	}
	return p
}

// Size is the number of threads.
func (p *Pool) Size() int { return len(p.threads) }

// Run calls job for each part below parts, at most Size, and returns when all are done.
// A part goes to the same thread each time where it can, which keeps its data in that core's cache.
func (p *Pool) Run(parts int, job func(part int)) {
	if parts <= 1 {
		for part := range parts {
			job(part)
		}
		return
	}
	p.round++
	p.job = job
	p.order.Store(p.round<<partBits | uint64(parts))
	for i := 1; i < parts; i++ {
		if p.threads[i].sleeper.wakeUp() {
			p.late[i] = true
		}
	}
	job(0)
	// Checking whether a part has begun takes a cache line from its worker. So the first pass claims only the parts of
	// workers that were late last time, and the others get a moment to finish.
	isDone := func() bool { return allDone(p.threads[1:parts], p.round) }
	for _, all := range [...]bool{false, true} {
		for i := 1; i < parts; i++ {
			if t := &p.threads[i]; all || p.late[i] {
				p.late[i] = t.claim(p.round)
				if p.late[i] {
					job(i)
					t.done.Store(p.round)
				}
			}
		}
		if spin(isDone) {
			return
		}
	}
	p.threads[0].sleeper.await(isDone)
}

// Close ends the workers.
func (p *Pool) Close() {
	p.closed.Store(true)
	for i := range p.threads {
		p.threads[i].sleeper.wakeUp()
	}
	p.workers.Wait()
}

func (p *Pool) work(part int) {
	t, caller := &p.threads[part], &p.threads[0]
	var seen, order uint64
	isCalled := func() bool {
		order = p.order.Load()
		return order != seen && part < int(order%(1<<partBits)) || p.closed.Load()
	}
	for {
		if !spin(isCalled) { // the next job often follows at once
			for p.errand.Load().step() && !isCalled() {
			}
			t.sleeper.await(isCalled)
		}
		seen = order
		if p.closed.Load() {
			return
		}
		round := order >> partBits
		if !t.claim(round) {
			continue
		}
		p.job(part)
		t.done.Store(round)
		caller.sleeper.wakeUp()
	}
}

// claim takes the thread's part of a round, and reports false if someone has taken it already.
func (t *thread) claim(round uint64) bool {
	begun := t.begun.Load()
	return begun < round && t.begun.CompareAndSwap(begun, round)
}

// allDone looks at every thread, so that their cache lines travel at the same time.
func allDone(threads []thread, round uint64) bool {
	slowest := uint64(math.MaxUint64)
	for i := range threads {
		slowest = min(slowest, threads[i].done.Load())
	}
	return slowest >= round
}
