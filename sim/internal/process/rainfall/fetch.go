package rainfall

import "github.com/gully/gully/internal/kernel"

const (
	// fetchers is how many of a step's kernels come between sensing and looking beneath. They are bound by arithmetic,
	// and so can fetch from memory meanwhile.
	fetchers = 3
	// cachedDrops is about the most in a band whose heights stay in the second-level cache.
	cachedDrops = 8192
)

// fetching is what those kernels bring into the cache.
type fetching struct {
	layers [fetchers][2][]int32 // those of beneath, for the block that is stepping
	large  bool                 // whether the heights and the crowds are fetched too, for the next block
	coming []int32              // the cells of that block's drops
}

// newFetching shares out the layers that are looked up.
func newFetching(lookUps []lookUp) (f fetching) {
	for i, l := range lookUps {
		f.layers[i%fetchers][i/fetchers] = l.layer
	}
	return f
}

// fetchAhead does one fetcher's part for the drop at a place, which began the step on a cell.
func (s *stepping) fetchAhead(fetcher, i int, cell int32) {
	layers := &s.layers[fetcher]
	if !s.large && len(layers[0]) == 0 {
		return
	}
	if s.large {
		kernel.Prefetch(s.Heights.At, int(s.coming[i])+(fetcher-1)*s.Stride)
	}
	for _, layer := range layers {
		if len(layer) > 0 {
			kernel.Prefetch(layer, int(cell))
		}
	}
}
