package slide

import "github.com/gully/gully/sim/internal/terrain"

// cpuBackend works in place: a row is updated once the faces of the row below it are known.
type cpuBackend struct {
	terrain *terrain.Terrain
	rules   *rules
	rock    hardRock
	bands   []band
	workers []*worker // each is made by the thread that first needs it

	sweepJob, joinJob func(part, item int) // bound once
}

// band is some rows, which one thread sweeps.
type band struct {
	terrain.Band
	// The bands next to it read its first and last row, so their new heights wait here until all are swept.
	firstRow, lastRow []int32
	lost              int64
	changed           bool
	steepest          float32
}

func newCPUBackend(g *terrain.Terrain) *cpuBackend {
	p := &cpuBackend{terrain: g, workers: make([]*worker, g.Pool.Size())}
	for _, rows := range g.Bands() {
		p.bands = append(p.bands, band{Band: rows})
	}
	p.sweepJob, p.joinJob = p.sweep, p.join
	return p
}

func (p *cpuBackend) pass(r *rules) (stable bool) {
	g := p.terrain
	p.rules = r
	p.rock = hardRock{Rock: g.Rock(), bedrock: g.Bedrock}
	if g.Masks != nil {
		p.rock.levels, p.rock.shift, p.rock.column = g.Masks.Levels, g.Masks.Shift, g.Masks.Column
	}
	g.Pool.Each(len(p.bands), p.sweepJob)
	g.Pool.Each(len(p.bands), p.joinJob)
	stable = true
	for i := range p.bands {
		b := &p.bands[i]
		g.Lost += b.lost
		stable = stable && !b.changed && b.lost == 0
	}
	return stable
}

func (p *cpuBackend) sweep(part, item int) {
	g := p.terrain
	b := &p.bands[item]
	if p.workers[part] == nil {
		p.workers[part] = newWorker(g)
	}
	if b.firstRow == nil {
		b.firstRow, b.lastRow = make([]int32, g.Columns), make([]int32, g.Columns)
	}
	w := p.workers[part]
	w.begin(p.rules, &p.rock, b.From)
	var lost int64
	var changed int32
	w.faces(b.From, true)
	if b.From == 0 {
		lost -= terrain.Sum(w.north[:g.Columns])
	}
	for y := b.From; y < b.To; y++ {
		west, north := w.west, w.north
		w.faces(y+1, y+1 < b.To)
		heights := g.Heights[g.Index(0, y):][:g.Columns]
		next := heights
		switch y {
		case b.From:
			next = b.firstRow
		case b.To - 1:
			next = b.lastRow
		}
		gains, lostToSea := w.apply(next, heights, west, north, w.north)
		changed |= gains
		lost += lostToSea + int64(west[g.Columns]-west[0])
	}
	if b.To == g.Rows {
		lost += terrain.Sum(w.north[:g.Columns])
	}
	b.lost = lost
	b.changed = changed != 0
}

func (p *cpuBackend) join(_, item int) {
	g := p.terrain
	b := &p.bands[item]
	copy(g.Heights[g.Index(0, b.To-1):], b.lastRow)
	copy(g.Heights[g.Index(0, b.From):], b.firstRow)
	g.RefreshRimOf(b.Band)
}

func (p *cpuBackend) steepest() (most float32) {
	g := p.terrain
	g.Pool.Each(len(p.bands), func(_, item int) {
		b := &p.bands[item]
		at := func(y int) row { return row{heights: g.Heights[g.Index(-1, min(y, g.Rows)):]} }
		var most float32
		for y := b.From; y < b.To || y == g.Rows; y++ {
			f := window{above: at(y - 1), here: at(y), below: at(y + 1)}
			west, north := steepestOf(g, &f)
			most = max(most, north)
			if y < g.Rows {
				most = max(most, west, steepest(&f, g.Columns, g.Columns+1)[0])
			}
		}
		b.steepest = most
	})
	for i := range p.bands {
		most = max(most, p.bands[i].steepest)
	}
	return most
}

func (p *cpuBackend) close() {}
