package water

import (
	"image"
	"math"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/kernel"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/portable"
	"github.com/gully/gully/internal/surface/gridmath"
)

const (
	levelSlope = 0.002 // the steepest surface that counts as standing water
	shoreCells = 2     // how far the resampling filter reaches
	noLevel    = -1e30
)

// shoreline is the water on a terrain's cells, with what is found out about its lakes and its sea.
type shoreline struct {
	ground, surface, depths []float32
	width, height           int
	film                    float32 // metres
	level                   float32 // the difference between neighbours below which they are level

	standing []bool
	// own is the surface of each cell of a row that is standing, with shoreCells more at each end. levels has, for each
	// cell, the highest of those within shoreCells.
	own, levels []float32
	shores      []float32
}

// traceShores extends the level of standing water under its shores, and returns its depth, which is negative there.
// Between the cells, the waterline then follows a contour of the ground and not the grid.
func (c *Cells) traceShores(film float32, workers *pool.Pool) (depths []float32, standing []bool) {
	width, height, cells := c.Ground.Width, c.Ground.Height, len(c.Depths)
	s := shoreline{
		ground: c.Ground.Values, surface: c.Surface.Values, depths: c.Depths, width: width, height: height,
		film: film, level: roundUp(levelSlope * c.Ground.CellSize),
		standing: make([]bool, cells), levels: make([]float32, cells), shores: make([]float32, cells),
	}
	workers.Rows(height, width, func(_, from, to int) {
		s := s
		s.own = slices.Repeat([]float32{noLevel}, width+2*shoreCells)
		for y := from; y < to; y++ {
			for _, columns := range edgesApart(width) {
				findStandingRow(&s, columns[0], columns[1], y)
			}
			spreadLevelRow(&s, 0, width, y)
		}
	})
	traceShoreKernel.Share(workers, &s, image.Rect(0, 0, width, height))
	return s.shores, s.standing
}

// roundUp keeps the result of asking whether a float32 is less.
func roundUp(limit float64) float32 {
	if rounded := float32(limit); float64(rounded) < limit {
		return math.Nextafter32(rounded, math.MaxFloat32)
	}
	return float32(limit)
}

// isLevel reports whether a cell has water with that surface.
func (s *shoreline) isLevel(cell int, surface float32) bool {
	return s.depths[cell] > s.film && portable.Abs(surface-s.surface[cell]) < s.level
}

// findStanding marks the cells of lakes and the sea: those whose water is level with a neighbour's along both axes.
//
//gully:kernel
func findStanding(s *shoreline, x, y int) {
	i := y*s.width + x
	surface, isStanding := s.surface[i], false
	if kernel.Clustered(s.depths[i] > s.film) {
		isStanding = (x > 0 && s.isLevel(i-1, surface) || x < s.width-1 && s.isLevel(i+1, surface)) &&
			(y > 0 && s.isLevel(i-s.width, surface) || y < s.height-1 && s.isLevel(i+s.width, surface))
	}
	if !isStanding {
		surface = noLevel
	}
	s.standing[i], s.own[shoreCells+x] = isStanding, surface
}

//gully:kernel
func spreadLevel(s *shoreline, x, y int) {
	highest := s.own[x]
	for n := 1; n <= 2*shoreCells; n++ {
		highest = portable.Greatest(highest, s.own[x+n])
	}
	s.levels[y*s.width+x] = highest
}

//gully:kernel
func traceShore(s *shoreline, x, y int) {
	var level, depth float32 = noLevel, 0
	for n := -shoreCells; n <= shoreCells; n++ {
		level = portable.Greatest(level, s.levels[min(max(y+n, 0), s.height-1)*s.width+x])
	}
	i := y*s.width + x
	// An inlet one cell wide has level neighbours along one axis only.
	isStanding := s.standing[i] || s.isLevel(i, level)
	if isStanding {
		depth = s.depths[i]
	} else if level != noLevel {
		depth = portable.Least(level-s.ground[i], s.depths[i])
	}
	s.standing[i], s.shores[i] = isStanding, depth
}

// edgesApart cuts the first and the last cell off a row. With them, vectors would read beyond the corners of the map.
func edgesApart(width int) [3][2]int {
	last := max(width-1, 1)
	return [...][2]int{{0, 1}, {1, last}, {last, width}}
}

type wetting struct {
	wetness, depths []float32
	standing        []bool // may be empty
	width, height   int
	hiding          float32
}

// wetness is how well the water hides each cell. Standing water does not count, except where a stream runs into it or
// out of it.
func (c *Cells) wetness(hiding float32, standing []bool, workers *pool.Pool) []float32 {
	w := &wetting{make([]float32, len(c.Depths)), c.Depths, standing, c.Ground.Width, c.Ground.Height, hiding}
	workers.Rows(w.height, w.width, func(_, from, to int) {
		for y := from; y < to; y++ {
			for _, columns := range edgesApart(w.width) {
				wetRow(w, columns[0], columns[1], y)
			}
		}
	})
	return w.wetness
}

//gully:kernel
func wet(w *wetting, x, y int) {
	depth := w.depths[y*w.width+x]
	if len(w.standing) > 0 {
		if kernel.Clustered(w.standing[y*w.width+x]) {
			depth = w.deepestStream(x, y)
		}
	}
	w.wetness[y*w.width+x] = portable.Clamp(wetnessOf(depth, w.hiding), 0, 1)
}

// deepestStream is the greatest depth around a cell that is not standing water.
func (w *wetting) deepestStream(x, y int) (deepest float32) {
	for south := -1; south <= 1; south++ {
		middle := min(max(y+south, 0), w.height-1)*w.width + x
		for east := -1; east <= 1; east++ {
			if x+east >= 0 && x+east < w.width && !w.standing[middle+east] {
				deepest = portable.Greatest(deepest, w.depths[middle+east])
			}
		}
	}
	return deepest
}

// dryFalseShores dries the magnified texels that have no standing water among the four cells around them.
// The filter overshoots where the negative depths end, which would draw a second shore there.
func (c *Cells) dryFalseShores(depths grid.Map, standing []bool, workers *pool.Pool) {
	d := &drying{
		depths: depths.Values, standing: standing, width: c.Ground.Width, height: c.Ground.Height,
		columns: gridmath.Taps(depths.Width, c.Ground.Width, 0, float64(depths.Width)),
		rows:    gridmath.Taps(depths.Height, c.Ground.Height, 0, float64(depths.Height)),
	}
	dryFalseShoreKernel.Share(workers, d, image.Rect(0, 0, depths.Width, depths.Height))
}

type drying struct {
	depths        []float32
	columns, rows []gridmath.Tap
	standing      []bool
	width, height int // in cells
}

//gully:kernel unchecked
func dryFalseShore(d *drying, x, y int) {
	if texel := y*len(d.columns) + x; kernel.Clustered(d.depths[texel] != 0) {
		west, east := d.columns[x].Between(d.width)
		north, south := d.rows[y].Between(d.height)
		upper, lower := d.standing[north*d.width:], d.standing[south*d.width:]
		if !upper[west] && !upper[east] && !lower[west] && !lower[east] {
			d.depths[texel] = 0
		}
	}
}
