package pool

import "sync/atomic"

// Rows splits the rows from 0 up to count evenly among the threads.
// perRow is the cells in a row: small jobs are not worth sharing.
func (p *Pool) Rows(count, perRow int, job func(part, from, to int)) {
	const minCells = 8192
	parts := max(1, min(p.Size(), count, count*perRow/minCells))
	p.Run(parts, func(part int) { job(part, count*part/parts, count*(part+1)/parts) })
}

// Each calls job for every item below count, and gives the next item to whichever thread is free.
// It suits tiles of uneven cost. part is below Size, and names the thread's scratch memory.
func (p *Pool) Each(count int, job func(part, item int)) {
	p.queue.count = count
	p.queue.job = job
	p.queue.taken.Store(0)
	p.Run(min(p.Size(), count), p.drain)
}

// queue is the items of Each.
type queue struct {
	taken atomic.Int64
	count int
	job   func(part, item int)
}

func (q *queue) drain(part int) {
	for item := int(q.taken.Add(1)) - 1; item < q.count; item = int(q.taken.Add(1)) - 1 {
		q.job(part, item)
	}
}
