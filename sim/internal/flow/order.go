package flow

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/terrain"
)

// A cell's state while it is put in order is one less than the donors that it still waits for, or one of these.
const (
	ready        = 0xff
	placed       = 0x80
	onTileBorder = 0x10 // is added on a tile's border
)

const (
	tileSide     = 128 // about what a core's cache holds
	minRankCells = 8   // a smaller rank is left to a larger tile, where it fills more of a vector
)

// ordering lists the cells so that each comes after all that drain to it.
//
// In a round, each tile orders what it can without the cells on its border, so no two tiles touch the same cell. From
// round to round the tiles shift and grow. The last is the whole map, where only the largest rivers remain.
type ordering struct {
	rounds  [][]tile
	order   []int32
	shares  [][8]uint16 // of each place in order, once a batch has been split
	waiting []uint8
	taken   [2]atomic.Int32 // places from the front of order, and from its back
	batches []Batch         // one for each thread
}

type tile struct {
	left, top, right, bottom int // right and bottom lie just outside it
	from                     int32
	ranks                    []rank
	outlets                  []int32 // the places of the hollows' outlets, counted from its first
}

func (t tile) cells() int { return (t.right - t.left) * (t.bottom - t.top) }

// rank is a run of cells of which none drains to another.
type rank struct {
	end  int32 // from the tile's first place
	edge bool  // whether they lie at an edge, where offsets must be folded
}

func (n *Network) cutTiles() {
	g := n.terrain
	rim := n.Rim()
	cuts := func(cells, side, shift int) []int {
		count := max((cells+side/2)/side, 1)
		at := []int{-rim}
		for i := 1; i <= count; i++ {
			if cut := cells * (2*i - shift) / (2 * count); cut < cells && count > 1 {
				at = append(at, cut)
			}
		}
		return append(at, cells+rim)
	}
	longer := max(g.Columns, g.Rows)
	for side := min(tileSide, longer/2); side >= tileSide/2 && 3*side <= 2*longer; side *= 2 {
		for shift := range 2 {
			across, down := cuts(g.Columns, side, shift), cuts(g.Rows, side, shift)
			var round []tile
			for y := range len(down) - 1 {
				for x := range len(across) - 1 {
					round = append(round, tile{left: across[x], top: down[y], right: across[x+1], bottom: down[y+1]})
				}
			}
			// Each thread begins with its largest, so that they end together.
			parts := min(g.Pool.Size(), len(round))
			for part := range parts {
				from, to := pool.Share(len(round), part, parts)
				slices.SortStableFunc(round[from:to], func(a, b tile) int { return b.cells() - a.cells() })
			}
			n.rounds = append(n.rounds, round)
		}
	}
	n.rounds = append(n.rounds, []tile{{left: -rim, top: -rim, right: g.Columns + rim, bottom: g.Rows + rim}})
	n.order, n.shares, n.waiting = make([]int32, g.Len()+lanes), make([][8]uint16, g.Len()), make([]uint8, g.Len())
}

func (n *Network) orderCells(giveUp func() bool) (done bool) {
	if n.rounds == nil {
		n.cutTiles()
	}
	n.batches = resized(n.batches, n.terrain.Pool.Size())
	n.eachBand(n.countDonors)
	for _, cell := range n.border {
		to := n.folded(cell, &[8]int32{})
		for ways := n.ways[cell]; ways != 0; ways &= ways - 1 {
			k := bits.TrailingZeros8(ways)
			n.waiting[cell+n.offsets[k]]--
			n.waiting[cell+to[k]]++
		}
	}
	n.taken[0].Store(0)
	n.taken[1].Store(0)
	for i, round := range n.rounds {
		job := func(b *Batch, t *tile, _ func() bool) { n.orderTile(b, t, i == len(n.rounds)-1) }
		if !n.eachTile(round, giveUp, job) {
			return false
		}
	}
	return true
}

// countDonors does eight cells at a time, one in each byte of a word.
func (n *Network) countDonors(b *band) {
	const ones = 0x0101010101010101
	waiting := n.waiting[b.from:b.to]
	var donors [8][]uint8
	for k, offset := range n.offsets {
		donors[k] = n.padded[int32(n.terrain.Stride)+1+b.from-offset:]
	}
	for i := 0; i < len(waiting); i += 8 {
		sum := uint64(0x7f * ones)
		for k := range donors {
			sum += binary.LittleEndian.Uint64(donors[k][i:]) >> k & ones
		}
		binary.LittleEndian.PutUint64(waiting[i:], sum^0x80*ones)
	}
}

