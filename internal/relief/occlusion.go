package relief

import (
	"math"

	"github.com/gully/gully/internal/grid"
)

const horizonReach = 0.12 // of the map's longer side

// openSky sets the share of an even sky's light that reaches each cell of row y: the mean of cos² of the horizon's
// height in eight directions. Each sample is growth times as far as the last. run is a cell's width in metres of height.
func openSky(shares []float32, ground grid.Map, y int, run, growth float64) {
	// Positive floats are in the order of their bits, and integers compare without a branch.
	horizon, row := make([]int32, ground.Width), rowOf(ground, y)
	reach := max(2, horizonReach*float64(max(ground.Width, ground.Height)))
	clear(shares)
	for _, way := range neighbours {
		clear(horizon)
		for steps := 1; float64(steps) <= reach*float64(way.nearness); steps = int(math.Ceil(float64(steps) * growth)) {
			dx, there := steps*way.x, y+steps*way.y
			first, end := max(0, -dx), min(ground.Width, ground.Width-dx)
			if there < 0 || there >= ground.Height || first >= end {
				break
			}
			near, perMetre := row[first:end], way.nearness/float32(float64(steps)*run)
			far, highest := rowOf(ground, there)[first+dx:][:len(near)], horizon[first:][:len(near)]
			for x, height := range near {
				highest[x] = max(highest[x], int32(math.Float32bits((far[x]-height)*perMetre)))
			}
		}
		for x, bits := range horizon {
			tangent := math.Float32frombits(uint32(bits))
			shares[x] += (1.0 / float32(len(neighbours))) / (1 + tangent*tangent)
		}
	}
}
