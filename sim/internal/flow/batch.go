package flow

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/simd"
)

const (
	// BatchSize is the most cells in a batch. It is a multiple of the lanes.
	BatchSize = 128
	lanes     = 8
)

// Batch is some cells of which none drains to another, with one thread's scratch for them.
type Batch struct {
	Cells []int32
	// Lanes is Cells for a kernel: it goes on to the end of a vector, with some other cells of the same tile.
	Lanes []int32
	// Hollows are those that spill through these cells, on the way downstream.
	Hollows []*Hollow
	// Part is the thread's number.
	Part int
	// Nearness is the mean of 1/distance to each cell's receivers, and Slope the mean slope down to their levels. Split
	// and MeasureSlopes set them.
	Nearness, Slope [BatchSize]float32
	// focus is the sum of the squares of each cell's shares. MeasureSlopes sets it.
	focus [BatchSize]float32

	// These are the network's.
	level, heights []int32
	ways           []uint8
	kept           [4][]uint32
	stride         int
	gain           float32

	place int // in the order
	inner int // the cells from here on lie at an edge
	// These have BatchSize entries for each step.
	shares    [8 * BatchSize]float32 // Split sets them
	receivers [8 * BatchSize]int32   // only of the cells at an edge; the cell itself where it has no way

	next  []int32 // the cells to fetch
	queue []int32
}

// beginBatches comes before a thread's batches of a tile.
func (n *Network) beginBatches(b *Batch) {
	b.level, b.heights, b.ways, b.kept = n.Level, n.terrain.Heights, n.ways, n.shares
	b.stride, b.gain = n.terrain.Stride, n.Gain
}

// setBatch makes a batch of some places in order, of which those from inner on lie at an edge. For prefetching, it
// assumes that the next batch is as long, and lies just before or after.
func (n *Network) setBatch(b *Batch, from, inner, to, direction int32) {
	b.Cells = n.order[from:to]
	b.Lanes = b.Cells
	if simd.On() {
		b.Lanes = n.order[from:][:(len(b.Cells)+lanes-1)&^(lanes-1)]
	}
	b.place, b.inner = int(from), int(min(max(inner, from), to)-from)
	var scratch [8]int32
	for i := b.inner; i < len(b.Cells); i++ {
		cell := b.Cells[i]
		ways := int32(n.ways[cell])
		for k, offset := range n.folded(cell, &scratch) {
			b.receivers[k*BatchSize+i] = cell + offset&-(ways>>k&1)
		}
	}
	n.lookAhead(b, int(from+direction*(to-from)))
}

// Receivers returns the cell that each step from the ith leads to. Where the step has no share, that is some cell
// nearby. Kernels may call it.
func (b *Batch) Receivers(i int) (cells [8]int32) {
	for k := range 8 {
		cells[k] = b.Lanes[i]
		if i < b.inner {
			cells[k] += int32(steps[k][1]*b.stride + steps[k][0])
		} else if i < len(b.Cells) {
			cells[k] = b.receivers[k*BatchSize+i]
		}
	}
	return cells
}

// levelsAround are those of Receivers, which within the edges come three to a load.
func (b *Batch) levelsAround(i int) (around [8]int32) {
	if i < b.inner {
		west := int(b.Lanes[i]) - 1
		north := [4]int32(b.level[west-b.stride:])
		middle := [4]int32(b.level[west:])
		south := [4]int32(b.level[west+b.stride:])
		around = [8]int32{north[0], north[1], north[2], middle[0], south[0], south[1], south[2], middle[2]}
	}
	if kernel.Clustered(i >= b.inner && i < len(b.Cells)) {
		for k := range 8 {
			around[k] = b.level[b.receivers[k*BatchSize+i]]
		}
	}
	return around
}
