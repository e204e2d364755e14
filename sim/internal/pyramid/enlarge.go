package pyramid

import (
	"image"
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/portable"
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
	from := s.Coarse
	changes := difference{make([]float32, len(heights)), heights, from.Values, from.Width}
	subtractKernel.Share(s.Pool, &changes, image.Rect(0, 0, from.Width, from.Height))
	e := enlargement{
		out: s.Resample(changes.out), smooth: s.Resample(from.Values), slight: float32(from.CellSize / 16),
		coast: s.coastOf(func(y int) []float32 { return heights[y*from.Width:][:from.Width] }),
	}
	if s.Levelled != nil {
		e.levelled = s.Resample(s.Levelled)
	}
	enlargeKernel.Share(s.Pool, &e, image.Rect(0, 0, s.Fine.Width, s.Fine.Height))
	return e.out
}

// difference has two maps, and one for the first less the second.
type difference struct {
	out, a, b []float32
	width     int
}

//gully:kernel
func subtract(d *difference, x, y int) {
	cell := y*d.width + x
	d.out[cell] = d.a[cell] - d.b[cell]
}

// enlargement has maps on the finer grid.
type enlargement struct {
	out              []float32 // the change from the source, until enlarge has made it the heights
	smooth, levelled []float32 // smooth is the coarser source
	slight           float32   // the change that takes half of the source's finer shape away
	coast            coast
}

//gully:kernel
func enlarge(e *enlargement, x, y int) {
	cell := y*e.coast.fine.Width + x
	source, change := e.coast.sourceAt(x, y), e.out[cell]
	finer, worn := source-e.smooth[cell], portable.Abs(change)
	lost := float32(finer * worn / (worn + e.slight))
	if len(e.levelled) > 0 {
		lost = portable.Mix(lost, finer, e.levelled[cell])
	}
	e.out[cell] = e.coast.keep(x, y, source+change-lost)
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
