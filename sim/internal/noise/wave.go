package noise

// Wave is one octave over a grid.
type Wave struct {
	simplex
	perCell float64
}

// NewWave returns noise with bumps about that many cells apart, on a grid of width × height.
func NewWave(key uint32, width, height int, cells float64, wrap bool) *Wave {
	longer := float64(max(width, height))
	return &Wave{newSimplex(key, longer/cells, float64(width)/longer, float64(height)/longer, wrap), 1 / longer}
}

// At is within ±1. The position is in cells.
func (w *Wave) At(x, y float64) float64 { return w.at(x*w.perCell, y*w.perCell) }
