package relief

import (
	"math"

	"github.com/gully/gully/internal/pool"
)

const (
	levelSlope = 0.002 // the steepest surface that counts as standing water
	shoreCells = 2     // how far the resampling filter reaches
	noLevel    = -1e30
)

// findStanding marks the cells of lakes and the sea: those whose water is level with a neighbour's along both axes.
// levels has the highest such water within reach along each row.
func (s *scene) findStanding(film float32, workers *pool.Pool) (standing []bool, levels []float32) {
	width, height, surface := s.ground.Width, s.ground.Height, s.surface().Values
	levelWith := func(i, neighbour int) bool {
		return s.water[neighbour] > film && s.isLevel(surface[i], surface[neighbour])
	}
	standing, levels = make([]bool, len(surface)), make([]float32, len(surface))
	workers.Rows(height, width, func(_, from, to int) {
		own := make([]float32, width)
		for y := from; y < to; y++ {
			for x := range own {
				i := y*width + x
				standing[i] = s.water[i] > film && (x > 0 && levelWith(i, i-1) || x < width-1 && levelWith(i, i+1)) &&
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

func (s *scene) isLevel(a, b float32) bool {
	return math.Abs(float64(a-b)) < levelSlope*s.ground.CellSize
}

// traceShores carries the level of standing water on under its shores, and returns its depth, which is negative there.
// Between the cells, the waterline then follows a contour of the ground and not the grid.
func (s *scene) traceShores(film float32, workers *pool.Pool) (depths []float32, standing []bool) {
	width, height, surface := s.ground.Width, s.ground.Height, s.surface().Values
	standing, levels := s.findStanding(film, workers)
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
				if standing[i] = standing[i] || s.water[i] > film && s.isLevel(level, surface[i]); standing[i] {
					depths[i] = s.water[i]
				} else if level != noLevel {
					depths[i] = min(level-s.ground.Values[i], s.water[i])
				}
			}
		}
	})
	return depths, standing
}

// partStreams takes standing water out of wetness, except where a stream runs into it or out of it.
func (s *scene) partStreams(wetness []float32, standing []bool) {
	width, height := s.ground.Width, s.ground.Height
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

// confine dries the magnified texels that have no standing water among the four cells around them.
// The filter overshoots where the negative depths end, which would draw a second shore there.
func (s *scene) confine(w *waterMap, standing []bool, workers *pool.Pool) {
	columns, rows := samples(w.width, s.ground.Width, 0, float64(w.width)), samples(w.height, s.ground.Height, 0, float64(w.height))
	workers.Rows(w.height, w.width, func(_, from, to int) {
		for y := from; y < to; y++ {
			upper, lower := standing[rows[y].first*s.ground.Width:], standing[rows[y].second*s.ground.Width:]
			for x, c := range columns {
				if !upper[c.first] && !upper[c.second] && !lower[c.first] && !lower[c.second] {
					w.standing[y*w.width+x] = 0
				}
			}
		}
	})
}
