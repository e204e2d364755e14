package earthwork

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

// Maps are what works are laid on. They are changed in place.
type Maps struct {
	Grid    layout.Grid
	Heights []float32
	Water   []float32 // its depths; nil if there is none, and no work lies under the sea
	// Traces are the layers that erosion has left, which earthworks wipe out.
	Traces [][]float32
}

// Lay grades the pads and roads into maps that have the plan's waters.
func (p *Plan) Lay(m Maps) {
	for _, f := range slices.Concat(p.fords, p.undercuts) {
		f.deepen(m, &p.waters[f.water])
	}
	var rest []*work
	for _, w := range p.works {
		if w.yieldsTo == "" {
			rest = append(rest, w)
		} else {
			p.newLaying(m, w).layAll()
		}
	}
	if len(rest) > 0 {
		p.newLaying(m, rest...).layAll()
	}
	if !p.isCrowded {
		p.regrade(m, rest)
	}
}

// laying is works that are laid together, so that none buries or undercuts another.
type laying struct {
	Maps
	step       layout.Point
	scale      float64
	cell, sea  float64
	works      []placedWork
	waters     []placedWater
	reach      float64 // of the widest bank
	shoulder   float64 // the width of the rounded edge of a bed
	rounding   float64 // the most by which the edge of a bank is rounded, in metres of height
	relief     relief
	isYielding bool // whether rivers cut through the beds
}

// placedWork is a work, or one of its copies around a map that wraps.
type placedWork struct {
	*work
	shift  layout.Point
	box    layout.Box // of its bed
	pieces []piece
}

// placedWater is likewise.
type placedWater struct {
	*Water
	shift layout.Point
	fords []layout.Box
}

func (p *Plan) newLaying(m Maps, works ...*work) *laying {
	cell := cellOf(m.Grid)
	l := &laying{Maps: m, step: m.Grid.Step(), scale: p.scale, cell: cell, sea: p.sea,
		shoulder: max(cell, 0.4*p.scale), rounding: p.scale / 2,
		relief: newRelief(m.Grid, p.scale), isYielding: works[0].yieldsTo != ""}
	pieces := make([][]piece, len(works))
	m.Grid.Pool.Each(len(works), func(_, i int) { pieces[i] = works[i].pieces(m.Grid, m.Heights, p.scale) })
	for _, piece := range slices.Concat(pieces...) {
		l.reach = max(l.reach, (max(piece.depth[cut], piece.depth[fill])+l.rounding)/piece.fade)
	}
	for _, shift := range shiftsOf(m.Grid) {
		for i, w := range works {
			placed := placedWork{w, shift, shifted(w.line.Box().Grown(w.half(cell)), shift), pieces[i]}
			if !placed.box.Grown(l.reach).Overlaps(layout.Box{Max: m.Grid.Size}) {
				continue
			}
			if shift != (layout.Point{}) {
				placed.pieces = slices.Clone(placed.pieces)
				for n := range placed.pieces {
					placed.pieces[n].from = placed.pieces[n].from.Add(shift)
				}
			}
			l.works = append(l.works, placed)
		}
		for i := range p.waters {
			l.waters = append(l.waters, p.placeWater(i, shift, m.Grid))
		}
	}
	return l
}

func (p *Plan) placeWater(number int, shift layout.Point, g layout.Grid) placedWater {
	w := placedWater{Water: &p.waters[number], shift: shift}
	for _, f := range p.fords {
		for _, roadShift := range shiftsOf(g) {
			if f.water == number {
				w.fords = append(w.fords, shifted(f.wetBox(f.road.half(cellOf(g))), roadShift))
			}
		}
	}
	return w
}

// block is a square of cells, whose side is a power of two. The map's edge may cut it short.
type block struct{ x, y, side int }

func (l *laying) end(b block) (x, y int) {
	return min(b.x+b.side, l.Grid.Width), min(b.y+b.side, l.Grid.Height)
}

// boxOf holds the centres of a block's cells.
func (l *laying) boxOf(b block) layout.Box {
	x, y := l.end(b)
	return layout.Box{Min: l.Grid.Centre(b.x, b.y), Max: l.Grid.Centre(x-1, y-1)}
}

// nearby is what may matter to a block.
type nearby struct {
	pieces []*piece
	pads   []*placedWork
	waters []*placedWater
}

// layAll shares the map among the threads. Each cell's height depends on no other's, so it is changed in place.
func (l *laying) layAll() {
	const blocksAcross = 16
	side := max(1<<bits.Len(uint(max(l.Grid.Width, l.Grid.Height)-1))/blocksAcross, tileSide)
	across, down := (l.Grid.Width+side-1)/side, (l.Grid.Height+side-1)/side
	graders := make([]grader, l.Grid.Pool.Size())
	l.Grid.Pool.Each(across*down, func(part, n int) {
		b := block{n % across * side, n / across * side, side}
		g := &graders[part]
		g.laying = l
		if near := g.gather(b); len(near.pieces)+len(near.pads) > 0 {
			g.measureTiles(b)
			g.lay(b, near, 0)
		}
	})
}

// The ground's range is kept for tiles of cells. The smallest blocks are laid cell by cell.
const tileSide, leastSide = 16, 4

// grader is one thread's memory for a laying.
type grader struct {
	*laying
	first  block
	tiles  []span
	lists  [16]nearby // for each depth of the division into blocks
	bounds []bound
	banks  []bankDepth
}

// span is a range of heights.
type span struct{ low, high float64 }

