package droplets

import (
	"math"

	"github.com/gully/gully/sim/internal/terrain"
)

// masks are a terrain's, as they are in one round. The assembly reads them by name.
type masks struct {
	terrain.Rock
	levels                       []terrain.Levels
	shift, column, plain, leeway []float32
	lockHeights                  []int32
	perQuantum                   float32
	avx2                         bool
}

func masksOf(g *terrain.Terrain) masks {
	if g.Masks == nil {
		return masks{}
	}
	m := masks{Rock: g.Rock(), levels: g.Masks.Levels, shift: g.Masks.Shift, column: g.Masks.Column, avx2: g.AVX2}
	m.plain = g.Masks.Plain
	m.lockHeights, m.leeway, m.perQuantum = g.LockArrays()
	return m
}

// besideLock reports whether a disc around a cell may reach locked ground. Its weights are then scaled by each cell's
// freedom.
func (r *rules) besideLock(g *terrain.State, cell int32) bool {
	return g.HasLock() && g.Leeway(int(cell)) < r.nearLeeway
}

// eachFree visits the cells of the disc around (x, y) that are not locked, with their scaled weights.
func (b *disc) eachFree(g *terrain.State, x, y int, visit func(cell int, weight int32)) {
	columns := b.columns(&g.Grid, x, new([discStride]int))
	for j := range columns {
		row := b.row(&g.Grid, y, j)
		for i, column := range columns {
			freedom := int32(g.Masks.Levels[row+column].Freedom)
			if weight := (b.weights[j*discStride+i]*freedom + terrain.White/2) / terrain.White; weight > 0 {
				visit(row+column, weight)
			}
		}
	}
}

// discWeight returns the total weight of a disc around the place that a drop has left. most is what the lock lets it
// dig, or lay on the wide disc, for each unit of weight. Other drops may use the same room, which enforcing the lock
// then corrects.
func (r *rules) discWeight(b *disc, g *terrain.State, m *masks, d *drop) (total, most int32) {
	x, y := int(d.fromX>>cellBits), int(d.fromY>>cellBits)
	switch {
	case !r.besideLock(g, r.cellAt(d.fromX, d.fromY)):
		return b.total, math.MaxInt32
	case m.avx2 && b.fits(&g.Grid, x, y):
		sign := int32(1)
		if b == wideDisc {
			sign = -1
		}
		return discWeightAVX2(m, &g.Heights[0], &b.weights[0],
			g.Index(x-b.reach, y-b.reach), g.Stride, 2*b.reach+1, sign)
	}
	most = math.MaxInt32
	b.eachFree(g, x, y, func(cell int, weight int32) {
		room, above := g.Room(cell, g.Heights[cell])
		if b == wideDisc {
			room = above
		}
		total += weight
		most = min(most, room/weight)
	})
	return total, most
}

// digFree is dig beside a lock.
func (b *disc) digFree(g *terrain.State, m *masks, x, y int, depth int32) {
	if m.avx2 && b.fits(&g.Grid, x, y) {
		digFreeAVX2(m, &g.Heights[0], &b.weights[0], g.Index(x-b.reach, y-b.reach), g.Stride, 2*b.reach+1, depth)
		return
	}
	b.eachFree(g, x, y, func(cell int, weight int32) { g.Heights[cell] -= depth * weight })
}

// limitDeposit is what a lock lets a drop lay of an amount: the least that any of the four corners allows.
func limitDeposit(g *terrain.State, d *drop, amount, share float32) float32 {
	column, _ := corner(d.fromX)
	row, _ := corner(d.fromY)
	least := amount
	for i := range 4 {
		cell := g.Index(g.Fold(int(column)+i&1, int(row)+i>>1))
		least = min(least, -g.Allow(nil, cell, g.Heights[cell], -amount, 0, share))
	}
	return least
}
