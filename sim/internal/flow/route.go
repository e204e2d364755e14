package flow

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/gully/gully/internal/portable"
)

type routes struct {
	multiple      bool    // whether a cell may have several receivers
	ways          []uint8 // a bit for each step to a cell's receivers
	padded        []uint8 // the same, with a row of zeros before and after
	mirrored      []uint8 // a bit for each step that an edge reflects
	hollows       []Hollow
	hollowScratch []hollowScratch
}

// Hollow is a lake or a flat. All its water leaves through one cell beside it.
type Hollow struct {
	Outlet int32
	Cells  []int32
}

// hollowScratch holds the hollows that one thread has found.
type hollowScratch struct {
	hollows []Hollow
	cells   []int32
	queue   Heap
	_       [64]byte // keeps threads off each other's cache lines
}

// Route follows a Flood. Each cell drains by the steepest way down, or with multiple by all of them. A cell in a hollow
// drains towards its outlet. If giveUp returns true, the network is left unusable.
func (n *Network) Route(multiple bool, giveUp func() bool) (done bool) {
	if g := n.terrain; n.ways == nil {
		n.padded, n.mirrored = make([]uint8, g.Len()+2*(g.Stride+1)), make([]uint8, g.Len())
		n.ways = n.padded[g.Stride+1:][:g.Len()]
	}
	n.multiple = multiple
	n.eachBand(func(b *band) {
		n.liveRows(b, func(row int32) { n.findWays(n.ways[row:], row, multiple) })
		n.routeBorder(b, multiple)
	})
	n.eachBand(n.findOutlets)
	if giveUp() {
		return false
	}
	n.routeHollows()
	if giveUp() {
		return false
	}
	return n.orderCells(giveUp)
}

// routeBorder finds the ways across a seam, and mirrors in an edge the water that runs along it.
// Otherwise the last cells would get too little, and be left as a rim.
func (n *Network) routeBorder(b *band, multiple bool) {
	for _, cell := range n.border {
		if cell < b.from || cell >= b.to {
			continue
		}
		var around [8]int32
		level := n.Level[cell]
		n.mirrored[cell] = 0
		for k := range around {
			other := n.neighbour(cell, k)
			around[k] = n.Level[other]
			if n.marks[cell]&nextToEdge != 0 && k%2 == 0 && n.marks[other]&notLive != 0 {
				if image := n.Level[n.fold(other)]; image < level && image <= around[k] {
					around[k] = image
					n.mirrored[cell] |= 1 << k
				}
			}
		}
		n.ways[cell] = waysDown(level, n.terrain.Sea, &around, multiple)
	}
}

// FirstReceiver returns the first of a cell's receivers, if it has any. Base level and the sink have none.
func (n *Network) FirstReceiver(cell int32) (receiver int32, ok bool) {
	if n.ways[cell] == 0 {
		return 0, false
	}
	return cell + n.receivers(cell, n.marks[cell]&anyEdge != 0, &[8]int32{})[bits.TrailingZeros8(n.ways[cell])], true
}

// findOutlets lists the cells that have a way down and are level with a neighbour that has none.
func (n *Network) findOutlets(b *band) {
	ways := n.ways
	stride := int32(n.terrain.Stride)
	look := func(cell int32) {
		for k := 0; k < len(steps) && n.isLand(cell); k++ {
			other := n.neighbour(cell, k)
			if n.Level[other] == n.Level[cell] && (ways[other] != 0 || !n.isLand(other)) {
				b.outlets = append(b.outlets, other)
			}
		}
	}
	// Besides these, an outlet is a neighbour with a way down, which the cells within a lake do not have.
	b.outlets = b.outlets[:0]
	if b.from == 0 {
		if n.Sink >= 0 {
			b.outlets = append(b.outlets, n.Sink)
		}
		for _, cell := range n.border {
			if ways[cell] == 0 {
				look(cell)
			}
		}
	}
	three := func(cell int32) uint32 { return binary.LittleEndian.Uint32(ways[cell-1:]) << 8 }
	n.liveRows(b, func(row int32) {
		for cell, end := row, row+int32(n.terrain.Columns); cell < end; cell++ {
			if ways[cell] != 0 {
				skip := bytes.IndexByte(ways[cell:end], 0)
				if skip < 0 {
					return
				}
				cell += int32(skip)
			}
			if three(cell-stride)|three(cell)|three(cell+stride) != 0 {
				look(cell)
			}
		}
	})
}

// routeHollows shares the hollows among the threads by their level, as only those of one level can touch.
func (n *Network) routeHollows() {
	workers := n.terrain.Pool
	n.hollowScratch = resized(n.hollowScratch, workers.Size())
	for i := range n.hollowScratch {
		n.hollowScratch[i].hollows = n.hollowScratch[i].hollows[:0]
		n.hollowScratch[i].cells = n.hollowScratch[i].cells[:0]
	}
	lots := 1 + 8*(len(n.bands)-1)
	workers.Each(lots, func(part, lot int) {
		for i := range n.bands {
			for _, outlet := range n.bands[i].outlets {
				if int(portable.Hash(uint32(n.Level[outlet]))>>16)*lots>>16 == lot {
					n.routeHollow(&n.hollowScratch[part], outlet)
				}
			}
		}
	})
	for _, h := range n.hollows {
		n.marks[h.Outlet] &^= isOutlet
	}
	n.hollows = n.hollows[:0]
	for i := range n.hollowScratch {
		for _, h := range n.hollowScratch[i].hollows {
			n.marks[h.Outlet] |= isOutlet
			n.labels[h.Outlet] = int32(len(n.hollows))
			n.hollows = append(n.hollows, h)
		}
	}
}

// routeHollow takes the lowest cell first, so that the way out of a lake follows the valleys on its floor.
func (n *Network) routeHollow(l *hollowScratch, outlet int32) {
	levels, heights := n.Level, n.terrain.Heights
	from := len(l.cells)
	level := n.Level[outlet]
	for cell := outlet; ; l.cells = append(l.cells, cell) {
		open := uint8(0xff) // the steps that may lead to a cell of this level with no way yet
		if n.marks[cell]&anyEdge == 0 {
			open = 0
			for k, offset := range &n.offsets {
				// Another thread may be writing the ways of another level, so this cell's own are read in their place.
				other := cell + offset*int32(oneIf(levels[cell+offset] == level))
				open |= uint8(oneIf(n.ways[other] == 0)&oneIf(other != cell)) << k
			}
		}
		for ; open != 0; open &= open - 1 {
			k := bits.TrailingZeros8(open) & 7
			other := n.neighbour(cell, k)
			if uint(other) < uint(len(levels)) && levels[other] == level && n.ways[other] == 0 && n.isLand(other) {
				n.ways[other] = 1 << opposite[k]
				// A little noise lets rivers wander over a flat, where they would else follow the grid.
				l.queue.Push(heights[other]+int32(portable.Hash(uint32(other))>>24), other)
			}
		}
		if len(l.queue) == 0 {
			break
		}
		_, cell = l.queue.Pop()
	}
	if len(l.cells) > from {
		l.hollows = append(l.hollows, Hollow{outlet, l.cells[from:]})
	}
}
