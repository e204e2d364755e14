package droplets

import (
	"image"

	"github.com/gully/gully/sim/internal/terrain"
)

// runTile takes the drops of one tile through all their rounds.
func (w *worker) runTile(rounds []rules, d *disc, tile int) {
	w.prepare(d)
	w.rules = rounds[0]
	l, out := &w.own, &w.waiting[0]
	w.rain(l, tile, tile*int(w.perTile), (tile+1)*int(w.perTile))
	x, y := w.tileCorner(int32(tile))
	born := image.Rect(int(x>>cellBits), int(y>>cellBits), int((x+w.tileX-1)>>cellBits)+1,
		int((y+w.tileY-1)>>cellBits)+1)
	for age := 0; age < len(rounds) && l.count+len(l.returning) > 0; age++ {
		w.rules = rounds[age]
		w.locate(l, out)
		w.read(l, out, out, 0, w.ground.Rows, nil)
		w.apply(out)
		reached := born.Inset(-min(age, len(rounds)-closingRounds))
		w.enforceWrapped(reached.Inset(1 - fringe))
		l.returning, w.returning = w.returning, l.returning
	}
}

// enforceWrapped is EnforceArea for an area that may reach beyond the live cells.
func (w *worker) enforceWrapped(area image.Rectangle) {
	g := w.terrain
	live := image.Rect(0, 0, g.Columns, g.Rows)
	if g.Edges != terrain.Wrap || area.In(live) {
		w.lost += g.EnforceArea(area.Intersect(live))
		return
	}
	for i := range 9 {
		if part := area.Add(image.Pt((i%3-1)*g.Columns, (i/3-1)*g.Rows)).Intersect(live); !part.Empty() {
			w.lost += g.EnforceArea(part)
		}
	}
}
