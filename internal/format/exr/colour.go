package exr

import "math"

// maxTint is the mean difference between channels that dithering or a colour profile may leave in a grey picture, as a
// share of the heights' mean deviation. Their range would not do, as one highlight makes that of a photograph vast.
const maxTint = 0.03

// colour is how other channels differ from the height.
type colour struct {
	tint     float64 // the sum of the differences
	compared int
	filled   bool // whether the others hold anything but 0
}

// isHeight is false for NaN, and for the vast numbers that some files have for missing data.
func isHeight(value float32) bool { return math.Abs(float64(value)) <= math.MaxUint32+1 }

func (c *colour) compare(heights, others []float32) {
	for x, other := range others {
		if isHeight(other) && isHeight(heights[x]) {
			c.tint += math.Abs(float64(other - heights[x]))
			c.compared++
			c.filled = c.filled || other != 0
		}
	}
}

func (c *colour) isGrey(heights []float32) bool {
	if c.tint == 0 {
		return true
	}
	var sum, count, deviation float64
	for _, height := range heights {
		if isHeight(height) {
			sum += float64(height)
			count++
		}
	}
	mean := sum / count
	for _, height := range heights {
		if isHeight(height) {
			deviation += math.Abs(float64(height) - mean)
		}
	}
	return c.tint/float64(c.compared) <= maxTint*deviation/count
}
