package local

import (
	"math"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	pitch    = 272                // from one row of a window to the next: an odd number of cache lines
	tileSide = pitch - 2*halo - 8 // a vector may run past the end of a row
	cells    = pitch*pitch + 16   // the planes begin in different cache sets

	perDiagonal  = math.Sqrt2 / 2
	tiny         = 1e-6  // keeps a quotient finite
	riverArea    = 10000 // cells; one that drains this much cuts half a bed
	maxPower     = 1e9
	deepestBed   = 0.9      // of the way down to the receivers
	justUnderOne = 0.999999 // keeps a limit from being rounded outwards
	unbounded    = 1 << 28

	// A river's bank rises from the flow beside it to its own between these shares of the way.
	bankFoot, bankTop = 0.45, 0.8
)

// around leads to the neighbours: four straight, and then four diagonal.
var around = [8]int{-1, 1, -pitch, pitch, -pitch - 1, pitch + 1, -pitch + 1, pitch - 1}

type (
	intPlane   [cells]int32
	floatPlane [cells]float32
)

// window holds a tile and its halo. Arrays of two planes are double buffers: a pass reads one side and writes the
// other.
type window struct {
	heights, bedrock intPlane
	level            [2]intPlane // of the water

	// The masks, or neutral values. A lock lets a cell fall by below, and rise by above. A lake's bed has no freedom.
	rain, freedom, erodibility, below, above floatPlane

	area, near, trunk floatPlane // cells drained: all, those within reach, and those of a large river
	perFall           floatPlane // 1 over the sum of the level's slopes down from a cell, or 0 if no water leaves it
	// Means over the receivers: of the ground's fall over the distance, and of 1 over the distance.
	slope, nearness  floatPlane
	deepest, highest floatPlane // the most and the least lowering
	gain, settling   floatPlane // lowering for each unit of slope, and filling for each unit of load
	bed, bedLimit    floatPlane // how much deeper a river would cut, and at most for each unit of slope

	sent  [2]floatPlane // for each unit of slope: area in gather, and load in cut
	extra [2]floatPlane // likewise the near area in gather, and the lowering in cut
}

// A kernel does n cells of a row, and writes that side of the double buffers.
type kernel func(w *window, r *rules, side, first, n int)

var goKernels = [...]kernel{sharpen, raiseWater, lowerWater, findReceivers, gather, prepare, cut}

// sharpen undoes the blur that enlarging has given a large river. Each cell takes the greatest flow around it, or that
// on its other side.
func sharpen(w *window, r *rules, _, first, n int) {
	for i := first; i < first+n; i++ {
		high, low := w.area[i], w.area[i]
		for _, k := range &around {
			if w.area[i+k] > high {
				high, low = w.area[i+k], w.area[i-k]
			}
		}
		own := portable.Greatest(w.area[i]-r.brook, 0)
		low = portable.Clamp(low-r.brook, 0, own)
		span := portable.Greatest(high-r.brook, 0) - low
		share := (float32((own-low)*portable.Recip(span+1)) - bankFoot) * (1 / (bankTop - bankFoot))
		w.trunk[i] = low + float32(portable.Clamp(share, 0, 1)*span)
	}
}

// raiseWater raises the water on land to the highest level around it.
func raiseWater(w *window, _ *rules, side, first, n int) {
	to, from := &w.level[side], &w.level[1-side]
	for i := first; i < first+n; i++ {
		top := from[i]
		for _, k := range &around {
			top = max(top, from[i+k])
		}
		to[i] = top
		if w.bedrock[i] == terrain.Held {
			to[i] = w.heights[i]
		}
	}
}

// lowerWater lets the water down to just above its lowest neighbour.
func lowerWater(w *window, _ *rules, side, first, n int) {
	to, from := &w.level[side], &w.level[1-side]
	for i := first; i < first+n; i++ {
		low := from[i] - 1
		for _, k := range &around {
			low = min(low, from[i+k])
		}
		to[i] = max(low+1, w.heights[i])
	}
}

