package rainfall

import (
	"encoding/binary"
	"math/bits"
	"time"

	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	lanes     = 8
	cacheLine = 64
)

// block holds eight drops field by field, as AVX2 wants them.
type block struct {
	x, y        [lanes]int32
	vx, vy      [lanes]float32
	water, load [lanes]int32
	cell        [lanes]int32 // under the drop
	behind      [lanes]int32 // the cell that the last step left
	taken       [lanes]int32 // from that cell
}

func (k *block) get(lane int) drop {
	return drop{k.x[lane], k.y[lane], k.vx[lane], k.vy[lane], k.water[lane], k.load[lane]}
}

func (k *block) put(r *rules, lane int, d drop) {
	k.x[lane], k.y[lane], k.vx[lane], k.vy[lane], k.water[lane], k.load[lane] = d.x, d.y, d.vx, d.vy, d.water, d.load
	k.cell[lane] = r.cellAt(d.x, d.y)
}

// rowRange is a range of y, from included and to not.
type rowRange struct{ from, to int32 }

func (s rowRange) contains(y int32) bool { return uint32(y-s.from) < uint32(s.to-s.from) }

// band is some rows of the map with the drops on them.
type band struct {
	lost int64         // the load that left the live cells in the last round
	took time.Duration // for the steps of the last round that was timed
	_    [cacheLine]byte

	own    rowRange
	blocks []block
	strays []uint8 // for each block, a bit for each drop that ended, or left the live cells or the next rows
	count  int
	steps  int64
	spilt  int64 // the load that a lock left no room for in this round
	sorter
	batch batch
	_     [cacheLine]byte
}

func (b *band) add(r *rules, d drop) {
	if b.count == len(b.blocks)*lanes {
		b.blocks = append(b.blocks, block{})
		if len(b.blocks) > len(b.strays) {
			b.strays = append(b.strays, make([]uint8, cacheLine)...)
		}
	}
	b.blocks[b.count/lanes].put(r, b.count%lanes, d)
	b.count++
}

// vectorBlocks is how many whole blocks go to the assembly. The Go kernel takes the other drops.
func (b *band) vectorBlocks(avx2 bool) int {
	if avx2 {
		return b.count / lanes
	}
	return 0
}

// step moves every drop, and notes what each takes. next is the band's rows in the next round.
func (b *band) step(r *rules, g *terrain.Terrain, crowds []uint8, next rowRange) {
	whole := b.vectorBlocks(g.AVX2)
	for n := whole * lanes; n < b.count; n++ {
		if crowd := &crowds[b.blocks[n/lanes].cell[n%lanes]]; *crowd < process.Jammed {
			*crowd++
		}
	}
	clear(b.strays[whole:])
	if whole > 0 {
		b.stepBlocks(r, g, b.blocks[:whole], crowds, next)
	}
	rock := g.Rock()
	resists := g.Resists()
	for n := whole * lanes; n < b.count; n++ {
		k, lane := &b.blocks[n/lanes], n%lanes
		d := k.get(lane)
		cell := k.cell[lane]
		taken := r.step(&d, g.Heights, g.Bedrock, cell, crowds[cell])
		if resists {
			var spilt int32
			taken, spilt = r.restrain(&d, &g.State, &rock, int(cell), crowds[cell], taken)
			b.spilt += int64(spilt)
		}
		if r.sampling == 1 {
			g.Runoff[cell] += runoff(d.water, d.vx, d.vy)
		}
		k.behind[lane], k.taken[lane] = cell, taken
		k.put(r, lane, d)
		if d.water == ended || uint32(d.x) >= uint32(r.spanX) || !next.contains(d.y) {
			b.strays[n/lanes] |= 1 << lane
		}
	}
	b.steps += int64(b.count)
}

// erode takes from the ground what step noted.
func (b *band) erode(g *terrain.Terrain, crowds []uint8) {
	whole := b.vectorBlocks(g.AVX2)
	erodeBlocks(b.blocks[:whole], g.Heights, crowds)
	for n := whole * lanes; n < b.count; n++ {
		k, lane := &b.blocks[n/lanes], n%lanes
		g.Heights[k.behind[lane]] -= k.taken[lane]
		crowds[k.behind[lane]] = 0
	}
}

// removeStrays removes the strays, last first, so that the drop that fills each gap is one that stays. It gives those
// that have not ended to send.
func (b *band) removeStrays(r *rules, send func(drop)) {
	lost := b.spilt
	for first := (b.count - 1) &^ 63; first >= 0; first -= 64 {
		for strays := binary.LittleEndian.Uint64(b.strays[first/lanes:]); strays != 0; {
			n := first + bits.Len64(strays) - 1
			strays &^= 1 << (n - first)
			k, lane := &b.blocks[n/lanes], n%lanes
			switch d := k.get(lane); {
			case d.water == ended:
				b.steps--
				lost += int64(d.load) // ending was no step
			case r.meetEdge(&d):
				send(d)
			default:
				lost += int64(d.load)
			}
			b.count--
			k.put(r, lane, b.blocks[b.count/lanes].get(b.count%lanes))
		}
	}
	b.lost = lost
	b.spilt = 0
}
