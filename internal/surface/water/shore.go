package water

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/internal/surface/gridmath"
)

const (
	levelSlope = 0.002 // the steepest surface that counts as standing water
	shoreCells = 2     // how far the resampling filter reaches
	noLevel    = -1e30
)

// findStanding marks the cells of lakes and the sea: those whose water is level with a neighbour's along both axes.
// levels has, for each cell, the highest such water within shoreCells along its row.
func (c *Cells) findStanding(film float32, workers *pool.Pool) (standing []bool, levels []float32) {
	width, height := c.Ground.Width, c.Ground.Height
	surface := c.Surface.Values
	levelWith := func(i, neighbour int) bool {
		return c.Depths[neighbour] > film && c.isLevel(surface[i], surface[neighbour])
	}
	standing = make([]bool, len(surface))
	levels = make([]float32, len(surface))
	workers.Rows(height, width, func(_, from, to int) {
		own := make([]float32, width)
		for y := from; y < to; y++ {
			for x := range own {
				i := y*width + x
				standing[i] = c.Depths[i] > film && (x > 0 && levelWith(i, i-1) || x < width-1 && levelWith(i, i+1)) &&
					(y > 0 && levelWith(i, i-width) || y < height-1 && levelWith(i, i+width))
				own[x] = noLevel
				if standing[i] {
					own[x] = surface[i]
				}
			}
			row := levels[y*width:][:width]
			copy(row, own)
			for n := 1; n <= shoreCells; n++ {
				raiseTo(row[:width-n], own[n:])
				raiseTo(row[n:], own)
			}
		}
	})
	return standing, levels
}

func raiseTo(levels, others []float32) {
	for i, other := range others[:len(levels)] {
		if other > levels[i] {
			levels[i] = other
		}
	}
}

func (c *Cells) isLevel(a, b float32) bool {
	return math.Abs(float64(a-b)) < levelSlope*c.Ground.CellSize
}

// traceShores extends the level of standing water under its shores, and returns its depth, which is negative there.
// Between the cells, the waterline then follows a contour of the ground and not the grid.
func (c *Cells) traceShores(film float32, workers *pool.Pool) (depths []float32, standing []bool) {
	width, height := c.Ground.Width, c.Ground.Height
	surface := c.Surface.Values
	standing, levels := c.findStanding(film, workers)
	depths = make([]float32, len(surface))
	workers.Rows(height, width, func(_, from, to int) {
		highest := make([]float32, width)
		for y := from; y < to; y++ {
			copy(highest, levels[y*width:])
			for n := max(y-shoreCells, 0); n <= min(y+shoreCells, height-1); n++ {
				raiseTo(highest, levels[n*width:])
			}
			for x, level := range highest {
				i := y*width + x
				// An inlet one cell wide has level neighbours along one axis only.
				standing[i] = standing[i] || c.Depths[i] > film && c.isLevel(level, surface[i])
				if standing[i] {
					depths[i] = c.Depths[i]
				} else if level != noLevel {
					depths[i] = min(level-c.Ground.Values[i], c.Depths[i])
				}
			}
		}
	})
	return depths, standing
}

// keepStreams takes standing water out of wetness, except where a stream runs into it or out of it.
func (c *Cells) keepStreams(wetness []float32, standing []bool) {
	width, height := c.Ground.Width, c.Ground.Height
	for i, still := range standing {
		if still {
			wetness[i] = 0
		}
	}
	for stream, share := range wetness {
		if share == 0 || standing[stream] {
			continue
		}
		x, y := stream%width, stream/width
		for row := max(y-1, 0) * width; row <= min(y+1, height-1)*width; row += width {
			for i := row + max(x-1, 0); i <= row+min(x+1, width-1); i++ {
				if standing[i] && share > wetness[i] {
					wetness[i] = share
				}
			}
		}
	}
}

// dryFalseShores dries the magnified texels that have no standing water among the four cells around them.
// The filter overshoots where the negative depths end, which would draw a second shore there.
func (c *Cells) dryFalseShores(depths grid.Map, standing []bool, workers *pool.Pool) {
	columns := gridmath.Taps(depths.Width, c.Ground.Width, 0, float64(depths.Width))
	rows := gridmath.Taps(depths.Height, c.Ground.Height, 0, float64(depths.Height))
	workers.Rows(depths.Height, depths.Width, func(_, from, to int) {
		for y := from; y < to; y++ {
			upper, lower := standing[rows[y].First*c.Ground.Width:], standing[rows[y].Second*c.Ground.Width:]
			for x, at := range columns {
				if !upper[at.First] && !upper[at.Second] && !lower[at.First] && !lower[at.Second] {
					depths.Values[y*depths.Width+x] = 0
				}
			}
		}
	})
}
