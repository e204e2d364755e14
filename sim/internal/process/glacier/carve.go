package glacier

import (
	"math/bits"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/noise"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// bowl is what the ice in one cell would carve around it: a parabola out to its radius, and then a straight wall.
type bowl struct {
	x, y, radius float32 // cells
	floor        float32 // units
}

const (
	// none is the bowl of a cell that has none in reach.
	none = -1
	// stepShare is how much of the way down to the bowls a full step goes.
	stepShare = 0.42
	// Ice carves nothing below that size and that focus, nor on a slope above steepest, in m/m.
	leastSize, leastFocus, steepest = 0.1, 1.19, 0.9
	// gentlest is the slope below which it carves less, and on level ground not at all.
	gentlest = 0.002
)

// carver keeps its arrays from step to step.
type carver struct {
	*icefield
	seed          uint32
	bowls         []bowl  // each cell's own
	lowest, spare []int32 // the cell whose bowl is the lowest at each
	wall          float32 // units a cell
}

func newCarver(f *icefield, seed uint32) *carver {
	cells := f.Len()
	return &carver{
		icefield: f, seed: seed, bowls: make([]bowl, cells), lowest: make([]int32, cells), spare: make([]int32, cells),
	}
}

// carve takes a step that is some widths deep. It follows gather, and returns the units that it has taken.
func (c *carver) carve(depth float64) (taken int64) {
	c.wall = float32(process.Slope(c.values, "angle") * c.CellSize / c.Quantum)
	c.placeBowls()
	reach := min(int(largest*c.width()/4)+1, max(c.Columns, c.Rows)/2)
	for jump := 1 << bits.Len(uint(reach)); jump > 0; jump /= 2 {
		c.spread(jump)
	}
	c.spread(1)

	share := float32(stepShare * depth / fullStep)
	ground := c.HostGround()
	humpHeight := c.inUnits(0.015)
	humps := [...]noise.Wave{c.wave(2, 1/2.2), c.wave(3, 1.0/5)}
	c.eachCell(func(cell, x, y int) {
		c.spare[cell] = 0
		height := c.Heights[cell]
		if c.lowest[cell] == none || height <= c.Sea {
			return
		}
		b := &c.bowls[c.lowest[cell]]
		goal := c.heightOf(b, x, y)
		// The floor keeps humps of harder rock, which give a tarn its bays and islands.
		onFloor := portable.Ease(1 - (goal-b.floor)/(0.35*c.wall*b.radius))
		hump := portable.Greatest(humps[0].AtCell(x, y)+float32(0.6*humps[1].AtCell(x, y))+0.2, 0)
		cut := portable.Clamp(float32(share*(float32(height)-goal-float32(humpHeight*onFloor*hump))), 0, 1<<26)
		c.spare[cell] = max(min(int32(ground.Allow(cell, height, cut, cut, 1)), height-c.Sea-1), 0)
		c.Heights[cell] -= c.spare[cell]
	})
	return terrain.Sum(c.spare)
}

// wave has bumps that are some widths apart.
func (c *carver) wave(n uint32, widths float64) noise.Wave {
	const basinKey = 0x61ac1e
	return c.Wave(portable.Key(c.seed, basinKey, n), max(widths*c.width(), 2))
}

// placeBowls gives one to each cell in which enough ice gathers. A trough is dug by the square of its glacier's size, and a
// cirque by its slope, which flattens its floor.
func (c *carver) placeBowls() {
	deepest, thickness := c.inUnits(2*fullStep), c.inUnits(middlingThickness)
	basins, halfWidth := float32(c.values["basins"]), float32(c.width()/2)
	long, short := c.wave(0, 1.6), c.wave(1, 0.6)
	lips, cirques := c.wave(4, 2.5), float32(c.values["cirques"])
	base := float32((c.values[baseKey] - c.Datum) / c.Quantum)
	lip := float32((c.values["snowline"] + c.values["cirque_height"] - c.Datum) / c.Quantum)
	c.eachCell(func(cell, x, y int) {
		n := &c.nodes[cell]
		c.lowest[cell] = none
		strength := float32(portable.Ease(n[size]/leastSize-1) * portable.Ease((steepest-n[fall])*4) *
			portable.Ease(2*(c.focus[cell]-leastFocus)) * portable.Ease(n[fall]/gentlest))
		if strength == 0 || c.Heights[cell] <= c.Sea {
			return
		}
		height, square := float32(c.Heights[cell]), float32(n[size]*n[size])
		uneven := float32(1.4 * basins / (1 + float32(2*square)) * (float32(1.6*long.AtCell(x, y)) + short.AtCell(x, y)))
		aboveLip := (height-lip)/(thickness+1) + float32(1.2*lips.AtCell(x, y)) + float32(0.5*uneven)
		cirque := float32(cirques * portable.Ease(float32(0.7*aboveLip)) * portable.Clamp(float32(4*n[fall])-0.2, 0, 2.5))
		cirque += float32(4 * basins * portable.Ease(aboveLip+0.7) * portable.Saturate(1-float32(3*n[fall])) * portable.Greatest(short.AtCell(x, y), 0))
		// No trough goes far below the lowest land, into which the meltwater has to drain.
		square *= portable.Ease((height-base)/(thickness+1) + 0.6)
		// Ice that would float in its basin digs no further.
		afloat := float32(c.network.Level[cell]-c.Heights[cell]) / (float32(0.45*thickness*n[size]) + 1)
		dig := float32((float32(0.7*square) + cirque) * portable.Greatest(1+uneven, 0) * portable.Saturate(1-afloat))
		c.bowls[cell] = bowl{
			x: float32(x), y: float32(y), floor: height - float32(deepest*dig*strength),
			radius: max(halfWidth*portable.Mix(n[size], 1, 0.5)*strength*(1+float32(0.3*uneven)), 0.01),
		}
		c.lowest[cell] = int32(cell)
	})
}

// heightOf is that of a bowl at a cell.
func (c *carver) heightOf(b *bowl, x, y int) float32 {
	east, south := portable.Abs(float32(x)-b.x), portable.Abs(float32(y)-b.y)
	if c.Edges == terrain.Wrap {
		east, south = portable.Least(east, float32(c.Columns)-east), portable.Least(south, float32(c.Rows)-south)
	}
	square := float32(east*east) + float32(south*south)
	if square < float32(b.radius*b.radius) {
		return b.floor + float32(c.wall*(square/(2*b.radius)))
	}
	return b.floor + float32(c.wall*(portable.Sqrt(square)-float32(b.radius/2)))
}

// spread lets each cell take a lower bowl from the eight that are a jump away. With ever shorter jumps, each ends with
// the lowest of all, or nearly so (Rong and Tan 2006).
func (c *carver) spread(jump int) {
	across, down := min(jump, c.Columns), min(jump, c.Rows)
	c.eachCell(func(cell, x, y int) {
		best, lowest := int32(none), float32(0)
		for n := range 9 {
			other := c.lowest[c.Index(c.Fold(x+(n%3-1)*across, y+(n/3-1)*down))]
			if other == none || other == best {
				continue
			}
			if height := c.heightOf(&c.bowls[other], x, y); best == none || height < lowest {
				best, lowest = other, height
			}
		}
		c.spare[cell] = best
	})
	c.lowest, c.spare = c.spare, c.lowest
	clear(c.spare)
}
