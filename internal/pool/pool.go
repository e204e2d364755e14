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

// gap keeps what different threads write two cache lines apart, as processors fetch them in pairs.
type gap [128]byte

// Pool is a fixed set of threads, of which the caller of Run is one. One goroutine may use it at a time.
type Pool struct {
	members []member
	workers sync.WaitGroup
	drain   func(part int) // queue.drain, bound once
	closed  atomic.Bool
	_       gap

	order         atomic.Uint64
	first, second func(part int) // a worker may read them only while it holds a part
	_             gap

	round uint64 // the latest; a second job has one of its own
	late  []bool // for each member, whether it was asleep or missed its last part
	_     gap

	queue queue
}

type member struct {
	_     gap
	begun atomic.Uint64 // the latest round in which someone took this member's part
	_     gap
	done  atomic.Uint64 // and finished it
	_     gap
	sleeper
}

// New starts a pool of that many threads.
func New(threads int) *Pool {
	c := &Pool{members: make([]member, threads), late: make([]bool, threads)}
	c.drain = c.queue.drain
	for i := range c.members {
		c.members[i].wake = make(chan struct{}, 1)
	}
	for i := 1; i < threads; i++ {
		c.workers.Go(func() {
			defer crash.Guard()
			c.work(i)
		})
	}
	return c
}

// Size is the number of threads.
func (c *Pool) Size() int { return len(c.members) }

// Run calls job for each part below parts, at most Size, and returns when all are done.
// A part goes to the same thread each time where it can, which keeps its data in that core's cache.
func (c *Pool) Run(parts int, job func(part int)) { c.RunBoth(parts, job, nil) }

// RunBoth is a Run of first and then one of second, if that is not nil.
// It is quicker, as the workers see for themselves when first is done.
func (c *Pool) RunBoth(parts int, first, second func(part int)) {
	if parts > 1 {
		c.first, c.second = first, second
		c.order.Store((c.round+1)<<partBits | uint64(parts))
	}
	c.lead(parts, first, second != nil)
	if second != nil {
		c.lead(parts, second, false)
	}
}

// Close ends the workers.
func (c *Pool) Close() {
	c.closed.Store(true)
	for i := range c.members {
		c.members[i].rouse()
	}
	c.workers.Wait()
}

// lead is the caller's side of one round. If another follows, the workers wait for its part as well.
func (c *Pool) lead(parts int, job func(part int), followed bool) {
	if parts <= 1 {
		for part := range parts {
			job(part)
		}
		return
	}
	c.round++
	for i := 1; i < parts; i++ {
		if c.members[i].rouse() {
			c.late[i] = true
		}
	}
	job(0)
	if followed {
		c.members[0].done.Store(c.round)
	}
	// A look at whether a part has begun costs its worker a cache line, so those that were on time get a moment first.
	isDone := func() bool { return allDone(c.members[1:parts], c.round) }
	for _, all := range [...]bool{false, true} {
		for i := 1; i < parts; i++ {
			if m := &c.members[i]; all || c.late[i] {
				if c.late[i] = m.take(c.round); c.late[i] {
					job(i)
					m.done.Store(c.round)
				}
			}
		}
		if spin(isDone) {
			return
		}
	}
	c.members[0].await(isDone)
}

func (c *Pool) work(part int) {
	m, caller := &c.members[part], &c.members[0]
	var seen, order uint64
	for {
		m.await(func() bool {
			order = c.order.Load()
			return order != seen && part < int(order%(1<<partBits)) || c.closed.Load()
		})
		seen = order
		if c.closed.Load() {
			return
		}
		round, team := order>>partBits, c.members[:order%(1<<partBits)]
		if !m.take(round) {
			continue
		}
		first, second := c.first, c.second
		first(part)
		m.done.Store(round)
		caller.rouse()
		if second == nil {
			continue
		}
		// A caller that has panicked never finishes its part, and may close the pool as it unwinds.
		m.await(func() bool { return allDone(team, round) || c.closed.Load() })
		if !c.closed.Load() && m.take(round+1) {
			second(part)
			m.done.Store(round + 1)
			caller.rouse()
		}
	}
}

// take reports whether the member's part of a round was still to be had.
func (m *member) take(round uint64) bool {
	begun := m.begun.Load()
	return begun < round && m.begun.CompareAndSwap(begun, round)
}

// allDone looks at every member, so that their cache lines travel at the same time.
func allDone(members []member, round uint64) bool {
	slowest := uint64(math.MaxUint64)
	for i := range members {
		slowest = min(slowest, members[i].done.Load())
	}
	return slowest >= round
}
