package flow

import (
	"bytes"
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
	shares  [4][]uint32 // of each place in order, once its batch has been split: two steps to a word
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
	// These count from the tile's first place. The cells from inner on lie at an edge, where offsets must be folded.
	inner, end int32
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
	places := g.Len()
	for _, round := range n.rounds {
		places += lanes * len(round)
	}
	n.order, n.waiting = make([]int32, places), make([]uint8, g.Len())
	for pair := range n.shares {
		n.shares[pair] = make([]uint32, places)
	}
}

func (n *Network) orderCells(giveUp func() bool) (done bool) {
	if n.rounds == nil {
		n.cutTiles()
	}
	n.batches = resized(n.batches, n.terrain.Pool.Size())
	n.eachBand(func(b *band) {
		countDonorsRow(&counting{n.waiting, n.padded, n.terrain.Stride}, int(b.from), int(b.to))
	})
	for _, cell := range n.border {
		if n.mirrored[cell] == 0 && n.marks[cell]&onSeam == 0 {
			continue
		}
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

type counting struct {
	waiting, padded []uint8
	stride          int
}

// countDonors takes no account of the edges.
//
//gully:kernel
func countDonors(c *counting, cell int) {
	var donors int32
	for k := range 8 {
		donors += int32(c.padded[cell+(1-steps[k][1])*c.stride+1-steps[k][0]]) >> k & 1
	}
	c.waiting[cell] = uint8(donors - 1)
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
		queue = n.enqueueReceivers(queue, done, inner, end)
		t.ranks = append(t.ranks, rank{int32(inner), int32(end)})
		done = end
	}
	b.queue = queue
	if done == 0 {
		return
	}
	t.from = n.takePlaces(b.Part, int32(done+lanes))
	copy(n.order[t.from:], queue[:done])
	fill(n.order[t.from:][done:done+lanes], queue[0]) // for the last batch's last vector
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
	return int32(len(n.order)) - n.taken[1].Add(count)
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

// enqueueReceivers places a rank of the queue, and adds to its end the cells that then wait for nothing.
func (n *Network) enqueueReceivers(queue []int32, from, inner, to int) []int32 {
	end := len(queue)
	queue = slices.Grow(queue, len(steps)*(to-from)+1)
	queue = queue[:cap(queue)]
	if n.scattersByHand() && inner > from {
		end += enqueueAll(&queue[end], &queue[from], inner-from, &n.ways[0], &n.waiting[0], n.terrain.Stride)
		from = inner
	}
	var scratch [8]int32
	waiting := n.waiting
	for i, cell := range queue[from:to] {
		waiting[cell] = placed
		offsets := n.receivers(cell, from+i >= inner, &scratch)
		for ways := n.ways[cell]; ways != 0; ways &= ways - 1 {
			other := cell + offsets[bits.TrailingZeros8(ways)&7]
			waiting[other]--
			queue[end] = other
			end += oneIf(waiting[other] == ready)
		}
	}
	return queue[:end]
}
