package rainfall

import "github.com/gully/gully/internal/kernel"

const (
	// fetchers is how many of a step's kernels are bound by arithmetic, and so can fetch from memory meanwhile.
	fetchers = 4
	// cachedDrops is about the most in a band whose heights stay in the second-level cache.
	cachedDrops = 8192
)

// fetching is what those kernels bring into the cache for the drops of the block that steps next.
type fetching struct {
	coming []int32              // the cells of those drops
	large  bool                 // whether even the heights and the crowds are fetched
	layers [fetchers][2][]int32 // enough for all of beneath
}

// newFetching shares out the layers that are looked up.
func newFetching(lookUps []lookUp) (f fetching) {
	for i, l := range lookUps {
		f.layers[i%fetchers][i/fetchers] = l.layer
	}
	return f
}

// fetchAhead does one fetcher's part for the drop at a place.
func (s *stepping) fetchAhead(fetcher, i int) {
	layers := &s.layers[fetcher]
	if !s.large && len(layers[0]) == 0 {
		return
	}
	cell := int(s.coming[i])
	if s.large && fetcher < fetchers-1 {
		kernel.Prefetch(s.Heights.At, cell+(fetcher-1)*s.Stride)
	} else if s.large {
		kernel.Prefetch(s.crowds, cell)
	}
	for _, layer := range layers {
		if len(layer) > 0 {
			kernel.Prefetch(layer, cell)
		}
	}
}
