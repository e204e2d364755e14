package pyramid

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/lake"
	"github.com/gully/gully/sim/internal/terrain"
)

// Resample returns a layer on the finer grid, for display.
func (s *Step) Resample(values []float32) []float32 {
	m := grid.Map{Width: s.Coarse.Width, Height: s.Coarse.Height, Values: values}
	return m.Resample(s.Fine.Width, s.Fine.Height, float64(m.Width), float64(m.Height), borderOf(s.Edges), s.Pool)
}

// Enlarge returns heights on the finer grid, with no new relief. Where nothing has changed, they are the source's.
func (s *Step) Enlarge(heights []float32) []float32 {
	from, width := s.Coarse, s.Fine.Width
	change := make([]float32, len(heights))
	s.Pool.Rows(len(change), 1, func(_, first, last int) {
		for i := first; i < last; i++ {
			change[i] = heights[i] - from.Values[i]
		}
	})
	out, smooth := s.Resample(change), s.Resample(from.Values)
	slight := float32(from.CellSize / 16)
	var levelled []float32
	if s.Levelled != nil {
		levelled = s.Resample(s.Levelled)
	}
	coast := s.coastOf(func(x, y int) float32 { return heights[y*from.Width+x] })
	s.Pool.Rows(s.Fine.Height, width, func(_, first, last int) {
		for y := first; y < last; y++ {
			row, source, smooth := out[y*width:][:width], s.Fine.Values[y*width:][:width], smooth[y*width:][:width]
			for x, change := range row {
				worn := max(change, -change)
				lost := float32((source[x] - smooth[x]) * worn / (worn + slight))
				if levelled != nil {
					lost = terrain.Mix(lost, source[x]-smooth[x], levelled[y*width+x])
				}
				row[x] = source[x] + change - lost
			}
			coast.keep(row, 0, y)
		}
	})
	return out
}

// EnlargeWater returns the depths over enlarged heights. A stream keeps its depth, and standing water its level.
func (s *Step) EnlargeWater(heights, depths, fineHeights []float32) []float32 {
	from := s.Coarse
	wraps := s.Edges == terrain.Wrap
	at := func(x, y int) int {
		if wraps {
			return (y+from.Height)%from.Height*from.Width + (x+from.Width)%from.Width
		}
		return min(max(y, 0), from.Height-1)*from.Width + min(max(x, 0), from.Width-1)
	}
	streams := slices.Clone(depths)
	standing := make([]bool, len(depths))
	for i, depth := range depths {
		if depth == 0 {
			continue
		}
		x, y := i%from.Width, i/from.Width
		fall := float32(0)
		for _, other := range [...]int{at(x-1, y), at(x+1, y), at(x, y-1), at(x, y+1)} {
			fall = max(fall, heights[i]+depth-heights[other]-depths[other])
		}
		if lake.IsLevel(float64(depth), float64(fall), from.CellSize) {
			streams[i], standing[i] = 0, true
		}
	}
	out := s.Resample(streams)
	width := s.Fine.Width
	across, down := terrain.NewRatio(from.Width, width), terrain.NewRatio(from.Height, s.Fine.Height)
	s.Pool.Rows(s.Fine.Height, width, func(_, first, last int) {
		for i := first * width; i < last*width; i++ {
			x, y := across.Place(i%width), down.Place(i/width)
			u, v := float64(terrain.Fraction(x)), float64(terrain.Fraction(y))
			var weights, levels float64
			for corner, weight := range [...]float64{(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v} {
				if cell := at(int(x>>terrain.PlaceBits)+corner%2, int(y>>terrain.PlaceBits)+corner/2); standing[cell] {
					weights += weight
					levels += float64(weight * (float64(heights[cell]) + float64(depths[cell])))
				}
			}
			if weights > 0 && levels/weights > float64(fineHeights[i]) {
				out[i] = float32(levels/weights - float64(fineHeights[i]))
			}
		}
	})
	return out
}
