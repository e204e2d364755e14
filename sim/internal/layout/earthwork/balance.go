package earthwork

import (
	"math"
	"slices"

	"github.com/gully/gully/sim/internal/layout"
)

// plot is a sample of the ground under a pad or its banks.
type plot struct {
	ground float64
	edge   float64 // the ground at the nearest place on the outline
	gap    float64 // from there, and 0 inside
}

// balancedLevel returns the height at which a pad and its banks need as much fill as they cut.
func (w *work) balancedLevel(s *Survey) float64 {
	plots := w.plots(s)
	low, high := slices.Min(w.ground), slices.Max(w.ground)
	if len(plots) == 0 { // it lies off the map
		return (low + high) / 2
	}
	for _, p := range plots {
		if p.gap == 0 {
			low, high = min(low, p.ground), max(high, p.ground)
		}
	}
	const halvings = 18
	for range halvings {
		if level := float64((low + high) / 2); w.surplus(plots, level) > 0 {
			low = level
		} else {
			high = level
		}
	}
	return (low + high) / 2
}

// surplus is the cut less the fill, in metres times plots.
func (w *work) surplus(plots []plot, level float64) (sum float64) {
	for _, p := range plots {
		depth := p.ground - level
		if p.gap > 0 {
			rise := float64(w.slope * p.gap)
			fade := float64(fadeShare * rise)
			depth = max(min(depth-rise, p.edge-level-fade), 0) + min(max(depth+rise, p.edge-level+fade), 0)
		}
		sum += depth
	}
	return sum
}

// plots samples the part of a pad that is on the map evenly, with what its banks may reach.
func (w *work) plots(s *Survey) (plots []plot) {
	const perSide = 48
	box, site := w.line.Box(), siteOf(s.Grid)
	reach := min((slices.Max(w.ground)-slices.Min(w.ground))/w.slope, box.Min.Distance(box.Max)/2)
	box = box.Grown(reach)
	corner := layout.Point{East: max(box.Min.East, site.Min.East), South: max(box.Min.South, site.Min.South)}
	size := layout.Point{East: min(box.Max.East, site.Max.East), South: min(box.Max.South, site.Max.South)}.Sub(corner)
	if size.East <= 0 || size.South <= 0 {
		return nil
	}
	count := func(metres float64) int { return int(min(max(math.Ceil(2*metres/s.cell()), 12), perSide)) }
	lattice := layout.Grid{Width: count(size.East), Height: count(size.South), Size: size}
	for y := range lattice.Height {
		for x := range lattice.Width {
			at := corner.Add(lattice.Centre(x, y))
			if w.line.Contains(at) {
				plots = append(plots, plot{ground: s.ground(at)})
			} else if spot, gap := w.line.Nearest(at, reach); gap < reach {
				plots = append(plots, plot{s.ground(at), spot.Of(w.ground), gap})
			}
		}
	}
	return plots
}