func (g *grader) gather(b block) *nearby {
	near := &g.lists[0]
	*near = nearby{near.pieces[:0], near.pads[:0], near.waters[:0]}
	box := g.boxOf(b)
	around := box.Grown(g.reach)
	for i := range g.works {
		w := &g.works[i]
		if !around.Overlaps(w.box) {
			continue
		}
		if w.isPad() && box.Overlaps(w.box) {
			near.pads = append(near.pads, w)
		}
		for n := range w.pieces {
			if p := &w.pieces[n]; beyond(around, p.from) <= p.length+p.half {
				near.pieces = append(near.pieces, p)
			}
		}
	}
	for i := range g.waters {
		near.waters = append(near.waters, &g.waters[i])
	}
	return near
}

func (g *grader) measureTiles(b block) {
	g.first, g.tiles = b, g.tiles[:0]
	for y := 0; y < b.side; y += tileSide {
		for x := 0; x < b.side; x += tileSide {
			g.tiles = append(g.tiles, g.scan(block{b.x + x, b.y + y, tileSide}))
		}
	}
}

func (g *grader) scan(b block) span {
	low, high := float32(infinity), float32(-infinity)
	east, south := g.end(b)
	for y := b.y; y < south && b.x < east; y++ {
		for _, height := range g.Heights[y*g.Grid.Width+b.x : y*g.Grid.Width+east] {
			if height < low {
				low = height
			}
			if height > high {
				high = height
			}
		}
	}
	return span{float64(low), float64(high)}
}

// groundOf is the range of a block's heights, before any of it is laid.
func (g *grader) groundOf(b block) span {
	if b.side < tileSide {
		return g.scan(b)
	}
	all := span{infinity, -infinity}
	stride, count := g.first.side/tileSide, b.side/tileSide
	first := (b.y-g.first.y)/tileSide*stride + (b.x-g.first.x)/tileSide
	for row := range count {
		for _, tile := range g.tiles[first+row*stride:][:count] {
			all = span{least(all.low, tile.low), most(all.high, tile.high)}
		}
	}
	return all
}

// lay leaves out what cannot matter to a block, and goes on with its quarters.
func (g *grader) lay(b block, outer *nearby, depth int) {
	box := g.boxOf(b)
	centre, radius := box.Centre(), float64(box.Min.Distance(box.Max)/2)+1e-6
	ground := g.groundOf(b)
	near := &g.lists[depth+1]
	*near = nearby{near.pieces[:0], near.pads[:0], near.waters[:0]}
	var change float64 // the most that a cell may get
	for _, pad := range slices.Backward(outer.pads) {
		half := pad.half(g.cell)
		inside := pad.line.Depth(centre.Sub(pad.shift), radius+float64(2*half)) + half
		if inside > -radius {
			near.pads = append(near.pads, pad)
			change = max(change, ground.high-pad.heights[0], pad.heights[0]-ground.low)
		}
		if inside >= radius {
			near.pads = append(near.pads[:0], pad)
			g.keepWaters(near, outer, box, change)
			g.layCells(b, near, pad)
			return
		}
	}
	banks, isClear := g.keepPieces(near, outer.pieces, centre, radius, ground)
	change = max(change, banks)
	if len(near.pieces)+len(near.pads) == 0 {
		return
	}
	g.keepWaters(near, outer, box, change)
	if isClear && len(near.pads)+len(near.waters) == 0 && g.layPatch(b, near) {
		return
	}
	if b.side <= leastSide {
		g.layCells(b, near, nil)
		return
	}
	side := b.side / 2
	for quarter := range 4 {
		x, y := b.x+quarter%2*side, b.y+quarter/2*side
		if x < g.Grid.Width && y < g.Grid.Height {
			g.lay(block{x, y, side}, near, depth+1)
		}
	}
}

// keepWaters keeps those that a change of some metres in a box could harm, or that may flood it.
func (g *grader) keepWaters(near, outer *nearby, box layout.Box, change float64) {
	for _, w := range outer.waters {
		reach := float64(box.Min.Distance(box.Max)/2) + g.shoreReach(w, change)
		if _, found := w.nearest(box.Centre().Sub(w.shift), reach, g.cell); found || slices.ContainsFunc(w.fords, box.Overlaps) {
			near.waters = append(near.waters, w)
		}
	}
}

// shoreReach is how far from a water's line a change of some metres may have to be limited.
func (l *laying) shoreReach(w *placedWater, change float64) float64 {
	return w.half(l.cell) + l.rim() + math.Abs(change)/shoreSlope
}

// rim is the width of the ground around water that is never cut below its surface.
func (l *laying) rim() float64 { return float64(math.Sqrt2 * l.cell) }

// layCells takes the pad that covers all of a block, if there is one.
func (g *grader) layCells(b block, near *nearby, covering *placedWork) {
	east, south := g.end(b)
	for y := b.y; y < south; y++ {
		for x := b.x; x < east; x++ {
			c := g.target(x, y)
			if covering != nil {
				c.level(covering.heights[0])
			} else {
				g.grade(&c, near)
			}
			if c.isBed || c.height != c.ground {
				g.finish(&c, near)
			}
		}
	}
}

func (g *grader) target(x, y int) target {
	index := y*g.Grid.Width + x
	at := layout.Point{East: float64((float64(x) + 0.5) * g.step.East),
		South: float64((float64(y) + 0.5) * g.step.South)}
	return target{index: index, at: at, ground: float64(g.Heights[index])}
}
