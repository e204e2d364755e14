package flow

import (
	"slices"
	"sync/atomic"
)

// giveUpCells is how many cells are visited between two calls of giveUp: a millisecond's work or less.
const giveUpCells = 1 << 14

// Never is the giveUp of work that always runs to its end.
func Never() bool { return false }

// eachTile shares a round's tiles among the threads. Only the first thread calls giveUp. A job polls through stop.
func (n *Network) eachTile(round []tile, giveUp func() bool,
	job func(b *Batch, t *tile, stop func() bool)) (done bool) {
	var stopped atomic.Bool
	ask := func() bool {
		if !stopped.Load() && giveUp() {
			stopped.Store(true)
		}
		return stopped.Load()
	}
	poll := stopped.Load
	n.terrain.Pool.Each(len(round), func(part, item int) {
		b := &n.batches[part]
		stop := poll
		b.Part = part
		n.beginBatches(b)
		if part == 0 {
			stop = ask
		}
		if !stop() {
			job(b, &round[item], stop)
		}
	})
	return !stopped.Load()
}

// Downstream visits each cell after all that drain to it. A visit may change its cells, their hollows and their
// receivers.
func (n *Network) Downstream(giveUp func() bool, visit func(b *Batch)) (done bool) {
	for _, round := range n.rounds {
		if !n.eachTile(round, giveUp, func(b *Batch, t *tile, stop func() bool) {
			from := int32(0)
			outlets := t.outlets
			for _, r := range t.ranks {
				for from < r.end {
					to := min(from+BatchSize, r.end)
					if from/giveUpCells != to/giveUpCells && stop() {
						return
					}
					for b.Hollows = b.Hollows[:0]; len(outlets) > 0 && outlets[0] < to; outlets = outlets[1:] {
						b.Hollows = append(b.Hollows, &n.hollows[n.labels[n.order[t.from+outlets[0]]]])
					}
					n.setBatch(b, t.from+from, t.from+r.inner, t.from+to, 1)
					visit(b)
					from = to
				}
			}
		}) {
			return false
		}
	}
	return true
}

// Upstream visits each cell after all that it drains to. A visit may change its cells, and read their receivers.
func (n *Network) Upstream(giveUp func() bool, visit func(b *Batch)) (done bool) {
	for _, round := range slices.Backward(n.rounds) {
		if !n.eachTile(round, giveUp, func(b *Batch, t *tile, stop func() bool) {
			for i, r := range slices.Backward(t.ranks) {
				var start int32
				if i > 0 {
					start = t.ranks[i-1].end
				}
				for to := r.end; to > start; to -= BatchSize {
					from := max(to-BatchSize, start)
					if from/giveUpCells != to/giveUpCells && stop() {
						return
					}
					n.setBatch(b, t.from+from, t.from+r.inner, t.from+to, -1)
					visit(b)
				}
			}
		}) {
			return false
		}
	}
	return true
}
