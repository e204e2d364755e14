package earthwork

// stretch is a part of a cost's derivative over which that rises evenly.
type stretch struct {
	length float64 // in metres of height
	before float64 // the weights that had been added before it began, and so are no part of its slope
}

// Fit returns the heights with the least weighted squares of their distances from some targets, of which each differs
// from the next by at most its rise. Weights must be above 0.
//
// The least cost of the first stations is a convex function of the last one's height. Its derivative is kept as
// stretches on either side of its root. A rise opens a level stretch at the root, and a target then moves the root.
func Fit(targets, weights, rises []float64) []float64 {
	const endless = 1e30
	heights := make([]float64, len(targets))
	sides := [2][]stretch{{{length: endless}}, {{length: endless}}} // below the root, and above it
	root := targets[0]
	var total float64
	for i, target := range targets {
		if i > 0 && rises[i-1] > 0 {
			sides[0] = append(sides[0], stretch{rises[i-1], total})
			sides[1] = append(sides[1], stretch{rises[i-1], total})
		}
		total += weights[i]
		from, to, way := &sides[1], &sides[0], 1.0
		if target < root {
			from, to, way = to, from, -1
		}
		for pull := float64(weights[i] * (target - root) * way); pull > 0; {
			next := &(*from)[len(*from)-1]
			slope := total - next.before
			passed := stretch{pull / slope, next.before}
			if passed.length < next.length {
				next.length -= passed.length
				pull = 0
			} else {
				passed.length = next.length
				pull -= float64(slope * next.length)
				*from = (*from)[:len(*from)-1]
			}
			root += float64(way * passed.length)
			if last := &(*to)[len(*to)-1]; last.before == passed.before {
				last.length += passed.length
			} else {
				*to = append(*to, passed)
			}
		}
		heights[i] = root
	}
	for i := len(heights) - 2; i >= 0; i-- {
		heights[i] = min(max(heights[i], heights[i+1]-rises[i]), heights[i+1]+rises[i])
	}
	return heights
}
