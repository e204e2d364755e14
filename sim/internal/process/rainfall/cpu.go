package rainfall

import (
	"cmp"
	"sync/atomic"
	"time"

	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// minBandDrops is the fewest drops that are worth a thread.
	minBandDrops = 512
	// balanceRounds is the rounds between moves of the bands' boundaries.
	balanceRounds = 8
	// patience is how long a band waits for the others to step. It reads the clock once in clockLooks looks at them.
	patience   = 30 * time.Microsecond
	clockLooks = 1024
)

// cpuBackend gives each thread a band of rows and the drops on it, so that only one thread writes
// to a cell and its rows stay in one core's cache. Where the bands end does not affect the result.
//
// A round lasts microseconds, so the threads share few cache lines, and write to those only when something changes.
// It is one job for the pool, within which the bands meet once: no height may change until all have stepped.
type cpuBackend struct {
	terrain *terrain.Terrain
	bands   []band
	cuts    []int32   // the y at which each band begins after this round, and the last one ends
	mail    []mailbox // for each band, one from each band
	began   time.Time
	resumed []drop // until there are rules to place them by

	advance, finish func(band int)
	// postponed is set once a band has given up waiting, as when a thread has lost its core. A second job then finishes
	// the round.
	postponed atomic.Bool
	_         padding

	round
	rounds int64
	timed  bool
	_      padding
}

// mailbox holds drops that have left one band in this round, for another to pick up.
type mailbox struct {
	drops []drop
	_     padding
}

func newCPUBackend(g *terrain.Terrain, inFlight int, drops []drop) *cpuBackend {
	count := max(1, min(g.Pool.Size(), inFlight/minBandDrops, g.Rows))
	f := &cpuBackend{
		terrain: g,
		bands:   make([]band, count),
		cuts:    make([]int32, count+1, count+1+len(padding{})/4),
		mail:    make([]mailbox, count*count),
		began:   time.Now(),
		resumed: drops,
	}
	for i := range f.cuts {
		f.cuts[i] = int32(g.Rows * i / count * oneCell)
	}
	crowds := make([]uint8, g.Len())
	for i := range f.bands {
		b := &f.bands[i]
		b.own = f.rowsOf(i)
		b.blocks = make([]block, 0, inFlight/count/blockDrops+1)
		b.notes = make([]notes, 1)
		b.crowds = crowds
	}
	f.advance, f.finish = f.advanceBand, f.finishBand
	return f
}

func (f *cpuBackend) rowsOf(band int) rowRange { return rowRange{f.cuts[band], f.cuts[band+1]} }

// bandAt returns the band that has a position after this round. The search begins at a band that is near.
func (f *cpuBackend) bandAt(y int32, near int) int {
	for y < f.cuts[near] {
		near--
	}
	for y >= f.cuts[near+1] {
		near++
	}
	return near
}

func (f *cpuBackend) tune(r *rules) {
	for i := range f.bands {
		f.bands[i].tune(r, f.terrain.Runoff)
	}
	for _, d := range f.resumed {
		f.bands[f.bandAt(d.y, 0)].add(&d)
	}
	f.resumed = nil
}

func (f *cpuBackend) run(r round) {
	if f.timed {
		f.balance()
	}
	f.round = r
	f.rounds++
	f.timed = len(f.bands) > 1 && f.rounds%balanceRounds == balanceRounds/2
	f.terrain.Pool.Run(len(f.bands), f.advance)
	if f.postponed.Load() {
		f.postponed.Store(false)
		f.terrain.Pool.Run(len(f.bands), f.finish)
	}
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

// clock is the time since the turn began in a round that is timed, and else 0.
func (f *cpuBackend) clock() time.Duration {
	if !f.timed {
		return 0
	}
	return time.Since(f.began)
}

// advanceBand takes a band through a round, unless the end of that has to be postponed.
func (f *cpuBackend) advanceBand(i int) {
	b, start := &f.bands[i], f.clock()
	if f.rounds%sortRounds == 1 {
		b.sort()
	}
	for to := range f.bands {
		if box := f.mailbox(i, to); len(box.drops) > 0 {
			box.drops = box.drops[:0]
		}
	}
	b.next = f.rowsOf(i)
	b.lost = b.step(f.sampled)
	for n := range b.leaving { // in one go, so that the cache lines of a mailbox arrive together
		f.mailbox(i, f.bandAt(b.leaving[n].y, i)).post(&b.leaving[n])
	}
	b.stepped.Store(f.rounds)
	b.rain(&f.round) // while that news travels
	if f.timed {
		b.took = f.clock() - start
	}
	if f.awaitSteps() {
		f.finishBand(i)
	}
}

// awaitSteps reports whether all bands have stepped, and none has given up. A band that went on alone would keep the
// second job waiting.
func (f *cpuBackend) awaitSteps() bool {
	var deadline time.Duration
	for i := range f.bands {
		for looks := 1; f.bands[i].stepped.Load() < f.rounds; looks++ {
			if f.postponed.Load() {
				return false
			}
			if looks%clockLooks == 0 {
				now := time.Since(f.began)
				if deadline = cmp.Or(deadline, now+patience); now > deadline {
					f.postponed.Store(true)
				}
			}
		}
	}
	return !f.postponed.Load()
}

// finishBand changes a band's heights and adds the drops that have come to it, unless that has been done.
func (f *cpuBackend) finishBand(i int) {
	b, start := &f.bands[i], f.clock()
	if b.finished == f.rounds {
		return
	}
	b.finished = f.rounds
	b.erode()
	if f.rim {
		f.terrain.RefreshRimOf(terrain.Band{From: int(b.own.from >> cellBits), To: int(b.own.to >> cellBits)})
	}
	b.own = b.next
	for from := range f.bands {
		arrivals := f.mailbox(from, i).drops
		for n := range arrivals {
			b.add(&arrivals[n])
		}
	}
	if f.timed {
		b.took += f.clock() - start
	}
}

func (f *cpuBackend) mailbox(from, to int) *mailbox { return &f.mail[to*len(f.bands)+from] }

func (m *mailbox) post(d *drop) {
	if m.drops == nil {
		m.drops = make([]drop, 0, 16) // whole cache lines, which smaller ones would share with other threads'
	}
	m.drops = append(m.drops, *d)
}

func (f *cpuBackend) crumble() { crumble(f.terrain) }

func (f *cpuBackend) drops() (drops []drop) {
	drops = append(drops, f.resumed...)
	for i := range f.bands {
		for k, count := range f.bands[i].filled(f.bands[i].count) {
			for n := range count {
				drops = append(drops, drop{})
				k.get(n, &drops[len(drops)-1])
			}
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
