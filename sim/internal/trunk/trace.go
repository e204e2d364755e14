// Package trunk finds the large rivers of a terrain as it stands, and clears the ponds from their beds.
//
// Routing every cell of a large map would take as long as eroding it. So rain is sampled on a lattice, and each sample
// is followed down the steepest way until it meets an earlier one. The work grows with the length of the rivers, and
// not with the area of the map.
package trunk

import (
	"maps"
	"math"
	"slices"

	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/sim/internal/flow"
	"github.com/gully/gully/sim/internal/process"
	"github.com/gully/gully/sim/internal/terrain"
)

// samples is about how many the lattice has. A river that drains a thousandth of the map gets 65 of them.
const samples = 1 << 16

// usualTrail is a little more than the mean length of a sample's trail, in spacings of the lattice.
const usualTrail = 2

// flatNoise, in units of height, is the noise that lets a river wind over a flat, where it would else follow the grid.
// So a hollow may seem to spill that much too high.
const flatNoise = 16

// sinkCells is how much of a hollow is flooded before it may count as the end of its rivers.
const sinkCells = 1 << 13

// Reach is one cell of a river.
type Reach struct {
	Cell int32   // its index in the terrain
	Next int32   // the reach below, which comes later in the list; -1 at a mouth
	Area float32 // the cells that it drains, each by its rain
}

// mark holds what is known of a cell. Its lowest three bits are the steepest way down, but during a search the way
// back to where that came from.
type mark uint8

const (
	wayBits  mark = 7
	searched mark = 1 << (iota + 2)
	onTrail       // of the sample that is being followed
	drained       // on an earlier trail, an outlet, or the sea
	noWay         // it is a pit, or on a flat
	onBorder      // of a map that wraps or is closed
)

var (
	// ways lead to the neighbours. The way back from one is 7 minus its number.
	ways        = [8][2]int{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}
	perDistance = [8]float32{math.Sqrt2 / 2, 1, math.Sqrt2 / 2, 1, 1, math.Sqrt2 / 2, 1, math.Sqrt2 / 2}
)

// trail is where a sample has run until it met drained ground.
type trail struct {
	end   int32 // in the tracer's cells; it begins where the trail before ends
	joins int32 // the drained cell
}

type tracer struct {
	terrain *terrain.Terrain
	offsets [8]int32
	marks   []mark
	inflows inflows
	cells   []int32
	trails  []trail

	// isSink says where a hollow of over sinkCells keeps its water. It is nil if they all spill.
	isSink func(cell int) bool

	queue flow.Heap
	seen  []seenCell
}

// seenCell is one that a search has marked.
type seenCell struct {
	cell int32
	way  mark // down
}

// Trace lists the cells that drain at least a share of a terrain in main memory. Water crosses a hollow by the lowest
// way to where it spills, and ends in the sea, at an open or fixed border, or else in the lowest cell.
func Trace(g *terrain.Terrain, springs []process.Spring, share float64) []Reach {
	return newTracer(g).trace(springs, share)
}

func (t *tracer) trace(springs []process.Spring, share float64) []Reach {
	g := t.terrain
	cells := float64(g.Width * g.Height)
	spacing := max(math.Sqrt(cells/samples), 1)
	columns, rows := lattice(g.Width, spacing), lattice(g.Height, spacing)
	count := len(columns) * len(rows)
	eachSample := func(visit func(cell int32, area float32)) {
		area, hasMask := float32(cells/float64(count)), g.HasRainMask()
		for _, y := range rows {
			for _, x := range columns {
				if cell := g.Cell(x, y); hasMask {
					visit(int32(cell), float32(area*terrain.Share(g.Masks.Levels[cell].Rain)))
				} else {
					visit(int32(cell), area)
				}
			}
		}
		for _, spring := range springs {
			visit(int32(g.CellAtShare(spring.East, spring.South)), float32(spring.Area*cells))
		}
	}
	t.trails = make([]trail, 0, count+len(springs))
	t.cells = make([]int32, 0, int(min(usualTrail*spacing*float64(count), cells)))
	eachSample(t.rain)
	t.inflows.number()
	eachSample(func(cell int32, area float32) {
		if area != 0 {
			*t.inflows.at(cell) += area
		}
	})
	return t.reaches(float32(share * cells))
}

