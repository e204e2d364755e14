package pyramid

import (
	"image"
	"math"
	"slices"

	"github.com/gully/gully/internal/kernel"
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
	a.holdShape(g, &holding{anchor: kernel.InMemory(shape), rises: kernel.InMemory(make([]float32, len(shape)))})
	return shape
}

// holding compares a terrain's large shape with an anchor.
type holding struct {
	anchor         kernel.Array[float32]
	rises          kernel.Array[float32] // the shape in units, until hold has made it the metres to rise by
	width          int
	quantum, share float32
}

// hold takes a cell of the anchor, and records the height that it will have.
//
//gully:kernel
func hold(h *holding, x, y int) {
	cell := y*h.width + x
	height := float32(h.rises.At[cell] * h.quantum)
	rise := float32(h.share * (h.anchor.At[cell] - height))
	h.anchor.At[cell], h.rises.At[cell] = height+rise, rise
}

// holdShape runs hold on the shape of a terrain in main memory.
func (a *Anchor) holdShape(g *terrain.Terrain, h *holding) {
	h.width, h.quantum = a.shrinkX.count(), float32(g.Quantum)
	height := a.shrinkY.count()
	g.Pool.Rows(height, g.Columns*g.Rows/height, func(_, from, to int) {
		sum := rowSum{sums: make([]float32, g.Columns)}
		for y := from; y < to; y++ {
			sum.over(a.shrinkY.taps[y], func(rows [rowsAtOnce]int) {
				for n, row := range rows {
					sum.heights[n] = g.Heights[g.Index(0, row):]
				}
				addHeightsRow(&sum, 0, g.Columns)
			})
			a.shrinkX.along(h.rises.At[y*h.width:][:h.width], sum.sums)
			holdRow(h, 0, h.width, y)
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
		for i, height := range a.Shape(g) {
			g.Anchor[i] += height - shape[i]
		}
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

func (a *Anchor) holdOnHost(g *terrain.Terrain, share float32) {
	rises := make([]float32, len(g.Anchor))
	a.holdShape(g, &holding{anchor: kernel.InMemory(g.Anchor), rises: kernel.InMemory(rises), share: share})
	g.Shift(func() func(y int) []float32 {
		sum := rowSum{sums: make([]float32, g.Columns)}
		spread := make([]float32, rowsAtOnce*g.Columns) // rows of rises, at the live columns
		kept := [rowsAtOnce]int{-1, -1, -1, -1}
		add := func(rows [rowsAtOnce]int) {
			for n, row := range rows {
				slot := slices.Index(kept[:], row)
				if slot < 0 {
					slot = slices.IndexFunc(kept[:], func(other int) bool { return !slices.Contains(rows[:], other) })
					kept[slot] = row
					a.spreadX.along(spread[slot*g.Columns:][:g.Columns], rises[row*a.shrinkX.count():])
				}
				sum.values[n] = spread[slot*g.Columns:]
			}
			addValuesRow(&sum, 0, g.Columns)
		}
		return func(y int) []float32 {
			sum.over(a.spreadY.taps[y], add)
			return sum.sums
		}
	})
}

// spreading is the last filter of a hold, with the land that it raises.
type spreading struct {
	filtering
	land terrain.Shifter
}

//gully:kernel device
func raiseBySpread(s *spreading, x, y int) shifted {
	return shifted(s.land.Raise(x, y, s.add(0, y, x, s.stride)))
}

// holdOnDevice only records the anchor if the share is 0.
func (a *Anchor) holdOnDevice(g *terrain.Terrain, share float32) {
	d := g.Device
	width, height := a.shrinkX.count(), a.shrinkY.count()
	narrow, wide := image.Rect(0, 0, width, height), image.Rect(0, 0, g.Columns, height)
	buffer := d.NewBuffer((width + g.Columns) * height)
	defer d.Free(buffer)
	rises := kernel.OnDevice[float32](buffer, 0, width*height)
	// This has the live columns, in the anchor's rows.
	between := kernel.OnDevice[float32](buffer, width*height, g.Columns*height)

	live := g.Ground().Heights.Slice(g.Index(0, 0), g.Len())
	f := &filtering{heights: live, stride: g.Stride, out: between, outStride: g.Columns}
	a.shrinkY.eachGroup(f, func() { filterDownKernel.Dispatch(d, f, wide) })
	f = &filtering{values: between, stride: g.Columns, out: rises, outStride: width}
	a.shrinkX.eachGroup(f, func() { filterAcrossKernel.Dispatch(d, f, narrow) })
	anchor := kernel.OnDevice[float32](g.Buffers.Anchor, 0, width*height)
	holdKernel.Dispatch(d, &holding{anchor, rises, width, float32(g.Quantum), share}, narrow)
	if share == 0 {
		return
	}
	f = &filtering{values: rises, stride: width, out: between, outStride: g.Columns}
	a.spreadX.eachGroup(f, func() { filterAcrossKernel.Dispatch(d, f, wide) })
	last := &spreading{filtering{tapGroup: a.spreadY.groups[0], values: between, stride: g.Columns}, g.Shifter()}
	g.AccountShift(terrain.Shifted(raiseBySpreadKernel.Measure(d, last, g.Live())))
}
