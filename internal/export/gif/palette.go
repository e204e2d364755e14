package gif

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// tally is the number of some pixels, and the sums of their red, green and blue.
type tally struct {
	count float64
	sums  [3]float64
}

func (t *tally) add(colour [3]float64, count float64) {
	t.count += count
	for i, value := range colour {
		t.sums[i] += value * count
	}
}

func (t *tally) mean() [3]float64 {
	return [3]float64{t.sums[0] / t.count, t.sums[1] / t.count, t.sums[2] / t.count}
}

// Histogram counts pixels by the high six bits of each channel.
type Histogram [1 << 18]tally

func (h *Histogram) Add(picture *image.RGBA) {
	for p := picture.Pix; len(p) >= 4; p = p[4:] {
		bin := int(p[0]>>2)<<12 | int(p[1]>>2)<<6 | int(p[2]>>2)
		h[bin].add([3]float64{float64(p[0]), float64(p[1]), float64(p[2])}, 1)
	}
}

// swatch is a colour, and how much it matters.
type swatch struct {
	colour [3]float64
	weight float64
}

// salience weighs the squared differences in red, green and blue as the eye does, roughly.
var salience = [3]float64{3, 4, 2}

type palette [][3]float64

// palette chooses at most that many colours. It halves the most varied group of them again and again,
// and then moves each to the mean of those that are nearest to it.
func (h *Histogram) palette(limit int) palette {
	var all []swatch
	for i := range h {
		if h[i].count > 0 {
			// Weighed by count alone, a backdrop would leave no colours for a thin river.
			all = append(all, swatch{h[i].mean(), math.Pow(h[i].count, 0.75)})
		}
	}
	groups := []group{newGroup(all)}
	for len(groups) < limit {
		worst := 0
		for i, g := range groups {
			if g.spread > groups[worst].spread {
				worst = i
			}
		}
		g := groups[worst]
		if len(g.swatches) == 1 {
			break
		}
		slices.SortFunc(g.swatches, func(a, b swatch) int { return cmp.Compare(a.colour[g.axis], b.colour[g.axis]) })
		cut := max(1, slices.IndexFunc(g.swatches, func(s swatch) bool { return s.colour[g.axis] > g.mean[g.axis] }))
		groups = append(groups, newGroup(g.swatches[cut:]))
		groups[worst] = newGroup(g.swatches[:cut])
	}
	p := make(palette, len(groups))
	for i, g := range groups {
		p[i] = g.mean
	}
	for range 4 {
		near := make([]tally, len(p))
		for _, s := range all {
			near[p.nearest(s.colour)].add(s.colour, s.weight)
		}
		for i := range p {
			if near[i].count > 0 {
				p[i] = near[i].mean()
			}
		}
	}
	return p
}

func (p palette) nearest(colour [3]float64) (index int) {
	least := math.Inf(1)
	for i := range p {
		r, g, b := p[i][0]-colour[0], p[i][1]-colour[1], p[i][2]-colour[2]
		if gap := salience[0]*r*r + salience[1]*g*g + salience[2]*b*b; gap < least {
			index, least = i, gap
		}
	}
	return index
}

// group is some swatches, with the channel in which they differ most and the weighted sum of squares along it.
type group struct {
	swatches []swatch
	mean     [3]float64
	axis     int
	spread   float64
}

func newGroup(swatches []swatch) group {
	var sum tally
	for _, s := range swatches {
		sum.add(s.colour, s.weight)
	}
	g := group{swatches: swatches, mean: sum.mean()}
	for axis, mean := range g.mean {
		var spread float64
		for _, s := range swatches {
			spread += salience[axis] * s.weight * (s.colour[axis] - mean) * (s.colour[axis] - mean)
		}
		if spread > g.spread {
			g.axis, g.spread = axis, spread
		}
	}
	return g
}