// lattice returns evenly spread places along a side, at least spacing apart.
func lattice(side int, spacing float64) []int {
	places := make([]int, max(int(float64(side)/spacing), 1))
	for i := range places {
		places[i] = (2*i + 1) * side / (2 * len(places))
	}
	return places
}

func newTracer(g *terrain.Terrain) *tracer {
	t := &tracer{terrain: g, marks: make([]mark, g.Len()), inflows: newInflows(g.Len())}
	for k, way := range ways {
		t.offsets[k] = int32(way[1]*g.Stride + way[0])
	}
	s := &slopes{marks: t.marks, heights: g.Heights, stride: g.Stride, first: g.Cell(0, 0), sea: g.Sea}
	g.Pool.Each(g.Height-2, func(_, row int) { markWayRow(s, 1, g.Width-1, row+1) })
	for x := range g.Width {
		t.markBorder(g.Cell(x, 0))
		t.markBorder(g.Cell(x, g.Height-1))
	}
	for y := range g.Height {
		t.markBorder(g.Cell(0, y))
		t.markBorder(g.Cell(g.Width-1, y))
	}
	if !g.Leaks() && !g.HasCoast() {
		t.marks[lowestCell(g)] |= drained
	}
	return t
}

func (t *tracer) markBorder(cell int) {
	g := t.terrain
	if g.Leaks() {
		t.marks[cell] = drained
		return
	}
	t.marks[cell] = onBorder
	var around [8]int32
	for way := range around {
		around[way] = g.Heights[t.neighbour(int32(cell), way)]
	}
	t.marks[cell] |= markOf(g.Heights[cell], g.Sea, around)
}

func lowestCell(g *terrain.Terrain) int {
	lowest := g.Cell(0, 0)
	for y := range g.Height {
		row := g.Cell(0, y)
		for x, height := range g.Heights[row:][:g.Width] {
			if height < g.Heights[lowest] {
				lowest = row + x
			}
		}
	}
	return lowest
}

// neighbour returns the cell itself where a closed edge is in the way.
func (t *tracer) neighbour(cell int32, way int) int32 {
	if t.marks[cell]&onBorder == 0 {
		return cell + t.offsets[way]
	}
	return t.neighbourOnBorder(cell, way)
}

func (t *tracer) neighbourOnBorder(cell int32, way int) int32 {
	x, y := t.terrain.Position(int(cell))
	if other, ok := cellAt(t.terrain, x+ways[way][0], y+ways[way][1]); ok {
		return other
	}
	return cell
}

// cellAt returns the cell at a position in the map or near it, if there is one.
func cellAt(g *terrain.Terrain, x, y int) (cell int32, ok bool) {
	if g.Edges == terrain.Wrap {
		x, y = (x%g.Width+g.Width)%g.Width, (y%g.Height+g.Height)%g.Height
	}
	return int32(g.Cell(x, y)), x >= 0 && x < g.Width && y >= 0 && y < g.Height
}

// rain follows the water of that area from a cell until it joins an earlier trail.
func (t *tracer) rain(cell int32, area float32) {
	if area == 0 {
		return
	}
	t.inflows.add(cell)
	marks := t.marks
	first := len(t.cells)
	for own := marks[cell]; own&drained == 0; own = marks[cell] {
		marks[cell] = own | onTrail
		t.cells = append(t.cells, cell)
		switch {
		case own&(noWay|onBorder) == 0:
			cell += t.offsets[own&wayBits]
		case own&noWay == 0:
			cell = t.neighbourOnBorder(cell, int(own&wayBits))
		default:
			cell = t.escape(cell)
		}
	}
	for _, passed := range t.cells[first:] {
		marks[passed] = marks[passed]&^onTrail | drained
	}
	if len(t.cells) > first {
		t.trails = append(t.trails, trail{int32(len(t.cells)), cell})
		t.inflows.add(cell)
	}
}

