package earthwork

import (
	"math"
	"slices"

	"github.com/gully/gully/internal/heap"
)

// edge says that the heights of two nodes differ by at most rise.
type edge struct {
	a, b int32
	rise float64
	give float64 // its share in what must be added where fixed heights are too far apart
}

func (e edge) other(node int32) int32 { return e.a + e.b - node }

// network is heights that are yet to be decided, and the limits on them.
type network struct {
	edges []edge
	at    [][]int32 // the edges of each node
	// Any height between a node's bounds leaves the others a way to keep all limits.
	low, high []float64
}

func newNetwork(nodes int, edges []edge) *network {
	n := &network{edges: edges, at: make([][]int32, nodes)}
	n.low, n.high = n.all(math.Inf(-1)), n.all(math.Inf(1))
	for i, e := range edges {
		n.at[e.a] = append(n.at[e.a], int32(i))
		n.at[e.b] = append(n.at[e.b], int32(i))
	}
	return n
}

func (n *network) all(value float64) []float64 { return slices.Repeat([]float64{value}, len(n.at)) }

// The ways in which spread moves heights.
const down, up = 1.0, -1.0

// spread moves heights one way, and no more than it takes to keep the limits. If cause is not nil, it gets the edge
// that moved each.
func (n *network) spread(heights []float64, way float64, cause []int32) {
	var open heap.Min[float64, int32]
	relax := func(node int32) {
		for _, i := range n.at[node] {
			other := n.edges[i].other(node)
			if limit := float64(way*heights[node]) + n.edges[i].rise; limit < way*heights[other] {
				heights[other] = way * limit
				open.Push(limit, other)
				if cause != nil {
					cause[other] = i
				}
			}
		}
	}
	for node := range heights {
		relax(int32(node))
	}
	for len(open) > 0 {
		if height, node := open.Pop(); height == way*heights[node] {
			relax(node)
		}
	}
}

// wish is a height for a node.
type wish struct {
	node   int
	height float64
}

func (n *network) within(node int, height float64) float64 {
	return min(max(height, n.low[node]), n.high[node])
}

// atLeast raises lower bounds, as far as what was asked before allows.
func (n *network) atLeast(wishes []wish) {
	n.tighten(n.low, up, wishes)
}

// atMost is atLeast for upper bounds.
func (n *network) atMost(wishes []wish) {
	n.tighten(n.high, down, wishes)
}

func (n *network) tighten(bounds []float64, way float64, wishes []wish) {
	var hasMoved bool
	for _, w := range wishes {
		height := n.within(w.node, w.height)
		hasMoved = hasMoved || height != bounds[w.node]
		bounds[w.node] = height
	}
	if hasMoved {
		n.spread(bounds, way, nil)
	}
}

// exactly fixes heights, as far as what was asked before allows. Wishes that are too far apart meet half way.
func (n *network) exactly(wishes []wish) {
	if len(wishes) == 0 {
		return
	}
	under, over := n.all(math.Inf(1)), n.all(math.Inf(-1))
	for _, w := range wishes {
		under[w.node] = n.within(w.node, w.height)
		over[w.node] = under[w.node]
	}
	n.spread(under, down, nil)
	n.spread(over, up, nil)
	met := make([]wish, len(wishes))
	for i, w := range wishes {
		met[i] = wish{w.node, (under[w.node] + over[w.node]) / 2}
	}
	n.atMost(met)
	n.atLeast(met)
}

// insist fixes heights that cannot yield, with some ceilings for others. Where they are too far apart, the limits
// between them are widened. It comes before any other wish.
func (n *network) insist(wishes, ceilings []wish) {
	const mostRounds = 32
	for range mostRounds {
		if len(wishes) == 0 || !n.widen(wishes, ceilings) {
			break
		}
	}
	n.exactly(wishes)
}

// widen eases the tightest way to each fixed height that cannot be reached, and reports whether there was any.
func (n *network) widen(fixed, ceilings []wish) (wasNeeded bool) {
	given := n.all(math.Inf(1))
	for _, w := range fixed {
		given[w.node] = w.height
	}
	reached := slices.Clone(given)
	for _, w := range ceilings {
		reached[w.node] = w.height
	}
	starts := slices.Clone(reached)
	cause := slices.Repeat([]int32{-1}, len(given))
	n.spread(reached, down, cause)
	for _, w := range fixed {
		var way []*edge
		var rise, give float64
		node := int32(w.node)
		for cause[node] >= 0 && (len(way) == 0 || math.IsInf(given[node], 1)) {
			e := &n.edges[cause[node]]
			way = append(way, e)
			rise += e.rise
			give += e.give
			node = e.other(node)
		}
		if lack := w.height - starts[node] - rise; lack > 1e-9 {
			wasNeeded = true
			for _, e := range way {
				e.rise += lack * e.give / give
			}
		}
	}
	return wasNeeded
}

// settle moves heights within their bounds and the limits. Two that are too far apart meet half way.
func (n *network) settle(heights []float64) {
	for node := range heights {
		heights[node] = n.within(node, heights[node])
	}
	over := slices.Clone(heights)
	n.spread(heights, down, nil)
	n.spread(over, up, nil)
	for node := range heights {
		heights[node] = (heights[node] + over[node]) / 2
	}
}

// nudge moves one of some settled heights as far towards a goal as the others allow.
func (n *network) nudge(heights []float64, node int, goal float64) {
	low, high := n.low[node], n.high[node]
	for _, i := range n.at[node] {
		e := &n.edges[i]
		other := heights[e.other(int32(node))]
		low, high = max(low, other-e.rise), min(high, other+e.rise)
	}
	if low <= high {
		heights[node] = min(max(goal, low), high)
	}
}
