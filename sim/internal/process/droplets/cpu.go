package droplets

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

const (
	// batchDrops is how many drops a thread can pass over at once, if none of them is near its rows.
	batchDrops = 64
	// minThreadDrops is the fewest drops that are worth a thread.
	minThreadDrops = 256
)

// rows is a range of y, from included and to not.
type rows struct{ from, to int }

func (s rows) hold(y int) bool { return y >= s.from && y < s.to }

// batch is what some drops did in a round.
type batch struct {
	touched     rows
	lost, ended int64
}

// cpuShower steps the drops in batches. Then each thread makes the changes to a band of rows, whichever drops made them.
type cpuShower struct {
	ground       *terrain.Terrain
	all          []drop
	batches      []batch
	crowds, next []uint8 // drops on each cell, up to process.Jammed, in this round and the next
	ended        int64
}

func newCPUShower(ground *terrain.Terrain, drops []drop) *cpuShower {
	s := &cpuShower{ground: ground, all: slices.Clone(drops), crowds: make([]uint8, ground.Len()), next: make([]uint8, ground.Len())}
	for cell, crowd := range countCrowds(&ground.Grid, drops) {
		s.crowds[cell] = uint8(min(crowd, process.Jammed))
	}
	return s
}

func (s *cpuShower) round(r *rules, b *brush) {
	count := int(r.drops)
	s.all = slices.Grow(s.all, max(count-len(s.all), 0))[:count]
	s.batches = slices.Grow(s.batches[:0], count/batchDrops+1)[:(count+batchDrops-1)/batchDrops]
	g := s.ground
	parts := max(1, min(g.Crew.Size(), count/minThreadDrops))
	g.Crew.Run(parts, func(part int) {
		for i := len(s.batches) * part / parts; i < len(s.batches)*(part+1)/parts; i++ {
			s.batches[i] = s.read(r, b, i)
		}
	})
	g.Crew.Run(parts, func(part int) {
		own := rows{g.Rows * part / parts, g.Rows * (part + 1) / parts}
		for i, batch := range s.batches {
			if batch.touched.from < own.to && batch.touched.to > own.from {
				s.write(r, b, own, s.batch(i))
			}
		}
	})
	for _, batch := range s.batches {
		g.Lost, s.ended = g.Lost+batch.lost, s.ended+batch.ended
	}
	s.crowds, s.next = s.next, s.crowds
}

func (s *cpuShower) batch(i int) []drop {
	return s.all[i*batchDrops : min((i+1)*batchDrops, len(s.all))]
}

// read steps a batch. It changes no height.
func (s *cpuShower) read(r *rules, b *brush, i int) (result batch) {
	g, drops, north, south := s.ground, s.batch(i), int32(math.MaxInt32), int32(-1)
	rock := g.Rock()
	for n := range drops {
		d, number := &drops[n], uint32(i*batchDrops+n)
		if r.age == 0 {
			*d = drop{energy: 1, state: rolling}
			if d.x, d.y = r.birthplace(number); !g.RainsOn(int(r.cellAt(d.x, d.y)), r.luck(number)) {
				d.state = gone
			}
		}
		was := d.state
		if d.acted = 0; was == gone {
			continue
		}
		if result.lost += int64(r.step(d, number, b, &g.State, &rock, s.crowds)); was == rolling && d.state != rolling {
			result.ended += int64(r.age)
		}
		north, south = min(north, d.fromY), max(south, d.fromY)
	}
	const reach = maxRadius
	result.touched = rows{int(north>>cellBits) - reach, int(south>>cellBits) + reach + 1}
	if g.Edges == terrain.Wrap && (result.touched.from < 0 || result.touched.to > g.Rows) {
		result.touched = rows{0, g.Rows}
	}
	return result
}

// write makes the changes that drops noted, to some rows.
func (s *cpuShower) write(r *rules, b *brush, own rows, drops []drop) {
	g := s.ground
	for n := range drops {
		d := &drops[n]
		if d.acted == 0 {
			continue
		}
		x, y := int(d.fromX>>cellBits), int(d.fromY>>cellBits)
		if cell := g.Index(x, y); own.hold(y) {
			s.crowds[cell] = 0
			g.Runoff[cell] += d.ran
		}
		disc := b
		if d.dug < 0 {
			disc = wide
		}
		switch {
		case d.dug == 0:
		case r.besideLock(&g.State, r.cellAt(d.fromX, d.fromY)):
			disc.digFree(&g.State, own, x, y, d.dug)
		default:
			disc.dig(g, own, x, y, d.dug)
		}
		if d.laid != 0 {
			lay(g, own, d)
		}
		if cell := r.cellAt(d.x, d.y); d.state == rolling && own.hold(int(d.y>>cellBits)) && s.next[cell] < process.Jammed {
			s.next[cell]++
		}
	}
}

// lay shares what a drop laid down among the four corners.
func lay(g *terrain.Terrain, own rows, d *drop) {
	column, u := corner(d.fromX)
	row, v := corner(d.fromY)
	x, y := int(column), int(row)
	north, south := split(d.laid, v)
	for j, amount := range [2]int32{north, south} {
		west, east := split(amount, u)
		if x >= 0 && x+1 < g.Columns && own.hold(y+j) {
			pair := g.Heights[g.Index(x, y+j):][:2]
			pair[0], pair[1] = pair[0]+west, pair[1]+east
		} else {
			add(g, own, x, y+j, west)
			add(g, own, x+1, y+j, east)
		}
	}
}

func (s *cpuShower) drops(count int) []drop { return slices.Clone(s.all[:count]) }
func (s *cpuShower) endedSteps() int64      { return s.ended }
func (s *cpuShower) close()                 {}
