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
	ringRows    = 32   // a power of two, and at least halo + 2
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
	for front := range own.Max.Y + halo {
		for _, p := range passes {
			if area, y := areaOf(tile, p.inset), front-p.inset; y >= area.Min.Y && y < area.Max.Y {
				w.side = p.side()
				// A vector that lies in one cache line loads sooner. The cells that this adds affect no others.
				w.run(p, area.Min.X&^(lanes-1), roundUp(area.Max.X, lanes), y)
			}
		}
		if y := front - halo; y >= own.Min.Y {
			w.side = lastSide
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
