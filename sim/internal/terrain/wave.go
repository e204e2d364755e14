package terrain

import "github.com/gully/gully/sim/internal/noise"

// Wave returns noise over the live cells, with bumps about that many cells apart. It is fixed to the map, so the same key
// and the same share of the side give the same bumps on every grid.
func (g *Grid) Wave(key uint32, cells float64) noise.Wave {
	first := 0.5 - float64(g.inset)
	return *noise.NewWave(key, g.Width, g.Height, cells, g.Edges == Wrap).Spaced(first, first, 1, 1)
}
