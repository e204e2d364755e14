package rainfall

import (
	"bytes"

	"github.com/gully/gully/internal/gpu"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

// spikeSlope is how far a cell may stand above all its neighbours, in cell widths.
const spikeSlope = 0.2

// crumbling shares out what stands of each spike among the cells around it. Drops run off a crest
// before they have the speed to cut it, so they leave single cells standing between their gullies.
// The rim must be up to date.
type crumbling struct {
	terrain.Ground
	wraps    bool
	standing int32 // spikeSlope in units of height

	spikes []uint8             // on the CPU, 1 for each in a row
	rubble kernel.Array[int32] // on a device, what each cell gains
}

func newCrumbling(g *terrain.Terrain) *crumbling {
	return &crumbling{
		Ground:   g.Ground(),
		wraps:    g.Edges == terrain.Wrap,
		standing: int32(min(spikeSlope*g.CellSize/g.Quantum, 1<<28)),
	}
}

// neighbours are the steps east and south to the cells around one.
var neighbours = [8][2]int{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}

// excess is how much higher a cell is than it may stand.
func (c *crumbling) excess(cell int) int32 {
	h, north, south := c.Heights.At, cell-c.Stride, cell+c.Stride
	highest := max(h[north-1], h[north], h[north+1], h[cell-1], h[cell+1], h[south-1], h[south], h[south+1])
	return h[cell] - c.standing - highest
}

// fall is what a spike gives to each of its neighbours.
type fall struct {
	from    int
	to      [len(neighbours)]int
	amounts [len(neighbours)]int32
}

// topple returns what brings a spike down, which is nothing unless rain falls on it.
func (c *crumbling) topple(x, y int) (f fall) {
	f.from = c.Index(x, y)
	var takes [len(neighbours)]bool
	parts := int32(1)
	for i, step := range neighbours {
		liveX, liveY := (x+step[0]+c.Columns)%c.Columns, (y+step[1]+c.Rows)%c.Rows
		f.to[i] = c.Index(liveX, liveY)
		isLive := c.wraps || liveX == x+step[0] && liveY == y+step[1]
		if takes[i] = isLive && c.Bedrock.At[f.to[i]] != terrain.Held; takes[i] {
			parts++
		}
	}
	excess := c.excess(f.from)
	if c.Bedrock.At[f.from] == terrain.Held || !c.RainsOn(f.from, 0) {
		excess = 0
	} else if c.Resists() {
		allowed := c.Allow(f.from, c.Heights.At[f.from], float32(excess), float32(excess), 1)
		excess = terrain.ClampToAsked(int32(allowed), excess)
	}
	for i, to := range f.to {
		if takes[i] {
			f.amounts[i] = excess / parts
		}
		if c.HasLock() {
			_, above := c.Room(to, c.Heights.At[to])
			f.amounts[i] = min(f.amounts[i], above/4) // no cell touches more than four spikes
		}
	}
	return f
}

// addTo changes a layer by a fall.
func (f *fall) addTo(layer []int32) {
	var total int32
	for i, amount := range f.amounts {
		kernel.Add(&layer[f.to[i]], amount)
		total += amount
	}
	kernel.Add(&layer[f.from], -total)
}

//gully:kernel
func markSpike(c *crumbling, x, y int) { c.spikes[x] = uint8(uint32(-c.excess(c.Index(x, y))) >> 31) }

// crumble lists the falls, as spikes are too few to be worth a layer.
func crumble(g *terrain.Terrain) {
	falls := make([][]fall, g.Pool.Size())
	g.Pool.Rows(g.Rows, g.Columns, func(part, from, to int) {
		c := newCrumbling(g)
		c.spikes = make([]uint8, g.Columns)
		for y := from; y < to; y++ {
			markSpikeRow(c, 0, g.Columns, y)
			for x := 0; ; x++ {
				further := bytes.IndexByte(c.spikes[x:], 1)
				if further < 0 {
					break
				}
				x += further
				if f := c.topple(x, y); f.amounts != [len(neighbours)]int32{} {
					falls[part] = append(falls[part], f)
				}
			}
		}
	})
	for _, part := range falls {
		for i := range part {
			part[i].addTo(g.Heights)
		}
	}
}

//gully:kernel device
func toppleSpike(c *crumbling, x, y int) {
	if c.excess(c.Index(x, y)) > 0 {
		f := c.topple(x, y)
		f.addTo(c.rubble.At)
	}
}

//gully:kernel device
func addRubble(c *crumbling, x, y int) {
	cell := c.Index(x, y)
	c.Heights.At[cell] += c.rubble.At[cell]
	c.rubble.At[cell] = 0
}

// crumbleOnDevice takes a scratch buffer with a word for each cell, which is 0 before and after.
func crumbleOnDevice(g *terrain.Terrain, scratch gpu.Buffer) {
	c := newCrumbling(g)
	c.rubble = kernel.OnDevice[int32](scratch, 0, g.Len())
	terrain.Run(g, toppleSpikeKernel, c, g.Live())
	terrain.Run(g, addRubbleKernel, c, g.Live())
}