// findReceivers finds the receivers, and sends the inherited flow of the brooks on its way.
func findReceivers(w *window, r *rules, side, first, n int) {
	level := &w.level[levelSide]
	for i := first; i < first+n; i++ {
		var falls, drops [2]float32 // straight and diagonal
		top := w.heights[i]
		for j, k := range &around {
			fall := float32(max(level[i]-level[i+k], 0))
			falls[j/4] += fall
			drops[j/4] += float32(fall * float32(w.heights[i]-w.heights[i+k]))
			top = max(top, w.heights[i+k])
		}
		var perFall, deepest, highest float32
		if w.bedrock[i] != terrain.Held {
			deepest = portable.Least(float32(w.heights[i]-r.shore), w.below[i]) * justUnderOne
			// Sediment must not build a peak.
			highest = portable.Least(float32(top-w.heights[i]), w.above[i]) * -justUnderOne
			if sum := falls[0] + float32(falls[1]*perDiagonal); sum > 0 {
				perFall = portable.Recip(sum)
			}
		}
		w.perFall[i], w.deepest[i], w.highest[i] = perFall, deepest, highest
		w.slope[i], w.nearness[i] = (drops[0]+float32(drops[1]*0.5))*perFall, (falls[0]+float32(falls[1]*0.5))*perFall
		w.sent[side][i] = portable.Least(w.area[i], r.brook) * perFall
		w.extra[side][i] = 0
	}
}

// gather moves the water one cell on.
func gather(w *window, _ *rules, side, first, n int) {
	level, sent, extra := &w.level[levelSide], &w.sent[1-side], &w.extra[1-side]
	for i := first; i < first+n; i++ {
		var areas, nears [2]float32
		for j, k := range &around {
			rise := float32(max(level[i+k]-level[i], 0))
			areas[j/4] += float32(rise * sent[i+k])
			nears[j/4] += float32(rise * extra[i+k])
		}
		area, near := areas[0]+float32(areas[1]*perDiagonal)+w.rain[i], nears[0]+float32(nears[1]*perDiagonal)+w.rain[i]
		w.area[i], w.near[i] = area, near
		w.sent[side][i], w.extra[side][i] = area*w.perFall[i], near*w.perFall[i]
	}
}

// prepare works out what is the same in each pass of cut.
func prepare(w *window, r *rules, side, first, n int) {
	for i := first; i < first+n; i++ {
		area := w.area[i] + w.trunk[i]
		nearness := w.nearness[i]
		whole := portable.Log2(portable.Greatest(area, tiny))
		capped := portable.Least(whole, r.logMaxArea)
		power := portable.Least(r.onePower*portable.Exp2(float32(capped*r.exponent)), maxPower) * w.freedom[i]

		// The rock is bare for the part of the step that is left when the sediment has gone.
		bare, soft := float32(power*w.erodibility[i]), float32(power*r.softness)
		sediment := float32(w.heights[i] - w.bedrock[i])
		covered := sediment * (float32(soft*nearness) + 1) * portable.Recip(portable.Greatest(soft*w.slope[i], tiny))
		power = bare + float32(portable.Clamp(covered, 0, 1)*(soft-bare))

		// Only the sediment from within reach arrives, so it is spread over that area. Settling slows as cutting does.
		inverse := portable.Recip(float32(power*nearness) + 1)
		square := float32(area * area)
		settling := r.deposition * portable.Recip(portable.Greatest(w.near[i], tiny)) *
			portable.Exp2(float32((capped-whole)*r.exponent))
		w.area[i] = area
		w.gain[i], w.settling[i] = power*inverse, settling*inverse
		w.bed[i] = square * portable.Recip(square+riverArea*riverArea) * power * r.bedSlope
		w.bedLimit[i] = portable.Recip(portable.Greatest(nearness, tiny)) * deepestBed
		w.sent[side][i], w.extra[side][i] = 0, 0
	}
}

// cut solves e = power·(slope - e·nearness) - settling·load for each cell, with its neighbours as the pass before left
// them.
func cut(w *window, r *rules, side, first, n int) {
	level, sent, extra := &w.level[levelSide], &w.sent[1-side], &w.extra[1-side]
	for i := first; i < first+n; i++ {
		var loads, lowerings [2]float32
		for j, k := range &around {
			step := level[i] - level[i+k]
			loads[j/4] += float32(float32(max(-step, 0)) * sent[i+k])
			lowerings[j/4] += float32(float32(max(step, 0)) * extra[i+k])
		}
		load := loads[0] + float32(loads[1]*perDiagonal)
		slope := float32((lowerings[0]+float32(lowerings[1]*0.5))*w.perFall[i]) + w.slope[i]
		lowering := float32(portable.Greatest(slope-r.leastSlope, portable.Least(slope, 0))*w.gain[i]) -
			float32(load*w.settling[i])
		lowering += portable.Clamp(float32(slope*w.bedLimit[i])-float32(lowering*deepestBed), 0, w.bed[i])
		lowering = portable.Clamp(lowering, portable.Greatest(-load, w.highest[i]), w.deepest[i])
		w.sent[side][i] = (load + lowering) * w.perFall[i]
		w.extra[side][i] = lowering
	}
}
