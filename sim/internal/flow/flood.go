package flow

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gully/gully/sim/internal/terrain"
)

// basins divide the land by the pit that its steepest way down ends in. Basin 0 is all that reaches base level.
type basins struct {
	bands []band
	brims []int32 // the level to which each basin fills

	// The passes out of basin b are across[starts[b]:starts[b+1]].
	starts []int32
	across []crossing
	queue  Heap
}

// band is one thread's rows.
type band struct {
	from, to    int32   // its cells; the first is never live, and stands for base level
	pits, exits []int32 // an exit's way down leads to another band
	passes      []pass
	recent      [1024]int32 // places in passes, by a hash of the two basins
	ways        []uint8     // of one row
	outlets     []int32     // the cells through which a flat or a lake may drain
}

// pass is a way between two basins.
type pass struct{ low, high, height int32 }

type crossing struct{ basin, height int32 }

// Flood sets Level. It finds the lowest passes between basins, and floods those from base level in place of the cells
// (after Cordonnier, Bovy and Braun 2019). If giveUp says yes, the network is left unfit for use.
func (n *Network) Flood(giveUp func() bool) (done bool) {
	n.cutBands()
	n.eachBand(n.copyHeights)
	if giveUp() {
		return false
	}
	n.findSink()
	n.eachBand(n.pointDown)
	if giveUp() {
		return false
	}
	count := n.numberBasins()
	n.eachBand(n.label)
	n.eachBand(n.findPasses)
	if giveUp() {
		return false
	}
	n.floodBasins(count)
	n.eachBand(func(b *band) { raiseRow(&raising{n.Level, n.labels, n.brims}, int(b.from), int(b.to)) })
	return true
}

type raising struct{ level, labels, brims []int32 }

// raise fills a cell's basin to its brim.
//
//gully:kernel
func raise(r *raising, cell int) { r.level[cell] = max(r.level[cell], r.brims[^r.labels[cell]]) }

func (n *Network) cutBands() {
	const fewestCells = 8192
	g := n.terrain
	rows := g.Rows + 2
	n.bands = resized(n.bands, max(min(g.Pool.Size(), rows/4, g.Len()/fewestCells), 1))
	for i := range n.bands {
		b := &n.bands[i]
		b.from, b.to = int32(rows*i/len(n.bands)*g.Stride), int32(rows*(i+1)/len(n.bands)*g.Stride)
	}
}

func (n *Network) eachBand(job func(b *band)) {
	n.terrain.Pool.Run(len(n.bands), func(part int) { job(&n.bands[part]) })
}

// liveRows visits the first live cell of each of a band's live rows.
func (n *Network) liveRows(b *band, visit func(row int32)) {
	stride := int32(n.terrain.Stride)
	for row := max(b.from, stride) + 1; row < min(b.to, int32(len(n.Level))-stride); row += stride {
		visit(row)
	}
}

func (n *Network) copyHeights(b *band) {
	g := n.terrain
	rim := n.Rim()
	for y := int(b.from)/g.Stride - 1; y < int(b.to)/g.Stride-1; y++ {
		row := n.Level[g.Index(-1, y):][:g.Stride]
		from, to := 0, 0
		if y >= -rim && y < g.Rows+rim {
			from = 1 - rim
			to = 1 + g.Columns + rim
		}
		copy(row[from:to], g.Heights[g.Index(from-1, y):])
		fill(row[:from], wall)
		fill(row[to:], wall)
	}
}

func fill(cells []int32, value int32) {
	for i := range cells {
		cells[i] = value
	}
}

func (n *Network) findSink() {
	n.Sink = -1
	if !n.terrain.Leaks() && !n.terrain.HasCoast() {
		n.Sink = int32(slices.Index(n.Level, slices.Min(n.Level)))
	}
}

// pointDown labels each cell of a band with a cell further downhill in the same band, or with itself if there is none.
func (n *Network) pointDown(b *band) {
	g, labels := n.terrain, n.labels
	b.pits, b.exits = b.pits[:0], b.exits[:0]
	b.ways = resized(b.ways, g.Columns)
	fill(labels[b.from:b.to], b.from)
	n.liveRows(b, func(row int32) {
		n.findWays(b.ways, row, false)
		from := b.from
		span := uint32(b.to - b.from)
		offsets := n.offsets
		for x, way := range b.ways[:g.Columns] {
			cell := row + int32(x)
			next := cell + offsets[bits.TrailingZeros8(way)&7]
			switch {
			case way == 0:
				next = n.leaveFlat(b, cell)
			case uint32(next-from) >= span:
				labels[cell] = cell
				b.exits = append(b.exits, cell, next)
				continue
			}
			labels[cell] = next
		}
	})
	// Each sweep shortens the ways that run against it to one step.
	own := labels[b.from:b.to]
	for i, next := range own {
		own[i] = labels[next]
	}
	for i := len(own) - 1; i >= 0; i-- {
		own[i] = labels[own[i]]
	}
}

