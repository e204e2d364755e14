package flow

import (
	"slices"
	"sync/atomic"
)

const (
	// BatchSize is the most cells in a batch: a multiple of the lanes, so that a kernel may run on to the end of a
	// vector.
	BatchSize = 128
	lanes     = 8
	// giveUpCells is how many cells are visited between two calls of giveUp: a millisecond's work or less.
	giveUpCells = 1 << 14
)

// Batch is some cells of which none drains to another, with one thread's scratch for them.
type Batch struct {
	// Cells has capacity to the end of its last vector, with some other cells there.
	Cells []int32
	// Hollows are those that spill through these cells, on the way downstream.
	Hollows []*Hollow
	// Part is the thread's number.
	Part int
	// Nearness is the mean of 1/distance to each cell's receivers, and Slope the mean slope down to their levels. Split
	// and MeasureSlopes set them.
	Nearness, Slope [BatchSize]float32
	// focus is the sum of the squares of each cell's shares. MeasureSlopes sets it.
	focus [BatchSize]float32

	place   int32
	edge    bool
	next    []int32 // the cells to fetch
	stride  int
	shares  [BatchSize][8]float32
	scratch [8]int32
	queue   []int32
}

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
					n.setBatch(b, t.from+from, t.from+to, r.edge, 1)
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
					n.setBatch(b, t.from+from, t.from+to, r.edge, -1)
					visit(b)
				}
			}
		}) {
			return false
		}
	}
	return true
}
