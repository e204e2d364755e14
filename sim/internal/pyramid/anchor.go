package pyramid

import (
	"math"

	"github.com/gully/gully/sim/internal/param"
	"github.com/gully/gully/sim/internal/terrain"
)

// heldCells is the spacing of an anchor on the later levels: about the largest form that one of them can make.
const heldCells, leastSpacing = 8.0, 4

// Anchor holds a level to the large shape in its terrain's Anchor: the live cells' heights on a far coarser grid,
// in metres above the datum. It has the filters between the two grids, and never changes.
type Anchor struct{ shrinkX, shrinkY, spreadX, spreadY filter }

// NewAnchor records in a terrain the large shape that its level begins with.
func NewAnchor(g *terrain.Terrain, values param.Values, level int) *Anchor {
	spacing := heldCells
	if level == 0 {
		// Near 1, smaller shapes are kept too.
		square := float64(values["keep"] * values["keep"])
		spacing = max(min(values["feature_size"]/g.CellSize, 2*featureCells)*(2-float64(1.6*square*square)),
			leastSpacing)
	}
	count := func(cells int) int { return max(int(math.Round(float64(cells)/spacing)), 2) }
	width, height := count(g.Columns), count(g.Rows)
	a := &Anchor{
		newFilter(g.Columns, width, g.Edges), newFilter(g.Rows, height, g.Edges),
		newFilter(width, g.Columns, g.Edges), newFilter(height, g.Rows, g.Edges),
	}
	g.NeedAnchor(width * height)
	a.Record(g)
	return a
}

// Shape returns the large shape that a terrain in main memory has now.
func (a *Anchor) Shape(g *terrain.Terrain) []float32 {
	shape := make([]float32, len(g.Anchor))
	a.eachShape(g, func(at int, row []float32) { copy(shape[at:], row) })
	return shape
}

// eachShape visits the rows of the large shape, on any thread. Each begins at `at` in the anchor.
func (a *Anchor) eachShape(g *terrain.Terrain, visit func(at int, row []float32)) {
	height := a.shrinkY.count()
	quantum := float32(g.Quantum)
	g.Pool.Rows(height, g.Columns*g.Rows/height, func(_, from, to int) {
		sums, row := make([]float32, g.Columns), make([]float32, a.shrinkX.count())
		for y := from; y < to; y++ {
			clear(sums)
			for _, t := range a.shrinkY.of(y) {
				addHeights(sums, g.Heights[g.Index(0, int(t.index)):], t.weight, &g.Machine)
			}
			a.shrinkX.along(row, sums)
			for x := range row {
				row[x] *= quantum
			}
			visit(y*len(row), row)
		}
	})
}

// Record makes the terrain's present large shape the one that is held.
func (a *Anchor) Record(g *terrain.Terrain) {
	if g.Device != nil {
		a.holdOnDevice(g, 0)
	} else {
		g.Anchor = a.Shape(g)
	}
}

// Move adds to the anchor what has been done to the terrain since it had a shape, so that Hold does not undo that.
func (a *Anchor) Move(g *terrain.Terrain, shape []float32) {
	g.OnHost(func() {
		a.eachShape(g, func(at int, row []float32) {
			for x, height := range row {
				g.Anchor[at+x] += height - shape[at+x]
			}
		})
	})
}

// Hold undoes a share of the change in the large shape since the anchor was recorded, and records it again. To the
// processes this is an uplift that matches their erosion, so a level can cut deep and still only add detail.
func (a *Anchor) Hold(g *terrain.Terrain, share float64) {
	if share == 0 {
		return
	}
	g.MakeRoomToShift()
	if g.Device != nil && !g.HasLock() {
		a.holdOnDevice(g, float32(share))
	} else {
		g.OnHost(func() { a.holdOnHost(g, float32(share)) })
	}
}

// holdOnHost is anchor.glsl on the CPU.
func (a *Anchor) holdOnHost(g *terrain.Terrain, share float32) {
	width := a.shrinkX.count()
	rises := make([]float32, len(g.Anchor))
	a.eachShape(g, func(at int, row []float32) {
		for x, height := range row {
			rises[at+x] = float32(share * (g.Anchor[at+x] - height))
			g.Anchor[at+x] = height + rises[at+x]
		}
	})
	g.Shift(func() func(y int) []float32 {
		const kept = 4 // rows of rises, spread to the live cells: those under one cubic
		rows := make([]float32, (kept+1)*g.Columns)
		cached := [kept]int32{-1, -1, -1, -1}
		return func(y int) []float32 {
			sums := rows[kept*g.Columns:]
			clear(sums)
			for _, t := range a.spreadY.of(y) {
				row := rows[int(t.index%kept)*g.Columns:][:g.Columns]
				if cached[t.index%kept] != t.index {
					cached[t.index%kept] = t.index
					a.spreadX.along(row, rises[int(t.index)*width:])
				}
				addRow(sums, row, t.weight, &g.Machine)
			}
			return sums
		}
	})
}
