package local

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	justUnderOne = 0.999999 // keeps a limit from being rounded outwards
	unbounded    = 1 << 28

	// A river's bank rises from the flow beside it to its own between these shares of the way.
	bankFoot, bankTop = 0.45, 0.8
)

// sharpen undoes the blur that enlarging has given a large river. Each cell takes the greatest flow around it, or that
// on its other side.
//
//gully:kernel whole
func sharpen(w *window, x, y int) {
	rows := w.rowsAround(y)
	most := rows[1].area[x]
	for _, to := range &around {
		most = portable.Greatest(most, rows[to.row].area[x+to.dx])
	}
	var trunk float32
	if kernel.Clustered(most > w.brook) {
		trunk = w.sharpened(&rows, x)
	}
	rows[1].trunk[x] = trunk
}

func (w *window) sharpened(rows *[3]*row, x int) float32 {
	here := rows[1]
	high, low := here.area[x], here.area[x]
	for _, to := range &around {
		other := rows[to.row].area[x+to.dx]
		if other > high {
			low = rows[2-to.row].area[x-to.dx]
		}
		high = portable.Greatest(other, high)
	}
	own := portable.Greatest(here.area[x]-w.brook, 0)
	low = portable.Clamp(low-w.brook, 0, own)
	span := portable.Greatest(high-w.brook, 0) - low
	share := (float32((own-low)*portable.Recip(span+1)) - bankFoot) * (1 / (bankTop - bankFoot))
	return low + float32(portable.Clamp(share, 0, 1)*span)
}

// raiseWater raises the water on land to the highest level around it.
//
//gully:kernel whole
func raiseWater(w *window, x, y int) {
	rows := w.rowsAround(y)
	here := rows[1]
	top := here.level[1-w.side][x]
	for _, to := range &around {
		top = max(top, rows[to.row].level[1-w.side][x+to.dx])
	}
	if here.bedrock[x] == terrain.Held {
		top = here.heights[x]
	}
	here.level[w.side][x] = top
}

// lowerWater lets the water down to just above its lowest neighbour.
//
//gully:kernel whole
func lowerWater(w *window, x, y int) {
	rows := w.rowsAround(y)
	here := rows[1]
	low := here.level[1-w.side][x] - 1
	for _, to := range &around {
		low = min(low, rows[to.row].level[1-w.side][x+to.dx])
	}
	here.level[w.side][x] = max(low+1, here.heights[x])
}

// findReceivers finds the receivers, and sends the inherited flow of the brooks on its way.
//
//gully:kernel whole
func findReceivers(w *window, x, y int) {
	rows := w.rowsAround(y)
	here := rows[1]
	level, height := here.level[levelSide][x], here.heights[x]
	var falls, drops sums
	var steps [4]float32
	top := height
	for n, to := range &around {
		other := rows[to.row].heights[x+to.dx]
		step := float32(level - rows[to.row].level[levelSide][x+to.dx])
		if n%2 == 1 {
			steps[n/2] = step
		}
		fall, _ := bySign(step)
		falls.add(n, fall)
		drops.add(n, float32(fall*float32(height-other)))
		top = max(top, other)
	}
	for n, step := range steps {
		here.steps[n][x] = step
	}
	below, above := float32(unbounded), float32(unbounded)
	if w.ground.HasLock() {
		below, above = here.below[x], here.above[x]
	}
	var perFall, deepest, highest float32
	if here.bedrock[x] != terrain.Held {
		deepest = portable.Least(float32(height-w.shore), below) * justUnderOne
		highest = portable.Least(float32(top-height), above) * -justUnderOne // sediment must not build a peak
		if sum := falls.total(perDiagonal); sum > 0 {
			perFall = portable.Recip(sum)
		}
	}
	here.perFall[x], here.deepest[x], here.highest[x] = perFall, deepest, highest
	here.slope[x], here.nearness[x] = drops.total(0.5)*perFall, falls.total(0.5)*perFall
	here.sent[w.side][x] = portable.Least(here.area[x], w.brook) * perFall
}

// inflow is the area that drains through a cell when the water has moved one cell on, and the part of it that lies
// within reach.
func (w *window) inflow(x, y int) (area, near float32) {
	rows := w.rowsAround(y)
	var areas, nears sums
	for n, to := range &around {
		other := rows[to.row]
		rise, _ := stepTo(&rows, n, x)
		areas.alternate(n, float32(rise*other.sent[1-w.side][x+to.dx]))
		nears.alternate(n, float32(rise*other.extra[1-w.side][x+to.dx]))
	}
	rain := w.rain(rows[1], x)
	return areas.total(perDiagonal) + rain, nears.total(perDiagonal) + rain
}

func (w *window) rain(here *row, x int) float32 {
	if w.hasRainMask {
		return here.rain[x]
	}
	return 1
}

func (w *window) sendWater(here *row, x int, area, near float32) {
	perFall := here.perFall[x]
	here.sent[w.side][x], here.extra[w.side][x] = area*perFall, near*perFall
}

// gatherFirst is gather when no rain is on its way yet.
//
//gully:kernel whole
func gatherFirst(w *window, x, y int) {
	area, _ := w.inflow(x, y)
	w.sendWater(w.row(y), x, area, w.rain(w.row(y), x))
}

//gully:kernel whole
func gather(w *window, x, y int) {
	area, near := w.inflow(x, y)
	w.sendWater(w.row(y), x, area, near)
}

// gatherLast keeps the water where it has got to, with that of the large rivers.
//
//gully:kernel whole
func gatherLast(w *window, x, y int) {
	area, near := w.inflow(x, y)
	here := w.row(y)
	here.area[x], here.near[x] = area+here.trunk[x], near
}
