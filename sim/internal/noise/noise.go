// Package noise makes landscapes of fractal simplex noise.
//
// The landscape is a function of position on the map, sampled at the cells' centres, so it is the same at any size.
// Octaves too fine for the grid fade out instead of aliasing.
package noise

import (
	"math"
	"slices"
	"sync"

	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/param"
)

var Params = []param.Param{
	{Key: "shape", Label: "Shape", Choices: shapeNames,
		Help: "The landform that the noise is laid over: none, a mountain range, an island, a plateau, a basin, a volcano, a valley through a plateau, or a low plain to paint on."},
	{Key: "shape_size", Label: "Shape size", Unit: "×", Min: 0.25, Max: 2, Default: 1,
		Help: "How much of the map the shape covers."},
	{Key: "relief", Label: "Relief", Unit: "of the side",
		Min: 0.001, Max: 1, SliderMin: 0.01, SliderMax: 0.4, Default: 0.2, Log: true,
		Help: "How tall the landscape is for its size, up to 16 km, while the high height is automatic."},
	{Key: "frequency", Label: "Frequency", Unit: "per map", Min: 0.25, Max: 32, Default: 1.1, Log: true,
		Help: "How many of the largest landforms fit across the map."},
	{Key: "octaves", Label: "Octaves", Min: 1, Max: 16, Default: 12, Whole: true,
		Help: "How many layers of ever finer detail are added."},
	{Key: "gain", Label: "Gain", Unit: "per octave", Min: 0.1, Max: 0.9, Default: 0.5,
		Help: "How strong each layer is beside the one before: high is rough."},
	{Key: "lacunarity", Label: "Lacunarity", Unit: "per octave", Min: 1.25, Max: 4, Default: 2,
		Help: "How much finer each layer is than the one before."},
	{Key: "ridged", Label: "Ridged", Min: 0, Max: 1, Default: 0.75,
		Help: "From rolling hills at 0 to sharp crests above smooth valleys at 1."},
	{Key: "valleys", Label: "Long valleys", Min: 0, Max: 1,
		Help: "From basins between the largest landforms at 0 to long, winding valleys at 1."},
	{Key: "warp", Label: "Warp", Min: 0, Max: 1, Default: 0.25,
		Help: "How far ridges and valleys are bent and folded."},
}

// probeCells is the side of the grid that finds a landscape's range.
const probeCells = 96

// extent is the size of a map whose longer side is 1.
type extent struct{ width, height float64 }

// centre returns the position of a cell's centre along a side, from the middle of the map.
func centre(cell, cells int, side float64) float64 {
	return float64(((float64(cell)+0.5)/float64(cells) - 0.5) * side)
}

type interval struct{ low, high float64 }

// Landscape is noise that is laid over a shape. Any number of goroutines may use it.
type Landscape struct {
	values param.Values
	seed   uint32
	extent
	outline       outline
	rough, shaped interval // of the noise, and of the shape with the noise on it
}

// New finds the range of a landscape. aspect is the ground's width over its height, which the cells only approximate.
func New(values param.Values, seed uint32, aspect float64, wrap bool) *Landscape {
	l := &Landscape{values: values, seed: seed, extent: extent{min(aspect, 1), min(1/aspect, 1)}}
	l.outline = newOutline(values, seed, l.width, l.height, wrap)
	probe := l.grid(probeCells, probeCells, math.Inf(1))
	rows := make([][probeCells]float32, probeCells)
	r := &segment{step: probe.step()}
	rangeAfter := func(change func(r *segment)) interval {
		s := interval{math.Inf(1), math.Inf(-1)}
		for y := range rows {
			row := rows[y][:]
			probe.place(r, 0, y)
			r.used = 0
			copy(r.values[:], row)
			change(r)
			copy(row, r.values[:])
			s = interval{min(s.low, float64(slices.Min(row))), max(s.high, float64(slices.Max(row)))}
		}
		return s
	}
	l.rough = rangeAfter(probe.fractal.fill)
	r.memories = nil // the shape has other octaves
	l.shaped = rangeAfter(l.shape)
	if l.outline.shape == plain {
		l.shaped.high = l.shaped.low + (l.shaped.high-l.shaped.low)/plainRelief
	}
	return l
}