// leaveFlat returns the label of a cell with no way down: an earlier cell of the same height, so that a flat has few
// pits.
func (n *Network) leaveFlat(b *band, cell int32) int32 {
	if !n.isLand(cell) {
		return b.from
	}
	for _, offset := range n.offsets[:4] {
		if other := cell + offset; other >= b.from && n.Level[other] == n.Level[cell] {
			return other
		}
	}
	b.pits = append(b.pits, cell)
	return cell
}

// numberBasins labels the end of each way with the complement of its basin's number, and returns how many there are.
func (n *Network) numberBasins() (count int32) {
	count = 1
	for i := range n.bands {
		b := &n.bands[i]
		n.labels[b.from] = ^0
		for _, pit := range b.pits {
			n.labels[pit] = ^count
			count++
		}
		for pair := range slices.Chunk(b.exits, 2) {
			n.labels[pair[0]] = pair[1]
		}
	}
	for i := range n.bands {
		for pair := range slices.Chunk(n.bands[i].exits, 2) {
			n.labels[pair[0]] = follow(n.labels, pair[1])
		}
	}
	return count
}

func follow(labels []int32, label int32) int32 {
	for label >= 0 {
		label = labels[label]
	}
	return label
}

func (n *Network) label(b *band) {
	labels := n.labels
	own := labels[b.from:b.to]
	for i, label := range own {
		own[i] = follow(labels, label)
	}
}

// findPasses lists the ways between basins: the lowest for each pair, and a few more.
func (n *Network) findPasses(b *band) {
	g := n.terrain
	b.passes = append(b.passes[:0], pass{})
	clear(b.recent[:])
	stride := int32(g.Stride)
	// Each square of four cells is looked at from its north-west corner.
	pairs := [4][2]int32{{0, 1}, {0, stride}, {0, stride + 1}, {1, stride}}
	for row := b.from; row < min(b.to, int32(len(n.labels))-stride); row += stride {
		north := n.labels[row:][:g.Columns+2]
		south := n.labels[row+stride:][:len(north)]
		for x := 1; x < len(north); x++ {
			if nw := north[x-1]; (nw^north[x])|(nw^south[x-1])|(nw^south[x]) != 0 {
				cell := row + int32(x) - 1
				differ := oneIf(nw != north[x]) | oneIf(nw != south[x-1])<<1 |
					oneIf(nw != south[x])<<2 | oneIf(north[x] != south[x-1])<<3
				for ; differ != 0; differ &= differ - 1 {
					pair := &pairs[bits.TrailingZeros8(uint8(differ))&3]
					n.addPassBetween(b, cell+pair[0], cell+pair[1])
				}
			}
		}
	}
	if g.Edges == terrain.Wrap && b.from == 0 {
		for _, cell := range n.border {
			for k := range steps {
				n.addPassBetween(b, cell, n.neighbour(cell, k))
			}
		}
	}
}

func (n *Network) addPassBetween(b *band, cell, other int32) {
	if one, two := n.labels[cell], n.labels[other]; one != two {
		b.addPass(pass{^max(one, two), ^min(one, two), max(n.Level[cell], n.Level[other])})
	}
}

func (b *band) addPass(p pass) {
	place := &b.recent[uint32(p.low*31+p.high)%uint32(len(b.recent))]
	if known := &b.passes[*place]; known.low == p.low && known.high == p.high {
		known.height = min(known.height, p.height)
	} else {
		*place = int32(len(b.passes))
		b.passes = append(b.passes, p)
	}
}

// floodBasins raises water from base level over the passes, the lowest first (Barnes, Lehman and Mulla 2014).
func (n *Network) floodBasins(count int32) {
	n.sortPasses(count)
	n.brims = resized(n.brims, int(count))
	fill(n.brims, math.MaxInt32)
	n.brims[0] = math.MinInt32
	n.queue.Push(math.MinInt32, 0)
	for len(n.queue) > 0 {
		level, basin := n.queue.Pop()
		if level > n.brims[basin] {
			continue
		}
		for _, c := range n.across[n.starts[basin]:n.starts[basin+1]] {
			if height := max(c.height, level); height < n.brims[c.basin] {
				n.brims[c.basin] = height
				n.queue.Push(height, c.basin)
			}
		}
	}
}

func (n *Network) sortPasses(count int32) {
	starts := resized(n.starts, int(count)+1)
	clear(starts)
	for i := range n.bands {
		for _, p := range n.bands[i].passes {
			starts[p.low]++
			starts[p.high]++
		}
	}
	for basin := range count {
		starts[basin+1] += starts[basin]
	}
	across := resized(n.across, int(starts[count]))
	for i := range n.bands {
		for _, p := range n.bands[i].passes {
			starts[p.low]--
			across[starts[p.low]] = crossing{p.high, p.height}
			starts[p.high]--
			across[starts[p.high]] = crossing{p.low, p.height}
		}
	}
	n.starts, n.across = starts, across
}