// orderTile places the cells that have no donors left, then those that waited only for them, and so on.
func (n *Network) orderTile(b *Batch, t *tile, last bool) {
	t.ranks, t.outlets = t.ranks[:0], t.outlets[:0]
	fewest := 1
	if !last {
		fewest = minRankCells
		n.addToBorder(t, onTileBorder)
		defer n.addToBorder(t, 0x100-onTileBorder)
	}
	atEdge := t.left <= 0 || t.top <= 0 || t.right >= n.terrain.Columns || t.bottom >= n.terrain.Rows
	queue := n.findReady(b.queue[:0], t)
	done := 0
	for len(queue)-done >= fewest {
		end := len(queue)
		inner := end
		if atEdge {
			inner = done + n.edgesLast(queue[done:])
		}
		if inner > done {
			queue = n.enqueueReceivers(queue, done, inner, false)
			t.ranks = append(t.ranks, rank{int32(inner), false})
		}
		if end > inner {
			queue = n.enqueueReceivers(queue, inner, end, true)
			t.ranks = append(t.ranks, rank{int32(end), true})
		}
		done = end
	}
	b.queue = queue
	t.from = n.takePlaces(b.Part, int32(done))
	copy(n.order[t.from:], queue[:done])
	marks := n.marks
	for place, cell := range queue[:done] {
		if marks[cell]&isOutlet != 0 {
			t.outlets = append(t.outlets, int32(place))
		}
	}
}

// takePlaces returns the first of that many places in order. Two threads take theirs from opposite ends, so each gets
// much the same memory in every step.
func (n *Network) takePlaces(part int, count int32) int32 {
	if part%2 == 0 {
		return n.taken[0].Add(count) - count
	}
	return int32(len(n.shares)) - n.taken[1].Add(count)
}

// addToBorder adds to the waiting count of each cell where a tile meets another, also across a seam.
func (n *Network) addToBorder(t *tile, amount uint8) {
	g := n.terrain
	wraps := g.Edges == terrain.Wrap
	line := func(meets bool, first, stride, cells int) {
		for i := 0; i < cells && (meets || wraps); i++ {
			n.waiting[first+i*stride] += amount
		}
	}
	width, height := t.right-t.left, t.bottom-t.top
	line(t.top > 0, g.Index(t.left, t.top), 1, width)
	line(t.bottom < g.Rows, g.Index(t.left, t.bottom-1), 1, width)
	line(t.left > 0, g.Index(t.left, t.top), g.Stride, height)
	line(t.right < g.Columns, g.Index(t.right-1, t.top), g.Stride, height)
}

func (n *Network) findReady(queue []int32, t *tile) []int32 {
	for y := t.top; y < t.bottom; y++ {
		for cell, end := n.terrain.Index(t.left, y), n.terrain.Index(t.right, y); ; cell++ {
			skip := bytes.IndexByte(n.waiting[cell:end], ready)
			if skip < 0 {
				break
			}
			cell += skip
			queue = append(queue, int32(cell))
		}
	}
	return queue
}

// edgesLast moves the cells at an edge to the end, and returns how many others there are.
func (n *Network) edgesLast(cells []int32) (inner int) {
	for i, cell := range cells {
		if n.marks[cell]&anyEdge == 0 {
			cells[i], cells[inner] = cells[inner], cell
			inner++
		}
	}
	return inner
}

// enqueueReceivers places a part of the queue, and adds to its end the cells that then wait for nothing.
func (n *Network) enqueueReceivers(queue []int32, from, to int, atEdge bool) []int32 {
	end := len(queue)
	queue = slices.Grow(queue, len(steps)*(to-from)+1)
	queue = queue[:cap(queue)]
	if n.terrain.AVX2 && !atEdge {
		return queue[:end+enqueueAVX2(&queue[end], &queue[from], to-from, &n.ways[0], &n.waiting[0], n.terrain.Stride)]
	}
	var scratch [8]int32
	for _, cell := range queue[from:to] {
		n.waiting[cell] = placed
		offsets := n.receivers(cell, atEdge, &scratch)
		for ways := n.ways[cell]; ways != 0; ways &= ways - 1 {
			other := cell + offsets[bits.TrailingZeros8(ways)&7]
			n.waiting[other]--
			queue[end] = other
			end += oneIf(n.waiting[other] == ready)
		}
	}
	return queue[:end]
}