// shape turns a segment's values from the fractal into the shape's heights.
func (l *Landscape) shape(r *segment) {
	if l.outline.shape == none {
		return
	}
	wanderX, wanderY := &r.warpX, &r.warpY // which the fractal is done with
	r.total(wanderX, l.outline.wander[0])
	r.total(wanderY, l.outline.wander[1])
	low := l.rough.low
	scale := 1 / (l.rough.high - l.rough.low)
	for i, value := range r.values[:r.cells] {
		wander := [2]float64{float64(wanderX[i]), float64(wanderY[i])}
		r.values[i] = float32(l.outline.height(float64(r.x[i]), float64(r.y),
			wander, float64((float64(value)-low)*scale)))
	}
}

// Grid is a landscape on some cells. Any number of goroutines may use it.
type Grid struct {
	landscape *Landscape
	fractal   fractal
	east      []float32 // of each column
	rows      int
	zero      float32 // the height that a value of 0 stands for
	scale     float32
	idle      sync.Pool // of segments, with their memories
}

// On returns the landscape on columns × rows cells, with heights from about low to about high.
func (l *Landscape) On(columns, rows int, low, high float64) *Grid {
	g := l.grid(columns, rows, float64(max(columns, rows)))
	scale := (high - low) / (l.shaped.high - l.shaped.low)
	g.zero = float32(low - float64(scale*l.shaped.low))
	g.scale = float32(scale)
	return g
}

// grid uses the octaves that fit a map with that many cells along its longer side.
func (l *Landscape) grid(columns, rows int, cells float64) *Grid {
	g := &Grid{landscape: l, east: make([]float32, columns), rows: rows}
	g.fractal = newFractal(l.values, l.seed, l.extent, l.outline.wrap, cells)
	for column := range g.east {
		g.east[column] = float32(centre(column, columns, l.width))
	}
	return g
}

func (g *Grid) step() float32 { return float32(g.landscape.width) / float32(len(g.east)) }

// place puts a segment on the cells from (column, row) eastward.
func (g *Grid) place(r *segment, column, row int) {
	r.cells = copy(r.x[:], g.east[column:])
	r.y = float32(centre(row, g.rows, g.landscape.height))
}

// Row fills a whole row with its heights. It is quickest if a thread takes rows in their order.
func (g *Grid) Row(heights []float32, row int) {
	r := g.borrow()
	defer g.idle.Put(r)
	r.used = 0
	for column := 0; column < len(g.east); column += segmentCells {
		g.fill(r, heights, column, row)
	}
}

// borrow returns a segment, which must go back to idle.
func (g *Grid) borrow() *segment {
	if r, ok := g.idle.Get().(*segment); ok {
		return r
	}
	return &segment{step: g.step()}
}

// fill works out the heights of a row's segment that begins at a column.
func (g *Grid) fill(r *segment, heights []float32, column, row int) {
	g.place(r, column, row)
	g.fractal.fill(r)
	g.landscape.shape(r)
	scaleValuesRow(&scaling{heights[column:], &r.values, g.zero, g.scale}, 0, r.cells)
}

// Heights returns all rows, north first.
func (g *Grid) Heights(workers *pool.Pool) []float32 {
	heights, tiles, fillTile := g.tiled()
	workers.Each(tiles, func(_, tile int) { fillTile(tile) })
	return heights
}

// HeightsLater is Heights for idle threads. The errand must be finished before they are read.
func (g *Grid) HeightsLater(workers *pool.Pool) ([]float32, *pool.Errand) {
	heights, tiles, fillTile := g.tiled()
	return heights, workers.Later(tiles, fillTile)
}

// tiled returns empty heights, and a job that fills one of their tiles. A segment goes down a tile, so that its memories
// stay in the cache.
func (g *Grid) tiled() (heights []float32, tiles int, fillTile func(tile int)) {
	columns := len(g.east)
	across, tileRows := (columns+segmentCells-1)/segmentCells, min(32, max(g.rows/128, 1))
	heights = make([]float32, columns*g.rows)
	return heights, across * ((g.rows + tileRows - 1) / tileRows), func(tile int) {
		r := g.borrow()
		defer g.idle.Put(r)
		top := tile / across * tileRows
		for row := top; row < min(top+tileRows, g.rows); row++ {
			r.used = 0
			g.fill(r, heights[row*columns:], tile%across*segmentCells, row)
		}
	}
}
