package rainfall

import "github.com/gully/gully/sim/internal/terrain"

//go:generate go run -C ../../../../scripts/avo . rainfall ../../sim/internal/process/rainfall/kernel_amd64.s

const (
	// batchBlocks is few enough for their scratch and their cells to stay in the L1 cache.
	batchBlocks = 8
	// cachedBlocks is about the most in a band whose heights stay in the second-level cache.
	cachedBlocks = 1024
)

// batch is what the assembly needs beside the rules and the blocks.
type batch struct {
	scratch *[batchBlocks]blockScratch // a separate allocation, as memory without pointers is aligned for vectors

	heights, bedrock, runoff []int32
	crowds, strays           []uint8
	from, to                 int32 // the band's next rows

	terrain.Rock
	hard                               int32 // 1 if there are strata or a hardness mask
	perQuantum                         float32
	levels, lockHeights, leeway, shift []int32 // as words; nil where the masks have none
	column, plain                      []float32
	spilt                              [4]int64
}

// blockScratch is what one loop over a block hands to the next.
//
//nolint:unused // only the assembly touches the fields
type blockScratch struct {
	slopeX, slopeY, here, highest, lowest, crowd     [lanes]int32
	volume, pushX, pushY, square, speed, fall, share [lanes]float32
	runoff                                           [lanes]int32

	sediment, span, amount [lanes]float32
	levels                 [lanes]terrain.Levels
	slices                 [2][lanes]int32 // of the column, at the top and the foot of the span
	within                 [2][lanes]float32
}

// stepBlocks is band.step for whole blocks.
func (b *band) stepBlocks(r *rules, g *terrain.Terrain, blocks []block, crowds []uint8, next rowRange) {
	w := &b.batch
	w.prepare(g, crowds, next)
	countAVX2(&blocks[0], len(blocks), &crowds[0])
	for i := 0; i < len(blocks); i += batchBlocks {
		var ahead []block
		end := min(i+batchBlocks, len(blocks))
		if len(blocks) > cachedBlocks {
			ahead = blocks[end:min(end+batchBlocks, len(blocks))]
		}
		w.strays = b.strays[i:]
		w.step(r, blocks[i:end], ahead)
	}
	b.spilt = w.spilt[0] + w.spilt[1] + w.spilt[2] + w.spilt[3]
	w.spilt = [4]int64{}
}

func (w *batch) prepare(g *terrain.Terrain, crowds []uint8, next rowRange) {
	if w.scratch == nil {
		w.scratch = new([batchBlocks]blockScratch)
	}
	w.heights, w.bedrock, w.runoff, w.crowds, w.from, w.to = g.Heights, g.Bedrock, g.Runoff, crowds, next.from, next.to
	w.hard, w.lockHeights = 0, nil
	if g.Resists() {
		w.Rock = g.Rock()
		w.levels, w.shift = terrain.Words(g.Masks.Levels), terrain.Words(g.Masks.Shift)
		w.column, w.plain = g.Masks.Column, g.Masks.Plain
		lockHeights, leeway, perQuantum := g.LockArrays()
		w.lockHeights = lockHeights
		w.leeway = terrain.Words(leeway)
		w.perQuantum = perQuantum
	}
	if g.IsHard() {
		w.hard = 1
	}
}

// step is cut into short loops, as the processor cannot look far enough ahead to overlap one block's whole chain with
// the next one's. Between them it prefetches what the later loops will read, and the heights around the blocks ahead.
func (w *batch) step(r *rules, blocks, ahead []block) {
	k := &blocks[0]
	n := len(blocks)
	hard, locked := w.hard == 1, w.lockHeights != nil
	if hard {
		senseRockAVX2(r, w, k, n)
		prefetch(blocks, w.shift, 0)
	} else {
		senseAVX2(r, w, k, n)
	}
	if hard || r.looseness > 0 {
		prefetch(blocks, w.bedrock, 0)
	}
	prefetch(ahead, w.heights, r.stride)
	pushAVX2(r, w, k, n)
	if hard || locked {
		prefetch(blocks, w.levels, 0)
		prefetch(blocks, w.lockHeights, 0)
		prefetch(blocks, w.leeway, 0)
	}
	if r.sampling == 1 {
		prefetch(blocks, w.runoff, 0)
	}
	prefetch(ahead, w.heights, 0)
	moveAVX2(r, w, k, n)
	prefetch(ahead, w.heights, -r.stride)
	fallAVX2(r, w, k, n)
	if r.looseness > 0 {
		loadSedimentAVX2(r, w, k, n)
	}
	exchangeAVX2(r, w, k, n)
	if hard {
		locateBedsAVX2(r, w, k, n)
		hardenAVX2(r, w, k, n)
	}
	if locked {
		lockAVX2(r, w, k, n)
	}
	if r.sampling == 1 {
		sampleAVX2(r, w, k, n)
	}
}

// prefetch starts to fetch a layer's word at an offset from the cell of each drop, if there is such a layer.
func prefetch(blocks []block, layer []int32, offset int32) {
	if len(blocks) > 0 && len(layer) > 0 {
		prefetchAVX2(&blocks[0], len(blocks), &layer[0], int(offset))
	}
}

func erodeBlocks(blocks []block, heights []int32, crowds []uint8) {
	if len(blocks) > 0 {
		erodeAVX2(&blocks[0], len(blocks), &heights[0], &crowds[0])
	}
}

//go:noescape
func countAVX2(blocks *block, n int, crowds *uint8)

//go:noescape
func erodeAVX2(blocks *block, n int, heights *int32, crowds *uint8)

//go:noescape
func senseRockAVX2(r *rules, b *batch, blocks *block, n int)

//go:noescape
func prefetchAVX2(blocks *block, n int, layer *int32, offset int)

//go:noescape
func senseAVX2(r *rules, b *batch, blocks *block, n int)

//go:noescape
func pushAVX2(r *rules, b *batch, blocks *block, n int)

//go:noescape
func moveAVX2(r *rules, b *batch, blocks *block, n int)

//go:noescape
func fallAVX2(r *rules, b *batch, blocks *block, n int)

//go:noescape
func loadSedimentAVX2(r *rules, b *batch, blocks *block, n int)

//go:noescape
func exchangeAVX2(r *rules, b *batch, blocks *block, n int)

//go:noescape
func locateBedsAVX2(r *rules, b *batch, blocks *block, n int)

//go:noescape
func hardenAVX2(r *rules, b *batch, blocks *block, n int)

//go:noescape
func lockAVX2(r *rules, b *batch, blocks *block, n int)

//go:noescape
func sampleAVX2(r *rules, b *batch, blocks *block, n int)
