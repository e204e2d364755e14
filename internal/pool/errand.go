package pool

import (
	"runtime"
	"sync/atomic"
)

// Errand is work that is not needed yet, and fills the time in which workers would wait for the caller.
type Errand struct {
	pool        *Pool
	count       int64
	job         func(item int)
	taken, done atomic.Int64
}

// Later has idle workers call job for the items below count, between other jobs. Each should take well under a
// millisecond. The workers leave any earlier errand to its Finish.
func (p *Pool) Later(count int, job func(item int)) *Errand {
	e := &Errand{pool: p, count: int64(count), job: job}
	p.errand.Store(e)
	p.Run(p.Size(), func(int) {}) // which wakes them
	return e
}

// Finish does the rest on all threads, and returns when every item is done. A nil errand has none.
func (e *Errand) Finish() {
	if e == nil || e.job == nil {
		return
	}
	e.pool.Run(e.pool.Size(), func(int) {
		for e.step() {
		}
	})
	for e.done.Load() < e.count { // a worker is still at an item that it took while it was idle
		runtime.Gosched()
	}
	e.job = nil // and with it the memory that it holds
}

// step does an item, and reports false if there is none left.
func (e *Errand) step() bool {
	if e == nil || e.taken.Load() >= e.count {
		return false
	}
	item := e.taken.Add(1) - 1
	if item >= e.count {
		return false
	}
	e.job(int(item))
	e.done.Add(1)
	return true
}
