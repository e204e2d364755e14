package mask

import "math"

// boxPasses of a box filter come near enough to a Gaussian to be round.
const boxPasses = 3

// blur spreads a sharp edge over about that many cells.
func (g *Ground) blur(values []float32, width float64) {
	box := width / 2 // the tails of the three boxes reach further, but hold only 4%
	if box <= 1 {
		return
	}
	g.blurLines(values, box, g.Height, g.Width, g.Width, 1)
	g.blurLines(values, box, g.Width, 1, g.Height, g.Width)
}

// blurLines filters count lines, which begin `apart` values apart and have cells values, `step` apart.
func (g *Ground) blurLines(values []float32, box float64, count, apart, cells, step int) {
	box = min(box, float64(2*cells-2))
	pad := int(math.Ceil(box / 2))
	g.Workers.Rows(count, cells, func(_, from, to int) {
		line, sums := make([]float64, cells), make([]float64, cells+2*pad+1)
		upTo := func(at float64) float64 {
			i := int(at)
			return sums[i] + float64((at-float64(i))*(sums[i+1]-sums[i]))
		}
		for n := from; n < to; n++ {
			for i := range line {
				line[i] = float64(values[n*apart+i*step])
			}
			for range boxPasses {
				for i := range len(sums) - 1 {
					sums[i+1] = sums[i] + line[g.within(i-pad, cells)]
				}
				for i := range line {
					centre := float64(i+pad) + 0.5
					line[i] = (upTo(centre+box/2) - upTo(centre-box/2)) / box
				}
			}
			for i, value := range line {
				values[n*apart+i*step] = float32(value)
			}
		}
	})
}
