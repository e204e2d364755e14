package local

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/portable"
)

const (
	riverArea  = 10000 // cells; one that drains this much cuts half a bed
	maxPower   = 1e9
	deepestBed = 0.9 // of the way down to the receivers
)

// prepare works out what is the same in each pass of cut.
//
//gully:kernel interleave=4
func prepare(w *window, x, y int) {
	here := w.row(y)
	area, nearness := here.area[x], here.nearness[x]
	whole := portable.Log2(portable.Greatest(area, tiny))
	capped := portable.Least(whole, w.logMaxArea)
	power := portable.Least(w.onePower*portable.Exp2(float32(capped*w.exponent)), maxPower)
	// Only the sediment from within reach arrives, so it is spread over that area. Settling slows as cutting does.
	settling := w.deposition * portable.Recip(portable.Greatest(here.near[x], tiny)) *
		portable.Exp2(float32((capped-whole)*w.exponent))
	if w.heads.Exists() {
		power = float32(power * w.heads.Share(w.liveColumn(x), w.liveRow(y), area, here.slope[x]))
	}
	if w.isRestrained() {
		power = float32(power * here.freedom[x])
	}

	// The rock is bare for the part of the step that is left when the sediment has gone.
	bare, soft := power, float32(power*w.softness)
	if w.ground.Hard {
		bare = float32(power * here.erodibility[x])
	}
	sediment := float32(here.heights[x] - here.bedrock[x])
	covered := sediment * (float32(soft*nearness) + 1) * portable.Recip(portable.Greatest(soft*here.slope[x], tiny))
	power = bare + float32(portable.Clamp(covered, 0, 1)*(soft-bare))

	inverse := portable.Recip(float32(power*nearness) + 1)
	square := float32(area * area)
	bed := square * portable.Recip(square+riverArea*riverArea) * power * w.bedSlope
	bedLimit := portable.Recip(portable.Greatest(nearness, tiny)) * deepestBed
	here.gain[x], here.settling[x] = power*inverse, settling*inverse
	here.bed[x], here.bedLimit[x] = bed, bedLimit
}

// lowering solves e = power·(slope - e·nearness) - settling·load for a cell.
func (w *window) lowering(here *row, x int, slope, load float32) float32 {
	lowering := float32(portable.Greatest(slope-w.leastSlope, portable.Least(slope, 0))*here.gain[x]) -
		float32(load*here.settling[x])
	lowering += portable.Clamp(float32(slope*here.bedLimit[x])-float32(lowering*deepestBed), 0, here.bed[x])
	return portable.Clamp(lowering, portable.Greatest(-load, here.highest[x]), here.deepest[x])
}

// surroundings returns a cell's slope and the load that reaches it, with its neighbours as the pass before left them.
func (w *window) surroundings(x, y int) (slope, load float32) {
	rows := w.rowsAround(y)
	here := rows[1]
	var loads, risings sums // risings are the receivers' lowerings, negated
	for n, to := range &around {
		other := rows[to.row]
		rise, fall := stepTo(&rows, n, x)
		loads.alternate(n, float32(rise*other.sent[1-w.side][x+to.dx]))
		risings.alternate(n, float32(fall*other.extra[1-w.side][x+to.dx]))
	}
	return here.slope[x] - float32(risings.total(0.5)*here.perFall[x]), loads.total(perDiagonal)
}

func (w *window) sendSediment(here *row, x int, slope, load float32) {
	lowering := w.lowering(here, x, slope, load)
	here.sent[w.side][x], here.extra[w.side][x] = (load+lowering)*here.perFall[x], lowering
}

// cutFirst is cut when no cell has been lowered yet.
//
//gully:kernel whole
func cutFirst(w *window, x, y int) { w.sendSediment(w.row(y), x, w.row(y).slope[x], 0) }

//gully:kernel interleave=3
func cut(w *window, x, y int) {
	slope, load := w.surroundings(x, y)
	w.sendSediment(w.row(y), x, slope, load)
}

// cutLast takes a cell of the tile. It lowers the terrain, and returns by how much.
//
//gully:kernel
func cutLast(w *window, x, y int) kernel.Sum {
	here := w.row(y)
	slope, load := w.surroundings(x, y)
	units := int32(w.lowering(here, x, slope, load))
	cell := w.ground.Index(w.west+x, w.north+y)
	w.ground.Heights.At[cell] = here.heights[x] - units
	if len(w.flow.At) > 0 {
		w.flow.At[cell] += float32(here.area[x] * w.cellSize)
	}
	return kernel.Sum(units)
}
