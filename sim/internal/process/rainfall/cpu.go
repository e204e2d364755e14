package rainfall

import (
	"time"

	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// minBandDrops is the fewest drops that are worth a thread.
	minBandDrops = 512
	// balanceRounds is the rounds between moves of the bands' boundaries.
	balanceRounds = 8
)

// cpuBackend gives each thread a band of rows and the drops on it, so that only one thread writes
// to a cell and its rows stay in one core's cache. Where the bands end does not affect the result.
//
// A round lasts microseconds, so the threads share few cache lines, and write to those only when something changes.
type cpuBackend struct {
	terrain *terrain.Terrain
	bands   []band
	cuts    []int32   // the y at which each band begins after this round, and the last one ends
	mail    []mailbox // for each band, one from each band
	crowds  []uint8   // drops on each cell, up to process.Jammed; all 0 between rounds

	read, write func(band int)
	_           [cacheLine]byte

	rules      rules
	rounds     int
	rim, timed bool
}

// mailbox holds drops that have left one band, for another to pick up in the next round.
type mailbox struct {
	drops []drop
	_     [cacheLine - 24]byte
}

func newCPUBackend(g *terrain.Terrain, inFlight int, drops []drop) *cpuBackend {
	count := max(1, min(g.Pool.Size(), inFlight/minBandDrops, g.Rows))
	f := &cpuBackend{
		terrain: g,
		bands:   make([]band, count),
		cuts:    make([]int32, count+1),
		mail:    make([]mailbox, count*count),
		crowds:  make([]uint8, g.Len()),
	}
	for i := range f.cuts {
		f.cuts[i] = int32(g.Rows * i / count * oneCell)
	}
	for i := range f.bands {
		f.bands[i].own = f.rowsOf(i)
		f.bands[i].blocks = make([]block, 0, inFlight/count/lanes+1)
	}
	for _, d := range drops {
		f.send(0, d)
	}
	f.read, f.write = f.readBand, f.writeBand
	return f
}

func (f *cpuBackend) rowsOf(band int) rowRange { return rowRange{f.cuts[band], f.cuts[band+1]} }

func (f *cpuBackend) round(r *rules, rim bool) {
	if f.timed {
		f.balance()
	}
	f.rules = *r
	f.rounds++
	f.rim = rim
	f.timed = len(f.bands) > 1 && f.rounds%balanceRounds == balanceRounds/2
	f.terrain.Pool.RunBoth(len(f.bands), f.read, f.write)
	for i := range f.bands {
		f.terrain.Lost += f.bands[i].lost
	}
}

// balance moves each boundary a little towards the side that took more than its share of the time.
// Valleys gather drops, and cores differ in speed.
func (f *cpuBackend) balance() {
	var total, north time.Duration
	for i := range f.bands {
		total += f.bands[i].took
	}
	bands, rows := time.Duration(len(f.bands)), time.Duration(f.terrain.Rows)
	perRow := total/rows + 1
	most := 1 + rows/bands/256
	for i := 1; i < len(f.bands); i++ {
		north += f.bands[i-1].took
		surplus := int32(min(max((north-total*time.Duration(i)/bands)/perRow, -most), most))
		f.cuts[i] = min(max(f.cuts[i]-surplus*oneCell, f.cuts[i-1]+oneCell), f.cuts[i+1]-oneCell)
	}
}

// readBand gathers the band's drops and steps them. It changes no height.
func (f *cpuBackend) readBand(i int) {
	b := &f.bands[i]
	r := &f.rules
	var start time.Time
	if f.timed {
		start = time.Now()
	}
	for from := range f.bands {
		for _, d := range f.mail[i*len(f.bands)+from].drops {
			b.add(r, d)
		}
	}
	if f.rounds%sortRounds == 1 {
		b.sort(r)
	}
	b.step(r, f.terrain, f.crowds, f.rowsOf(i))
	if f.timed {
		b.took = time.Since(start)
	}
}

// writeBand changes the band's heights, sends off the drops that left it, and adds new ones.
func (f *cpuBackend) writeBand(i int) {
	b := &f.bands[i]
	r := &f.rules
	b.erode(f.terrain, f.crowds)
	if f.rim {
		f.terrain.RefreshRimOf(terrain.Band{From: int(b.own.from >> cellBits), To: int(b.own.to >> cellBits)})
	}
	for to := range f.bands {
		if p := &f.mail[to*len(f.bands)+i]; len(p.drops) > 0 {
			p.drops = p.drops[:0]
		}
	}
	b.removeStrays(r, func(d drop) { f.send(i, d) })
	b.own = f.rowsOf(i)
	for n := range uint32(r.births) {
		number := r.firstBorn + n
		if y := birthplace(number, r.keyY, r.spanY); b.own.contains(y) {
			if x := birthplace(number, r.keyX, r.spanX); f.terrain.RainsOn(int(r.cellAt(x, y)), r.rainRoll(number)) {
				b.add(r, drop{x: x, y: y, water: fullWater})
			}
		}
	}
}

// send posts a drop from a band to the one that it is on, which is mostly the next.
func (f *cpuBackend) send(from int, d drop) {
	to := from
	for d.y < f.cuts[to] {
		to--
	}
	for d.y >= f.cuts[to+1] {
		to++
	}
	p := &f.mail[to*len(f.bands)+from]
	if p.drops == nil {
		p.drops = make([]drop, 0, 8) // whole cache lines, which smaller ones would share with other threads'
	}
	p.drops = append(p.drops, d)
}

func (f *cpuBackend) crumble() { crumble(f.terrain) }

func (f *cpuBackend) drops() (drops []drop) {
	for i := range f.mail {
		drops = append(drops, f.mail[i].drops...)
	}
	for i := range f.bands {
		b := &f.bands[i]
		for n := range b.count {
			drops = append(drops, b.blocks[n/lanes].get(n%lanes))
		}
	}
	return drops
}

func (f *cpuBackend) updates() (steps int64) {
	for i := range f.bands {
		steps += f.bands[i].steps
	}
	return steps
}

func (f *cpuBackend) close() {}
