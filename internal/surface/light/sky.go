// Package light works out how much of the sun and the sky reaches each cell of a heightmap.
package light

import (
	"math"

	"github.com/gully/gully/internal/grid"
	"github.com/gully/gully/internal/surface/gridmath"
)

const horizonReach = 0.12 // of the map's longer side

// OpenSky sets the share of an even sky's light that reaches each cell of row y: the mean of cos² of the horizon's
// angle in eight directions. Each sample is growth times as far away as the one before.
func OpenSky(shares []float32, ground grid.Map, y int, exaggeration, growth float64) {
	// The tangents are kept as bits: positive floats have the same order, and integers compare without a branch.
	horizon := make([]int32, ground.Width)
	row := gridmath.Row(ground, y)
	run := ground.CellSize / exaggeration
	reach := max(2, horizonReach*float64(gridmath.Side(ground)))
	clear(shares)
	for _, way := range gridmath.Neighbours {
		clear(horizon)
		limit := reach * float64(way.Nearness)
		for steps := 1; float64(steps) <= limit; steps = int(math.Ceil(float64(steps) * growth)) {
			dx, there := steps*way.X, y+steps*way.Y
			first, end := max(0, -dx), min(ground.Width, ground.Width-dx)
			if there < 0 || there >= ground.Height || first >= end {
				break
			}
			perMetre := way.Nearness / float32(float64(steps)*run)
			near := row[first:end]
			far, highest := gridmath.Row(ground, there)[first+dx:][:len(near)], horizon[first:][:len(near)]
			for x, height := range near {
				highest[x] = max(highest[x], int32(math.Float32bits((far[x]-height)*perMetre)))
			}
		}
		for x, bits := range horizon {
			tangent := math.Float32frombits(uint32(bits))
			shares[x] += (1.0 / float32(len(gridmath.Neighbours))) / (1 + tangent*tangent)
		}
	}
}
