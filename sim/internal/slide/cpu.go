package slide

import (
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/terrain"
)

// cpuBackend works in place: a row is updated once no face needs its old heights.
type cpuBackend struct {
	terrain *terrain.Terrain
	law     Law
	bands   []band
	windows []*window // each is made by the thread that first needs it

	// These are bound once.
	sweepJob func(part, item int)
	joinJob  func(part int)
}

// band is some rows, which one thread sweeps.
type band struct {
	terrain.Band
	// The bands next to it read its first and last row, so their new heights wait here until all are swept.
	firstRow, lastRow []int32
	lost              int64
	changed           bool
	steepest          kernel.Max
}

func newCPUBackend(g *terrain.Terrain) *cpuBackend {
	p := &cpuBackend{terrain: g, windows: make([]*window, g.Pool.Size())}
	for _, rows := range g.Bands() {
		p.bands = append(p.bands, band{Band: rows})
	}
	p.sweepJob, p.joinJob = p.sweep, p.join
	return p
}

func (p *cpuBackend) pass(law Law) (stable bool) {
	g := p.terrain
	p.law = law
	g.Pool.Each(len(p.bands), p.sweepJob)
	g.Pool.Run(p.parts(), p.joinJob)
	stable = true
	for i := range p.bands {
		b := &p.bands[i]
		g.Lost += b.lost
		stable = stable && !b.changed && b.lost == 0
	}
	return stable
}

func (p *cpuBackend) sweep(part, item int) {
	g, b := p.terrain, &p.bands[item]
	if p.windows[part] == nil {
		p.windows[part] = newWindow(g.Stride)
	}
	if b.firstRow == nil {
		b.firstRow, b.lastRow = make([]int32, g.Columns), make([]int32, g.Columns)
	}
	w := p.windows[part]
	w.Law, w.Ground = p.law, g.HostGround()
	w.down, w.settles = w.Stride, false
	rocky, inland := w.Hard || w.kind == looseKind, !g.HasCoast()
	if rocky {
		w.beginRock(b.From)
	}
	var lost int64
	changed := false
	for y := b.From; y <= b.To+1; y++ {
		w.advance()
		// The totals are needed until one cell is known to have changed.
		w.settles = inland && changed && y <= b.To
		if y == b.To {
			w.down = 0
		}
		if y <= b.To {
			w.row(y, rocky)
			lost += w.overEdges(y)
		}
		if !w.settles && y-2 >= b.From {
			w.next = b.newHeights(g, y-2)
			totals := settleCellRow(w, 0, w.Columns, y)
			lost += int64(totals.toSea)
			changed = changed || totals.changed != 0
		}
	}
	b.lost, b.changed = lost, changed
}

// newHeights is where those of a row go.
func (b *band) newHeights(g *terrain.Terrain, y int) []int32 {
	switch y {
	case b.From:
		return b.firstRow
	case b.To - 1:
		return b.lastRow
	}
	return g.Heights[g.Index(0, y):]
}

func (p *cpuBackend) parts() int { return min(len(p.windows), len(p.bands)) }

// join finishes a thread's share of the bands. It is too brief to be worth taking over from another thread.
func (p *cpuBackend) join(part int) {
	g := p.terrain
	from, to := pool.Share(len(p.bands), part, p.parts())
	for i := from; i < to; i++ {
		b := &p.bands[i]
		copy(g.Heights[g.Index(0, b.To-1):], b.lastRow)
		copy(g.Heights[g.Index(0, b.From):], b.firstRow)
	}
	g.RefreshRimOf(terrain.Band{From: p.bands[from].From, To: p.bands[to-1].To})
}

func (p *cpuBackend) steepest() float32 {
	s := &search{p.terrain.HostGround()}
	p.terrain.Pool.Each(len(p.bands), func(_, item int) {
		b := &p.bands[item]
		var most kernel.Max
		for y := b.From; y < b.To; y++ {
			most = max(most, s.steepestIn(y))
		}
		b.steepest = most
	})
	var most kernel.Max
	for i := range p.bands {
		most = max(most, p.bands[i].steepest)
	}
	return most.Float()
}

func (p *cpuBackend) close() {}
