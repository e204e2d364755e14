package slide

import (
	"slices"

	"github.com/gully/gully/sim/internal/terrain"
)

const lanes = 8

type cpuPasser struct {
	ground *terrain.Terrain
	next   []int32
	bands  []band
	rock   hardRock
}

// band is one thread's share of a pass.
type band struct {
	east, north, south []int32
	lost               int64
	changed            bool
}

func newCPUPasser(ground *terrain.Terrain) *cpuPasser {
	p := &cpuPasser{ground: ground, next: slices.Clone(ground.Heights), bands: make([]band, ground.Crew.Size())}
	for i := range p.bands {
		n := ground.Columns
		p.bands[i] = band{east: make([]int32, n+1), north: make([]int32, n), south: make([]int32, n)}
	}
	if m := ground.Masks; m != nil && m.Column != nil {
		p.rock.beds, p.rock.runs = make([]float32, ground.Len()), make([]float32, ground.Len())
	}
	return p
}

func (p *cpuPasser) pass(r *rules) (stable bool) {
	g := p.ground
	if g.IsHard() && r.loose == 0 {
		p.survey()
	}
	g.Crew.Rows(g.Rows, g.Columns, func(part, from, to int) { p.passBand(r, &p.bands[part], from, to) })
	g.Heights, p.next = p.next, g.Heights
	stable = true
	for _, b := range p.bands {
		g.Lost += b.lost
		stable = stable && !b.changed && b.lost == 0
	}
	return stable
}

// survey brings the rock up to date for a pass.
func (p *cpuPasser) survey() {
	g, rock := p.ground, &p.rock
	m := g.Masks
	rock.Rock, rock.heights, rock.bedrock, rock.levels, rock.shift, rock.column = g.Rock(), g.Heights, g.Bedrock, m.Levels, m.Shift, m.Column
	if rock.beds == nil {
		return
	}
	g.Crew.Rows(g.Rows+2, g.Columns, func(_, from, to int) {
		first, cells := from*g.Stride, (to-from)*g.Stride
		n := p.vectored(cells)
		if n > 0 {
			profileAVX2(rock, first, n)
		}
		rock.profile(m, first+n, first+cells)
	})
}

func (p *cpuPasser) passBand(r *rules, b *band, from, to int) {
	g := p.ground
	east, north, south := b.east, b.north, b.south
	var lost int64
	var changed int32
	p.faces(r, north, g.Index(0, from-1), g.Stride, 1)
	if from == 0 {
		lost -= terrain.Sum(north)
	}
	for y := from; y < to; y++ {
		row := g.Index(0, y)
		p.faces(r, east, row-1, 1, g.Stride)
		p.faces(r, south, row, g.Stride, 1)
		gains, drowned := p.settle(r, p.next[row:][:g.Columns], g.Heights[row:], east, north, south)
		changed, lost = changed|gains, lost+drowned+int64(east[g.Columns]-east[0])
		north, south = south, north
	}
	if to == g.Rows {
		lost += terrain.Sum(north)
	}
	b.lost, b.changed = lost, changed != 0
}

// vectored is how many cells of a run go to the assembly. The Go kernel takes the others.
func (p *cpuPasser) vectored(cells int) int {
	if p.ground.AVX2 {
		return cells &^ (lanes - 1)
	}
	return 0
}

func (p *cpuPasser) faces(r *rules, moved []int32, first, across, along int) {
	n, heights := p.vectored(len(moved)), p.ground.Heights
	if n > 0 && r.creep == 1 {
		creepAVX2(r, &moved[0], &heights[first], n, across, along)
	} else if n > 0 {
		talusAVX2(r, &moved[0], &heights[first], n, across, along)
	}
	r.faces(moved[n:], heights, first+n, across, along)
	if r.loose == 1 {
		spareRock(moved, &p.ground.State, first, across)
	} else if p.ground.IsHard() {
		if n > 0 {
			resistAVX2(r, &p.rock, &moved[0], first, n, across, along)
		}
		r.resist(moved[n:], &p.rock, &p.ground.State, first+n, across, along)
	}
	if p.ground.HasLock() {
		p.ground.Restrain(moved, first, across)
	}
}

// laneSums is what settleAVX2 found in each lane. What reached the sea is summed in halves of 16 bits, which cannot overflow in a row.
type laneSums struct{ changed, low, high [lanes]int32 }

func (p *cpuPasser) settle(r *rules, next, heights, east, north, south []int32) (changed int32, drowned int64) {
	n := p.vectored(len(next))
	changed, drowned = r.settle(next[n:], heights[n:], east[n:], north[n:], south[n:])
	if n > 0 {
		var sums laneSums
		settleAVX2(r, &next[0], &heights[0], &east[0], &north[0], &south[0], n, &sums)
		for lane := range lanes {
			changed, drowned = changed|sums.changed[lane], drowned+int64(sums.low[lane])+int64(sums.high[lane])<<16
		}
	}
	return changed, drowned
}

func (p *cpuPasser) steepest() float32 {
	g, most := p.ground, make([]float32, len(p.bands))
	g.Crew.Rows(g.Rows+1, g.Columns, func(part, from, to int) {
		for y := from; y < to; y++ {
			most[part] = max(most[part], steepest(g.Heights, g.Index(0, y-1), g.Columns, g.Stride, 1))
			if y < g.Rows {
				most[part] = max(most[part], steepest(g.Heights, g.Index(-1, y), g.Columns+1, 1, g.Stride))
			}
		}
	})
	return slices.Max(most)
}

func (p *cpuPasser) close() {}
