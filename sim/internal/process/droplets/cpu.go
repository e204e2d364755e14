package droplets

import (
	"image"

	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// minThreadDrops is the fewest drops that are worth a thread.
	minThreadDrops = 256
	// enforcedCellsPerDrop is how many cells EnforceArea does in the time of a drop's step.
	enforcedCellsPerDrop = 128
)

// cpuBackend gives each thread whole tiles. Without tiles it keeps each drop with the strip of rows
// that it is on, and gives each thread a band of strips for a round.
type cpuBackend struct {
	shared
	strips []strip
	bands  []*band // one for each thread
	parts  int     // the bands in use
	parity int     // of the round
	ended  int64

	// The pool's jobs are made once, as they would be garbage.
	phases  []func(part int)
	tileJob func(part, tile int)
	rounds  []rules
}

func newCPUBackend(g *terrain.Terrain, drops []drop) *cpuBackend {
	s := &cpuBackend{shared: shared{terrain: g}, strips: make([]strip, max(g.Rows/stripRows, 1))}
	for i := range s.strips {
		s.strips[i].area = image.Rect(0, i*stripRows, g.Columns, (i+1)*stripRows)
	}
	s.strips[len(s.strips)-1].area.Max.Y = g.Rows
	for range g.Pool.Size() {
		s.bands = append(s.bands, &band{worker: worker{shared: &s.shared}, backend: s})
	}
	phases := []func(*band){(*band).sweep, (*band).writeNorthEnd, (*band).writeSouthEnd, (*band).enforceEnds}
	for _, phase := range phases {
		s.phases = append(s.phases, func(part int) { phase(s.bands[part]) })
	}
	s.tileJob = func(part, tile int) { s.bands[part].runTile(s.rounds, uint32(tile)) }
	for number, d := range drops {
		switch d.state {
		case rolling:
			s.stripAt(d.y).add(&d.motion, uint32(number))
		case returning:
			s.sendBack(numberedDrop{d.motion, uint32(number)})
		}
	}
	return s
}

func (s *cpuBackend) stripAt(y int32) *strip {
	return &s.strips[min(int(y>>cellBits)/stripRows, len(s.strips)-1)]
}

// beside returns the strip to the north or the south of strip i, across the edge if need be.
func (s *cpuBackend) beside(i, way int) *strip {
	return &s.strips[(i+2*way-1+len(s.strips))%len(s.strips)]
}

func (s *cpuBackend) sendBack(t numberedDrop) {
	home := s.stripAt(t.y)
	home.returning = append(home.returning, t)
}

func (s *cpuBackend) round(r *rules, b *disc) {
	s.disc = b
	s.masks = masksOf(s.terrain)
	s.divide(r)
	for _, phase := range s.phases {
		s.terrain.Pool.Run(s.parts, phase)
	}
	s.collect(s.bands[:s.parts])
	s.parity ^= 1
}

func (s *cpuBackend) runTiles(rounds []rules, b *disc) {
	s.disc = b
	s.masks = masksOf(s.terrain)
	s.rounds = rounds
	s.terrain.Pool.Each(int(uint32(rounds[0].drops)/rounds[0].perTile), s.tileJob)
	s.collect(s.bands)
}

// collect gathers the threads' sums and returning drops.
func (s *cpuBackend) collect(bands []*band) {
	for _, b := range bands {
		s.terrain.Lost += b.lost
		s.ended += b.ended
		for _, t := range b.returning {
			s.sendBack(t)
		}
		b.lost, b.ended = 0, 0
		b.returning = b.returning[:0]
	}
}

// divide gives each two threads a stretch of strips, with about the same work.
func (s *cpuBackend) divide(r *rules) {
	g := s.terrain
	each := 1
	if g.HasSea() || g.HasLock() {
		each += stripRows * g.Columns / enforcedCellsPerDrop
	}
	if r.age == 0 {
		each += int(r.drops) / len(s.strips)
	}
	total := 0
	for i := range s.strips {
		total += each + s.strips[i].count + len(s.strips[i].returning)
	}
	s.parts = max(min(g.Pool.Size(), len(s.strips)/leastStrips, total/minThreadDrops), 1)
	next, done := 0, 0
	for part := 0; part < s.parts; part += 2 {
		pair := s.bands[part:min(part+2, s.parts)]
		first := next
		served, least := part+len(pair), leastStrips*len(pair)
		for limit := len(s.strips) - leastStrips*(s.parts-served); next < limit; next++ {
			work := each + s.strips[next].count + len(s.strips[next].returning)
			if next >= first+least && done+work/2 > total*served/s.parts {
				break
			}
			done += work
		}
		unclaimed := &pair[0].counter.Int32
		unclaimed.Store(int32(next - first - least))
		for i, b := range pair {
			b.rules, b.unclaimed = r, unclaimed
			b.first = first + i*(next-1-first)
			b.way = 1 - 2*i
		}
	}
}

func (s *cpuBackend) drops(count int) []drop {
	drops := make([]drop, count)
	put := func(state int32, numbered ...numberedDrop) {
		for _, t := range numbered {
			drops[t.number] = drop{motion: t.motion, state: state}
		}
	}
	for i := range s.strips {
		strip := &s.strips[i]
		for n := range strip.count {
			var t numberedDrop
			b, lane := strip.at(n)
			t.number = b.get(lane, &t.motion)
			put(rolling, t)
		}
		for _, outbox := range strip.leaving[s.parity^1] {
			put(rolling, outbox.drops...)
		}
		put(returning, strip.returning...)
	}
	return drops
}

func (s *cpuBackend) rolling(int) (count int64) {
	for i := range s.strips {
		outboxes := &s.strips[i].leaving[s.parity^1]
		count += int64(s.strips[i].count + len(outboxes[northwards].drops) + len(outboxes[southwards].drops))
	}
	return count
}

func (s *cpuBackend) endedSteps() int64 { return s.ended }
func (s *cpuBackend) close()            {}
