package earthwork

import (
	"math"
	"slices"
)

// usedGrade is the share of its greatest grade that a road uses. The rest is for the rounding of heights to float32.
const usedGrade = 0.997

// EaseInBend is the share of its grade that a road may use where it turns by some radians a metre. The inside of a
// bend is steeper than its line, and a sample between cells reads some of that.
func EaseInBend(curvature, width, cell float64) float64 {
	tightness := float64(curvature * (cell + float64(width/4)))
	return 1 / (1 + float64(tightness*(1+tightness)))
}

// easeInBends returns the share of its grade that a road may use at each station.
func (w *work) easeInBends(cell float64) []float64 {
	along := w.line.Along
	turned := make([]float64, len(along)) // in radians since the start, either way
	for i := 1; i < len(along); i++ {
		turned[i] = turned[i-1] + w.tangents[i].Distance(w.tangents[i-1])
	}
	reach := math.Sqrt2 * cell
	shares := make([]float64, len(along))
	var from, to int
	for i := range shares {
		for from+1 < i && along[i]-along[from+1] >= reach {
			from++
		}
		for to+1 < len(along) && (to <= i || along[to]-along[i] < reach) {
			to++
		}
		curvature := (turned[to] - turned[from]) / max(along[to]-along[from], 1e-9)
		shares[i] = EaseInBend(curvature, w.Values["width"], cell)
	}
	return shares
}

// curveLength is that of a road's vertical curves, in metres.
func (w *work) curveLength(cell float64) float64 { return 2 * max(w.Values["width"], cell) }

// edges returns those between a road's stations. It comes to each share of its grade gradually.
func (w *work) edges(shares []float64, cell float64) []edge {
	shares = slices.Clone(shares)
	curve := w.curveLength(cell)
	for i := 1; i < len(shares); i++ {
		shares[i] = min(shares[i], shares[i-1]+w.length(i-1)/curve)
	}
	for i := len(shares) - 2; i >= 0; i-- {
		shares[i] = min(shares[i], shares[i+1]+w.length(i)/curve)
	}
	edges := make([]edge, len(shares)-1)
	for i := range edges {
		usable := float64(min(shares[i], shares[i+1]) * w.length(i))
		edges[i] = edge{a: int32(w.node(i)), b: int32(w.node(i + 1)),
			rise: usable * usedGrade * w.Values["max_grade"], give: usable + 1e-6}
	}
	return edges
}

// fitWithin returns the profile that is nearest to some targets, within a road's edges and the bounds of a network.
func (w *work) fitWithin(n *network, targets []float64) []float64 {
	const fixedWeight = 1e4
	count := len(targets)
	targets = slices.Clone(targets)
	weights, rises := make([]float64, count), make([]float64, count-1)
	for i := range targets {
		node := w.node(i)
		targets[i] = n.within(node, targets[i])
		switch {
		case n.high[node]-n.low[node] < 1e-6:
			weights[i] = fixedWeight
		case w.onMap[i]:
			weights[i] = 1
		default:
			weights[i] = 1e-3
		}
		if i < len(rises) {
			rises[i] = n.edges[w.firstEdge+i].rise
		}
	}
	return Fit(targets, weights, rises)
}

// smoothings is how many passes of averaging spread a kink over a vertical curve.
func (w *work) smoothings(cell float64) int {
	const mostPasses = 40
	stations := w.curveLength(cell) * float64(len(w.heights)) / max(w.line.Length(), 1e-9)
	return int(min(stations*stations, mostPasses)) + 1
}

// between is the height at a station of the straight line between the stations some way before and after it.
func (w *work) between(heights []float64, station, apart int) float64 {
	along := w.line.Along
	from, to := station-apart, station+apart
	share := (along[station] - along[from]) / max(along[to]-along[from], 1e-9)
	return heights[from] + float64(share*(heights[to]-heights[from]))
}

// smooth rounds the kinks of a settled profile, which is a part of all the heights of a network.
func (w *work) smooth(n *network, all []float64, cell float64) {
	heights := all[w.firstNode:][:len(w.heights)]
	passes := w.smoothings(cell)
	for range passes {
		for i := 1; i+1 < len(heights); i++ {
			n.nudge(all, w.node(i), (heights[i]+w.between(heights, i, 1))/2)
		}
	}
	// Averaging leaves a kink where a bound holds the road, and a cubic through its neighbours does not.
	for range 2 * passes {
		for i := 2; i+2 < len(heights); i++ {
			near := w.between(heights, i, 1)
			n.nudge(all, w.node(i), near+(near-w.between(heights, i, 2))/3)
		}
	}
}
