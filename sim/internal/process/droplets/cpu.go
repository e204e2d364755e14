package droplets

import "github.com/gully/gully/sim/internal/terrain"

const (
	// minThreadDrops is the fewest drops that are worth a thread.
	minThreadDrops = 256
	// enforcedCellsPerDrop is how many cells EnforceArea does in the time of a drop's step.
	enforcedCellsPerDrop = 128
)

// cpuBackend gives each thread whole tiles. Without tiles it keeps each drop with the strip of rows that it is on, and
// gives each thread a band of strips.
type cpuBackend struct {
	terrain *terrain.Terrain
	division
	bands []*band // one for each thread
	most  int     // of the bands that the strips are enough for
	parts int     // the bands in use

	disc      *disc
	rules     *rules
	rounds    int64   // so far, with this one
	tileRules []rules // for each round
	stepped   int     // drops, in the last round
	ended     int64

	// The pool's jobs are made once, as they would be garbage.
	bandJob func(part int)
	tileJob func(part, tile int)
}

func newCPUBackend(g *terrain.Terrain, drops []drop) *cpuBackend {
	s := &cpuBackend{terrain: g, stepped: len(drops)}
	s.most = max(min(g.Pool.Size(), g.Rows/(leastStrips*leastStripRows), showerSize(&g.Grid)/minThreadDrops), 1)
	s.division = newDivision(g.Rows, s.most)
	for range g.Pool.Size() {
		s.bands = append(s.bands, &band{worker: worker{terrain: g}, backend: s})
	}
	s.bandJob = func(part int) { s.bands[part].run() }
	s.tileJob = func(part, tile int) { s.bands[part].runTile(s.tileRules, s.disc, tile) }
	for number, d := range drops {
		switch d.state {
		case rolling:
			s.stripAt(d.y).add(&numberedDrop{d.motion, int32(number)})
		case returning:
			s.sendBack(numberedDrop{d.motion, int32(number)})
		}
	}
	return s
}

func (s *cpuBackend) sendBack(d numberedDrop) {
	home := s.stripAt(d.y)
	home.returning = append(home.returning, d)
}

func (s *cpuBackend) round(r *rules, d *disc) {
	s.rules, s.disc = r, d
	s.rounds++
	s.divide()
	bands := s.bands[:s.parts]
	s.terrain.Pool.Run(len(bands), s.bandJob)
	for _, b := range bands {
		if b.left == 2 {
			b.writeSouthEnd()
		}
	}
	s.stepped = 0
	for _, b := range bands {
		if b.left == 1 {
			b.writeNorthEnd()
		}
		s.stepped += b.stepped
	}
	s.balance(bands)
	s.collect(bands)
}

func (s *cpuBackend) runTiles(rounds []rules, d *disc) {
	s.tileRules, s.disc = rounds, d
	s.terrain.Pool.Each(int(rounds[0].drops/rounds[0].perTile), s.tileJob)
	s.collect(s.bands)
}

// collect gathers the threads' sums and returning drops.
func (s *cpuBackend) collect(bands []*band) {
	for _, b := range bands {
		s.terrain.Lost += b.lost
		s.ended += b.ended
		for _, d := range b.returning {
			s.sendBack(d)
		}
		b.lost, b.ended = 0, 0
		b.returning = b.returning[:0]
	}
}

// divide shares the strips among as many bands as the round has work for.
func (s *cpuBackend) divide() {
	g := s.terrain
	work := s.stepped
	if s.rules.age == 0 {
		work = int(s.rules.drops)
	}
	if g.HasSea() || g.HasLock() {
		work += g.Rows * g.Columns / enforcedCellsPerDrop
	}
	parts := max(min(s.most, work/minThreadDrops), 1)
	if parts == s.parts {
		return
	}
	s.parts = parts
	for part, b := range s.bands[:parts] {
		b.first = len(s.strips) * part / parts
		b.count = len(s.strips)*(part+1)/parts - b.first
		b.northern, b.southern = nil, nil
	}
	for part, b := range s.bands[:parts] {
		if part < parts-1 || g.Edges == terrain.Wrap {
			b.southern = s.bands[(part+1)%parts]
			b.southern.northern = b
		}
	}
}

func (s *cpuBackend) drops(count int) []drop {
	drops := make([]drop, count)
	put := func(state int32, numbered ...numberedDrop) {
		for _, d := range numbered {
			drops[d.number] = drop{motion: d.motion, state: state}
		}
	}
	for i := range s.strips {
		strip := &s.strips[i]
		for n := range strip.count {
			b, at := strip.at(n)
			put(rolling, numberedDrop{b.get(at), b.number[at]})
		}
		for _, outbox := range strip.leaving[s.rounds&1] {
			put(rolling, outbox.drops...)
		}
		put(returning, strip.returning...)
	}
	return drops
}

func (s *cpuBackend) rolling(int) (count int64) {
	for i := range s.strips {
		outboxes := &s.strips[i].leaving[s.rounds&1]
		count += int64(s.strips[i].count + len(outboxes[northwards].drops) + len(outboxes[southwards].drops))
	}
	return count
}

func (s *cpuBackend) endedSteps() int64 { return s.ended }
func (s *cpuBackend) close()            {}
