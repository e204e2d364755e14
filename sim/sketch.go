package sim

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/sim/internal/pyramid"
)

// Sketch is a quick, small Snapshot: on the grid of the level that is running, reduced to at most side cells along its longer side.
// It has no masks.
func (e *Engine) Sketch(side int, layers ...string) (s *Snapshot, err error) {
	e.surely(func() { s, err = e.sketch(side, layers) })
	return s, err
}

func (e *Engine) sketch(side int, layers []string) (*Snapshot, error) {
	s, err := e.levelSnapshot(slices.DeleteFunc(slices.Clone(layers), func(name string) bool { return !slices.Contains(Layers(), name) }))
	if err != nil {
		return nil, err
	}
	if slices.Contains(layers, changeLayer) {
		s.addChange(e.present, e.machine.Pool)
	}
	s.setSeaLevel(e.origin.ground.sea())
	m := s.heights
	to := pyramid.Shape(float64(side), float64(m.Width)/float64(m.Height))
	if side >= max(m.Width, m.Height) || min(to.Width, to.Height) < grid.MinSide {
		return s, nil
	}
	reduce := func(values []float32) []float32 {
		small := make([]float32, 0, to.Width*to.Height)
		for y := range to.Height {
			row := values[(2*y+1)*m.Height/(2*to.Height)*m.Width:]
			for x := range to.Width {
				small = append(small, row[(2*x+1)*m.Width/(2*to.Width)])
			}
		}
		return small
	}
	small := newSnapshot(grid.Map{Width: to.Width, Height: to.Height, Values: reduce(m.Values), CellSize: m.CellSize * float64(m.Width) / float64(to.Width)})
	for name, values := range s.layers {
		if values != nil {
			small.layers[name] = reduce(values)
		}
	}
	small.setSeaLevel(s.SeaLevel())
	return small, nil
}
