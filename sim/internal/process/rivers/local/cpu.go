package local

import (
	"image"
	"sync"
	"sync/atomic"

	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	tallestTile = 1056 // rows: enough for the halo to cost little, and few enough for the threads to end together
	// batchRows is how many rows a pass takes before the next one does, so that it finds its own in the L1 cache.
	batchRows = 8
	ringRows  = 64 // a power of two, and more than halo + batchRows
)

var rings = sync.Pool{New: func() any { return new([ringRows]row) }}

func erodeOnHost(g *terrain.Terrain, shared *window, passes []pass) {
	all := tiles(&g.Grid, tallestTile, g.Pool.Size())
	var lost atomic.Int64
	g.Pool.Each(len(all), func(_, item int) {
		ring := rings.Get().(*[ringRows]row)
		defer rings.Put(ring)
		w := *shared
		w.rows, w.ring = kernel.InMemory(ring[:]), ringRows-1
		lost.Add(int64(w.erode(all[item], passes)))
	})
	g.Lost += lost.Load()
}

// erode returns what a tile has lost. Each pass follows a row behind the one whose results it needs, so the rows that
// they share stay in the cache.
func (w *window) erode(tile image.Rectangle, passes []pass) (lost kernel.Sum) {
	w.moveTo(tile)
	own := areaOf(tile, halo)
	for front := 0; front < own.Max.Y+halo; front += batchRows {
		for _, p := range passes {
			w.side = p.side()
			area := areaOf(tile, p.inset)
			for y := max(front-p.inset, area.Min.Y); y < min(front-p.inset+batchRows, area.Max.Y); y++ {
				// A vector that lies in one cache line loads sooner. The cells that this adds affect no others.
				w.run(p, area.Min.X&^(lanes-1), roundUp(area.Max.X, lanes), y)
			}
		}
		w.side = lastSide
		for y := max(front-halo, own.Min.Y); y < min(front-halo+batchRows, own.Max.Y); y++ {
			lost += cutLastRow(w, own.Min.X, own.Max.X, y)
		}
	}
	return lost
}

// run takes a pass over some whole vectors of a row.
func (w *window) run(p pass, from, to, y int) {
	if p.inside == nil {
		p.anywhere.Row(w, from, to, y)
		return
	}
	first, end := max(from, -w.west), min(to, (w.ground.Columns-w.west)&^(lanes-1))
	p.anywhere.Row(w, from, first, y)
	p.inside.Row(w, first, end, y)
	p.anywhere.Row(w, end, to, y)
}