// escape floods from the pit at the trail's end until it comes to lower or drained ground. It returns that cell, and
// leads the trail up to it.
func (t *tracer) escape(pit int32) int32 {
	heights, exit := t.terrain.Heights, pit
	t.queue = t.queue[:0]
	t.seen = append(t.seen[:0], seenCell{pit, 0})
	t.marks[pit] |= searched
	maySink := t.isSink != nil
	for heights[exit] >= heights[pit] && t.marks[exit]&drained == 0 {
		if maySink && len(t.seen) > sinkCells {
			if maySink = false; t.isSink(int(pit)) {
				exit = pit
				break
			}
		}
		for way := range ways {
			if other := t.neighbour(exit, way); t.marks[other]&searched == 0 {
				t.seen = append(t.seen, seenCell{other, t.marks[other] & wayBits})
				t.marks[other] = t.marks[other]&^wayBits | searched | mark(7-way)
				t.queue.Push(heights[other]+int32(portable.Hash(uint32(other))%flatNoise), other)
			}
		}
		_, exit = t.queue.Pop()
	}
	if exit == pit {
		t.marks[pit] = t.marks[pit]&^onTrail | drained
		t.cells = t.cells[:len(t.cells)-1]
	} else {
		t.extendTrail(exit)
	}
	for _, s := range t.seen {
		t.marks[s.cell] = t.marks[s.cell]&^(searched|wayBits) | s.way
	}
	return exit
}

// extendTrail makes the trail end beside a cell that a search has found. If the way there crosses the trail, the loop
// is left out.
func (t *tracer) extendTrail(exit int32) {
	back := func(cell int32) int32 { return t.neighbour(cell, int(t.marks[cell]&wayBits)) }
	fork := back(exit)
	steps := 0
	for ; t.marks[fork]&onTrail == 0; fork = back(fork) {
		steps++
	}
	for last := t.cells[len(t.cells)-1]; last != fork; last = t.cells[len(t.cells)-1] {
		t.marks[last] &^= onTrail
		t.cells = t.cells[:len(t.cells)-1]
	}
	t.cells = append(t.cells, make([]int32, steps)...)
	for n, cell := 1, back(exit); n <= steps; n, cell = n+1, back(cell) {
		t.cells[len(t.cells)-n] = cell
		t.marks[cell] |= onTrail
	}
}

// reaches adds the areas up, the latest trail first, as each flows into an earlier one. A mouth on a border is listed,
// and one in the sea is not.
func (t *tracer) reaches(least float32) (all []Reach) {
	above := map[int32][]int32{} // the reaches that flow into a cell from other trails
	add := func(cell int32, area float32) {
		if t.inflows.has(cell) {
			for _, n := range above[cell] {
				all[n].Next = int32(len(all))
			}
			delete(above, cell)
		}
		all = append(all, Reach{Cell: cell, Next: int32(len(all) + 1), Area: area})
	}
	for n := len(t.trails) - 1; n >= 0; n-- {
		first := int32(0)
		area := float32(0)
		if n > 0 {
			first = t.trails[n-1].end
		}
		for _, cell := range t.cells[first:t.trails[n].end] {
			if t.inflows.has(cell) {
				area += *t.inflows.at(cell)
			}
			if area >= least {
				add(cell, area)
			}
		}
		joins := t.trails[n].joins
		*t.inflows.at(joins) += area
		if area >= least {
			all[len(all)-1].Next = -1
			above[joins] = append(above[joins], int32(len(all)-1))
		}
	}
	for _, outlet := range slices.Sorted(maps.Keys(above)) {
		if t.terrain.Heights[outlet] > t.terrain.Sea {
			add(outlet, *t.inflows.at(outlet))
			all[len(all)-1].Next = -1
		}
	}
	return all
}
