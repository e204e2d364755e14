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
	horizon := make(Horizon, ground.Width)
	sights := make([]Sight, 0, 16)
	run := ground.CellSize / exaggeration
	reach := max(2, horizonReach*float64(gridmath.Side(ground)))
	clear(shares)
	for _, way := range gridmath.Neighbours {
		sights = sights[:0]
		limit := reach * float64(way.Nearness)
		for steps := 1; float64(steps) <= limit; steps = int(math.Ceil(float64(steps) * growth)) {
			if there := y + steps*way.Y; there >= 0 && there < ground.Height {
				perMetre := way.Nearness / float32(float64(steps)*run)
				sights = append(sights, Sight{gridmath.Row(ground, there), steps * way.X, perMetre})
			}
		}
		horizon.Raise(gridmath.Row(ground, y), sights)
		horizon.Admit(shares, 1.0/float32(len(gridmath.Neighbours)))
	}
}
