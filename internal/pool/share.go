package pool

import "sync/atomic"

// Rows splits the rows from 0 up to count evenly among the threads.
// perRow is the cells in a row: small jobs are not worth sharing.
func (p *Pool) Rows(count, perRow int, job func(part, from, to int)) {
	const minCells = 8192
	parts := max(1, min(p.Size(), count, count*perRow/minCells))
	p.Run(parts, func(part int) { job(part, count*part/parts, count*(part+1)/parts) })
}

// Each calls job for every item below count. It suits tiles of uneven cost. part is below Size, and names the thread's
// scratch memory.
//
// A thread goes through its own [Share] of the items in order, and then takes the last ones of the others'. So if the
// items run down a map, most cells stay in one core's cache from job to job, as they do under Rows.
func (p *Pool) Each(count int, job func(part, item int)) {
	q := &p.queue
	q.count, q.job = count, job
	q.shares = q.shares[:min(p.Size(), count)]
	for part := range q.shares {
		q.shares[part].taken.Store(0)
	}
	p.Run(len(q.shares), p.drain)
}

// Share returns the items that a part of Each begins with.
func Share(count, part, parts int) (from, to int) {
	return count * part / parts, count * (part + 1) / parts
}

// queue is the items of Each.
type queue struct {
	count  int
	job    func(part, item int)
	shares []share
}

// share counts the items that were asked for from its front, in the low half of a word, and from its back.
type share struct {
	_     padding
	taken atomic.Uint64
}

func (q *queue) drain(part int) {
	const fromFront, fromBack = 1, 1 << 32
	for i := range q.shares {
		owner, end := (part+i)%len(q.shares), uint64(fromBack)
		if i == 0 {
			end = fromFront
		}
		from, to := Share(q.count, owner, len(q.shares))
		for {
			taken := q.shares[owner].taken.Add(end)
			front, back := int(taken%fromBack), int(taken/fromBack)
			if front+back > to-from {
				break
			}
			if i == 0 {
				q.job(part, from+front-1)
			} else {
				q.job(part, to-back)
			}
		}
	}
}
