package run

import (
	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/history"
)

// keptCells is the largest level that is worth keeping for the next start.
const keptCells = 1 << 19

// Samples is a cache of the unpainted ground of the latest start, which the next often shares. Its maps never change.
type Samples struct {
	origin      *history.Origin
	first, last grid.Map
	between     map[int]grid.Map // by level
}

func (s *Samples) isFor(o *history.Origin) bool { return s.origin != nil && s.origin.HasGroundOf(o) }

// firstAndLast returns the ground of those two levels, and keeps it.
func (s *Samples) firstAndLast(o *history.Origin, workers *pool.Pool) (first, last grid.Map) {
	if !s.isFor(o) {
		*s = Samples{origin: o, between: map[int]grid.Map{}}
		s.last = o.Ground.Sample(o.Ground.Size, workers)
		s.first = s.last
		if len(o.Sizes) > 1 {
			s.first = o.Ground.Sample(o.Sizes[0], workers)
		}
	}
	return s.first, s.last
}

// level returns the ground of a level between the two.
func (s *Samples) level(o *history.Origin, level int, workers *pool.Pool) grid.Map {
	if m, found := s.between[level]; found && s.isFor(o) {
		return m
	}
	m := o.Ground.Sample(o.Sizes[level], workers)
	if s.isFor(o) && len(m.Values) <= keptCells {
		s.between[level] = m
	}
	return m
}
