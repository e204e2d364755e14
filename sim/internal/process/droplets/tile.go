package droplets

import (
	"image"

	"github.com/gully/gully/sim/internal/terrain"
)

// runTile takes the drops of one tile through all their rounds.
func (w *worker) runTile(rounds []rules, tile uint32) {
	r := &rounds[0]
	f := &w.own
	out := &w.waiting[0]
	w.rules = r
	w.rain(f, int(tile*r.perTile), int((tile+1)*r.perTile))
	x, y := r.tileCorner(tile)
	born := image.Rect(int(x>>cellBits), int(y>>cellBits), int((x+r.tileX-1)>>cellBits)+1,
		int((y+r.tileY-1)>>cellBits)+1)
	for age := 0; age < len(rounds) && f.count+len(f.returning) > 0; age++ {
		w.rules = &rounds[age]
		reached := born.Inset(-min(age, len(rounds)-closingRounds))
		w.read(f, reached, out, nil)
		out.apply(w)
		w.enforceWrapped(reached.Inset(1 - fringe))
		f.returning, w.returning = w.returning, f.returning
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
