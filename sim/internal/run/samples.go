package run

import (
	"slices"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/pool"
	"github.com/gully/gully/sim/internal/history"
	"github.com/gully/gully/sim/internal/paint"
	"github.com/gully/gully/sim/internal/pyramid"
)

// keptCells is the largest level that is worth keeping for the next start.
// The ground without its objects is kept up to keptPlainCells, as a drag needs it again for each frame.
const keptCells, keptPlainCells = 1 << 19, 1 << 21

// Samples is a cache of the unpainted ground of the latest start, which the next often shares. Its maps never change.
type Samples struct {
	origin      *history.Origin
	first, last grid.Map
	sampling    *pool.Errand              // of last, which must be finished before that is read
	between     map[int]grid.Map          // by level
	plain       map[pyramid.Size]grid.Map // without the objects, if there are any
	site        *site                     // the latest small one, which outlasts a run while a pad or a road is dragged
	paint       *paint.SharedCache        // of the snapshots; nil until there is one
}

func (s *Samples) sharedPaint() *paint.SharedCache {
	if s.paint == nil {
		s.paint = &paint.SharedCache{}
	}
	return s.paint
}

func (s *Samples) isFor(o *history.Origin) bool { return s.origin != nil && s.origin.HasGroundOf(o) }

// firstAndLast returns the ground of those two levels, and keeps it.
func (s *Samples) firstAndLast(o *history.Origin, workers *pool.Pool) (first, last grid.Map) {
	plain := map[pyramid.Size]grid.Map{}
	if s.origin != nil {
		o.Ground.Reuse(s.origin.Ground, s.origin.HasSourceOf(o))
		if s.origin.HasSourceOf(o) {
			plain = s.plain
		}
	}
	if !s.isFor(o) {
		*s = Samples{origin: o, between: map[int]grid.Map{}, plain: plain}
		s.first = s.sample(o, o.Sizes[0], workers)
		switch {
		case len(o.Sizes) == 1:
			s.last = s.first
		case o.Ground.IsComposed():
			s.last = s.sample(o, o.Ground.Size, workers)
		default: // the first levels are too small to keep all threads busy
			s.last, s.sampling = o.Ground.SampleLater(o.Ground.Size, workers)
		}
	}
	return s.first, s.last
}

// level returns the ground of any level but the last, or of a small last one.
func (s *Samples) level(o *history.Origin, level int, workers *pool.Pool) grid.Map {
	if level == 0 && s.isFor(o) {
		return s.first
	}
	if m, found := s.between[level]; found && s.isFor(o) {
		return m
	}
	m := s.sample(o, o.Sizes[level], workers)
	if s.isFor(o) && len(m.Values) <= keptCells {
		s.between[level] = m
	}
	return m
}

func (s *Samples) sample(o *history.Origin, size pyramid.Size, workers *pool.Pool) grid.Map {
	if !o.Ground.IsComposed() || size.Width*size.Height > keptPlainCells {
		return o.Ground.Sample(size, workers)
	}
	m := s.withoutObjects(o, size, workers)
	m.Values = slices.Clone(m.Values)
	o.Ground.Compose(m, workers)
	return m
}

// withoutObjects returns the source alone.
func (s *Samples) withoutObjects(o *history.Origin, size pyramid.Size, workers *pool.Pool) grid.Map {
	isOurs := s.origin != nil && s.origin.HasSourceOf(o)
	if m, found := s.plain[size]; found && isOurs {
		return m
	}
	m := o.Ground.SamplePlain(size, workers)
	if isOurs && len(m.Values) <= keptPlainCells {
		s.plain[size] = m
	}
	return m
}
